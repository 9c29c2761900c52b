#include <fmt/format.h>

#include <cmath>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/solve/elliptic.hpp>
#include <dashi/core/solve/multigrid.hpp>
#include <limits>

namespace dashi::elliptic {
namespace {

/// Turns f and df/du into the scaled residual, Laplacian(u) - f, and the scaled shift.
void finish_residual(const Mesh& mesh, const SourceCells& cells) {
  const Stiffness stiffness(mesh);
  const Layout layout = mesh.layout;
  const double scale = mesh.scale();
  const double* u = cells.u.data();
  double* value = cells.value.data();
  double* slope = cells.slope.data();
  for_each(
      "dashi::elliptic::residual", cells.exec, cells.box, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index n = layout({i, j, k});
        value[n] = -stiffness.fourth_order(u + n) - scale * value[n];
        slope[n] *= scale;
      });
}

/// y = (-Laplacian + c) x on the leaves, scaled.
void apply_jacobian(const Composite& grid, const double* shift, const Column& x, double* y) {
  grid.complete(x);
  const double* in = x.data();
  for (std::size_t m = grid.first_level(); m < grid.meshes().size(); ++m) {
    const Stiffness stiffness(grid.meshes()[m]);
    const Layout layout = grid.meshes()[m].layout;
    for (const Box& box : grid.leaves(m)) {
      for_each(
          "dashi::elliptic::jacobian", grid.home().exec, box, KOKKOS_LAMBDA(Index i, Index j, Index k) {
            const Index n = layout({i, j, k});
            y[n] = stiffness.fourth_order(in + n) + shift[n] * in[n];
          });
    }
  }
}

class Newton {
 public:
  Newton(const Composite& grid, const Source& source, const Options& options, const Column& u)
      : grid_(grid), source_(source), options_(options), u_(u), multigrid_(grid) {}

  Report run() {
    const double first = update_residual();
    if (!std::isfinite(first)) throw RunError("the elliptic equation's source is not finite at u = 0");
    for (double norm = first;; ++report_.newton_steps) {
      report_.residual = first > 0 ? norm / first : 0;
      // The stencil's weights add up to 16 in size, and each term is rounded.
      const double rounding = 32 * std::numeric_limits<double>::epsilon() * grid_.norm(u_);
      const double target = std::max(options_.tolerance * first, rounding);
      if (norm <= target) break;
      if (report_.iterations >= options_.max_iterations) fail("the limit on iterations is reached");
      // An exact step is wasted while the linearisation itself is rough.
      find_step(std::max(target / 2, norm * std::clamp(report_.residual, 1e-4, 1e-2)));
      norm = take_step(norm);
    }
    for_each_box([&](const Mesh&, const SourceCells& cells) { source_(cells); });
    report_.source_integral = grid_.integral(residual_);
    return report_;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw RunError(
        fmt::format("the elliptic solver did not converge: {}. After {} Newton step(s) and {} iteration(s) the "
                    "residual is {:.2g} of "
                    "the first, and the tolerance is {:.2g}",
                    cause, report_.newton_steps, report_.iterations, report_.residual, options_.tolerance));
  }

  void for_each_box(const std::function<void(const Mesh&, const SourceCells&)>& work) const {
    for (std::size_t m = grid_.first_level(); m < grid_.meshes().size(); ++m) {
      const Mesh& mesh = grid_.meshes()[m];
      for (const Box& box : grid_.leaves(m))
        work(mesh, {exec_, mesh.geometry, box, mesh.layout, u_, residual_, shift_});
    }
  }

  /// Returns its norm.
  double update_residual() {
    grid_.complete(u_);
    for_each_box([&](const Mesh& mesh, const SourceCells& cells) {
      source_(cells);
      finish_residual(mesh, cells);
    });
    return grid_.norm(residual_);
  }

  /// Moves the step along the multigrid correction for `direction`, by as much as length() says once `image` holds the
  /// Jacobian times that correction. Returns the length, which is 0 if the method has broken down.
  double advance(const Column& direction, const Column& image, const std::function<double()>& length) {
    multigrid_.cycle(direction, correction_);
    apply_jacobian(grid_, shift_.data(), correction_, image.data());
    const double by = length();
    if (!std::isfinite(by)) return 0;
    update(exec_, by, correction_, 1, step_);
    update(exec_, -by, image, 1, residual_);
    return by;
  }

