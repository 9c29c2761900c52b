#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/health.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <dashi/physics/bssn/derived.hpp>
#include <dashi/physics/bssn/solver.hpp>

namespace dashi::bssn {
namespace {

Fields make_state(const Grid& grid) { return make_fields(grid, "dashi::bssn::state", var::count, Interleave::by_row); }

/// Root-mean-square and largest magnitudes over all cells. Vectors are measured in the grid's flat metric.
std::vector<Diagnostic> constraint_norms(const Grid& grid, const ConstFields& state, const ConstFields& constraints) {
  using Sums = ArrayOf<ReproducibleSum, 3>;
  using Peaks = ArrayOf<Max<Real>, 3>;
  const auto mine = reduce<Sums, Peaks, Min<Real>>(
      "dashi::bssn::constraint_norms", grid.exec, packs_of(grid.block.interior),
      KOKKOS_LAMBDA(const Site& here, Lanes<Sums>& sums, Lanes<Peaks>& peaks, Lanes<Min<Real>>& lapse) {
        const auto at = cursor_at(constraints, here);
        const Pack H = at.load(constraint::hamiltonian);
        const auto M = load_tensor<Vector<Pack>>(at, constraint::momentum);
        const auto G = load_tensor<Vector<Pack>>(at, constraint::connection);
        const Kokkos::Array<Pack, 3> squares{H * H, einsum<"i,i">(M, M), einsum<"i,i">(G, G)};
        for (int n = 0; n < 3; ++n) {
          sums[n].add(squares[n], here.lanes);
          peaks[n].add(squares[n], here.lanes);
        }
        lapse.add(load(state, here, var::alpha), here.lanes);
      });
  const auto [sums, peaks, lapse] = all_reduce("dashi::bssn::constraint_norms", grid.comm, mine);

  const auto cells = static_cast<double>(grid.geometry.cells().cell_count());
  std::vector<Diagnostic> columns;
  for (int n = 0; const std::string name : {"hamiltonian", "momentum", "connection"}) {
    columns.push_back({name + "_rms", std::sqrt(sums[n].value() / cells)});
    columns.push_back({name + "_max", std::sqrt(double{peaks[n].value()})});
    ++n;
  }
  columns.push_back({"alpha_min", lapse.value()});
  return columns;
}

}  // namespace

Solver::Solver(const Grid& grid, const Parameters& parameters, InitialData initial_data)
    : grid_(grid),
      parameters_(parameters),
      initial_data_(std::move(initial_data)),
      state_(make_state(grid)),
      first_(make_state(grid)),
      second_(make_state(grid)),
      projections_(make_fields(grid, "dashi::bssn::projections", projection_count, Interleave::by_row)),
      suspect_("dashi::bssn::suspect"),
      halo_(grid, state_, variables(), faces_and_corners(stencil_ghosts(parameters.order))),
      zones_(grid.block, grid.boundaries) {
  if (parameters.order != 4 && parameters.order != 6 && parameters.order != 8) {
    throw std::invalid_argument("bssn::Solver: the order must be 4, 6 or 8");
  }
}

void Solver::start(bool /*resumed*/) {
  // No kernel writes fixed ghosts, so every buffer gets them now.
  copy_fields(grid_.exec, first_, state_);
  copy_fields(grid_.exec, second_, state_);
  Kokkos::deep_copy(grid_.exec, suspect_, first_bad_value(grid_, state_).found() ? 1 : 0);
}

double Solver::time_step() {
  int suspect = 0;
  Kokkos::deep_copy(suspect, suspect_);
  Any mine;
  mine.add(suspect != 0);
  if (all_reduce("dashi::bssn::time_step", grid_.comm, mine).value()) {
    throw UnphysicalState(describe_first(grid_, variables(), first_bad_value(grid_, state_))
                              .value_or("a ghost cell beyond a radiative face is not finite"));
  }
  const double dt = parameters_.cfl_number * grid_.geometry.smallest_spacing();
  // RK4 amplifies a decay whose rate exceeds 2.785 / dt, which the driver's damping can do on a coarse grid.
  const double damping = parameters_.gauge.shift == Shift::gamma_driver ? parameters_.gauge.eta : 0;
  constexpr double most_damping_per_step = 2.5;
  return damping * dt > most_damping_per_step ? most_damping_per_step / damping : dt;
}

void Solver::step(const Step& step) {
  run_stage(0, step.dt / 2, state_, state_, first_);
  run_stage(1, step.dt / 2, first_, state_, second_);
  run_stage(2, step.dt, second_, state_, state_);
  run_stage(3, step.dt / 6, state_, first_, first_);
  std::swap(state_, first_);
}

void Solver::run_stage(int index, double step, const Fields& source, const Fields& base, const Fields& target) {
  const bool streams = index < 2 && outgrows_cache(grid_.exec, target);
  const Stage stage{index, static_cast<Real>(step), source, base, target, first_, projections_, suspect_, streams};
  halo_.overlap(source,
                [&](const Box& box) { advance_interior(grid_.exec, grid_.block, box, zones_, parameters_, stage); });
  advance_radiative(grid_.exec, grid_.block, zones_, parameters_.gauge, stage);
}

std::vector<Diagnostic> Solver::diagnostics() {
  halo_.fill(state_);
  compute_constraints(grid_.exec, grid_.block, parameters_.order, state_, second_);
  return constraint_norms(grid_, state_, second_);
}

}  // namespace dashi::bssn
