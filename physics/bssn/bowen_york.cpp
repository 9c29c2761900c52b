#include <fmt/format.h>

#include <dashi/core/reduce/reduce.hpp>
#include <dashi/physics/bssn/bowen_york.hpp>
#include <numbers>

namespace dashi::bssn {
namespace {

KOKKOS_INLINE_FUNCTION Vector<double> cross_product(const Vector<double>& a, const Vector<double>& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

struct BowenYork {
  BrillLindquist at_rest;

  /// A_ij = sum of 3 (2 P_(i n_j) - (delta_ij - n_i n_j) P.n) / 2r^2 + 6 (S x n)_(i n_j) / r^3.
  KOKKOS_FUNCTION Symmetric<double> curvature(const Point& x) const {
    Symmetric<double> A = Symmetric<double>::zero();
    for (int p = 0; p < at_rest.punctures.extent_int(0); ++p) {
      const Puncture& hole = at_rest.punctures(p);
      const Vector<double> offset = Vector<double>{x} - Vector<double>{hole.position};
      const double r = sqrt(einsum<"i,i">(offset, offset));
      // A is only used over psi^6 or more, which vanishes here.
      if (r < 1e-20 * hole.mass) continue;
      const Vector<double> n = offset / r;
      const Symmetric<double> transverse = identity<double>() - einsum<"i,j->{ij}">(n, n);
      A = A + 3 / (r * r) *
                  (einsum<"i,j->(ij)">(hole.momentum + 2 / r * cross_product(hole.spin, n), n) -
                   einsum<"i,i">(hole.momentum, n) / 2 * transverse);
    }
    return A;
  }

  /// The source of the Hamiltonian constraint.
  KOKKOS_FUNCTION elliptic::Term operator()(const Point& x, double u) const {
    const Symmetric<double> A = curvature(x);
    const double inverse_psi = 1 / (at_rest.conformal_factor(x) + u);
    const double W = inverse_psi * inverse_psi;
    const double f = -einsum<"ij,ij">(A, A) / 8 * W * W * W * inverse_psi;
    return {f, -7 * f * inverse_psi};
  }
};

/// A spacetime that is known at the cell centres of one level. The lapse is pre-collapsed: alpha = W.
struct SolvedLevel {
  BowenYork data;
  Geometry geometry;
  elliptic::Patch correction;

  KOKKOS_FUNCTION State<double> operator()(const Point& x) const {
    Index3 cell{};
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = static_cast<Index>(Kokkos::floor((x[axis] - geometry.min[axis]) / geometry.spacing(axis)));
    }
    const double psi = data.at_rest.conformal_factor(x) + correction(cell);
    State<double> u = flat_space<double>();
    u.W = u.alpha = 1 / (psi * psi);
    u.A = u.W * u.W * u.W * data.curvature(x);
    return u;
  }
};

BrillLindquist copied_to_device(const std::vector<Puncture>& punctures) {
  const Kokkos::View<Puncture*, Memory> copy("dashi::bssn::punctures", punctures.size());
  Kokkos::deep_copy(copy, Kokkos::View<const Puncture*, Kokkos::HostSpace>(punctures.data(), punctures.size()));
  return {copy};
}

/// Of the bare masses.
Point centre_of_mass(const std::vector<Puncture>& punctures) {
  Vector<double> moment = Vector<double>::zero();
  double mass = 0;
  for (const Puncture& hole : punctures) {
    moment = moment + hole.mass * Vector<double>{hole.position};
    mass += hole.mass;
  }
  return (moment / mass).components;
}

/// The integral of the source over all space outside `box`, for u = charge / r. It falls off only as 1 / r, and
/// for a boosted hole in a box of 8 M it is a quarter of the kinetic energy.
double source_outside(const Exec& exec, const BowenYork& data, const Geometry& box, const Point& centre,
                      double charge) {
  // Midpoints in the cone from the centre through each face, where x = centre + (point of the face - centre) / t.
  constexpr Index steps = 32;
  const auto total = reduce<ReproducibleSum>(
      "dashi::bssn::source_outside", exec, box_of_size({steps, steps, 6 * steps}),
      KOKKOS_LAMBDA(Index i, Index j, Index k, ReproducibleSum & sum) {
        const auto midpoint = [](Index n) { return (static_cast<double>(n) + 0.5) / double{steps}; };
        const auto normal = static_cast<int>(k / steps / 2);
        const Point fraction{static_cast<double>(k / steps % 2), midpoint(i), midpoint(j)};
        const double t = midpoint(k % steps);
        Vector<double> offset{};
        double volume = 1 / (t * t * t * t * double{steps * steps * steps});
        for (int n = 0; n < 3; ++n) {
          const int axis = (normal + n) % 3;
          const double length = box.max[axis] - box.min[axis];
          offset[axis] = (box.min[axis] + fraction[n] * length - centre[axis]) / t;
          volume *= n == 0 ? Kokkos::abs(offset[axis]) * t : length;
        }
        const Vector<double> x = Vector<double>{centre} + offset;
        sum.add(data(x.components, charge / sqrt(einsum<"i,i">(offset, offset))).value * volume);
      });
  return total.value();
}

/// What u adds to the ADM mass: by Gauss's law, minus the source's integral over 2 pi.
double mass_of_correction(const Grid& grid, const BowenYork& data, const Point& centre, double source_inside) {
  const Geometry whole = unfolded(grid);
  const double copies = whole.cell_volume() / grid.geometry.cell_volume();
  const double inside = -copies * source_inside / (2 * std::numbers::pi);
  return inside - source_outside(grid.exec, data, whole, centre, inside / 2) / (2 * std::numbers::pi);
}

/// `u_at` gives u at a puncture. A puncture's own mass is the ADM mass of the far end of its wormhole.
std::vector<Diagnostic> charges_of(const std::vector<Puncture>& punctures, double added_mass,
                                   const std::function<double(const Point&)>& u_at) {
  std::vector<Diagnostic> figures{{"adm_mass", added_mass}};
  Vector<double> P = Vector<double>::zero();
  Vector<double> J = Vector<double>::zero();
  for (const Puncture& hole : punctures) {
    const Vector<double> x{hole.position};
    double regular_psi = 1 + u_at(hole.position);
    for (const Puncture& other : punctures) {
      const Vector<double> gap = x - Vector<double>{other.position};
      if (&other != &hole) regular_psi += other.mass / (2 * std::sqrt(einsum<"i,i">(gap, gap)));
    }
    figures.push_back({fmt::format("puncture_{}_mass", figures.size() - 1), hole.mass * regular_psi});
    figures.front().value += hole.mass;
    P = P + hole.momentum;
    J = J + hole.spin + cross_product(x, hole.momentum);
  }
  for (int axis = 0; axis < 3; ++axis) figures.push_back({fmt::format("adm_p_{}", axis_names[axis]), P[axis]});
  for (int axis = 0; axis < 3; ++axis) figures.push_back({fmt::format("adm_j_{}", axis_names[axis]), J[axis]});
  return figures;
}

}  // namespace

bool needs_solving(const std::vector<Puncture>& punctures) {
  return std::ranges::any_of(punctures, [](const Puncture& hole) {
    return einsum<"i,i">(hole.momentum, hole.momentum) + einsum<"i,i">(hole.spin, hole.spin) > 0;
  });
}

Geometry unfolded(const Grid& grid) {
  Geometry whole = grid.geometry;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = whole.max[axis] - whole.min[axis];
    if (grid.boundaries[axis][0] == Rule::reflect) whole.min[axis] -= length;
    if (grid.boundaries[axis][1] == Rule::reflect) whole.max[axis] += length;
  }
  return whole;
}

