// Nested grids, each twice as fine as the one before. Index arithmetic only.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <vector>

namespace dashi {

/// One Grid for each level, the whole domain first. A level counts its cells from its own corner and is split over all
/// ranks, so every kernel, halo exchange and reduction of a uniform run works on it.
using Hierarchy = std::vector<Grid>;

/// The rule at a face that lies inside the coarser level. Its ghosts hold state, which a Prolongation sets.
inline constexpr Rule from_coarser = Rule::custom;

/// The grid that halves `cells` of `coarse` along every active axis, with as many ghost layers. A face that lies on a
/// face of `coarse` takes its rule, as does a periodic axis that is covered whole. `parts` is as for make_grid.
Grid refined(const Grid& coarse, const Box& cells, const Index3& parts = {0, 0, 0});

/// The cells of `coarse` under `fine`, in global indices. Along each axis `fine` must be as fine or twice as fine, and
/// end on faces of coarse cells; otherwise this throws std::invalid_argument.
Box covered_cells(const Grid& coarse, const Grid& fine);

/// How many cells a run interpolates through along each axis: two more than the order of its stencils.
inline int interpolation_points(const Grid& grid) {
  return 2 * static_cast<int>(grid.block.interior.lo[grid.block.interior.lane_axis]);
}

/// How many coarse cells beyond a level are read to fill `ghosts` layers by interpolation through `points` cells.
constexpr Index nesting_margin(Index ghosts, Index points) { return ghosts / 2 + points / 2; }

}  // namespace dashi
