#include <cmath>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/solve/multigrid.hpp>
#include <numbers>
#include <ranges>

namespace dashi::elliptic {
namespace {

/// Even, so that the sweeps end in the Column that they started from.
constexpr int smoothing_sweeps = 4;
/// The smoother damps eigenvalues from this fraction of the largest up: the waves that the next mesh cannot hold.
constexpr double smoothed_from = 0.12;

/// Jacobi sweeps weighted by the inverse roots of a Chebyshev polynomial together apply that polynomial.
double sweep_weight(int sweep) {
  const double root = std::cos(std::numbers::pi * (sweep + 0.5) / smoothing_sweeps);
  return 2 / (1 + smoothed_from + (1 - smoothed_from) * root);
}

Column part_of(const Column& column, const Mesh& mesh) {
  return {column, Kokkos::pair{mesh.layout.offset, mesh.layout.end()}};
}

/// Scaled by these inverses, the operator has no eigenvalue above 1. `ones` has its images filled, so the operator on
/// it is what the faces add to the diagonal. For a single cell the bound is the operator itself, or 0 if that is
/// singular.
void set_inverse_bounds(const Exec& exec, const Mesh& mesh, const Column& ones, const Column& shift,
                        const Column& inverse_bound) {
  const Stiffness stiffness(mesh);
  const Layout layout = mesh.layout;
  double shortest_wave = 0;
  for (int axis = 0; axis < 3; ++axis) shortest_wave += mesh.geometry.active(axis) ? 4 * stiffness.weight[axis] : 0;
  for_each(
      "dashi::elliptic::bound", exec, mesh.interior, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index n = layout({i, j, k});
        const double bound = shortest_wave + Kokkos::max(0.0, stiffness.second_order(ones.data() + n) + shift(n));
        inverse_bound(n) = bound > 0 ? 1 / bound : 0;
      });
}

struct JacobiSweep {
  Stiffness stiffness;
  Layout layout;
  double weight;
  const double *shift, *inverse_bound, *right_side, *before;
  double* after;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i, Index j, Index k) const {
    const Index n = layout({i, j, k});
    const double residual = right_side[n] - stiffness.second_order(before + n) - shift[n] * before[n];
    after[n] = before[n] + weight * inverse_bound[n] * residual;
  }
};

}  // namespace

Multigrid::Multigrid(const Composite& grid)
    : grid_(grid),
      inverse_bound_(grid.make_column("inverse_bound")),
      right_side_(grid.make_column("right_side")),
      scratch_(grid.make_column("smoothed")) {
  for (std::size_t m = 1; m < grid.meshes().size(); ++m) {
    const Mesh& coarse = grid.meshes()[m - 1];
    const Mesh& fine = grid.meshes()[m];
    const auto rescaled_average = [&](int axis, Index cell) {
      std::vector<Tap> taps = fine.average(axis, coarse.geometry.centre(axis, cell), coarse.geometry.spacing(axis));
      for (Tap& tap : taps) tap.weight *= axis == 0 ? coarse.scale() / fine.scale() : 1;
      return taps;
    };
    down_.emplace_back(grid.home(), fine, coarse.layout, std::vector{intersection(coarse.interior, coarse.covered)},
                       rescaled_average);
    // Linear interpolation would leave a smooth offset, which no sweep removes and the ghosts do not share.
    up_.emplace_back(grid.home(), coarse, fine.layout, std::vector{fine.interior},
                     interpolating(coarse, fine.geometry, 3));
  }
}

void Multigrid::average_down(const Column& values) const {
  for (auto& step : std::views::reverse(down_)) step.run(values, values);
}

void Multigrid::set_shift(const Column& shift) {
  shift_ = shift;
  average_down(shift_);
  Kokkos::deep_copy(grid_.home().exec, scratch_, 1.0);
  for (std::size_t m = 0; m < grid_.meshes().size(); ++m) {
    grid_.fill_images(m, scratch_);
    set_inverse_bounds(grid_.home().exec, grid_.meshes()[m], scratch_, shift_, inverse_bound_);
  }
}

void Multigrid::smooth(std::size_t mesh, const Column& correction) const {
  const Mesh& on = grid_.meshes()[mesh];
  const Exec& exec = grid_.home().exec;
  // The ghosts from the coarser level stay as they are, and both Columns need them.
  if (mesh > grid_.first_level()) Kokkos::deep_copy(exec, part_of(scratch_, on), part_of(correction, on));
  for (int sweep = 0; sweep < smoothing_sweeps; ++sweep) {
    const Column& before = sweep % 2 == 0 ? correction : scratch_;
    const Column& after = sweep % 2 == 0 ? scratch_ : correction;
    grid_.fill_images(mesh, before);
    // A full step solves the single cell of mesh 0.
    for_each("dashi::elliptic::smooth", exec, on.interior,
             JacobiSweep{Stiffness(on), on.layout, mesh == 0 ? 1 : sweep_weight(sweep), shift_.data(),
                         inverse_bound_.data(), right_side_.data(), before.data(), after.data()});
  }
}

void Multigrid::cycle(const Column& residual, const Column& correction) const {
  const Exec& exec = grid_.home().exec;
  Kokkos::deep_copy(exec, right_side_, residual);
  average_down(right_side_);
  Kokkos::deep_copy(exec, part_of(correction, grid_.meshes().front()), 0.0);
  smooth(0, correction);
  for (std::size_t m = 1; m < grid_.meshes().size(); ++m) {
    up_[m - 1].run(correction, correction);
    grid_.fill_from_coarser(m, correction);
    smooth(m, correction);
  }
}

}  // namespace dashi::elliptic