  /// BiCGStab (van der Vorst 1992), preconditioned on the right; the edges of levels make the Jacobian unsymmetric.
  /// Uses up the residual. After a breakdown, Newton's next step starts it afresh.
  void find_step(double target) {
    multigrid_.set_shift(shift_);
    Kokkos::deep_copy(exec_, step_, 0.0);
    Kokkos::deep_copy(exec_, shadow_, residual_);
    Kokkos::deep_copy(exec_, p_, residual_);
    double rho = grid_.dot(shadow_, residual_);
    while (report_.iterations < options_.max_iterations) {
      ++report_.iterations;
      const double alpha = advance(p_, v_, [&] { return rho / grid_.dot(shadow_, v_); });
      if (alpha == 0 || grid_.norm(residual_) <= target) return;
      const double omega = advance(residual_, t_, [&] { return grid_.dot(t_, residual_) / grid_.dot(t_, t_); });
      if (omega == 0 || grid_.norm(residual_) <= target) return;
      const double previous_rho = std::exchange(rho, grid_.dot(shadow_, residual_));
      const double beta = rho / previous_rho * alpha / omega;
      update(exec_, 1, residual_, -beta * omega, v_, beta, p_);
    }
  }

  /// Halves the step until the residual falls below `norm`, and returns its new norm.
  double take_step(double norm) {
    const Column& start = p_;
    Kokkos::deep_copy(exec_, start, u_);
    constexpr int most_halvings = 20;
    for (int halvings = 0; halvings <= most_halvings; ++halvings) {
      const double length = std::ldexp(1.0, -halvings);
      update(exec_, 1, start, length, step_, 0, u_);
      const double new_norm = update_residual();
      if (new_norm < (1 - 1e-4 * length) * norm) return new_norm;
    }
    fail("no step lowers the residual, so the equation may have no solution");
  }

  const Composite& grid_;
  const Source& source_;
  const Options& options_;
  Exec exec_ = grid_.home().exec;
  Column u_;
  Multigrid multigrid_;
  Column residual_ = grid_.make_column("residual");
  Column shift_ = grid_.make_column("shift");
  Column step_ = grid_.make_column("step");
  Column correction_ = grid_.make_column("correction");
  Column shadow_ = grid_.make_column("shadow");
  Column p_ = grid_.make_column("p");
  Column v_ = grid_.make_column("v");
  Column t_ = grid_.make_column("t");
  Report report_;
};

void check_centre(const Grid& grid, const Point& centre) {
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.geometry.active(axis) &&
        ((grid.boundaries[axis][0] == Rule::radiative && centre[axis] <= grid.geometry.min[axis]) ||
         (grid.boundaries[axis][1] == Rule::radiative && centre[axis] >= grid.geometry.max[axis]))) {
      throw std::invalid_argument("elliptic::Solution: the centre of the fall-off is not behind every radiative face");
    }
  }
}

/// x, or its image in the even faces that it lies beyond.
Point mirrored_into(const Mesh& mesh, Point x) {
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.beyond[axis][0] == Beyond::even_image) x[axis] = std::max(x[axis], 2 * mesh.geometry.min[axis] - x[axis]);
    if (mesh.beyond[axis][1] == Beyond::even_image) x[axis] = std::min(x[axis], 2 * mesh.geometry.max[axis] - x[axis]);
  }
  return x;
}

bool holds_point(const Geometry& geometry, const Point& x) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    const double rounding = 1e-6 * geometry.spacing(axis);
    return !geometry.active(axis) ||
           (x[axis] >= geometry.min[axis] - rounding && x[axis] <= geometry.max[axis] + rounding);
  });
}

}  // namespace

Solution::Solution(const Hierarchy& levels, const Source& source, const Options& options)
    : home_(levels.at(0)), centre_(options.centre) {
  check_centre(home_, centre_);
  const Composite grid(levels, centre_);
  levels_.assign(grid.meshes().end() - std::ssize(levels), grid.meshes().end());
  u_ = grid.make_column("u");
  report_ = Newton(grid, source, options, u_).run();
}

Patch Solution::on(std::size_t level, const Box& box) const {
  const Mesh& mesh = levels_.at(level);
  Patch patch{{box}, Column("dashi::elliptic::patch", box.cell_count())};
  gather_images(home_, mesh, patch.layout, {box}, centre_).run(u_, patch.values);
  if (level > 0) {
    const Mesh& coarser = levels_[level - 1];
    Resample(home_, coarser, patch.layout, parts_on_coarser_level(mesh, {box}),
             interpolating(coarser, mesh.geometry, interpolation_points))
        .run(u_, patch.values);
  }
  return patch;
}

double Solution::at(const Point& x) const {
  const Point inside = mirrored_into(levels_.front(), x);
  const auto mesh = std::find_if(levels_.rbegin(), levels_.rend(),
                                 [&](const Mesh& level) { return holds_point(level.geometry, inside); });
  if (mesh == levels_.rend()) throw std::out_of_range("elliptic::Solution::at: the point is outside the domain");
  const Layout one_cell{box_of_size({1, 1, 1})};
  const Column result("dashi::elliptic::point", 1);
  const auto stencil = [&](int axis, Index) { return mesh->interpolation(axis, inside[axis], interpolation_points); };
  Resample(home_, *mesh, one_cell, {one_cell.box}, stencil).run(u_, result);
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, result)(0);
}

}  // namespace dashi::elliptic
