// What a solver gives the time loop, in return for configuration, output, restart and signals.
#pragma once

#include <dashi/core/exec/error.hpp>
#include <dashi/core/grid/grid.hpp>
#include <dashi/core/run/table_rows.hpp>
#include <string>
#include <vector>

namespace dashi {

struct Step {
  /// At the start of the step.
  double time = 0;
  double dt = 0;
  /// What time_step() allowed; more than dt only when the last step is shortened.
  double full_dt = 0;
  /// How many steps came before this one.
  std::int64_t number = 0;
};

/// A column of the history file.
struct Diagnostic {
  std::string name;
  double value = 0;
};

/// The state cannot be evolved. Thrown on every rank alike, with the variable, value, cell and position; the time loop
/// adds the step.
struct UnphysicalState : RunError {
  using RunError::RunError;
};

/// Every rank makes the same calls in the same order.
class Solver {
 public:
  virtual ~Solver() = default;

  /// The variables on the grid's block, in the order of the application's list. The View may change with each step.
  /// Its owned cells (see owned_cells) are the whole state: saving and restoring them must resume a run bit for bit.
  virtual Fields state() = 0;

  /// The state on each level of a refined run. Of the finer levels, only the interior is saved.
  virtual std::vector<Fields> states() { return {state()}; }
  /// How many steps that level takes in each call of step.
  virtual Index steps_of(int /*level*/) const { return 1; }

  /// Sets the built-in problem's values in the state, ghosts included.
  virtual void set_initial_state() = 0;
  /// Figures of the state that set_initial_state made. They are printed, and written to table.initial.csv.
  virtual std::vector<Diagnostic> initial_figures() const { return {}; }
  /// Called in place of set_initial_state before a checkpoint is read.
  virtual void prepare_to_resume() { set_initial_state(); }

  /// Called once the state is filled, before anything below. `resumed` means that a run saved it, boundaries applied.
  virtual void start(bool resumed) = 0;

  /// Called in place of start when another code's run saved the interior, boundaries applied, but not the ghosts.
  virtual void start_from_interior() { start(false); }

  /// The longest stable step from the current state, the same on every rank. Throws UnphysicalState.
  /// Called after start and after every step, before that state is written.
  virtual double time_step() = 0;

  virtual void step(const Step& step) = 0;

  /// Global figures of the current state, the same on every rank. Must not change the owned cells.
  virtual std::vector<Diagnostic> diagnostics() { return {}; }

  /// The rows measured since the last call. Called after start and after every step. Every rank gives as many tables.
  virtual std::vector<TableRows> take_rows() { return {}; }

  /// Up to a few thousand numbers, the same on every rank, that a checkpoint keeps beside the state.
  virtual std::vector<double> memory() const { return {}; }
  /// Gives them back, before start(true).
  virtual void restore(const std::vector<double>& /*memory*/) {}

  /// Time that this rank has spent waiting for halos.
  virtual double halo_seconds() const { return 0; }
};

}  // namespace dashi
