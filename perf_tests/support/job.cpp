#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/reduce/arithmetic.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <support/job.hpp>

namespace dashi::perf {
namespace {

constexpr Index mebibyte = Index{1} << 20U;
constexpr Sizes tiny_sizes{"tiny", 16, 12, 8, 8, mebibyte};
constexpr Sizes small_sizes{"small", 128, 96, on_gpu ? 128 : 64, on_gpu ? 96 : 48, 1024 * mebibyte};
constexpr Sizes large_sizes{"large", 256, 192, on_gpu ? 256 : 64, on_gpu ? 192 : 48, 4096 * mebibyte};

Index least_over_ranks(const Communicator& comm, Index value) {
  Min<Index> least;
  least.add(value);
  return all_reduce("dashi::perf::least", comm, least).value();
}

}  // namespace

Job make_job(const Options& options) {
  const Communicator world = Communicator::world();
  const Communicator node = world.node();
  const int group_ranks = options.group_ranks > 0 ? options.group_ranks : (on_gpu ? 1 : node.size());
  const Communicator group = node.split(node.rank() / group_ranks);
  const Index groups = all_reduce("dashi::perf::count_groups", world, Count{group.rank() == 0 ? 1 : 0}).value();

  // Sizes are in the benchmarks' names, so all ranks must choose alike.
  const Index threads = least_over_ranks(world, on_gpu ? 1 : Exec().concurrency());
  const Index group_threads = least_over_ranks(world, threads * group.size());
  const bool is_large = options.size.empty() ? on_gpu || group_threads >= 16 : options.size == "large";
  const Sizes sizes = options.size == "tiny" ? tiny_sizes : (is_large ? large_sizes : small_sizes);
  // Caches grow with the cores, so beyond 128 threads the arrays do too.
  const Index bytes = std::max(sizes.array_bytes / group.size(), sizes.array_bytes / 128 * threads);
  return {world, group, static_cast<int>(groups), sizes, bytes, threads};
}

}  // namespace dashi::perf
