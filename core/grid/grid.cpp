#include <dashi/core/grid/grid.hpp>
#include <stdexcept>

namespace dashi {

Grid make_grid(const Communicator& comm, const Geometry& geometry, const Boundaries& boundaries, int ghosts,
               const Index3& parts, const Exec& exec) {
  const Decomposition decomposition = choose_decomposition(geometry.size, comm.size(), ghosts, parts);
  const Box mine = decomposition.box_of_rank(comm.rank());
  Block block{geometry, mine, {}};
  for (int axis = 0; axis < 3; ++axis) {
    if ((boundaries[axis][0] == Rule::periodic) != (boundaries[axis][1] == Rule::periodic)) {
      throw std::invalid_argument("make_grid: an axis is periodic at one face only");
    }
    block.origin[axis] = mine.lo[axis] - (geometry.active(axis) ? ghosts : 0);
  }
  block.interior = block.to_local(mine);
  return {exec, comm, geometry, boundaries, decomposition, block};
}

Box owned_cells(const Grid& grid) {
  const Box global = grid.block.global_interior();
  const Box all = grid.block.all();
  Box owned = grid.block.interior;
  for (int axis = 0; axis < 3; ++axis) {
    if (global.lo[axis] == 0 && ghosts_hold_state(grid.boundaries[axis][0])) owned.lo[axis] = all.lo[axis];
    if (global.hi[axis] == grid.geometry.size[axis] && ghosts_hold_state(grid.boundaries[axis][1])) {
      owned.hi[axis] = all.hi[axis];
    }
  }
  return owned;
}

}  // namespace dashi
