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

/// Writes the owned cells of `state`, with checksums. The file appears whole or not at all.
void write_checkpoint(const std::filesystem::path& path, const SnapshotHeader& header, const Grid& grid,
                      const std::vector<Variable>& variables, const Fields& state);

/// Writes a file of the same layout that cannot be resumed from.
void write_selection(const std::filesystem::path& path, const SnapshotHeader& header, const Grid& grid,
                     const std::vector<Variable>& variables, const Fields& state, const Selection& selection);

/// Restores the owned cells of `state`. Throws RunError if the file is damaged, and InputError if it does not fit the
/// grid.
void read_checkpoint(const std::filesystem::path& path, const Grid& grid, const std::vector<Variable>& variables,
                     const Fields& state);

/// Reads the interior of the `wanted` variables from any HDF5 file with datasets of their names, in shape [nz, ny, nx]
/// or that without its ones. Returns the names of those that fail their checksums, if the file has any. Throws
/// InputError.
std::vector<std::string> read_variables(const std::filesystem::path& path, const Grid& grid,
                                        const std::vector<Variable>& variables, const std::vector<int>& wanted,
                                        const Fields& state);

/// Throws what read_variables would for a missing or misshapen dataset, and reads no values.
void check_variables(const std::filesystem::path& path, const Grid& grid, const std::vector<Variable>& variables,
                     const std::vector<int>& wanted);

}  // namespace dashi
