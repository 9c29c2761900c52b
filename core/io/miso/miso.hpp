// MISO's output folders, as a source of initial states and as a second form of output. See docs/miso.md.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <dashi/core/io/miso/folder.hpp>

namespace dashi::miso {

/// Throws what read_snapshot would for the folder's description, and reads no values. Not collective.
void check_readable(const std::filesystem::path& folder, const Geometry& geometry,
                    const std::vector<Variable>& variables);

/// Fills the interior of `state` from the folder's newest snapshot, whatever its split and precision.
/// Collective; throws InputError on every rank alike.
Stamp read_snapshot(const std::filesystem::path& folder, const Grid& grid, const std::vector<Variable>& variables,
                    const Fields& state);

/// Throws InputError if write_snapshot cannot serve these variables, or would replace a user's config.yaml.
/// Not collective.
void check_writable(const std::filesystem::path& folder, const std::vector<Variable>& variables);

/// Adds a snapshot to the folder and makes it the newest; writing it again is harmless. It is one block whatever the
/// run's split, because a folder has a single, even split while a run may resume on any ranks. `config` is the run's
/// resolved YAML. Refreshes the ghosts of `state` that are copies of other cells.
/// Collective; throws RunError on every rank alike.
void write_snapshot(const std::filesystem::path& folder, const std::string& config, const Stamp& stamp,
                    const Grid& grid, const std::vector<Variable>& variables, const Fields& state);

}  // namespace dashi::miso
