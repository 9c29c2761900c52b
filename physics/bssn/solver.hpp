// Evolves the BSSN variables on a uniform grid or on nested levels.
#pragma once

#include <dashi/physics/bssn/level.hpp>
#include <dashi/physics/bssn/observer.hpp>
#include <deque>
#include <memory>

namespace dashi::bssn {

/// Sets the interior of each level's state, and the ghosts of level 0. Returns figures that describe the data.
using InitialData = std::function<std::vector<Diagnostic>(const Hierarchy&, const std::vector<Fields>&)>;

class Solver final : public dashi::Solver, public Levels {
 public:
  /// Three copies of the state, and what the Runge-Kutta stages record.
  static constexpr int reals_per_cell = 3 * var::count + projection_count;

  /// The grids need stencil_ghosts(parameters.order) ghost layers.
  Solver(Hierarchy grids, const Parameters& parameters, InitialData initial_data,
         std::unique_ptr<Observer> observer = {});

  Fields state() override { return levels_.front().state(); }
  std::vector<Fields> states() override;
  void set_initial_state() override { initial_figures_ = initial_data_(grids_, states()); }
  /// A checkpoint holds all that there is to set.
  void prepare_to_resume() override {}
  std::vector<Diagnostic> initial_figures() const override { return initial_figures_; }
  void start(bool resumed) override;
  double time_step() override;
  void step(const Step& step) override;
  std::vector<Diagnostic> diagnostics() override;
  std::vector<TableRows> take_rows() override { return observer_ ? observer_->take_rows() : std::vector<TableRows>{}; }
  std::vector<double> memory() const override { return observer_ ? observer_->memory() : std::vector<double>{}; }
  void restore(const std::vector<double>& memory) override;
  Index steps_of(int level) const override { return steps_.at(level); }
  double halo_seconds() const override;

  const Hierarchy& grids() const override { return grids_; }
  double time_step_of(int level) const override;
  ConstFields state_of(int level) const override { return levels_.at(level).state(); }
  Fields scratch_of(int level) const override { return levels_.at(level).scratch(); }
  void fill_halo(int level) override { levels_.at(level).fill_halo(); }
  void fill_ghosts(int level) override { subcycling_->fill_ghosts(level); }

 private:
  std::string describe_bad_value() const;

  Hierarchy grids_;
  Parameters parameters_;
  InitialData initial_data_;
  std::unique_ptr<Observer> observer_;
  std::vector<Diagnostic> initial_figures_;
  /// Of each level, for one step of level 0.
  std::vector<Index> steps_;
  std::deque<Level> levels_;
  std::optional<Subcycling> subcycling_;
};

}  // namespace dashi::bssn
