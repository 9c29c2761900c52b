// What a program declares, and the calls that turn the declaration into a run.
#pragma once

#include <dashi/core/io/config.hpp>
#include <dashi/core/io/formula_field.hpp>
#include <dashi/core/refine/hierarchy.hpp>
#include <dashi/core/run/solver.hpp>
#include <functional>
#include <iosfwd>
#include <memory>

namespace dashi {

struct Application {
  /// The program's name. Snapshots record it, and no other program resumes from them.
  std::string name;
  /// One line for --help.
  std::string summary;
  /// The variables of Solver::state, in order.
  std::vector<Variable> variables;
  /// What boundary.x, .y and .z may name. The first is the default on an axis that is not periodic.
  std::vector<Rule> rules{Rule::mirror, Rule::reflect, Rule::fixed};
  /// The program's own keys and problems. Those of grid, domain, boundary, refinement, mpi, time, io, initial and
  /// constants are added to them.
  Schema schema;
  /// Other defaults for any of the added keys.
  Defaults defaults;

  /// Ghost layers on each active axis.
  std::function<int(const Config&)> ghosts = [](const Config&) { return 1; };
  /// How many Reals the solver allocates for each cell of a block, ghosts included.
  std::function<double(const Config&)> reals_per_cell = [](const Config&) { return 1.0; };
  /// Refuses, through Config::refuse, what the schema alone cannot. Allocates nothing: --check calls it too.
  std::function<void(const Config&, const Grid&)> check = [](const Config&, const Grid&) {};
  /// The config and the grid outlive the solver.
  std::function<std::unique_ptr<Solver>(const Config&, const Grid&)> make_solver;

  /// In place of make_solver, for a program that takes refinement.levels. Without it, they are refused.
  std::function<std::unique_ptr<Solver>(const Config&, const Hierarchy&)> make_refined_solver;
  /// As check, and called after it.
  std::function<void(const Config&, const Hierarchy&)> check_levels = [](const Config&, const Hierarchy&) {};
};

/// The whole of a program's main: starts MPI and Kokkos, runs, and returns the exit status.
int run_main(int argc, char** argv, const Application& application);

/// The same in a process that already has a Session. `arguments` leaves out the program's name. Only rank 0 prints.
int run_program(const Application& application, const std::vector<std::string>& arguments, std::ostream& out,
                std::ostream& err, const Communicator& comm = Communicator::world());

/// A checked config and the grid that it describes. Nothing is allocated yet.
struct Setup {
  Config config;
  Grid grid;
  /// That grid, and those of refinement.levels.
  Hierarchy levels;
};

/// Throws InputError, on every rank alike.
Setup make_setup(const Application& application, const ConfigText& text, const std::vector<std::string>& overrides = {},
                 const Communicator& comm = Communicator::world());

/// A started solver in its initial state, for those who take the steps themselves. The problem's values come first,
/// then those of initial.file, then the formulas initial.<variable>.
std::unique_ptr<Solver> make_initial_solver(const Application& application, const Setup& setup);

}  // namespace dashi
