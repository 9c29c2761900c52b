#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/health.hpp>
#include <dashi/core/reduce/arithmetic.hpp>
#include <dashi/physics/bssn/norms.hpp>
#include <dashi/physics/bssn/solver.hpp>

namespace dashi::bssn {
namespace {

double damping_rate(const Gauge& gauge) { return gauge.shift == Shift::gamma_driver ? gauge.eta : 0; }

double finest_step(const Hierarchy& grids, const Parameters& parameters) {
  const double dt = parameters.cfl_number * grids.back().geometry.smallest_spacing();
  // RK4 amplifies a decay whose rate exceeds 2.785 / dt, which the driver's damping can do on a coarse grid.
  const double damping = damping_rate(parameters.gauge);
  constexpr double most_damping_per_step = 2.5;
  return damping * dt > most_damping_per_step ? most_damping_per_step / damping : dt;
}

}  // namespace

Solver::Solver(Hierarchy grids, const Parameters& parameters, InitialData initial_data,
               std::unique_ptr<Observer> observer)
    : grids_(std::move(grids)),
      parameters_(parameters),
      initial_data_(std::move(initial_data)),
      observer_(std::move(observer)),
      // A finer level takes its ghosts from within a step, so that step must resolve the damping, not just survive it.
      steps_(steps_of_levels(std::ssize(grids_), finest_step(grids_, parameters) * damping_rate(parameters.gauge))) {
  std::vector<dashi::Level*> levels;
  levels.reserve(grids_.size());
  for (const Grid& grid : grids_) levels.push_back(&levels_.emplace_back(grid, parameters));
  subcycling_.emplace(grids_, levels, variables(), steps_);
}

std::vector<Fields> Solver::states() {
  std::vector<Fields> all;
  std::ranges::transform(levels_, std::back_inserter(all), &Level::state);
  return all;
}

void Solver::restore(const std::vector<double>& memory) {
  if (observer_) observer_->restore(memory);
}

void Solver::start(bool resumed) {
  if (!resumed) subcycling_->restrict_all();
  for (Level& level : levels_) level.start();
  if (observer_) observer_->start(*this, resumed);
}

double Solver::time_step_of(int level) const {
  return finest_step(grids_, parameters_) * static_cast<double>(steps_.back()) / static_cast<double>(steps_.at(level));
}

double Solver::time_step() {
  Any mine;
  mine.add(std::ranges::any_of(levels_, &Level::is_suspect));
  if (all_reduce("dashi::bssn::time_step", grids_[0].comm, mine).value()) throw UnphysicalState(describe_bad_value());
  return time_step_of(0);
}

std::string Solver::describe_bad_value() const {
  const bool is_refined = grids_.size() > 1;
  for (std::size_t n = grids_.size(); n-- > 0;) {
    const auto fault = describe_first(grids_[n], variables(), first_bad_value(grids_[n], levels_[n].state()));
    if (fault) return is_refined ? "on level " + std::to_string(n) + ", " + *fault : *fault;
  }
  return std::string("a ghost cell beyond a radiative face") + (is_refined ? ", or a cell under a finer level," : "") +
         " is not finite";
}

void Solver::step(const Step& step) {
  subcycling_->step(step.time, step.dt, [&](int level, double time, Index steps_taken) {
    if (observer_) observer_->after_step(*this, level, time, step.number * steps_[level] + steps_taken);
  });
}

double Solver::halo_seconds() const {
  double seconds = subcycling_->seconds_waited();
  for (const Level& level : levels_) seconds += level.seconds_waited();
  return seconds;
}

std::vector<Diagnostic> Solver::diagnostics() {
  return constraint_norms(*this, parameters_.order, parameters_.outside);
}

}  // namespace dashi::bssn
