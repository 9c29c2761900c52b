#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <dashi/physics/bssn/derived.hpp>
#include <dashi/physics/bssn/norms.hpp>
#include <dashi/physics/bssn/state.hpp>

namespace dashi::bssn {
namespace {

/// After the three squared constraints come the first two again, outside the holes, and the number of such cells.
constexpr int outside_squares = 3, outside_cells = 5;
using Sums = ArrayOf<ReproducibleSum, 6>;
using Peaks = ArrayOf<Max<Real>, 3>;
using Totals = Several<Sums, Peaks, Min<Real>>;

Totals totals_over(const Grid& grid, const Box& box, const ConstFields& state, const ConstFields& constraints,
                   const Outside& outside) {
  const Block block = grid.block;
  const auto least_lapse = static_cast<Real>(outside.min_lapse);
  const auto radius = static_cast<Real>(outside.radius);
  return reduce<Sums, Peaks, Min<Real>>(
      "dashi::bssn::constraint_norms", grid.exec, packs_of(box),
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
        const Pack alpha = load(state, here, var::alpha);
        lapse.add(alpha, here.lanes);

        const Vector<Pack> x{block.position(here)};
        const auto counts = alpha >= Pack(least_lapse) && einsum<"i,i">(x, x) <= Pack(radius * radius);
        const Pack zero(Real(0));
        for (int n = 0; n < 2; ++n) sums[outside_squares + n].add(select(counts, squares[n], zero), here.lanes);
        sums[outside_cells].add(select(counts, Pack(Real(1)), zero), here.lanes);
      });
}

}  // namespace

std::vector<Diagnostic> constraint_norms(Levels& levels, int order, const Outside& outside) {
  const Hierarchy& grids = levels.grids();
  levels.fill_ghosts(0);
  // In units of the coarsest cell's volume.
  std::array<double, 6> integrals{};
  Totals overall;
  for (int level = 0; level < std::ssize(grids); ++level) {
    const Grid& grid = grids[level];
    const Fields constraints = levels.scratch_of(level);
    compute_constraints(grid.exec, grid.block, order, levels.state_of(level), constraints);
    const Box covered = level + 1 < std::ssize(grids) ? covered_cells(grid, grids[level + 1]) : Box{};
    Totals mine;
    for (const Box& box : difference(grid.block.interior, grid.block.to_local(covered))) {
      mine.join(totals_over(grid, box, levels.state_of(level), constraints, outside));
    }
    const Totals totals = all_reduce("dashi::bssn::constraint_norms", grid.comm, mine);
    const double volume = grid.geometry.cell_volume() / grids[0].geometry.cell_volume();
    for (int n = 0; n < 6; ++n) integrals[n] += volume * totals.get<0>()[n].value();
    overall.join(totals);
  }

  const auto cells = static_cast<double>(grids[0].geometry.cells().cell_count());
  const std::array<std::string, 3> names{"hamiltonian", "momentum", "connection"};
  std::vector<Diagnostic> columns;
  for (int n = 0; n < 3; ++n) {
    columns.push_back({names[n] + "_rms", std::sqrt(integrals[n] / cells)});
    columns.push_back({names[n] + "_max", std::sqrt(double{overall.get<1>()[n].value()})});
  }
  columns.push_back({"alpha_min", overall.get<2>().value()});
  for (int n = 0; n < 2; ++n) {
    const double volume = integrals[outside_cells];
    columns.push_back({names[n] + "_outside", volume > 0 ? std::sqrt(integrals[outside_squares + n] / volume) : 0});
  }
  return columns;
}

}  // namespace dashi::bssn
