// Counts primes over ranks and threads, when some iterations cost far more than others.
#include <fmt/format.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/reduce/reduce.hpp>

using namespace dashi;

KOKKOS_INLINE_FUNCTION bool is_prime(Index number) {
  for (Index divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

int main(int argc, char** argv) {
  const Session session(argc, argv);
  const Communicator comm = Communicator::world();

  // Suppose that only rank 0 knows the limit.
  Index limit = comm.rank() == 0 ? 1'000'000 : 0;
  broadcast("limit", comm, limit);

  // Large numbers cost more, so the ranks take blocks in turn, like dealt cards.
  constexpr Index block = 1000;
  const Index rank = comm.rank();
  const Index ranks = comm.size();
  const auto test = KOKKOS_LAMBDA(Index i, Count & primes) {
    const Index number = (i / block * ranks + rank) * block + i % block;
    primes.add(number < limit && is_prime(number));
  };
  // Within a rank, each thread takes more work as it becomes free.
  const Tuning uneven{.min_elems = 100, .schedule = Schedule::dynamic};
  const Count mine = reduce<Count>("primes", Exec(), ceil_div(limit, block * ranks) * block, test, uneven);

  // Only rank 0 receives the total.
  if (const auto all = reduce_to("primes", comm, mine)) fmt::print("{} primes below {}\n", all->value(), limit);
}
