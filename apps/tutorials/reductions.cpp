// Reductions: built-in ones, several in a pass, one of your own and a histogram. Any rank count prints the same.
#include <fmt/ranges.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/reduce/reduce.hpp>

using namespace dashi;

// A reducer is a plain value that starts as the identity and can join another. This one is the greatest common divisor.
struct Divisor {
  Index value = 0;

  // Euclid's algorithm. std::gcd compiles for a GPU, but gives 0 there.
  KOKKOS_FUNCTION void add(Index number) {
    while (number != 0) {
      const Index remainder = value % number;
      value = number;
      number = remainder;
    }
  }
  KOKKOS_FUNCTION void join(const Divisor& other) { add(other.value); }
};

int main(int argc, char** argv) {
  const Session session(argc, argv);
  const Communicator comm = Communicator::world();
  const Exec exec;
  const Index count = 100'000;
  const Kokkos::pair mine{count * comm.rank() / comm.size(), count * (comm.rank() + 1) / comm.size()};

  // The body takes the index, then one reducer for each type. In plain doubles the ones would vanish beside 1e30.
  const auto survey = KOKKOS_LAMBDA(Index i, ReproducibleSum & sum, MaxLoc<Index> & peak, Divisor & divisor) {
    sum.add(i % 2 == 0 ? 1e30 : -1e30);
    sum.add(1.0);
    peak.add(i % 1000, i);  // Of equal peaks, the lowest index wins.
    divisor.add(12 * i + 18);
  };
  // reduce covers this rank's indices, and all_reduce joins the ranks' results.
  const auto local = reduce<ReproducibleSum, MaxLoc<Index>, Divisor>("survey", exec, mine, survey);
  const auto [sum, peak, divisor] = all_reduce("survey", comm, local);

  // As many results as you choose at run time: here, how often each digit ends a square.
  const auto tally = KOKKOS_LAMBDA(Index i, const Bins<Count>& bins) { bins(i * i % 10).add(true); };
  std::vector<Index> histogram;
  for (const Count& bin : all_reduce("tally", comm, reduce_bins<Count>("tally", exec, mine, 10, tally))) {
    histogram.push_back(bin.value());
  }

  if (comm.rank() > 0) return 0;
  fmt::print("sum {}, peak {} at {}, divisor {}\n", sum.value(), peak.value(), peak.location(), divisor.value);
  fmt::print("last digits of squares: {}\n", fmt::join(histogram, " "));
}
