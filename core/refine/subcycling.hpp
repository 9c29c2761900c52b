// Classical Runge-Kutta steps on nested levels, the finer ones taking shorter steps.
//
// A level steps first. Its stages give a polynomial in time, from which follow the values that the finer level's own
// stages would have in its ghosts. Once the finer level has caught up, it replaces the cells that it covers.
#pragma once

#include <dashi/core/refine/transfer.hpp>
#include <functional>

namespace dashi {

inline constexpr int runge_kutta_stages = 4;

/// The input of stage 0 to 3 of a fine step, in terms of a coarse step's states: its start, the inputs of its stages 1
/// to 3, and its end. The fine step's `start` and `length` are shares of the coarse step.
Blend stage_blend(double start, double length, int stage);

/// How many steps each level takes for one of level 0. From the finest level outwards the step doubles, as long as it
/// stays within a limit, of which the finest step is `finest_share`. Coarser levels then share that step.
std::vector<Index> steps_of_levels(Index levels, double finest_share);

/// What subcycling needs of a solver on one level.
class Level {
 public:
  virtual ~Level() = default;
  /// What stage 0 to 3 takes the rates of. Between steps, input(0) is the state.
  virtual Fields input(int stage) = 0;
  /// Fills the halo of input(stage), and advances the owned cells.
  virtual void run_stage(int stage, double dt) = 0;
  /// Fills the state's halo, corners included.
  virtual void fill_halo() = 0;
  /// Called on fields whose ghosts have just been set from the coarser level.
  virtual void adjust_ghosts(const Fields& /*fields*/) {}
};

class Subcycling {
 public:
  /// Called after each step of a level, when all finer ones have reached the same time and been restricted.
  /// `steps_taken` counts from the start of the step of level 0.
  using AfterStep = std::function<void(int level, double time, Index steps_taken)>;

  /// The levels, which outlive it, lie on `grids`. Level n takes steps[n] steps for each of level 0: as many as level
  /// n - 1, or a multiple.
  Subcycling(const Hierarchy& grids, std::vector<Level*> levels, const std::vector<Variable>& variables,
             std::vector<Index> steps);

  /// One step of level 0. It depends on the interiors and on the owned cells of level 0, and on nothing else.
  void step(double time, double dt, const AfterStep& after_step);

  /// Fills every ghost of the states of `level` and all finer ones: between steps, or from AfterStep for that level.
  void fill_ghosts(int level);

  /// Replaces the covered cells of every level, as each step does. For an initial state.
  void restrict_all();

  double seconds_waited() const;

 private:
  /// Joins a level to the next finer one.
  struct Link {
    Prolongation ghosts;
    Restriction restriction;
    /// How far through the coarse step the fine level is; 0 when no coarse step is under way.
    double progress = 0;
  };
  void fill_ghosts_of(int level);
  void restrict_into(int level);
  /// Takes step `number`, counted from the start of level 0's.
  void advance(int level, Index number, double time, double dt, const AfterStep& after_step);

  std::vector<Level*> levels_;
  std::vector<Index> steps_;
  std::vector<Link> links_;
};

}  // namespace dashi
