#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/health.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <dashi/physics/bssn/level.hpp>

namespace dashi::bssn {
namespace {

Fields make_state(const Grid& grid) { return make_fields(grid, "dashi::bssn::state", var::count, Interleave::by_row); }

void enforce_constraints_in(const Exec& exec, const Box& box, const Fields& fields) {
  for_each("dashi::bssn::constrain_ghosts", exec, packs_of(box),
           KOKKOS_LAMBDA(const Site& here) {
             const auto at = cursor_at(fields, here);
             auto g = load_tensor<Symmetric<Pack>>(at, var::g);
             auto A = load_tensor<Symmetric<Pack>>(at, var::A);
             // Idle lanes would otherwise take the slow way to the cube root.
             unroll<6>([&](int n) DASHI_INLINE { g[n] = here.inside_or(g[n], identity<Real>()[n]); });
             enforce_algebraic_constraints(g, A);
             store_tensor(at, var::g, g);
             store_tensor(at, var::A, A);
           },
           {.min_elems = 64});
}

}  // namespace

Level::Level(const Grid& grid, const Parameters& parameters)
    : grid_(grid),
      parameters_(parameters),
      state_(make_state(grid)),
      first_(make_state(grid)),
      second_(make_state(grid)),
      projections_(make_fields(grid, "dashi::bssn::projections", projection_count, Interleave::by_row)),
      suspect_("dashi::bssn::suspect"),
      halo_(grid, state_, variables(), faces_and_corners(stencil_ghosts(parameters.order))),
      zones_(grid.block, grid.boundaries) {
  if (parameters.order != 4 && parameters.order != 6 && parameters.order != 8) {
    throw std::invalid_argument("bssn::Level: the order must be 4, 6 or 8");
  }
}

void Level::start() {
  // No kernel writes fixed ghosts, so every buffer gets them now.
  copy_fields(grid_.exec, first_, state_);
  copy_fields(grid_.exec, second_, state_);
  Kokkos::deep_copy(grid_.exec, suspect_, first_bad_value(grid_, state_).found() ? 1 : 0);
}

bool Level::is_suspect() const {
  int suspect = 0;
  Kokkos::deep_copy(suspect, suspect_);
  return suspect != 0;
}

void Level::run_stage(int stage, double dt) {
  const std::array<double, stage_count> steps{dt / 2, dt / 2, dt, dt / 6};
  const bool is_last = stage == stage_count - 1;
  const Fields source = input(stage);
  const Fields target = is_last ? first_ : input(stage + 1);
  const Stage work{.index = stage,
                   .step = static_cast<Real>(steps.at(stage)),
                   .source = source,
                   .base = is_last ? first_ : state_,
                   .target = target,
                   .sum = first_,
                   .projections = projections_,
                   .failed = suspect_,
                   .streams = stage < 2 && outgrows_cache(grid_.exec, target)};
  halo_.overlap(source,
                [&](const Box& box) { advance_interior(grid_.exec, grid_.block, box, zones_, parameters_, work); });
  advance_radiative(grid_.exec, grid_.block, zones_, parameters_.gauge, work);
  if (is_last) std::swap(state_, first_);
}

void Level::adjust_ghosts(const Fields& fields) {
  for (const Box& box : difference(owned_cells(grid_), grid_.block.interior)) {
    enforce_constraints_in(grid_.exec, box, fields);
  }
}

}  // namespace dashi::bssn
