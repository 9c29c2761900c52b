// The two ways to fill a solver's state: afresh, or from a checkpoint. Every call is collective.
#pragma once

#include <dashi/core/io/series.hpp>
#include <dashi/core/io/snapshot_header.hpp>
#include <dashi/core/run/application.hpp>
#include <dashi/core/run/console.hpp>

namespace dashi {

/// Throws InputError unless the config gives an initial state that fits the grid. Allocates nothing.
void check_initial_state(const Application& application, const Setup& setup);

/// Fills the state from the problem, initial.file and the formulas, and starts the solver.
Moment start_afresh(const Application& application, const Setup& setup, Solver& solver, Console& console);

/// Throws InputError if this run cannot carry on from that file, and RunError if the file is damaged.
SnapshotHeader check_resumable(const Application& application, const Setup& setup, const std::filesystem::path& file);

struct Checkpoint {
  std::int64_t number = 0;
  SnapshotHeader header;
};

/// Restores the newest of these snapshots that is whole, sets newer ones aside, and starts the solver.
/// Throws InputError, having changed nothing, if none is.
Checkpoint resume(const Application& application, const Setup& setup, Solver& solver, const Series& snapshots,
                  const std::vector<std::int64_t>& numbers, Console& console);

}  // namespace dashi
