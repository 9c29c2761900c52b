// Half-open boxes of cell indices.
#pragma once

#include <dashi/core/exec/types.hpp>
#include <vector>

namespace dashi {

struct Box {
  Index3 lo{};
  Index3 hi{};
  /// The axis along which fields on this box are contiguous. Axes before it must be one cell thick.
  int lane_axis = 0;

  KOKKOS_FORCEINLINE_FUNCTION constexpr Index extent(int axis) const {
    return hi[axis] > lo[axis] ? hi[axis] - lo[axis] : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION constexpr Index3 extents() const { return {extent(0), extent(1), extent(2)}; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr Index cell_count() const { return extent(0) * extent(1) * extent(2); }
  KOKKOS_FORCEINLINE_FUNCTION constexpr bool empty() const { return cell_count() == 0; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr bool contains(const Index3& cell) const {
    return cell[0] >= lo[0] && cell[0] < hi[0] && cell[1] >= lo[1] && cell[1] < hi[1] && cell[2] >= lo[2] &&
           cell[2] < hi[2];
  }

  /// The same box with [first, last) as its range along `axis`.
  constexpr Box with_range(int axis, Index first, Index last) const {
    Box box = *this;
    box.lo[axis] = first;
    box.hi[axis] = last;
    return box;
  }

  /// Moved outwards by `width` on both sides of each axis; inwards where that is negative.
  constexpr Box grown(const Index3& width) const {
    return {{lo[0] - width[0], lo[1] - width[1], lo[2] - width[2]},
            {hi[0] + width[0], hi[1] + width[1], hi[2] + width[2]},
            lane_axis};
  }

  constexpr Box shifted(const Index3& by) const {
    return {{lo[0] + by[0], lo[1] + by[1], lo[2] + by[2]}, {hi[0] + by[0], hi[1] + by[1], hi[2] + by[2]}, lane_axis};
  }

  friend constexpr bool operator==(const Box&, const Box&) = default;
};

/// The first axis with more than one cell; x if there is none.
constexpr int first_active_axis(const Index3& size) {
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 1) return axis;
  }
  return 0;
}

/// Every cell of a field of this size.
constexpr Box box_of_size(const Index3& size) { return {{0, 0, 0}, size, first_active_axis(size)}; }

constexpr Box intersection(Box a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    a.lo[axis] = std::max(a.lo[axis], b.lo[axis]);
    a.hi[axis] = std::max(a.lo[axis], std::min(a.hi[axis], b.hi[axis]));
  }
  return a;
}

/// The cells of `outer` outside `hole`, as at most six disjoint boxes that keep rows whole where they can.
inline std::vector<Box> difference(Box outer, const Box& hole) {
  const Box inner = intersection(outer, hole);
  if (inner.empty()) return outer.empty() ? std::vector<Box>{} : std::vector<Box>{outer};
  std::vector<Box> parts;
  for (int axis = 2; axis >= 0; --axis) {
    for (const Box& part : {outer.with_range(axis, outer.lo[axis], inner.lo[axis]),
                            outer.with_range(axis, inner.hi[axis], outer.hi[axis])}) {
      if (!part.empty()) parts.push_back(part);
    }
    outer = outer.with_range(axis, inner.lo[axis], inner.hi[axis]);
  }
  return parts;
}

}  // namespace dashi
