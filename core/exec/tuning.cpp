#include <atomic>
#include <dashi/core/exec/tuning.hpp>

#ifndef DASHI_BACKEND_CUDA
namespace dashi::detail {

void run_on_threads(std::string_view label, const Exec& exec, Index count, Index tasks, Schedule schedule,
                    RangeFunction function, const void* work) {
  constexpr Index pieces_per_task = 64;
  const Index piece = ceil_div(count, tasks * pieces_per_task);
  std::atomic<Index> next = 0;
  const auto run_task = [&](Index task) {
    if (schedule == Schedule::static_shares) {
      function(work, share_start(count, tasks, task), share_start(count, tasks, task + 1));
      return;
    }
    for (Index first = next.fetch_add(piece); first < count; first = next.fetch_add(piece)) {
      function(work, first, std::min(first + piece, count));
    }
  };
  using Tasks = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
  Kokkos::parallel_for(std::string(label), Tasks(exec, 0, tasks, Kokkos::ChunkSize(1)), run_task);
}

}  // namespace dashi::detail
#endif
