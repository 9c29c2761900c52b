// The mean of each row of a matrix, as a segmented reduction, and the bandwidth that it reaches.
#include <fmt/format.h>

#include <dashi/core/comm/session.hpp>
#include <dashi/core/reduce/segmented.hpp>

using namespace dashi;

void time_row_means(Index rows, Index columns) {
  const Exec exec;
  const Kokkos::View<float**, Kokkos::LayoutRight, Memory> matrix("matrix", rows, columns);
  const Kokkos::View<float*, Memory> means("means", rows);
  for_each(
      "fill", exec, matrix,
      KOKKOS_LAMBDA(Index row, Index column) { matrix(row, column) = static_cast<float>(row % 10 + column % 2); });

  // Kernels may still be running when a call returns, so fence on both sides of a timer.
  constexpr int repeats = 4;
  exec.fence();
  const Kokkos::Timer timer;
  // A lambda could stand in for `matrix`, to transform the values, or for `means`, to transform the results.
  for (int repeat = 0; repeat < repeats; ++repeat) reduce_segments<Mean>("means", exec, rows_of(matrix), matrix, means);
  exec.fence();
  const double rate = static_cast<double>(repeats * (matrix.size() + means.size()) * sizeof(float)) / timer.seconds();

  float last = 0;
  Kokkos::deep_copy(last, Kokkos::subview(means, rows - 1));
  fmt::print("{:>7} rows of {:>8}: last mean {}, {:.1f} GB/s\n", rows, columns, last, rate / 1e9);
}

int main(int argc, char** argv) {
  const Session session(argc, argv);
  // The same call keeps every thread busy, whether there are many short rows or one long one.
  constexpr Index values = Index{1} << 25U;
  for (const Index columns : {Index{16}, Index{1024}, values}) time_row_means(values / columns, columns);
}
