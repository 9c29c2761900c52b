// Fields to and from HDF5 files, one file whatever the rank count. Every call is collective, and throws on every rank
// alike.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <dashi/core/io/snapshot_header.hpp>

namespace dashi {

/// A part of the state.
struct Selection {
  /// In global indices.
  Box cells;
  /// Positions in the state.
  std::vector<int> variables;
  bool single_precision = sizeof(Real) == sizeof(float);
};

/// Every interior cell and variable, in the precision of the build.
Selection select_all(const Grid& grid, const std::vector<Variable>& variables);

/// A level of a run and the variables on it. Level n > 0 is stored as the root is, in the group level_n.
struct LevelState {
  Grid grid;
  Fields state;
};

/// Writes the owned cells of level 0 and the interiors of the others, with checksums. The file appears whole or not at
/// all.
void write_checkpoint(const std::filesystem::path& path, const SnapshotHeader& header,
                      const std::vector<Variable>& variables, const std::vector<LevelState>& levels);

/// Writes a file of the same layout that cannot be resumed from. Levels without a selection are left out.
void write_selection(const std::filesystem::path& path, const SnapshotHeader& header,
                     const std::vector<Variable>& variables, const std::vector<LevelState>& levels,
                     const std::vector<Selection>& selections);

/// Restores those cells. Throws RunError if the file is damaged, and InputError if it does not fit the grids.
void read_checkpoint(const std::filesystem::path& path, const std::vector<Variable>& variables,
                     const std::vector<LevelState>& levels);

/// How many of these levels a file has, from 1 up. Throws InputError if it has one of them in another place.
int count_levels(const std::filesystem::path& path, const std::vector<Grid>& levels);

/// Reads the interior of the `wanted` variables from any HDF5 file with datasets of their names, in shape [nz, ny, nx]
/// or that without its ones. Returns the names of those that fail their checksums, if the file has any. Throws
/// InputError.
std::vector<std::string> read_variables(const std::filesystem::path& path, const Grid& grid,
                                        const std::vector<Variable>& variables, const std::vector<int>& wanted,
                                        const Fields& state, int level = 0);

/// Throws what read_variables would for a missing or misshapen dataset, and reads no values.
void check_variables(const std::filesystem::path& path, const Grid& grid, const std::vector<Variable>& variables,
                     const std::vector<int>& wanted, int level = 0);

}  // namespace dashi
