// Adds two vectors: Views, a loop, and reading a result on the host.
#include <fmt/format.h>

#include <dashi/core/comm/session.hpp>
#include <dashi/core/exec/for_each.hpp>

using dashi::Index;

int main(int argc, char** argv) {
  // Starts MPI and Kokkos. It comes first, so that it outlives every View.
  const dashi::Session session(argc, argv);
  // Where kernels run: CPU threads, or a GPU stream.
  const dashi::Exec exec;

  const Index count = 1'000'000;
  const Kokkos::View<double*, dashi::Memory> a("a", count), b("b", count), sum("sum", count);

  // A kernel copies what it names. A View is a handle, so the copy shares the data.
  dashi::for_each(
      "fill", exec, count, KOKKOS_LAMBDA(Index i) {
        a(i) = static_cast<double>(i);
        b(i) = 2 * a(i);
      });

  // A View stands for all its indices. The last argument is optional, and changes only the speed.
  const auto add = KOKKOS_LAMBDA(Index i) { sum(i) = a(i) + b(i); };
  dashi::for_each("add", exec, sum, add, {.min_elems = 50'000, .block_size = 256});

  // The host cannot read a GPU's memory. On a CPU this copies nothing.
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sum);
  fmt::print("sum(1) = {}, sum({}) = {}\n", on_host(1), count - 1, on_host(count - 1));
}
