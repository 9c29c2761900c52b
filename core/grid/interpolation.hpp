// Interpolation to any points of a grid, whichever ranks hold them. No result depends on the split.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <span>
#include <vector>

namespace dashi {

/// One variable at one point.
struct Jet {
  double value = 0;
  Kokkos::Array<double, 3> gradient{};
  /// xx, xy, xz, yy, yz, zz
  Kokkos::Array<double, 6> hessian{};
};

/// Whether `point`, or its image in periodic, mirror and reflect faces, lies in the grid and at least `margin` cells
/// from every other face.
bool reaches(const Grid& grid, const Point& point, Index margin = 0);

/// Lagrange interpolation, centred on the point. With g ghost layers it takes 2g cells along each active axis, up to
/// ten: values are of order 2g, and each derivative costs one order.
class Interpolator {
 public:
  /// Every rank passes the same points. Throws std::out_of_range for one that the grid does not reach.
  Interpolator(const Grid& grid, std::span<const Point> points);

  /// Variables [first, first + count) at every point, the variable fastest. Collective.
  /// `variables` describes all of `fields`, whose ghosts must be filled, edges and corners included.
  std::vector<double> values(const ConstFields& fields, std::span<const Variable> variables, int first,
                             int count) const;

  /// The numbers of the points that this rank serves. Each point has one such rank.
  const std::vector<Index>& own_points() const { return own_points_; }
  /// As `values`, with derivatives, at own_points() alone. Sends no message.
  std::vector<Jet> own_jets(const ConstFields& fields, std::span<const Variable> variables, int first, int count) const;
  /// Turns `count` numbers for each of own_points() into as many for every point. Collective.
  std::vector<double> share(std::span<const double> own, int count) const;

  struct Stencil {
    static constexpr int widest = 10;
    /// In the fields' indices.
    Box cells;
    /// Indexed [axis][order of the derivative][cell].
    double weights[3][3][widest];
  };

 private:
  Exec exec_;
  Communicator comm_;
  Index3 field_extents_;
  Index point_count_;
  std::vector<Index> own_points_;
  /// For each of own_points_, the axes across which odd variables have changed sign.
  std::vector<Parity> reflections_;
  Kokkos::View<Stencil*, Memory> stencils_;
};

}  // namespace dashi
