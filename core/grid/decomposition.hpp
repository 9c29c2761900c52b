// How a grid is split among ranks.
#pragma once

#include <dashi/core/exec/box.hpp>

namespace dashi {

/// A Cartesian arrangement of ranks. Parts along an axis differ in size by at most one cell.
struct Decomposition {
  Index3 cells{1, 1, 1};
  Index3 parts{1, 1, 1};

  /// The first cell of a part; part == parts[axis] gives the end of the axis.
  Index first_cell(int axis, Index part) const {
    return part * (cells[axis] / parts[axis]) + std::min(part, cells[axis] % parts[axis]);
  }
  Index part_of_cell(int axis, Index cell) const;

  int rank_of(const Index3& part) const {
    return static_cast<int>(part[0] + parts[0] * (part[1] + parts[1] * part[2]));
  }
  Index3 part_of_rank(int rank) const {
    return {rank % parts[0], rank / parts[0] % parts[1], rank / parts[0] / parts[1]};
  }

  /// A rank's cells, in global indices.
  Box box_of_rank(int rank) const;
};

/// The split with the least halo traffic that leaves every part at least `thinnest` cells along each axis that is cut.
/// A positive entry of `wanted` fixes the number of parts along that axis. Throws InputError if there is none.
Decomposition choose_decomposition(const Index3& cells, int ranks, Index thinnest, const Index3& wanted = {0, 0, 0});

}  // namespace dashi
