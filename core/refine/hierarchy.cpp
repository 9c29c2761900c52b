#include <algorithm>
#include <cmath>
#include <dashi/core/refine/hierarchy.hpp>
#include <stdexcept>

namespace dashi {

Grid refined(const Grid& coarse, const Box& cells, const Index3& parts) {
  const Geometry& outer = coarse.geometry;
  if (cells.empty() || intersection(cells, outer.cells()) != cells) {
    throw std::invalid_argument("refined: the cells are not a part of the coarse grid");
  }
  Geometry geometry = outer;
  Boundaries boundaries = coarse.boundaries;
  for (int axis = 0; axis < 3; ++axis) {
    if (!outer.active(axis)) continue;
    const auto face = [&](Index cell) { return outer.min[axis] + static_cast<double>(cell) * outer.spacing(axis); };
    const bool at_low = cells.lo[axis] == 0;
    const bool at_high = cells.hi[axis] == outer.size[axis];
    const bool stops_wrapping = boundaries[axis][0] == Rule::periodic && !(at_low && at_high);
    geometry.size[axis] = 2 * cells.extent(axis);
    if (!at_low) geometry.min[axis] = face(cells.lo[axis]);
    if (!at_high) geometry.max[axis] = face(cells.hi[axis]);
    if (!at_low || stops_wrapping) boundaries[axis][0] = from_coarser;
    if (!at_high || stops_wrapping) boundaries[axis][1] = from_coarser;
  }
  const Index3& ghosts = coarse.block.interior.lo;
  return make_grid(coarse.comm, geometry, boundaries, static_cast<int>(std::max({ghosts[0], ghosts[1], ghosts[2]})),
                   parts, coarse.exec);
}

Box covered_cells(const Grid& coarse, const Grid& fine) {
  const Geometry& outer = coarse.geometry;
  Box cells = outer.cells();
  for (int axis = 0; axis < 3; ++axis) {
    const auto cell_at = [&](double face) {
      const double index = (face - outer.min[axis]) / outer.spacing(axis);
      if (std::abs(index - std::round(index)) > 0.1) {
        throw std::invalid_argument("covered_cells: the fine grid ends within a coarse cell");
      }
      return static_cast<Index>(std::llround(index));
    };
    cells = cells.with_range(axis, cell_at(fine.geometry.min[axis]), cell_at(fine.geometry.max[axis]));
    const Index size = fine.geometry.size[axis];
    if (cells.lo[axis] < 0 || cells.hi[axis] > outer.size[axis] ||
        (size != cells.extent(axis) && !(outer.active(axis) && size == 2 * cells.extent(axis)))) {
      throw std::invalid_argument("covered_cells: the fine grid does not halve a part of the coarse one");
    }
  }
  return cells;
}

}  // namespace dashi
