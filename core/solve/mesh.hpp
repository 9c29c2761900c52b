// The grids that the elliptic solver works on: the caller's levels, and ever coarser copies of the first.
#pragma once

#include <dashi/core/refine/hierarchy.hpp>
#include <dashi/core/solve/algebra.hpp>

namespace dashi::elliptic {

/// Where the cells of a box, in global indices, lie in a Column.
struct Layout {
  Box box;
  Index offset = 0;

  KOKKOS_FORCEINLINE_FUNCTION Index3 strides() const { return {1, box.extent(0), box.extent(0) * box.extent(1)}; }
  KOKKOS_FORCEINLINE_FUNCTION Index operator()(const Index3& cell) const {
    const Index3 stride = strides();
    return offset + (cell[0] - box.lo[0]) + (cell[1] - box.lo[1]) * stride[1] + (cell[2] - box.lo[2]) * stride[2];
  }
  Index end() const { return offset + box.cell_count(); }
};

/// What lies beyond a face.
enum class Beyond : std::uint8_t {
  wrap,
  even_image,
  /// u = 0 on the face.
  odd_image,
  /// r u is even about the face, which u = c / r meets exactly.
  fall_off,
  coarser_level,
};

/// A cell along one axis, and its weight in a sum.
struct Tap {
  Index cell;
  double weight;
};

struct Mesh {
  Geometry geometry;
  std::array<std::array<Beyond, 2>, 3> beyond;
  /// On the coarsest meshes some ranks have no cells.
  Decomposition decomposition;
  /// This rank's cells, and the cells of all ranks that a finer mesh covers, in global indices.
  Box interior{}, covered{};
  /// The interior and its ghosts.
  Layout layout{};

  /// Equations are multiplied by this, so that a residual is the size of the change that would remove it.
  double scale() const { return geometry.smallest_spacing() * geometry.smallest_spacing(); }

  /// The cell of which `cell`, however far outside, is an image; the weight is its sign.
  Tap image(int axis, Index cell) const;
  /// Lagrange interpolation to x from the nearest `points` cells or images, or from as many as there are.
  std::vector<Tap> interpolation(int axis, double x, Index points) const;
  /// The mean over an interval inside the mesh.
  std::vector<Tap> average(int axis, double centre, double width) const;
};

/// Meshes from a single cell up to the finest of `levels`, laid end to end in one Column.
std::vector<Mesh> make_meshes(const Hierarchy& levels);

}  // namespace dashi::elliptic
