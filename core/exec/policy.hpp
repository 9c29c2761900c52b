// MDRangePolicy builders, with tiles that suit the back end.
#pragma once

#include <dashi/core/exec/box.hpp>
#include <dashi/core/exec/pack.hpp>
#include <optional>

namespace dashi {

/// Within a tile the first index is fastest. On a CPU, tiles are dealt out last index first, so that each thread keeps
/// one slab of memory from kernel to kernel.
using Policy = Kokkos::MDRangePolicy<
    Exec, Kokkos::Rank<3, on_gpu ? Kokkos::Iterate::Left : Kokkos::Iterate::Right, Kokkos::Iterate::Left>,
    Kokkos::IndexType<Index>>;

/// What a kernel reads, which decides how large a tile stays in cache.
struct Footprint {
  /// Variables that are read at neighbouring cells.
  int variables = 4;
  /// How many cells away they are read.
  int reach = 1;
  /// The one axis along which they are read, if there is only one.
  std::optional<int> only_along{};

  int reach_along(int axis) const { return only_along.value_or(axis) == axis ? reach : 0; }
};

/// The size of the cache that a CPU core has to itself.
Index core_cache_bytes();

/// Tile extents that cut `counts` work items into `tiles` parts, and further until CPU threads can share them evenly.
Index3 shared_tile(const Index3& counts, Index3 tiles, int reach, Index threads);

/// Tile extents for `counts` work items, each `item_bytes` of one variable, shared among `threads` CPU threads.
Index3 host_tile(const Index3& counts, Index item_bytes, const Footprint& footprint, int threads);

/// Tile extents (one thread block) for `counts` work items on a GPU.
Index3 device_tile(const Index3& counts);

/// A loop over the cells of a box; the body takes (Index i, Index j, Index k).
Policy cell_policy(const Exec& exec, const Box& box, const Footprint& footprint = {});

/// A loop over the packs of a box; the body takes (Index p, Index j, Index k) and passes them to pack_at.
Policy pack_policy(const Exec& exec, const Box& box, const Footprint& footprint = {});

/// Where a pack lies.
struct Site {
  /// The cell in lane 0.
  Index3 cell;
  /// How many lanes are inside the box: pack_width, except at the end of a row.
  int lanes;
  int lane_axis;

  KOKKOS_FORCEINLINE_FUNCTION Site shifted(int axis, Index n) const {
    return {{cell[0] + (axis == 0 ? n : 0), cell[1] + (axis == 1 ? n : 0), cell[2] + (axis == 2 ? n : 0)},
            lanes,
            lane_axis};
  }
  KOKKOS_FORCEINLINE_FUNCTION Index3 cell_of_lane(int n) const { return shifted(lane_axis, n).cell; }

  /// `value` in the lanes that are inside the box, `outside` in the others.
  KOKKOS_FORCEINLINE_FUNCTION Pack inside_or(const Pack& value, Real outside) const {
    return lanes == pack_width ? value : select(first_lanes(lanes), value, Pack(outside));
  }
};

/// The pack that (p, j, k) stands for in pack_policy(exec, box).
KOKKOS_FORCEINLINE_FUNCTION Site pack_at(const Box& box, Index p, Index j, Index k) {
  // The indices j and k already start at box.lo, and stay there on the lane axis.
  const int axis = box.lane_axis;
  const Index along = p * pack_width;
  const Index3 cell{box.lo[0] + (axis == 0 ? along : 0), j + (axis == 1 ? along : 0), k + (axis == 2 ? along : 0)};
  const Index left = axis == 0 ? box.hi[0] - cell[0] : (axis == 1 ? box.hi[1] - cell[1] : box.hi[2] - cell[2]);
  return {cell, pack_width == 1 || left >= pack_width ? pack_width : static_cast<int>(left), axis};
}

}  // namespace dashi
