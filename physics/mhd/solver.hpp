// One MHD time step: four Runge-Kutta stages, then a viscosity pass along each axis.
#pragma once

#include <array>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/grid/health.hpp>
#include <dashi/core/run/solver.hpp>
#include <dashi/physics/mhd/model.hpp>

namespace dashi::mhd {

struct Scheme {
  double cfl_number = 0.5;
  Limiter limiter{};
  /// Of the diffusion speed.
  SpeedWeights viscosity_weights{};
};

class Solver : public dashi::Solver {
 public:
  /// Three copies of the state, and the diffusion speed.
  static constexpr int reals_per_cell = 3 * var::count + 1;

  Solver(const Grid& grid, const Scheme& scheme, Model model);

  Fields state() override { return state_; }
  void set_initial_state() override;
  void start(bool resumed) override;
  void start_from_interior() override;
  double time_step() override;
  void step(const Step& step) override;
  std::vector<Diagnostic> diagnostics() override;
  double halo_seconds() const override;

 private:
  void runge_kutta(const Step& step);
  void diffuse(double dt);
  void apply_boundary_routine(const Fields& fields) const;
  /// Evaluates the diffusion speed in every cell, ghosts included.
  void find_diffusion_speed();
  Real find_largest_speed() const;
  BadValue first_unphysical_value() const;

  Grid grid_;
  Scheme scheme_;
  Model model_;
  Fields state_;
  std::array<Fields, 2> spare_;
  Fields diffusion_speed_;
  HaloExchange halo_;
  /// A pass needs ghosts along its own axis only.
  std::array<HaloExchange, 3> halo_along_;
  HaloExchange speed_halo_;
  /// On this rank, in the current state.
  Real largest_speed_ = 0;
  /// Kept because the viscosity would smear it into NaN.
  BadValue bad_after_stages_;
};

}  // namespace dashi::mhd
