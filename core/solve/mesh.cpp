#include <algorithm>
#include <cmath>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/solve/mesh.hpp>
#include <limits>

namespace dashi::elliptic {
namespace {

/// Faces closer than this many cells are the same face.
constexpr double same_face = 1e-6;

Beyond beyond_domain(Rule rule) {
  switch (rule) {
    case Rule::periodic:
      return Beyond::wrap;
    case Rule::mirror:
    case Rule::reflect:
      return Beyond::even_image;
    case Rule::fixed:
      return Beyond::odd_image;
    case Rule::radiative:
      return Beyond::fall_off;
    default:
      throw std::invalid_argument("elliptic::Solution: a face has a custom rule");
  }
}

Mesh base_mesh(const Grid& grid) {
  Mesh mesh{grid.geometry, {}, grid.decomposition};
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      mesh.beyond[axis][side] = grid.geometry.active(axis) ? beyond_domain(grid.boundaries[axis][side]) : Beyond::wrap;
    }
  }
  return mesh;
}

Mesh finer_mesh(const Grid& grid, const Mesh& parent) {
  Mesh mesh{grid.geometry, parent.beyond, grid.decomposition};
  for (int axis = 0; axis < 3; ++axis) {
    const std::array shared{parent.covered.lo[axis] == 0, parent.covered.hi[axis] == parent.geometry.size[axis]};
    for (int side = 0; side < 2; ++side) {
      Beyond& beyond = mesh.beyond[axis][side];
      if (!shared[side] || (beyond == Beyond::wrap && !shared[1 - side])) beyond = Beyond::coarser_level;
    }
  }
  return mesh;
}

/// Halves only the axes of the finest spacing: a point smoother cannot damp waves along the others. Where a size is odd
/// the new cells do not line up with the old.
Mesh coarser_mesh(const Mesh& fine) {
  Mesh mesh{fine.geometry, fine.beyond, fine.decomposition};
  for (int axis = 0; axis < 3; ++axis) {
    if (fine.geometry.spacing(axis) < 1.45 * fine.geometry.smallest_spacing()) {
      mesh.geometry.size[axis] = ceil_div(fine.geometry.size[axis], 2);
    }
  }
  mesh.decomposition.cells = mesh.geometry.size;
  mesh.covered = mesh.geometry.cells();
  return mesh;
}

bool has_true_images(Beyond beyond) { return beyond != Beyond::fall_off && beyond != Beyond::coarser_level; }

}  // namespace

Tap Mesh::image(int axis, Index cell) const {
  const Index size = geometry.size[axis];
  double sign = 1;
  while (cell < 0 || cell >= size) {
    const int side = cell < 0 ? 0 : 1;
    if (beyond[axis][side] == Beyond::odd_image) sign = -sign;
    if (beyond[axis][side] == Beyond::wrap) {
      cell += side == 0 ? size : -size;
    } else {
      cell = 2 * side * size - 1 - cell;
    }
  }
  return {cell, sign};
}

std::vector<Tap> Mesh::interpolation(int axis, double x, Index points) const {
  const Index size = geometry.size[axis];
  if (size == 1) return {{0, 1}};
  const bool open_below = has_true_images(beyond[axis][0]);
  const bool open_above = has_true_images(beyond[axis][1]);
  if (!open_below || !open_above) points = std::min(points, open_below || open_above ? 2 * size : size);
  const double at = (x - geometry.min[axis]) / geometry.spacing(axis) - 0.5;
  auto first = static_cast<Index>(std::floor(at + 1 - static_cast<double>(points) / 2));
  if (!open_below) first = std::clamp<Index>(first, 0, 2 * size - points);
  if (!open_above) first = std::clamp<Index>(first, -size, size - points);

  std::vector<Tap> taps;
  for (Index cell = first; cell < first + points; ++cell) {
    Tap& tap = taps.emplace_back(image(axis, cell));
    for (Index other = first; other < first + points; ++other) {
      if (other != cell) tap.weight *= (at - static_cast<double>(other)) / static_cast<double>(cell - other);
    }
  }
  return taps;
}

std::vector<Tap> Mesh::average(int axis, double centre, double width) const {
  if (!geometry.active(axis)) return {{0, 1}};
  const double lo = (centre - width / 2 - geometry.min[axis]) / geometry.spacing(axis);
  const double hi = lo + width / geometry.spacing(axis);
  std::vector<Tap> taps;
  for (auto cell = static_cast<Index>(lo + same_face); static_cast<double>(cell) < hi - same_face; ++cell) {
    const auto face = static_cast<double>(cell);
    taps.push_back({cell, (std::min(hi, face + 1) - std::max(lo, face)) / (hi - lo)});
  }
  return taps;
}

std::vector<Mesh> make_meshes(const Hierarchy& levels) {
  const Grid& base = levels.at(0);
  std::vector<Mesh> meshes{base_mesh(base)};
  while (meshes.back().geometry.cells().cell_count() > 1) meshes.push_back(coarser_mesh(meshes.back()));
  std::ranges::reverse(meshes);
  for (std::size_t level = 1; level < levels.size(); ++level) {
    meshes.back().covered = covered_cells(levels[level - 1], levels[level]);
    meshes.push_back(finer_mesh(levels[level], meshes.back()));
  }

  Index3 ghosts{};
  for (int axis = 0; axis < 3; ++axis) ghosts[axis] = base.geometry.active(axis) ? 2 : 0;
  Index end = 0;
  Index end_on_first_rank = 0;
  for (Mesh& mesh : meshes) {
    mesh.interior = mesh.decomposition.box_of_rank(base.comm.rank());
    mesh.layout = {mesh.interior.empty() ? mesh.interior : mesh.interior.grown(ghosts), end};
    end = mesh.layout.end();
    end_on_first_rank += mesh.decomposition.box_of_rank(0).grown(ghosts).cell_count();
  }
  // Rank 0 has the most cells. Sparse matrices count their entries, up to six a cell, in int.
  if (end_on_first_rank > std::numeric_limits<int>::max() / 6) {
    throw RunError("the elliptic solver takes at most 350 million cells a rank: use more ranks");
  }
  return meshes;
}

}  // namespace dashi::elliptic
