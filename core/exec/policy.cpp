#include <unistd.h>

#include <algorithm>
#include <dashi/core/exec/policy.hpp>
#include <stdexcept>

namespace dashi {
namespace {

/// The rest of the cache is for what a kernel streams through it.
Index tile_budget_bytes() { return core_cache_bytes() * 5 / 8; }

/// The largest divisor of `threads` that is at most `limit`; 1 if there is none.
Index largest_share(Index threads, Index limit) {
  Index share = std::clamp<Index>(limit, 1, threads);
  while (threads % share != 0) --share;
  return share;
}

Policy tiled_policy(const Exec& exec, const Box& items, Index item_bytes, const Footprint& footprint) {
  const Index3 counts = items.empty() ? Index3{} : items.extents();
  const Index3 tile = on_gpu ? device_tile(counts) : host_tile(counts, item_bytes, footprint, exec.concurrency());
  const Index3& lo = items.lo;
  return Policy(exec, {lo[0], lo[1], lo[2]}, {lo[0] + counts[0], lo[1] + counts[1], lo[2] + counts[2]},
                {tile[0], tile[1], tile[2]});
}

}  // namespace

Index core_cache_bytes() {
  constexpr Index smallest_l2 = Index{512} * 1024;
  static const Index bytes = std::max<Index>(sysconf(_SC_LEVEL2_CACHE_SIZE), smallest_l2);
  return bytes;
}

Index3 shared_tile(const Index3& counts, Index3 tiles, int reach, Index threads) {
  // Slowest axis first, in slabs thick enough that few layers are read twice.
  Index unplaced = threads;
  for (int axis = 2; axis > 0; --axis) {
    const Index share = largest_share(unplaced, counts[axis] / std::max(1, 2 * reach));
    tiles[axis] = round_up(tiles[axis], share);
    unplaced /= share;
  }
  const auto longest = std::max_element(counts.data(), counts.data() + 3) - counts.data();
  tiles[longest] *= unplaced;
  return {ceil_div(counts[0], tiles[0]), ceil_div(counts[1], tiles[1]), ceil_div(counts[2], tiles[2])};
}

Index3 host_tile(const Index3& counts, Index item_bytes, const Footprint& footprint, int threads) {
  if (counts[0] * counts[1] * counts[2] == 0) return {1, 1, 1};
  // A tile marches along its last axis. The layers that a stencil spans must stay in cache until it has passed them.
  const bool is_3d = counts[1] > 1 && counts[2] > 1;
  const int march_axis = counts[2] > 1 && footprint.reach_along(2) > 0 ? 2 : 1;
  const Index span = 2 * footprint.reach_along(march_axis) + 1;
  const Index layer_items = std::max<Index>(1, tile_budget_bytes() / (item_bytes * footprint.variables * span));
  const bool layers_are_planes = is_3d && march_axis == 2;
  const Index halo_rows = layers_are_planes ? 2 * footprint.reach_along(1) : 0;
  const Index fewest_rows = halo_rows + 1;

  // Long rows matter more than a perfect fit: prefetching starts afresh at each cut.
  constexpr Index shortest_row_bytes = 2048;
  const Index most_cuts = span > 1 ? std::max<Index>(1, counts[0] * item_bytes / shortest_row_bytes) : 1;
  Index3 tiles{std::min(ceil_div(counts[0] * (fewest_rows + halo_rows), layer_items), most_cuts), 1, 1};
  if (layers_are_planes) {
    const Index rows = layer_items / ceil_div(counts[0], tiles[0]) - halo_rows;
    tiles[1] = ceil_div(counts[1], std::max(rows, fewest_rows));
  }

  return shared_tile(counts, tiles, footprint.reach, threads);
}

Index3 device_tile(const Index3& counts) {
  // Rows come first, for coalescing: a warp's worth of each, unless that leaves over a fifth of the threads idle.
  Index row_part = 32;
  while (row_part > 8 && 4 * round_up(counts[0], row_part) > 5 * counts[0]) row_part /= 2;
  Index threads_left = gpu_block;
  Index3 tile{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const bool has_later_axis = (axis < 1 && counts[1] > 1) || (axis < 2 && counts[2] > 1);
    const Index most = axis == 0 && has_later_axis ? row_part : (axis == 2 ? 64 : gpu_block);
    while (tile[axis] < std::min(counts[axis], most) && threads_left > 1) {
      tile[axis] *= 2;
      threads_left /= 2;
    }
  }
  return tile;
}

Policy cell_policy(const Exec& exec, const Box& box, const Footprint& footprint) {
  return tiled_policy(exec, box, sizeof(Real), footprint);
}

Policy pack_policy(const Exec& exec, const Box& box, const Footprint& footprint) {
  if (box.empty()) return tiled_policy(exec, box, sizeof(Pack), footprint);
  Box packs = box;
  for (int axis = 0; axis < box.lane_axis; ++axis) {
    if (box.extent(axis) > 1) throw std::invalid_argument("pack_policy: the box is thick before its lane axis");
  }
  packs.hi[box.lane_axis] = packs.lo[box.lane_axis] + 1;
  packs = packs.with_range(0, 0, ceil_div(box.extent(box.lane_axis), pack_width));
  return tiled_policy(exec, packs, sizeof(Pack), footprint);
}

}  // namespace dashi
