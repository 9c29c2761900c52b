#include <fmt/format.h>

#include <dashi/physics/bssn/harmonics.hpp>
#include <dashi/physics/bssn/psi4.hpp>
#include <dashi/physics/bssn/sphere.hpp>
#include <numbers>

namespace dashi::bssn {
namespace {

/// Modes up to l = 27 then leave those up to l = 4 alone.
constexpr int sphere_rings = 16;
/// W, g, K, A and Gamma: the gauge does not enter.
constexpr int slice_variables = var::alpha;

/// What each point contributes.
namespace integrand {
constexpr int mass = 0, momentum = 1, angular_momentum = 4, psi4_real = 7, psi4_imaginary = 8;
constexpr int count = 9;
}  // namespace integrand

std::vector<Point> points_on_sphere(double radius) {
  std::vector<Point> points;
  for (const auto& [theta, phi, weight] : sphere_quadrature(sphere_rings)) {
    const double ring = radius * std::sin(theta);
    points.push_back({ring * std::cos(phi), ring * std::sin(phi), radius * std::cos(theta)});
  }
  return points;
}

/// The jets of one point, as tensors.
struct PointJets {
  const Jet* jets;

  KOKKOS_FUNCTION Real load(int variable) const {
    return variable < slice_variables ? static_cast<Real>(jets[variable].value) : 0;
  }

  template <class X>
  Gradient<X> gradient(int first) const {
    constexpr int count = component_count<X>;
    return Gradient<X>::generate([&](int n) { return static_cast<Real>(jets[first + n % count].gradient[n / count]); });
  }

  template <class X>
  Hessian<X> hessian(int first) const {
    constexpr int count = component_count<X>;
    return Hessian<X>::generate([&](int n) { return static_cast<Real>(jets[first + n % count].hessian[n / count]); });
  }
};

/// Per unit solid angle, with x the position and r its length:
///   mass = r x_i (Gamma^i - 8 g^ij d_j psi) / 16 pi, where psi = W^(-1/2)
///   P_i  = r x_j (K^j_i - K delta^j_i) sqrt(det gamma) / 8 pi,  J = x cross P
/// The last two are exact for Bowen-York data on any sphere around the punctures.
std::array<double, integrand::count> integrands_at(const PointJets& at, const Point& point, double r) {
  const State<Real> u = load_state<Real>(at);
  const FirstDerivatives<Real> d{.W = at.gradient<Real>(var::W),
                                 .K = at.gradient<Real>(var::K),
                                 .alpha = {},
                                 .g = at.gradient<Symmetric<Real>>(var::g),
                                 .Gamma = at.gradient<Vector<Real>>(var::Gamma),
                                 .beta = {}};
  const SecondDerivatives<Real> dd{
      .W = at.hessian<Real>(var::W), .alpha = {}, .g = at.hessian<Symmetric<Real>>(var::g), .beta = {}};
  const Connection<Real> c(u.g, d.g);
  const Vector<Real> x{{static_cast<Real>(point[0]), static_cast<Real>(point[1]), static_cast<Real>(point[2])}};

  const Vector<Real> mass_flux = u.Gamma + 4 / (u.W * sqrt(u.W)) * raise(d.W, c.g_uu);
  const Vector<Real> P = (einsum<"ik,k->i">(u.A, raise(x, c.g_uu)) - two_thirds * u.K * x) / (u.W * u.W * u.W);
  const double scale = r / (8 * std::numbers::pi);
  std::array<double, integrand::count> values{};
  values[integrand::mass] = scale / 2 * einsum<"i,i">(x, mass_flux);
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    values[integrand::momentum + i] = scale * P[i];
    values[integrand::angular_momentum + i] = scale * (x[j] * P[k] - x[k] * P[j]);
  }

  const auto weyl = weyl_tensor(u, d, at.gradient<Symmetric<Real>>(var::A), scaled_ricci(u, d, dd, c));
  const Psi4<Real> wave = psi4(weyl, spherical_directions(x));
  values[integrand::psi4_real] = r * wave.real;
  values[integrand::psi4_imaginary] = r * wave.imaginary;
  return values;
}

}  // namespace

bool Sphere::fits(const Grid& grid, double radius, Index margin) {
  // The grid and its images fill a box, so the corners of the sphere's own box decide.
  return reaches(grid, {radius, radius, radius}, margin) && reaches(grid, {-radius, -radius, -radius}, margin);
}

std::vector<std::string> Sphere::columns() {
  std::vector<std::string> names{"adm_mass", "adm_p_x", "adm_p_y", "adm_p_z", "adm_j_x", "adm_j_y", "adm_j_z"};
  for (int l = 2; l <= highest_l; ++l) {
    for (int m = -l; m <= l; ++m) {
      for (const char* part : {"re", "im"}) names.push_back(fmt::format("{}_l{}_m{}", part, l, m));
    }
  }
  return names;
}

Sphere::Sphere(const Grid& grid, double radius)
    : radius_(radius), points_(points_on_sphere(radius)), interpolator_(grid, points_) {
  const std::vector<SphereNode> nodes = sphere_quadrature(sphere_rings);
  for (const SphereNode& node : nodes) weights_.push_back(node.weight);
  for (int l = 2; l <= highest_l; ++l) {
    for (int m = -l; m <= l; ++m) {
      auto& harmonic = harmonics_.emplace_back();
      for (const SphereNode& node : nodes) harmonic.push_back(conj(spin_weighted_harmonic(l, m, node.theta, node.phi)));
    }
  }
}

std::vector<double> Sphere::measure(const ConstFields& state) const {
  const std::vector<Jet> jets = interpolator_.own_jets(state, variables(), 0, slice_variables);
  std::vector<double> own;
  for (const Jet* next = jets.data(); const Index point : interpolator_.own_points()) {
    for (const double value : integrands_at({next}, points_[point], radius_)) own.push_back(weights_[point] * value);
    next += slice_variables;
  }
  // Every rank sums all points, in the same order.
  const std::vector<double> terms = interpolator_.share(own, integrand::count);

  std::vector<double> row(integrand::psi4_real);
  for (std::size_t point = 0; point < points_.size(); ++point) {
    for (std::size_t n = 0; n < row.size(); ++n) row[n] += terms[point * integrand::count + n];
  }
  for (const auto& harmonic : harmonics_) {
    std::complex<double> mode;
    for (std::size_t point = 0; point < points_.size(); ++point) {
      const double* term = &terms[point * integrand::count];
      mode += harmonic[point] * std::complex(term[integrand::psi4_real], term[integrand::psi4_imaginary]);
    }
    row.insert(row.end(), {mode.real(), mode.imag()});
  }
  return row;
}

}  // namespace dashi::bssn
