#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/formula.hpp>
#include <dashi/core/io/formula_field.hpp>
#include <dashi/core/io/host_copy.hpp>
#include <tuple>

namespace dashi {
namespace {

/// The first cell, in the order of a snapshot, at which a formula is not finite.
struct FirstFault {
  bool found = false;
  Index3 cell{};
  Real value = 0;

  void join(const FirstFault& other) {
    const auto order = [](const Index3& at) { return std::tuple(at[2], at[1], at[0]); };
    if (other.found && (!found || order(other.cell) < order(cell))) *this = other;
  }
};

}  // namespace

void fill_from_formula(const Config& config, const std::string& key, const Grid& grid, const Field& field) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const int threads = Host().concurrency();
  std::deque<Formula> formulas;
  for (int thread = 0; thread < threads; ++thread) formulas.emplace_back(config, key);
  std::vector<FirstFault> faults(threads);

  const HostCopy values(field);
  const Geometry cells{grid.block.all().extents()};
  const Index count = cells.cells().cell_count();
  const Box owned = owned_cells(grid);
  Kokkos::parallel_for("dashi::io::evaluate_formula", Kokkos::RangePolicy<Host>(0, threads), [&](int thread) {
    for (Index flat = count * thread / threads; flat < count * (thread + 1) / threads; ++flat) {
      const Index3 cell = cells.cell_of_flat_index(flat);
      const Point at = grid.block.position(cell);
      const auto value = static_cast<Real>(formulas[thread](at[0], at[1], at[2]));
      const bool is_finite = std::isfinite(value);
      if (!is_finite && owned.contains(cell)) faults[thread].join({true, grid.block.global_cell(cell), value});
      // Beyond the domain a formula need not be defined, and kernels' idle lanes must not meet NaN there.
      values(cell) = is_finite ? value : Real(0);
    }
  });
  Host().fence("dashi::io::evaluate_formula");
  values.copy_back();

  FirstFault first;
  for (const FirstFault& fault : faults) first.join(fault);
  first = all_reduce("dashi::io::check_formula", grid.comm, first);
  if (!first.found) return;
  const auto& [i, j, k] = std::tie(first.cell[0], first.cell[1], first.cell[2]);
  config.refuse(
      key, fmt::format("the formula gives {} in cell ({}, {}, {}), at x = {:g}, y = {:g}, z = {:g}", first.value, i, j,
                       k, grid.geometry.centre(0, i), grid.geometry.centre(1, j), grid.geometry.centre(2, k)));
}

}  // namespace dashi
