// Loops over row segments, for kernels with too many variables to treat one pack at a time.
//
// Such a kernel sweeps a segment once for each variable, through scratch on its stack, so that the memory system sees a
// few long streams. On a GPU a segment is one cell, and the same scratch is private to a thread.
#pragma once

#include <dashi/core/exec/policy.hpp>

/// Keeps a large point function out of its callers on a CPU, where each copy costs compile time and instruction cache.
#ifdef DASHI_BACKEND_CUDA
#define DASHI_OUTLINED_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#else
#define DASHI_OUTLINED_FUNCTION [[gnu::noinline]] inline
#endif

namespace dashi {

/// The most packs in a segment: the length of a kernel's scratch.
inline constexpr int longest_segment = on_gpu ? 1 : 24;

/// Consecutive packs of one row.
struct Segment {
  Box box;
  Index first_pack, j, k;
  int packs;

  KOKKOS_FORCEINLINE_FUNCTION Site site(int p) const { return pack_at(box, first_pack + p, j, k); }
  KOKKOS_FORCEINLINE_FUNCTION bool starts_row() const { return first_pack == 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool ends_row() const {
    return (first_pack + packs) * pack_width >= box.extent(box.lane_axis);
  }
};

/// The rows of a box, each cut into nearly equal segments.
class Segments {
 public:
  Segments(const Exec& exec, const Box& box, const Footprint& footprint) : box_(box) {
    row_packs_ = ceil_div(box.extent(box.lane_axis), pack_width);
    const Index per_row = ceil_div(row_packs_, longest_segment);
    packs_ = per_row == 0 ? 0 : ceil_div(row_packs_, per_row);
    items_ = box.with_range(box.lane_axis, box.lo[box.lane_axis], box.lo[box.lane_axis] + 1).with_range(0, 0, per_row);
    // A few rows of many variables already fill a core's own cache, so tiles are sized for its share of the next level.
    constexpr Index cache_ratio = 8;
    const Index item_bytes = ceil_div(packs_ * Index{sizeof(Pack)}, cache_ratio);
    tile_ =
        on_gpu ? device_tile(items_.extents()) : host_tile(items_.extents(), item_bytes, footprint, exec.concurrency());
  }

  /// The body takes (Index s, Index j, Index k) and passes them to at().
  Policy policy(const Exec& exec) const {
    const Index3& lo = items_.lo;
    const Index3& hi = items_.hi;
    return Policy(exec, {lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}, {tile_[0], tile_[1], tile_[2]});
  }

  KOKKOS_FORCEINLINE_FUNCTION Segment at(Index s, Index j, Index k) const {
    const Index first = s * packs_;
    return {box_, first, j, k, longest_segment == 1 ? 1 : static_cast<int>(min(packs_, row_packs_ - first))};
  }

  /// Where a CPU thread goes after (s, j, k), so that it can prefetch. After its last segment, that one again.
  KOKKOS_FORCEINLINE_FUNCTION Segment after(Index s, Index j, Index k) const {
    Index3 item{s, j, k};
    for (int axis = 0; axis < 3; ++axis) {
      const Index into_tile = (item[axis] - items_.lo[axis]) % tile_[axis];
      if (into_tile + 1 < tile_[axis] && item[axis] + 1 < items_.hi[axis]) {
        ++item[axis];
        return at(item[0], item[1], item[2]);
      }
      item[axis] -= into_tile;
    }
    return at(s, j, k);
  }

 private:
  Box box_;
  /// The ranges of s, j and k.
  Box items_;
  Index3 tile_{};
  Index row_packs_ = 0;
  /// In each segment but the last of a row.
  Index packs_ = 0;
};

}  // namespace dashi
