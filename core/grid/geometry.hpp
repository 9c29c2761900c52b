// Where cells lie in space. These are plain values: a kernel captures them.
#pragma once

#include <dashi/core/exec/policy.hpp>

namespace dashi {

using Point = Kokkos::Array<double, 3>;

inline constexpr Kokkos::Array<const char*, 3> axis_names{"x", "y", "z"};

/// A uniform Cartesian grid of cell centres. An axis with one cell is inactive: it has no ghosts and no derivatives.
struct Geometry {
  Index3 size{1, 1, 1};
  /// The outer faces.
  Point min{0, 0, 0};
  Point max{1, 1, 1};

  KOKKOS_FORCEINLINE_FUNCTION bool active(int axis) const { return size[axis] > 1; }
  KOKKOS_FORCEINLINE_FUNCTION double spacing(int axis) const {
    return (max[axis] - min[axis]) / static_cast<double>(size[axis]);
  }
  /// The coordinate of a global cell index, which may be a ghost's.
  KOKKOS_FORCEINLINE_FUNCTION double centre(int axis, Index index) const {
    return min[axis] + (static_cast<double>(index) + 0.5) * spacing(axis);
  }
  /// A number for each global cell, x fastest, that no split changes.
  KOKKOS_FORCEINLINE_FUNCTION Index flat_index(const Index3& cell) const {
    return cell[0] + size[0] * (cell[1] + size[1] * cell[2]);
  }
  Index3 cell_of_flat_index(Index flat) const {
    return {flat % size[0], flat / size[0] % size[1], flat / size[0] / size[1]};
  }

  int last_active_axis() const { return active(2) ? 2 : (active(1) ? 1 : 0); }
  Box cells() const { return box_of_size(size); }
  double cell_volume() const { return spacing(0) * spacing(1) * spacing(2); }

  /// The smallest spacing of an active axis; that of x if none is active.
  double smallest_spacing() const {
    double smallest = spacing(first_active_axis(size));
    for (int axis = 0; axis < 3; ++axis) {
      if (active(axis)) smallest = std::min(smallest, spacing(axis));
    }
    return smallest;
  }
};

/// The part of a grid that one set of fields covers. Fields count cells from their first ghost.
struct Block {
  Geometry geometry;
  /// The block's own cells, in the fields' indices; interior.lo is therefore the number of ghost layers.
  Box interior;
  /// The global index of the fields' cell (0, 0, 0).
  Index3 origin{};

  /// Interior and ghosts.
  Box all() const { return interior.grown(interior.lo); }
  Box global_interior() const { return interior.shifted(origin); }
  Box to_local(const Box& global) const { return global.shifted({-origin[0], -origin[1], -origin[2]}); }

  KOKKOS_FORCEINLINE_FUNCTION Index3 global_cell(const Index3& cell) const {
    return {cell[0] + origin[0], cell[1] + origin[1], cell[2] + origin[2]};
  }
  KOKKOS_FORCEINLINE_FUNCTION Point position(const Index3& cell) const {
    const Index3 global = global_cell(cell);
    return {geometry.centre(0, global[0]), geometry.centre(1, global[1]), geometry.centre(2, global[2])};
  }

  /// The positions of a pack's cells. Each depends on the global index alone, not on the lane that it falls in.
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Pack, 3> position(const Site& here) const {
    const Index3 global = global_cell(here.cell);
    const Pack lane_numbers = generate_pack([](int n) { return n; });
    Kokkos::Array<Pack, 3> x;
    for (int axis = 0; axis < 3; ++axis) {
      const Pack index =
          Pack(static_cast<Real>(global[axis])) + (axis == here.lane_axis ? lane_numbers : Pack(Real(0)));
      x[axis] = static_cast<Real>(geometry.min[axis]) + (index + Real(0.5)) * static_cast<Real>(geometry.spacing(axis));
    }
    return x;
  }
};

}  // namespace dashi
