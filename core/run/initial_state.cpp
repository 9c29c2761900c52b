#include <fmt/ranges.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/miso/miso.hpp>
#include <dashi/core/io/snapshot.hpp>
#include <dashi/core/refine/transfer.hpp>
#include <dashi/core/run/initial_state.hpp>
#include <dashi/core/run/setup.hpp>
#include <iostream>

namespace dashi {
namespace {

namespace fs = std::filesystem;

std::vector<int> variables_without_formula(const Application& application, const Config& config) {
  std::vector<int> positions;
  for (int n = 0; n < std::ssize(application.variables); ++n) {
    if (!config.has("initial." + application.variables[n].name)) positions.push_back(n);
  }
  return positions;
}

/// Gives the ghosts that hold state the values of the nearest interior cell.
void extend_into_ghosts(const Grid& grid, const Fields& state) {
  const Box interior = grid.block.interior;
  const int variables = state.extent_int(3);
  for (const Box& ghosts : difference(owned_cells(grid), interior)) {
    Kokkos::parallel_for(
        "dashi::run::extend_into_ghosts", cell_policy(grid.exec, ghosts), KOKKOS_LAMBDA(Index i, Index j, Index k) {
          Index3 nearest{i, j, k};
          for (int axis = 0; axis < 3; ++axis) {
            if (nearest[axis] < interior.lo[axis]) nearest[axis] = interior.lo[axis];
            if (nearest[axis] >= interior.hi[axis]) nearest[axis] = interior.hi[axis] - 1;
          }
          for (int n = 0; n < variables; ++n) state(i, j, k, n) = state(nearest[0], nearest[1], nearest[2], n);
        });
  }
}

void read_initial_level(const Application& application, const Setup& setup, int level, const Fields& state,
                        Console& console) {
  const fs::path file = setup.config.text("initial.file");
  const std::vector<std::string> changed =
      read_variables(file, setup.levels[level], application.variables,
                     variables_without_formula(application, setup.config), state, level);
  // Not an error: editing a snapshot is a common way to make an initial state.
  if (!changed.empty()) {
    console.warn(fmt::format(
        "{}: the checksum of {} has changed since the file was written; unless it was edited, it is corrupt",
        file.string(), fmt::join(changed, ", ")));
  }
}

/// How many of the run's levels initial.file has. It is an HDF5 file.
int levels_in_initial_file(const Setup& setup) { return count_levels(setup.config.text("initial.file"), setup.levels); }

/// Reads the levels that the file has, and interpolates the finer ones from them.
void read_initial_file(const Application& application, const Setup& setup, const std::vector<Fields>& states,
                       Console& console) {
  const int stored = levels_in_initial_file(setup);
  for (int level = 0; level < std::ssize(states); ++level) {
    const Grid& grid = setup.levels[level];
    if (level < stored) {
      read_initial_level(application, setup, level, states[level], console);
    } else {
      Prolongation({setup.levels[level - 1], states[level - 1]}, {grid, states[level]}, application.variables,
                   interpolation_points(grid), FineCells::interior)
          .apply(states[level - 1], states[level]);
    }
  }
}

void apply_formulas(const Application& application, const Setup& setup, const LevelState& level) try {
  for (int n = 0; n < std::ssize(application.variables); ++n) {
    const std::string key = "initial." + application.variables[n].name;
    if (setup.config.has(key)) fill_from_formula(setup.config, key, level.grid, field_of(level.state, n));
  }
} catch (const InputError& error) {
  // The formula is valid, and the state is not.
  throw RunError(fmt::format("{}, at step 0", error.what()));
}

Fields checked_state(const Application& application, const Grid& grid, Solver& solver) {
  const Fields state = solver.state();
  const Index3 size{state.extent_int(0), state.extent_int(1), state.extent_int(2)};
  if (state.extent(3) != application.variables.size() || size != grid.block.all().extents()) {
    throw std::logic_error("the solver's state does not match the application's variables and ghost layers");
  }
  return state;
}

/// An override that was forgotten on resuming would otherwise change the run unseen.
void report_changes(const Application& application, const Config& config, const ConfigText& saved, Console& console) {
  for (const auto& [key, was, is] : config.changes_since(saved)) {
    if (key == "io.continue" || key == "io.overwrite" || key.starts_with("initial.")) continue;
    console.say(fmt::format("Changed since the snapshot: {} was {}, and is {}", key, was, is));
  }
  const bool was_float = Hdf5File(saved.file, Hdf5File::Mode::read).holds_float32(application.variables.front().name);
  if (was_float != std::is_same_v<Real, float>) {
    console.warn(fmt::format("{} is in {}, and this build goes on in {}", saved.file.string(),
                             was_float ? "float" : "double", DASHI_PRECISION_NAME));
  }
}

}  // namespace

void check_initial_state(const Application& application, const Setup& setup) {
  const Config& config = setup.config;
  const std::vector<int> wanted = variables_without_formula(application, config);
  if (config.has("initial.file")) {
    try {
      const fs::path file = config.text("initial.file");
      if (!fs::is_directory(file)) {
        for (int level = levels_in_initial_file(setup) - 1; level >= 0; --level) {
          check_variables(file, setup.levels[level], application.variables, wanted, level);
        }
        return;
      }
      if (setup.levels.size() > 1) throw InputError("a MISO folder cannot start a run with refinement.levels");
      on_first_rank(setup.grid.comm, [&] { miso::check_readable(file, setup.grid.geometry, application.variables); });
    } catch (const InputError& error) {
      config.refuse("initial.file", error.what());
    }
  } else if (!application.schema.problems().empty() && config.problem().empty() &&
             wanted.size() == application.variables.size()) {
    config.refuse(
        "problem",
        fmt::format("missing: add problem=NAME, {}; or give initial.file, or formulas such as initial.{}",
                    describe_values(*application.schema.find("problem")), application.variables.front().name));
  }
}

Moment start_afresh(const Application& application, const Setup& setup, Solver& solver, Console& console) {
  solver.set_initial_state();
  for (const auto& [name, value] : solver.initial_figures()) console.say(fmt::format("{} = {:.8g}", name, value));
  const Fields state = checked_state(application, setup.grid, solver);
  const bool has_file = setup.config.has("initial.file");
  const bool is_miso = has_file && fs::is_directory(setup.config.text("initial.file"));
  Moment start;
  if (is_miso) {
    start.time = miso::read_snapshot(setup.config.text("initial.file"), setup.grid, application.variables, state).time;
    start.previous_time = start.time;
  } else if (has_file) {
    read_initial_file(application, setup, solver.states(), console);
  }
  if (has_file) extend_into_ghosts(setup.grid, state);
  for (const LevelState& level : states_of(setup, solver)) apply_formulas(application, setup, level);
  if (is_miso) {
    solver.start_from_interior();
  } else {
    solver.start(false);
  }
  return start;
}

std::unique_ptr<Solver> make_initial_solver(const Application& application, const Setup& setup) {
  check_initial_state(application, setup);
  std::unique_ptr<Solver> solver = make_solver(application, setup);
  // Warnings only: stdout is the caller's, who can ask the solver for its initial figures.
  std::ostream nowhere(nullptr);
  Console console(application.name, nowhere, std::cerr, setup.grid.comm.rank() == 0);
  start_afresh(application, setup, *solver, console);
  return solver;
}

SnapshotHeader check_resumable(const Application& application, const Setup& setup, const fs::path& file) {
  SnapshotHeader header;
  collectively(setup.grid.comm, [&] { header = read_checkpoint_header(Hdf5File(file, Hdf5File::Mode::read)); });
  if (header.program != application.name) {
    setup.config.refuse("io.continue", fmt::format("{} was written by another solver, {}: choose another io.save_dir",
                                                   file.string(), header.program));
  }
  setup.config.require_frozen_keys_of({header.config, file});
  return header;
}

Checkpoint resume(const Application& application, const Setup& setup, Solver& solver, const Series& snapshots,
                  const std::vector<std::int64_t>& numbers, Console& console) {
  solver.prepare_to_resume();
  checked_state(application, setup.grid, solver);
  for (auto number = numbers.rbegin(); number != numbers.rend(); ++number) {
    const fs::path file = snapshots.file(*number);
    Checkpoint checkpoint{*number, {}};
    try {
      checkpoint.header = check_resumable(application, setup, file);
      read_checkpoint(file, application.variables, states_of(setup, solver));
    } catch (const CollectiveMismatch&) {
      throw;
    } catch (const RunError& damage) {
      console.warn(damage.what());
      continue;
    }
    on_first_rank(setup.grid.comm, [&] {
      for (auto newer = numbers.rbegin(); newer != number; ++newer) {
        console.warn("kept the unusable snapshot as " + set_aside(snapshots.file(*newer), ".damaged").string());
      }
      report_changes(application, setup.config, {checkpoint.header.config, file}, console);
    });
    solver.restore(checkpoint.header.memory);
    solver.start(true);
    return checkpoint;
  }
  setup.config.refuse("io.continue",
                      fmt::format("no snapshot is whole, from {} back. Add io.overwrite=true to delete them and start "
                                  "afresh, or choose another io.save_dir",
                                  snapshots.file(numbers.back()).string()));
}

}  // namespace dashi
