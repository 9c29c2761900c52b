// What measures a BSSN run while it goes: more often than the time loop, whose step is that of the coarsest level.
#pragma once

#include <dashi/core/refine/hierarchy.hpp>
#include <dashi/core/run/solver.hpp>
#include <dashi/core/run/table_rows.hpp>

namespace dashi::bssn {

/// The levels of a run. A uniform run has one.
class Levels {
 public:
  virtual ~Levels() = default;
  virtual const Hierarchy& grids() const = 0;
  /// How many steps a level takes for each step of level 0: a power of two.
  virtual Index steps_of(int level) const = 0;
  /// The length of a level's steps, but for a shortened last one.
  virtual double time_step_of(int level) const = 0;
  /// The View changes with each step. Its ghosts are stale until fill_ghosts.
  virtual ConstFields state_of(int level) const = 0;
  /// Fields like the state that are free between steps. Ghosts beyond a fixed face must be left alone.
  virtual Fields scratch_of(int level) const = 0;
  /// Fills the ghosts that copy cells of the same level. Collective.
  virtual void fill_halo(int level) = 0;
  /// Fills all ghosts of this level and the finer ones. Collective.
  virtual void fill_ghosts(int level) = 0;
};

/// Every rank makes the same calls. None may change a state.
class Observer {
 public:
  virtual ~Observer() = default;
  /// All levels are at the same time. If the run is `resumed`, restore has been called.
  virtual void start(Levels& levels, bool resumed) = 0;
  /// Called after each step of each level. That level and all finer ones are at `time`; coarser ones are not to be
  /// read.
  /// `step` counts that level's steps since the run first started.
  virtual void after_step(Levels& levels, int level, double time, std::int64_t step) = 0;

  /// As the members of dashi::Solver that have these names.
  virtual std::vector<TableRows> take_rows() { return {}; }
  virtual std::vector<double> memory() const { return {}; }
  virtual void restore(const std::vector<double>& /*memory*/) {}
};

}  // namespace dashi::bssn
