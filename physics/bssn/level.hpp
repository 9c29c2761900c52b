// The BSSN variables on one grid, and their Runge-Kutta stages.
#pragma once

#include <dashi/core/grid/halo.hpp>
#include <dashi/core/refine/subcycling.hpp>
#include <dashi/physics/bssn/stage.hpp>

namespace dashi::bssn {

class Level final : public dashi::Level {
 public:
  /// The grid needs stencil_ghosts(parameters.order) ghost layers.
  Level(const Grid& grid, const Parameters& parameters);

  const Fields& state() const { return state_; }
  /// Between steps its interior is free.
  const Fields& scratch() const { return second_; }

  /// Called once the state is filled.
  void start();
  /// Whether this rank's state may hold a value that is not finite.
  bool is_suspect() const;
  double seconds_waited() const { return halo_.seconds_waited(); }

  Fields input(int stage) override { return stage == 1 ? first_ : (stage == 2 ? second_ : state_); }
  void run_stage(int stage, double dt) override;
  void fill_halo() override { halo_.fill(state_); }
  /// Enforces the algebraic constraints, as each stage does in the interior.
  void adjust_ghosts(const Fields& fields) override;

 private:
  Grid grid_;
  Parameters parameters_;
  /// y, Y1 and Y2 of runge_kutta.hpp.
  Fields state_, first_, second_;
  Fields projections_;
  Kokkos::View<int, Memory> suspect_;
  HaloExchange halo_;
  RadiativeZones zones_;
};

}  // namespace dashi::bssn
