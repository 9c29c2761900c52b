#include <dashi/core/exec/bricks.hpp>
#include <dashi/core/exec/indices.hpp>
#include <memory>
#include <vector>

namespace dashi {

Bricks::Bricks(const Exec& exec, const Box& box, int remembered) : box_(box) {
  if (on_gpu || box.empty()) return;
  const Packs packs = packs_of(box);
  packs_ = packs.indices.extent;
  Index3 bricks{ceil_div(packs_[0], longest_row), 1, 1};
  if (packs_[2] > 1) {
    // Each brick evaluates four rows of its neighbours too, which costs more than a slight overflow of the cache.
    const Index row_bytes = ceil_div(packs_[0], bricks[0]) * Index{sizeof(Pack)} * remembered;
    bricks[1] = ceil_div(packs_[1], std::clamp<Index>(round_up(core_cache_bytes() / row_bytes, 8), 8, 32));
  }
  constexpr Index packs_worth_a_thread = 32;
  size_ = shared_tile(packs_, bricks, 2, detail::task_count(exec, packs.size(), {}, packs_worth_a_thread));
}

Policy Bricks::policy(const Exec& exec) const {
  if (on_gpu) return pack_policy(exec, box_);
  const auto count = [&](int axis) { return ceil_div(packs_[axis], size_[axis]); };
  return Policy(exec, {0, 0, 0}, {count(0), count(1), count(2)}, {1, 1, 1});
}

Real* detail::packs_of_this_thread(Index count) {
  thread_local std::vector<Real> reals;
  reals.resize(std::max(reals.size(), count * pack_width + cache_line_bytes / sizeof(Real)));
  void* start = reals.data();
  std::size_t room = reals.size() * sizeof(Real);
  return static_cast<Real*>(std::align(cache_line_bytes, count * sizeof(Pack), start, room));
}

}  // namespace dashi
