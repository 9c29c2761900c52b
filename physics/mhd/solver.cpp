#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <dashi/physics/mhd/diagnostics.hpp>
#include <dashi/physics/mhd/solver.hpp>

namespace dashi::mhd {

Solver::Solver(const Grid& grid, const Scheme& scheme, Model model)
    : grid_(grid),
      scheme_(scheme),
      model_(std::move(model)),
      state_(make_fields(grid, "dashi::mhd::state", var::count)),
      spare_{make_fields(grid, "dashi::mhd::state", var::count), make_fields(grid, "dashi::mhd::state", var::count)},
      diffusion_speed_(make_fields(grid, "dashi::mhd::diffusion_speed", 1)),
      halo_(grid, state_, variables(), faces(reach)),
      halo_along_{HaloExchange(grid, state_, variables(), faces_along(0, reach)),
                  HaloExchange(grid, state_, variables(), faces_along(1, reach)),
                  HaloExchange(grid, state_, variables(), faces_along(2, reach))},
      speed_halo_(grid, diffusion_speed_, {{"diffusion_speed"}}, faces(1)) {}

void Solver::set_initial_state() {
  if (model_.set_initial_state) model_.set_initial_state(state_);
}

void Solver::start(bool resumed) {
  if (!resumed) apply_boundary_routine(state_);
  // No kernel writes fixed ghosts, so every buffer gets them now.
  for (const Fields& spare : spare_) copy_fields(grid_.exec, spare, state_);
  find_diffusion_speed();
  bad_after_stages_ = {};
  largest_speed_ = find_largest_speed();
}

void Solver::start_from_interior() {
  // The routine has already had its way with the interior, so only its ghosts are kept.
  copy_fields(grid_.exec, spare_[0], state_);
  apply_boundary_routine(state_);
  copy_fields(grid_.exec, state_, spare_[0], grid_.block.interior);
  start(true);
}

double Solver::time_step() {
  Max<double> mine;
  mine.add(bad_after_stages_.found() ? std::numeric_limits<Real>::infinity() : largest_speed_);
  const double speed = all_reduce("dashi::mhd::time_step", grid_.comm, mine).value();
  if (!std::isfinite(speed)) {
    // A failure after the stages is the cause; what other ranks found after the viscosity only follows from it.
    const auto cause = describe_first(grid_, variables(), bad_after_stages_);
    throw UnphysicalState((cause ? cause : describe_first(grid_, variables(), first_unphysical_value()))
                              .value_or("the state is finite and positive, but its signal speed is not finite"));
  }
  constexpr double longest_step = 1e10;
  return std::min(longest_step, scheme_.cfl_number * grid_.geometry.smallest_spacing() / speed);
}

void Solver::step(const Step& step) {
  runge_kutta(step);
  diffuse(step.dt);
}

void Solver::runge_kutta(const Step& step) {
  // The cleaning speed and the decay time 2 dt are those of the full step: a very short last one would blow them up.
  const double cleaning_speed = 0.8 * scheme_.cfl_number * grid_.geometry.smallest_spacing() / step.full_dt;
  const auto input = [&](const Fields& previous, double alpha) {
    return StageInput{state_, previous, alpha * step.dt, cleaning_speed,
                      std::exp(-alpha * (step.dt / step.full_dt) / 2)};
  };
  const auto stage = [&](double alpha, const Fields& previous, const Fields& result) {
    halo_.overlap(previous, [&](const Box& box) { model_.kernels->stage(box, input(previous, alpha), result); });
    apply_boundary_routine(result);
  };
  const auto& [a, b] = spare_;
  stage(1.0 / 4, state_, a);
  stage(1.0 / 3, a, b);
  stage(1.0 / 2, b, a);

  // The last stage reads the starting state only in the cell that it writes, so it can overwrite it.
  if (model_.boundary_routine) {
    stage(1, a, state_);
    find_diffusion_speed();
    return;
  }
  const SpeedProbe probe{scheme_.viscosity_weights, field_of(diffusion_speed_, 0)};
  Real largest = 0;
  halo_.overlap(a, [&](const Box& box) {
    largest = std::max(largest, model_.kernels->stage(box, input(spare_[0], 1), state_, probe));
  });
  if (!std::isfinite(largest)) bad_after_stages_ = first_unphysical_value();
}

void Solver::diffuse(double dt) {
  speed_halo_.fill(diffusion_speed_);
  // The last pass also finds the next time step, unless a routine may change its result.
  const int probing_axis = model_.boundary_routine ? -1 : grid_.geometry.last_active_axis();
  std::optional<Real> largest;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid_.geometry.active(axis)) {
      const ViscosityInput input{state_, field_of(diffusion_speed_, 0), axis, dt, scheme_.limiter};
      halo_along_[axis].overlap(state_, [&](const Box& box) {
        if (axis == probing_axis) {
          const SpeedProbe probe{.excluded_radius = model_.excluded_radius};
          largest = std::max(largest.value_or(0), model_.kernels->viscosity(box, input, spare_[0], probe));
        } else {
          model_.kernels->viscosity(box, input, spare_[0]);
        }
      });
      std::swap(state_, spare_[0]);
    }
    apply_boundary_routine(state_);
  }
  largest_speed_ = largest ? *largest : find_largest_speed();
}

void Solver::apply_boundary_routine(const Fields& fields) const {
  if (model_.boundary_routine) model_.boundary_routine(fields);
}

void Solver::find_diffusion_speed() {
  model_.kernels->largest_speed(grid_.block.all(), state_, {scheme_.viscosity_weights, field_of(diffusion_speed_, 0)});
}

Real Solver::find_largest_speed() const {
  return model_.kernels->largest_speed(grid_.block.interior, state_, {.excluded_radius = model_.excluded_radius});
}

BadValue Solver::first_unphysical_value() const { return first_bad_value(grid_, state_, {var::ro, var::ei}); }

std::vector<Diagnostic> Solver::diagnostics() {
  halo_.fill(state_);
  return measure(grid_, state_);
}

double Solver::halo_seconds() const {
  double seconds = halo_.seconds_waited() + speed_halo_.seconds_waited();
  for (const HaloExchange& halo : halo_along_) seconds += halo.seconds_waited();
  return seconds;
}

}  // namespace dashi::mhd
