// Evolves the BSSN variables on a uniform grid.
#pragma once

#include <dashi/core/grid/halo.hpp>
#include <dashi/core/run/solver.hpp>
#include <dashi/physics/bssn/stage.hpp>
#include <functional>

namespace dashi::bssn {

/// Sets every cell of the state, ghosts included.
using InitialData = std::function<void(const Grid&, const Fields&)>;

class Solver final : public dashi::Solver {
 public:
  /// Three copies of the state, and what the Runge-Kutta stages record.
  static constexpr int reals_per_cell = 3 * var::count + projection_count;

  /// The grid needs stencil_ghosts(parameters.order) ghost layers.
  Solver(const Grid& grid, const Parameters& parameters, InitialData initial_data);

  Fields state() override { return state_; }
  void set_initial_state() override { initial_data_(grid_, state_); }
  void start(bool resumed) override;
  double time_step() override;
  void step(const Step& step) override;
  std::vector<Diagnostic> diagnostics() override;
  double halo_seconds() const override { return halo_.seconds_waited(); }

 private:
  void run_stage(int index, double step, const Fields& source, const Fields& base, const Fields& target);

  Grid grid_;
  Parameters parameters_;
  InitialData initial_data_;
  /// y, Y1 and Y2 of runge_kutta.hpp. Between steps the interiors of the last two are free.
  Fields state_, first_, second_;
  Fields projections_;
  /// Nonzero if the state may hold a value that is not finite.
  Kokkos::View<int, Memory> suspect_;
  HaloExchange halo_;
  RadiativeZones zones_;
};

}  // namespace dashi::bssn
