#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/interpolation.hpp>
#include <dashi/core/reduce/arithmetic.hpp>
#include <stdexcept>

namespace dashi {
namespace {

/// Where a coordinate lands once the faces' symmetries have brought it into the domain.
struct Image {
  /// In cells from the low face.
  double offset = 0;
  /// -1 if the image runs the other way.
  double direction = 1;
  /// Whether odd variables have changed sign.
  bool reflected = false;
};

std::optional<Image> image_along(const Grid& grid, int axis, double coordinate, Index margin) {
  if (!std::isfinite(coordinate)) return std::nullopt;
  if (!grid.geometry.active(axis)) return Image{};
  const std::array<Rule, 2>& rules = grid.boundaries[axis];
  const auto size = static_cast<double>(grid.geometry.size[axis]);
  Image image{(coordinate - grid.geometry.min[axis]) / grid.geometry.spacing(axis)};
  if (rules[0] == Rule::periodic) return Image{image.offset - size * std::floor(image.offset / size)};

  // Between two mirrors the pattern repeats after four lengths, signs included.
  if (!ghosts_hold_state(rules[0]) && !ghosts_hold_state(rules[1])) image.offset = std::fmod(image.offset, 4 * size);
  while (image.offset < 0 || image.offset > size) {
    const Rule rule = rules[image.offset < 0 ? 0 : 1];
    if (ghosts_hold_state(rule)) return std::nullopt;
    image = {image.offset < 0 ? -image.offset : 2 * size - image.offset, -image.direction,
             image.reflected != (rule == Rule::reflect)};
  }
  const auto gap = static_cast<double>(margin);
  if (ghosts_hold_state(rules[0]) && image.offset < gap) return std::nullopt;
  if (ghosts_hold_state(rules[1]) && image.offset > size - gap) return std::nullopt;
  return image;
}

/// The Lagrange polynomial that is 1 at `node` and 0 at the others of 0 ... width - 1, and two derivatives, at t.
std::array<double, 3> cardinal_polynomial(int width, int node, double t) {
  std::array<double, 3> p{1, 0, 0};
  for (int other = 0; other < width; ++other) {
    if (other == node) continue;
    const double factor = t - other;
    const double gap = node - other;
    p = {p[0] * factor / gap, (p[1] * factor + p[0]) / gap, (p[2] * factor + 2 * p[1]) / gap};
  }
  return p;
}

Interpolator::Stencil stencil_around(const Block& block, const std::array<Image, 3>& images) {
  Interpolator::Stencil stencil{};
  for (int axis = 0; axis < 3; ++axis) {
    const int reach = static_cast<int>(std::min<Index>(block.interior.lo[axis], Interpolator::Stencil::widest / 2));
    const int width = std::max(1, 2 * reach);
    const double from_centres = images[axis].offset - 0.5;
    const Index first = reach == 0 ? 0 : static_cast<Index>(std::floor(from_centres)) + 1 - reach;
    stencil.cells = stencil.cells.with_range(axis, first - block.origin[axis], first - block.origin[axis] + width);
    const double slope = images[axis].direction / block.geometry.spacing(axis);
    for (int node = 0; node < width; ++node) {
      const auto p = cardinal_polynomial(width, node, from_centres - static_cast<double>(first));
      stencil.weights[axis][0][node] = p[0];
      stencil.weights[axis][1][node] = p[1] * slope;
      stencil.weights[axis][2][node] = p[2] * slope * slope;
    }
  }
  return stencil;
}

/// Contracts x, then y, then z. The digits of a name count the derivatives along the axes contracted so far.
KOKKOS_INLINE_FUNCTION Jet jet_of(const ConstFields& fields, int variable, const Interpolator::Stencil& stencil) {
  const Box& cells = stencil.cells;
  const auto& w = stencil.weights;
  Jet jet;
  for (Index k = 0; k < cells.extent(2); ++k) {
    double f00 = 0, f10 = 0, f20 = 0, f01 = 0, f11 = 0, f02 = 0;
    for (Index j = 0; j < cells.extent(1); ++j) {
      double f0 = 0, f1 = 0, f2 = 0;
      for (Index i = 0; i < cells.extent(0); ++i) {
        const double f = fields(cells.lo[0] + i, cells.lo[1] + j, cells.lo[2] + k, variable);
        f0 += w[0][0][i] * f;
        f1 += w[0][1][i] * f;
        f2 += w[0][2][i] * f;
      }
      f00 += w[1][0][j] * f0;
      f10 += w[1][0][j] * f1;
      f20 += w[1][0][j] * f2;
      f01 += w[1][1][j] * f0;
      f11 += w[1][1][j] * f1;
      f02 += w[1][2][j] * f0;
    }
    const double z0 = w[2][0][k], z1 = w[2][1][k], z2 = w[2][2][k];
    const Jet plane{
        z0 * f00, {z0 * f10, z0 * f01, z1 * f00}, {z0 * f20, z0 * f11, z1 * f10, z0 * f02, z1 * f01, z2 * f00}};
    jet.value += plane.value;
    for (int n = 0; n < 3; ++n) jet.gradient[n] += plane.gradient[n];
    for (int n = 0; n < 6; ++n) jet.hessian[n] += plane.hessian[n];
  }
  return jet;
}

void negate(Jet& jet) {
  jet.value = -jet.value;
  for (int n = 0; n < 3; ++n) jet.gradient[n] = -jet.gradient[n];
  for (int n = 0; n < 6; ++n) jet.hessian[n] = -jet.hessian[n];
}

}  // namespace

bool reaches(const Grid& grid, const Point& point, Index margin) {
  return image_along(grid, 0, point[0], margin) && image_along(grid, 1, point[1], margin) &&
         image_along(grid, 2, point[2], margin);
}

Interpolator::Interpolator(const Grid& grid, std::span<const Point> points)
    : exec_(grid.exec), comm_(grid.comm), field_extents_(grid.block.all().extents()), point_count_(std::ssize(points)) {
  std::vector<Stencil> stencils;
  for (Index number = 0; number < point_count_; ++number) {
    const Point& point = points[number];
    std::array<Image, 3> images;
    Index3 cell{};
    Parity reflections = even;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<Image> image = image_along(grid, axis, point[axis], 0);
      if (!image) {
        throw std::out_of_range(
            fmt::format("Interpolator: ({}, {}, {}) lies outside the grid", point[0], point[1], point[2]));
      }
      if (grid.geometry.active(axis) && grid.block.interior.lo[axis] == 0) {
        throw std::invalid_argument("Interpolator: the grid has no ghost layers");
      }
      images[axis] = *image;
      cell[axis] = std::min(static_cast<Index>(image->offset), grid.geometry.size[axis] - 1);
      if (image->reflected) reflections |= parity_of(axis);
    }
    if (!grid.block.global_interior().contains(cell)) continue;
    own_points_.push_back(number);
    reflections_.push_back(reflections);
    stencils.push_back(stencil_around(grid.block, images));
  }
  stencils_ = decltype(stencils_)(Kokkos::view_alloc("dashi::interpolation::stencils", Kokkos::WithoutInitializing),
                                  stencils.size());
  Kokkos::deep_copy(stencils_, Kokkos::View<const Stencil*, Kokkos::HostSpace>(stencils.data(), stencils.size()));
}

