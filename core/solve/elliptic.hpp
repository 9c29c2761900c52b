// Solves Laplacian(u) = f(x, u) to fourth order, on a grid or on nested levels, over any number of ranks.
//
// Newton's method runs around BiCGStab, which multigrid preconditions. No split or thread count changes a bit.
#pragma once

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/solve/mesh.hpp>
#include <functional>

namespace dashi::elliptic {

/// f and df/du at one point. Where df/du is never negative, there is at most one solution, up to a constant.
struct Term {
  double value = 0;
  double slope = 0;
};

/// Cells at which f is wanted.
struct SourceCells {
  Exec exec;
  Geometry geometry;
  Box box;
  Layout layout;
  Column u, value, slope;
};
using Source = std::function<void(const SourceCells&)>;

template <class Function>
void evaluate(const Function& function, const SourceCells& cells) {
  const Geometry geometry = cells.geometry;
  const Layout layout = cells.layout;
  const Column u = cells.u;
  const Column value = cells.value;
  const Column slope = cells.slope;
  for_each(
      "dashi::elliptic::source", cells.exec, cells.box, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index n = layout({i, j, k});
        const Term term = function(Point{geometry.centre(0, i), geometry.centre(1, j), geometry.centre(2, k)}, u(n));
        value(n) = term.value;
        slope(n) = term.slope;
      });
}

/// `function` is a kernel's function object from (const Point& x, double u) to a Term.
template <class Function>
Source pointwise(const Function& function) {
  return [function](const SourceCells& cells) { evaluate(function, cells); };
}

/// About the most memory that a solve takes, for each cell of a level.
inline constexpr double bytes_per_cell = 320;

struct Options {
  /// The residual's norm must fall by this factor from that of u = 0, or to rounding error.
  double tolerance = 1e-10;
  /// BiCGStab iterations, over all Newton steps.
  int max_iterations = 200;
  /// The point from which u falls off. It must lie behind every radiative face.
  Point centre{0, 0, 0};
};

struct Report {
  int newton_steps = 0;
  int iterations = 0;
  /// Relative to that of u = 0.
  double residual = 0;
  /// Of f over the domain, by the midpoint rule.
  double source_integral = 0;
};

/// The solution on a box of cells.
struct Patch {
  Layout layout;
  Column values;

  /// By global index.
  KOKKOS_FORCEINLINE_FUNCTION double operator()(const Index3& cell) const { return values(layout(cell)); }
};

/// Every rank makes the same calls.
class Solution {
 public:
  /// `levels` are coarsest first, each twice as fine as the one before and inside it. The faces of the first say what
  /// u does: periodic; even at mirror and reflect; 0 at fixed; falling off as 1/r at radiative.
  /// Throws RunError, on every rank alike, if the iteration does not converge.
  Solution(const Hierarchy& levels, const Source& source, const Options& options = {});

  const Report& report() const { return report_; }

  /// On any box of a level, in global indices; each rank names its own. Ghosts follow the faces, or the level before.
  Patch on(std::size_t level, const Box& box) const;

  /// Interpolated on the finest level that holds x or a mirror image of it.
  double at(const Point& x) const;

 private:
  Grid home_;
  Point centre_;
  std::vector<Mesh> levels_;
  Column u_;
  Report report_;
};

}  // namespace dashi::elliptic
