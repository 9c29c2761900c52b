// Nested levels as one grid, and the Laplacian on it.
//
// The unknowns are the leaves: the cells that no finer level covers. Covered cells and ghosts follow from them by
// sixth-order interpolation, which keeps the fourth order of the stencil across the edge of a level.
#pragma once

#include <dashi/core/solve/transfer.hpp>

namespace dashi::elliptic {

inline constexpr Index interpolation_points = 6;

/// Minus the Laplacian on a mesh, times the mesh's scale. Exactly 0 for a constant.
struct Stiffness {
  Index3 stride{};
  Point weight{};

  explicit Stiffness(const Mesh& mesh) {
    for (int axis = 0; axis < 3; ++axis) {
      if (mesh.layout.box.extent(axis) == mesh.interior.extent(axis)) continue;
      stride[axis] = mesh.layout.strides()[axis];
      weight[axis] = mesh.scale() / (mesh.geometry.spacing(axis) * mesh.geometry.spacing(axis));
    }
  }

  /// From the neighbours `reach` cells away, and so too large by reach^2.
  KOKKOS_FORCEINLINE_FUNCTION double second_order(const double* u, Index reach = 1) const {
    const auto along = [&](int axis) DASHI_INLINE {
      return weight[axis] * (2 * u[0] - (u[-reach * stride[axis]] + u[reach * stride[axis]]));
    };
    return along(0) + along(1) + along(2);
  }
  KOKKOS_FORCEINLINE_FUNCTION double fourth_order(const double* u) const {
    return 4.0 / 3 * second_order(u) - 1.0 / 12 * second_order(u, 2);
  }
};

/// Every rank makes the same calls.
class Composite {
 public:
  Composite(const Hierarchy& levels, const Point& centre);

  const Grid& home() const { return home_; }
  /// Coarsest first. Those before first_level() serve multigrid alone, and have no leaves.
  const std::vector<Mesh>& meshes() const { return meshes_; }
  std::size_t first_level() const { return first_level_; }
  /// This rank's.
  std::vector<Box> leaves(std::size_t mesh) const { return difference(meshes_[mesh].interior, meshes_[mesh].covered); }

  /// Zeroed, with room for every mesh.
  Column make_column(const std::string& name) const;

  /// The face ghosts that come from the mesh itself, and those that come from the level before.
  void fill_images(std::size_t mesh, const Column& u) const { images_[mesh].run(u, u); }
  void fill_from_coarser(std::size_t mesh, const Column& u) const;
  /// Sets the covered cells and the face ghosts of every level from the leaves.
  void complete(const Column& u) const;

  /// Over the leaves, with the same bits on any split.
  double dot(const Column& a, const Column& b) const;
  double norm(const Column& a) const { return std::sqrt(dot(a, a)); }
  /// By the midpoint rule.
  double integral(const Column& a) const;

 private:
  Grid home_;
  std::vector<Mesh> meshes_;
  std::size_t first_level_;
  std::vector<Gather> images_;
  /// Between each level and the next.
  std::vector<Resample> to_finer_ghosts_, to_covered_cells_;
};

}  // namespace dashi::elliptic
