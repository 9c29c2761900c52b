// The parts of a set-up that the rest of core/run needs.
#pragma once

#include <dashi/core/io/snapshot.hpp>
#include <dashi/core/run/application.hpp>
#include <dashi/core/run/cadence.hpp>

namespace dashi {

/// The common keys and the application's own.
Schema schema_of(const Application& application);

/// The keys PREFIXsteps and PREFIXdt; `fallback` if neither is there.
Cadence cadence_of(const Config& config, const std::string& prefix, const Cadence& fallback);

/// What one record of io.extracts keeps.
Selection selection_of(const Config& extract, const Application& application, const Grid& grid);
/// The same for each level, down to the last that its planes meet.
std::vector<Selection> selections_of(const Config& extract, const Application& application, const Hierarchy& levels);

std::unique_ptr<Solver> make_solver(const Application& application, const Setup& setup);

/// The solver's present state on each level.
std::vector<LevelState> states_of(const Setup& setup, Solver& solver);

/// The cells that one step updates, each counted as often as its level steps.
double cells_per_step(const Setup& setup, const Solver& solver);

}  // namespace dashi
