#include <gtest/gtest.h>

#include <dashi/core/grid/halo.hpp>
#include <dashi/physics/bssn/harmonics.hpp>
#include <dashi/physics/bssn/sphere.hpp>
#include <dashi/physics/bssn/variables.hpp>
#include <map>
#include <numbers>
#include <support/fields.hpp>

namespace dashi::bssn {
namespace {

using std::numbers::pi;

TEST(Harmonics, MatchTheirClosedForms) {
  const double theta = 0.8, phi = -2.1, c = std::cos(theta), s = std::sin(theta);
  const auto expect = [&](int l, int m, double real_part) {
    EXPECT_LT(abs(spin_weighted_harmonic(l, m, theta, phi) - real_part * std::polar(1.0, m * phi)), 1e-14) << l << m;
  };
  expect(2, 2, std::sqrt(5 / (64 * pi)) * (1 + c) * (1 + c));
  expect(2, 1, std::sqrt(5 / (16 * pi)) * s * (1 + c));
  expect(2, 0, std::sqrt(15 / (32 * pi)) * s * s);
  expect(2, -1, std::sqrt(5 / (16 * pi)) * s * (1 - c));
  expect(2, -2, std::sqrt(5 / (64 * pi)) * (1 - c) * (1 - c));
  expect(3, 3, -std::sqrt(21 / (128 * pi)) * s * (1 + c) * (1 + c));
  expect(4, 4, std::sqrt(63 / (256 * pi)) * s * s * (1 + c) * (1 + c));
}

TEST(Harmonics, AreOrthonormalUnderTheQuadrature) {
  std::vector<std::pair<int, int>> modes;
  for (int l = 2; l <= 4; ++l) {
    for (int m = -l; m <= l; ++m) modes.emplace_back(l, m);
  }
  const std::vector<SphereNode> nodes = sphere_quadrature(5);
  for (const auto& a : modes) {
    for (const auto& b : modes) {
      std::complex<double> product;
      for (const auto& [theta, phi, weight] : nodes) {
        product += weight * conj(spin_weighted_harmonic(a.first, a.second, theta, phi)) *
                   spin_weighted_harmonic(b.first, b.second, theta, phi);
      }
      EXPECT_LT(abs(product - (a == b ? 1.0 : 0.0)), 1e-13);
    }
  }
}

/// The columns of a sphere of radius 2, in flat space as changed by set(position, values), above a mirror at z = 0 or
/// in the whole box.
template <class Set>
std::map<std::string, double> measured_on_sphere(bool reflects, const Set& set) {
  Boundaries rules;
  for (auto& faces : rules) faces = {Rule::fixed, Rule::fixed};
  if (reflects) rules[2][0] = Rule::reflect;
  const Geometry geometry{{24, 24, reflects ? 12 : 24}, {-2.4, -2.4, reflects ? 0 : -2.4}, {2.4, 2.4, 2.4}};
  const Grid grid = make_grid(Communicator::world(), geometry, rules, 3);
  const Fields state = make_fields(grid, "dashi::test::state", var::count);
  const test::HostFields host(state);
  for (const Index3& cell : test::cells_of(owned_cells(grid))) {
    std::array<double, var::count> u{};
    u[var::W] = u[var::g] = u[var::g + 3] = u[var::g + 5] = 1;
    set(grid.block.position(cell), u);
    for (int n = 0; n < var::count; ++n) host(cell, n) = static_cast<Real>(u[n]);
  }
  host.write_back();
  HaloExchange(grid, state, variables(), faces_and_corners(3)).fill(state);
  const std::vector<double> row = Sphere(grid, 2).measure(state);
  std::map<std::string, double> by_name;
  for (std::size_t n = 0; const std::string& name : Sphere::columns()) by_name[name] = row.at(n++);
  return by_name;
}

TEST(Sphere, FindsTheChargesOfBowenYorkData) {
  const Point P{0.3, -0.1, 0.2}, S{0.1, 0.4, -0.25}, centre{0.2, 0, 0};
  const auto found = measured_on_sphere(false, [&](const Point& x, auto& u) {
    const double r = std::hypot(x[0] - centre[0], x[1], x[2]);
    const Point n{(x[0] - centre[0]) / r, x[1] / r, x[2] / r};
    const Point Sxn{S[1] * n[2] - S[2] * n[1], S[2] * n[0] - S[0] * n[2], S[0] * n[1] - S[1] * n[0]};
    const double Pn = P[0] * n[0] + P[1] * n[1] + P[2] * n[2];
    u[var::W] = std::pow(1 + 0.7 / (2 * r), -2);
    for (int i = 0, slot = var::A; i < 3; ++i) {
      for (int j = i; j < 3; ++j) {
        const double boost = 1.5 / (r * r) * (P[i] * n[j] + P[j] * n[i] - ((i == j ? 1 : 0) - n[i] * n[j]) * Pn);
        u[slot++] = std::pow(u[var::W], 3) * (boost + 3 / (r * r * r) * (Sxn[i] * n[j] + Sxn[j] * n[i]));
      }
    }
  });
  const Point J{S[0], S[1] - centre[0] * P[2], S[2] + centre[0] * P[1]};
  EXPECT_NEAR(found.at("adm_mass"), 0.7, 1e-4);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(found.at(std::string("adm_p_") + axis_names[axis]), P[axis], 1e-4);
    EXPECT_NEAR(found.at(std::string("adm_j_") + axis_names[axis]), J[axis], 1e-4);
  }
}

// To first order, h_ij = -e_ij z^2 has the uniform E_ij = e_ij, which is pure l = 2. For e_xx = -e_yy = a and e_xy = b,
// e_ij m^i m^j has the modes sqrt(4 pi / 5) (a -+ i b) at m = +-2; r Psi4 is -2 times that.
TEST(Sphere, ProjectsAUniformTideOnTheRightModes) {
  constexpr double a = 3e-4, b = -2e-4;
  for (const bool reflects : {false, true}) {
    const auto found = measured_on_sphere(reflects, [&](const Point& x, auto& u) {
      u[var::g] -= a * x[2] * x[2];
      u[var::g + 1] -= b * x[2] * x[2];
      u[var::g + 3] += a * x[2] * x[2];
    });
    const double scale = -2 * std::sqrt(4 * pi / 5);
    std::map<std::string, double> expected{
        {"re_l2_m2", scale * a}, {"im_l2_m2", -scale * b}, {"re_l2_m-2", scale * a}, {"im_l2_m-2", scale * b}};
    const double tolerance = 2e-6 + 500 * std::numeric_limits<Real>::epsilon();
    for (const auto& [name, value] : found) {
      if (!name.starts_with("adm")) {
        EXPECT_NEAR(value, expected[name], tolerance) << name;
      }
    }
  }
}

}  // namespace
}  // namespace dashi::bssn
