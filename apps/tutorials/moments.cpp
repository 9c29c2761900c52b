// Mean and variance in one pass, for data far from zero.
#include <fmt/format.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/reduce/reduce.hpp>

using namespace dashi;

int main(int argc, char** argv) {
  const Session session(argc, argv);
  const Communicator comm = Communicator::world();

  const auto sample = KOKKOS_LAMBDA(Index i, Moments & moments, Mean & square) {
    // Whole periods of this sine have mean 0 and variance 1.
    const double x = 1e8 + Kokkos::numbers::sqrt2 * Kokkos::sin(Kokkos::numbers::pi * static_cast<double>(i) / 500);
    moments.add(x);
    square.add(x * x);
  };
  // Threads and ranks each keep a count, a mean and a sum of squared deviations, and those merge without loss.
  const auto [moments, square] =
      all_reduce("moments", comm, reduce<Moments, Mean>("moments", Exec(), 1'000'000, sample));

  if (comm.rank() > 0) return 0;
  fmt::print("mean {:.6f}, variance {:.7f}\n", moments.mean(), moments.variance());
  // The textbook formula subtracts two numbers near 1e16, whose last digit is worth 2.
  fmt::print("mean of squares less square of mean: {}\n", square.value() - moments.mean() * moments.mean());
}