std::vector<Jet> Interpolator::own_jets(const ConstFields& fields, std::span<const Variable> variables, int first,
                                        int count) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (fields.extent_int(axis) != field_extents_[axis]) {
      throw std::invalid_argument("Interpolator: the fields are not on this grid");
    }
  }
  if (variables.size() != fields.extent(3) || first < 0 || count < 0 || first + count > fields.extent_int(3)) {
    throw std::invalid_argument("Interpolator: the fields do not have these variables");
  }
  std::vector<Jet> jets(own_points_.size() * count);
  const Kokkos::View<Jet*, Kokkos::HostSpace> on_host(jets.data(), jets.size());
  const auto result = Kokkos::create_mirror_view(Kokkos::WithoutInitializing, Memory(), on_host);
  const auto stencils = stencils_;
  const auto body = KOKKOS_LAMBDA(Index n) {
    result(n) = jet_of(fields, first + static_cast<int>(n % count), stencils(n / count));
  };
  for_each("dashi::interpolation::jets", exec_, Index{std::ssize(jets)}, body, {.min_elems = 64});
  Kokkos::deep_copy(on_host, result);

  for (std::size_t n = 0; n < jets.size(); ++n) {
    const unsigned flips = variables[first + n % count].parity & reflections_[n / count];
    if (std::popcount(flips) % 2 != 0) negate(jets[n]);
  }
  return jets;
}

std::vector<double> Interpolator::share(std::span<const double> own, int count) const {
  if (own.size() != own_points_.size() * count) throw std::invalid_argument("Interpolator::share: wrong length");
  // Each sum has one term besides zeros, so it is exact.
  std::vector<Sum<double>> sums(point_count_ * count);
  for (Index n = 0; n < std::ssize(own); ++n) sums[own_points_[n / count] * count + n % count].add(own[n]);
  std::vector<double> all;
  all.reserve(sums.size());
  for (const Sum<double>& sum : all_reduce("dashi::interpolation::share", comm_, std::move(sums))) {
    all.push_back(sum.value());
  }
  return all;
}

std::vector<double> Interpolator::values(const ConstFields& fields, std::span<const Variable> variables, int first,
                                         int count) const {
  std::vector<double> own;
  for (const Jet& jet : own_jets(fields, variables, first, count)) own.push_back(jet.value);
  return share(own, count);
}

}  // namespace dashi
