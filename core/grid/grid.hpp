// A grid, its boundaries and this rank's share of it.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/exec/field.hpp>
#include <dashi/core/grid/boundary.hpp>
#include <dashi/core/grid/decomposition.hpp>
#include <dashi/core/grid/geometry.hpp>

namespace dashi {

struct Grid {
  /// Where this grid's kernels run.
  Exec exec;
  Communicator comm;
  Geometry geometry;
  Boundaries boundaries;
  Decomposition decomposition;
  /// This rank's cells.
  Block block;
};

/// Splits `geometry` over `comm`, with `ghosts` layers on each active axis. A positive entry of `parts` fixes the
/// number of ranks along that axis. Allocates nothing; throws InputError, on every rank alike, if no split will do.
Grid make_grid(const Communicator& comm, const Geometry& geometry, const Boundaries& boundaries, int ghosts,
               const Index3& parts = {0, 0, 0}, const Exec& exec = {});

/// Zeroed fields on this rank's block.
inline Fields make_fields(const Grid& grid, const std::string& label, int variables,
                          Interleave interleave = Interleave::none) {
  return make_fields(grid.exec, label, grid.block.interior, variables, interleave);
}

/// The cells whose values this rank owns, in its fields' indices: the interior, and the ghosts beyond any face of the
/// domain where they hold state. Over all ranks these boxes do not overlap.
Box owned_cells(const Grid& grid);

}  // namespace dashi
