// How a loop is shared among threads. No result depends on it.
#pragma once

#include <algorithm>
#include <dashi/core/exec/types.hpp>
#include <string>
#include <string_view>

namespace dashi {

enum class Schedule : std::uint8_t {
  /// Each CPU thread takes one contiguous share.
  static_shares,
  /// CPU threads take small pieces as they become free. For iterations of uneven cost.
  dynamic,
};

/// Zero leaves a choice to Dashi.
struct Tuning {
  /// The most threads that may work on the loop.
  Index max_tasks = 0;
  /// The fewest iterations worth a CPU thread. A loop with less than twice as many runs inline.
  Index min_elems = 0;
  /// Threads in a GPU block.
  int block_size = 0;
  Schedule schedule = Schedule::static_shares;
};

namespace detail {

/// Default values of min_elems. Either takes a few microseconds, which is about what waking a thread costs.
inline constexpr Index min_cells = 8192;
inline constexpr Index min_packs = 512;

/// How many CPU threads a loop deserves.
inline Index task_count(const Exec& exec, Index iterations, const Tuning& tuning, Index default_min_elems) {
  const Index min_elems = tuning.min_elems > 0 ? tuning.min_elems : default_min_elems;
  if (iterations / 2 < min_elems) return 1;
  const Index tasks = std::min<Index>(iterations / min_elems, exec.concurrency());
  return tuning.max_tasks > 0 ? std::min(tasks, tuning.max_tasks) : tasks;
}

/// Where share number `part` of `count` items begins, when there are `parts` shares.
KOKKOS_FORCEINLINE_FUNCTION Index share_start(Index count, Index parts, Index part) {
  return part * (count / parts) + Kokkos::min(part, count % parts);
}

using RangeFunction = void (*)(const void* work, Index first, Index last);

/// Never inlined, so that the inline loop and the threads run the same copy of a kernel.
template <class Work>
[[gnu::noinline]] void run_range(const void* work, Index first, Index last) {
  (*static_cast<const Work*>(work))(first, last);
}

void run_on_threads(std::string_view label, const Exec& exec, Index count, Index tasks, Schedule schedule,
                    RangeFunction function, const void* work);

/// Calls work(first, last) on disjoint ranges that cover [0, count), on `tasks` CPU threads.
template <class Work>
void share_out(std::string_view label, const Exec& exec, Index count, Index tasks, Schedule schedule,
               const Work& work) {
  if (count <= 0) return;
  // A profiler should see the small loops too.
  if ((tasks == 1 || count == 1) && !Kokkos::Tools::profileLibraryLoaded()) {
    run_range<Work>(&work, 0, count);
  } else {
    run_on_threads(label, exec, count, std::min(tasks, count), schedule, &run_range<Work>, &work);
  }
}

using Teams = Kokkos::TeamPolicy<Exec>;

template <class Work>
struct GridStride {
  Work work;
  Index count;

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    const Index threads = Index{team.league_size()} * team.team_size();
    for (Index n = Index{team.league_rank()} * team.team_size() + team.team_rank(); n < count; n += threads) work(n);
  }
};

/// The number of GPU blocks and the team size of each, for `count` items that each take `lanes` threads.
template <class Kernel>
std::pair<int, int> launch_shape(const Exec& exec, Index count, int lanes, const Tuning& tuning, const Kernel& kernel) {
  constexpr Index most_threads = Index{1} << 30U;
  const Index threads =
      std::max<Index>(1, (tuning.max_tasks > 0 ? std::min(tuning.max_tasks, most_threads) : most_threads) / lanes);
  const Index wanted = std::max(1, (tuning.block_size > 0 ? tuning.block_size : gpu_block) / lanes);
  const Index block =
      std::min<Index>({wanted, threads, Teams(exec, 1, 1, lanes).team_size_max(kernel, Kokkos::ParallelForTag())});
  return {static_cast<int>(std::min(ceil_div(count, block), threads / block)), static_cast<int>(block)};
}

/// Calls work(n) for each n in [0, count), neighbouring n on neighbouring threads, as a GPU wants it.
template <class Work>
void interleave(std::string_view label, const Exec& exec, Index count, const Tuning& tuning, const Work& work) {
  if (count <= 0) return;
  const GridStride<Work> kernel{work, count};
  const auto [blocks, block] = launch_shape(exec, count, 1, tuning, kernel);
  Kokkos::parallel_for(std::string(label), Teams(exec, blocks, block), kernel);
}

}  // namespace detail
}  // namespace dashi