std::vector<Diagnostic> set_bowen_york(const std::vector<Puncture>& punctures, elliptic::Options options,
                                       const Hierarchy& levels, const std::vector<Fields>& states) {
  const BowenYork data{copied_to_device(punctures)};
  if (!needs_solving(punctures)) {
    for (std::size_t level = 0; level < levels.size(); ++level) fill_state(levels[level], states[level], data.at_rest);
    return charges_of(punctures, 0, [](const Point&) { return 0.0; });
  }

  Hierarchy open_levels = levels;
  for (auto& faces : open_levels.front().boundaries) std::ranges::replace(faces, Rule::fixed, Rule::radiative);
  options.centre = centre_of_mass(punctures);
  const elliptic::Solution u(open_levels, elliptic::pointwise(data), options);
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const Block& block = levels[level].block;
    fill_state(levels[level], states[level],
               SolvedLevel{data, block.geometry, u.on(level, block.all().shifted(block.origin))});
  }

  const elliptic::Report& report = u.report();
  std::vector<Diagnostic> figures =
      charges_of(punctures, mass_of_correction(levels.front(), data, options.centre, report.source_integral),
                 [&](const Point& x) { return u.at(x); });
  figures.insert(figures.end(), {{"newton_steps", static_cast<double>(report.newton_steps)},
                                 {"krylov_iterations", static_cast<double>(report.iterations)},
                                 {"residual", report.residual}});
  return figures;
}

}  // namespace dashi::bssn
