// The point functions against reference values, and the field kernels against exact solutions. Whole evolutions are
// tested through the program, in programs/test_bssn.py.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <yaml-cpp/yaml.h>

#include <dashi/physics/bssn/derived.hpp>
#include <dashi/physics/bssn/solver.hpp>
#include <dashi/physics/bssn/spacetimes.hpp>
#include <filesystem>
#include <map>
#include <numbers>
#include <support/fields.hpp>

namespace dashi::bssn {
namespace {

using test::cells_of;
using test::HostFields;
constexpr double epsilon = std::numeric_limits<Real>::epsilon();
constexpr bool is_double = std::is_same_v<Real, double>;

/// The scalar or tensor that starts at variable `first`, or its derivatives, from a map of variable names.
template <class X>
X read_tensor(const YAML::Node& by_name, int first, int count) {
  X x;
  for (int n = 0; n < component_count<X>; ++n) {
    const YAML::Node entry = by_name[variables()[first + n % count].name];
    component(x, n) = (entry.IsSequence() ? entry[n / count] : entry).as<Real>();
  }
  return x;
}

void expect_matches(Real actual, const YAML::Node& expected, const std::string& what) {
  const auto value = expected.as<double>();
  EXPECT_NEAR(actual, value, (is_double ? 1e-12 : 100 * epsilon) * std::max(1.0, std::abs(value))) << what;
}

void check_reference_point(const YAML::Node& point) {
  const YAML::Node d1 = point["d1"];
  const YAML::Node d2 = point["d2"];
  Values<Real> values{};
  for (int n = 0; n < var::count; ++n) values.of[n] = point["value"][variables()[n].name].as<Real>();
  const State<Real> u = load_state<Real>(values);
  const FirstDerivatives<Real> d{
      read_tensor<Vector<Real>>(d1, var::W, 1),     read_tensor<Vector<Real>>(d1, var::K, 1),
      read_tensor<Vector<Real>>(d1, var::alpha, 1), read_tensor<Tensor<Real, 1, 2>>(d1, var::g, 6),
      read_tensor<Matrix<Real>>(d1, var::Gamma, 3), read_tensor<Matrix<Real>>(d1, var::beta, 3)};
  const SecondDerivatives<Real> dd{
      read_tensor<Symmetric<Real>>(d2, var::W, 1), read_tensor<Symmetric<Real>>(d2, var::alpha, 1),
      read_tensor<Tensor<Real, 2, 2>>(d2, var::g, 6), read_tensor<Tensor<Real, 2, 1>>(d2, var::beta, 3)};
  const auto advection = [&](int n) { return einsum<"k,k">(u.beta, read_tensor<Vector<Real>>(d1, n, 1)); };

  store_state(values, rates(u, d, dd, {.eta = point["eta"].as<double>()}));
  for (int n = 0; n < var::count; ++n) {
    expect_matches(values.of[n] + advection(n), point["rhs"][variables()[n].name], variables()[n].name);
  }
  expect_matches(alpha_rate(u, Slicing::harmonic) + advection(var::alpha), point["rhs_alpha_harmonic"], "harmonic");

  const Connection<Real> c(u.g, d.g);
  const Symmetric<Real> P = scaled_ricci(u, d, dd, c);
  const auto dA = read_tensor<Tensor<Real, 1, 2>>(d1, var::A, 6);
  expect_matches(hamiltonian_constraint(u, c, P), point["hamiltonian"], "H");
  for (int i = 0; i < 3; ++i) expect_matches(momentum_constraint(u, d, dA, c)(i), point["momentum"][i], "M");
  if (point["psi4"]) {
    const Psi4<Real> psi = psi4(weyl_tensor(u, d, dA, P), spherical_directions(Vector<Real>{{0, 0, 1}}));
    expect_matches(psi.real, point["psi4"][0], "Re Psi4");
    expect_matches(psi.imaginary, point["psi4"][1], "Im Psi4");
  }
}

TEST(PointFunctions, MatchTheReferencePoints) {
  if (!std::filesystem::exists(DASHI_REFERENCE_POINTS)) GTEST_SKIP() << "there is no " << DASHI_REFERENCE_POINTS;
  const YAML::Node points = YAML::LoadFile(DASHI_REFERENCE_POINTS)["points"];
  ASSERT_EQ(points.size(), 4U);
  for (YAML::Node point : points) {
    SCOPED_TRACE(point["name"].as<std::string>());
    check_reference_point(point);

    SCOPED_TRACE("with Gamma off its constraint");
    const YAML::Node offset = point["gamma_offset"];
    for (const char* part : {"value", "d1", "rhs"}) {
      for (const auto& entry : offset[part]) point[part][entry.first.as<std::string>()] = entry.second;
    }
    point["hamiltonian"] = offset["hamiltonian"];
    point.remove("psi4");
    check_reference_point(point);
  }
}

TEST(PointFunctions, InverseCubeRootIsRightOnBothSidesOfItsSwitch) {
  for (const double excess : {0.0, 1e-9, 1e-4, 0.0078, 0.0079, 0.3, 0.999}) {
    const Pack x = generate_pack([&](int n) { return 1 + excess * (n % 2 == 0 ? 1 : -1) / (1 + n / 2 % 4); });
    for (int n = 0; n < pack_width; ++n) {
      const Real root = lane(inverse_cube_root(x), n);
      EXPECT_NEAR(root * std::cbrt(double{lane(x, n)}), 1, 3 * epsilon);
      EXPECT_EQ(root, inverse_cube_root(lane(x, n)));
    }
  }
  EXPECT_TRUE(std::isnan(inverse_cube_root(Real(-1))));
}

Grid cube(Index cells, double half_width, int ghosts, const Boundaries& boundaries = {}) {
  const Geometry geometry{
      {cells, cells, cells}, {-half_width, -half_width, -half_width}, {half_width, half_width, half_width}};
  return make_grid(Communicator::self(), geometry, boundaries, ghosts);
}

/// The curved coordinates y^a = x^a + sin(x^(a+1)) / 3 of flat space, and their Jacobian J(a, i) = d_i y^a.
struct Chart {
  Vector<double> y;
  Matrix<double> J = Matrix<double>::zero();

  explicit Chart(const Point& x) : y{x} {
    for (int a = 0; a < 3; ++a) {
      y(a) += std::sin(x[(a + 1) % 3]) / 3;
      J(a, a) = 1;
      J(a, (a + 1) % 3) = std::cos(x[(a + 1) % 3]) / 3;
    }
  }
  Symmetric<double> flat_metric() const { return einsum<"ai,aj->{ij}">(J, J); }
  /// The sphere of radius 1, projected stereographically onto y. Its Ricci tensor is twice its metric.
  Symmetric<double> sphere_metric() const { return 4 * flat_metric() / std::pow(1 + einsum<"a,a">(y, y), 2); }
};

Fields metric_field(const Grid& grid, Symmetric<double> (Chart::*metric)() const) {
  const Fields fields = make_fields(grid, "dashi::test::metric", 6);
  const HostFields host(fields);
  for (const Index3& cell : cells_of(grid.block.all())) {
    const Symmetric<double> g = (Chart(grid.block.position(cell)).*metric)();
    for (int n = 0; n < 6; ++n) host(cell, n) = static_cast<Real>(g[n]);
  }
  host.write_back();
  return fields;
}

double ricci_error(Index cells, int order) {
  const Grid grid = cube(cells, 0.5, order / 2);
  const Fields result = make_fields(grid, "dashi::test::ricci", 6);
  compute_ricci(grid.exec, grid.block, order, metric_field(grid, &Chart::sphere_metric), result);
  const HostFields R(result);
  double squares = 0;
  for (const Index3& cell : cells_of(grid.block.interior)) {
    const Symmetric<double> g = Chart(grid.block.position(cell)).sphere_metric();
    for (int n = 0; n < 6; ++n) squares += std::pow(R(cell, n) - 2 * g[n], 2);
  }
  return std::sqrt(squares / static_cast<double>(6 * grid.block.interior.cell_count()));
}

TEST(FieldKernels, RicciTensorOfASphereConvergesAtEachOrder) {
  // Single precision meets its rounding error on finer grids, so it stays on those that converge more slowly.
  const Index cells = is_double ? 20 : 5;
  for (const int order : {4, 6, 8}) {
    const double coarse = ricci_error(cells, order);
    const double fine = ricci_error(2 * cells, order);
    RecordProperty("order_" + std::to_string(order), fmt::format("{:.2e} {:.2e}", coarse, fine));
    EXPECT_NEAR(std::log2(coarse / fine), order, is_double ? 0.15 : order / 4.0);
  }
}

TEST(FieldKernels, ChristoffelSymbolsOfFlatSpaceInCurvedCoordinates) {
  const Grid grid = cube(9, 0.5, 4);
  const Fields result = make_fields(grid, "dashi::test::christoffel", 18);
  compute_christoffel(grid.exec, grid.block, 8, metric_field(grid, &Chart::flat_metric), result);
  const HostFields host(result);
  for (const Index3& cell : cells_of(grid.block.interior)) {
    const Point x = grid.block.position(cell);
    Christoffel<double> C;
    for (int n = 0; n < 18; ++n) C[n] = host(cell, n);
    // J^a_i C^i_jk = d_j d_k y^a
    Christoffel<double> error = einsum<"ai,ijk->a{jk}">(Chart(x).J, C);
    for (int a = 0; a < 3; ++a) error(a, (a + 1) % 3, (a + 1) % 3) += std::sin(x[(a + 1) % 3]) / 3;
    for (int n = 0; n < 18; ++n) ASSERT_NEAR(error[n], 0, 1e-8 + 50 * epsilon);
  }
}

TEST(FieldKernels, RefuseWhatTheyCannotRead) {
  const Grid grid = cube(4, 0.5, 2);
  const Fields six = make_fields(grid, "dashi::test::metric", 6);
  EXPECT_THROW(compute_ricci(grid.exec, grid.block, 5, six, six), std::invalid_argument);
  EXPECT_THROW(compute_ricci(grid.exec, grid.block, 6, six, six), std::invalid_argument);
  EXPECT_THROW(compute_christoffel(grid.exec, grid.block, 4, six, six), std::invalid_argument);
  EXPECT_THROW(compute_ricci(grid.exec, cube(5, 0.5, 2).block, 4, six, six), std::invalid_argument);
}

TEST(FieldKernels, Psi4IsTheSecondTimeDerivativeOfAnOutgoingWaveAndBlindToAnIncomingOne) {
  constexpr double two_pi = 2 * std::numbers::pi;
  const double amplitude = std::sqrt(epsilon);
  const Grid grid = make_grid(Communicator::self(), {{24, 1, 1}}, {}, 4);
  const Fields state = make_fields(grid, "dashi::test::state", var::count);
  const Fields result = make_fields(grid, "dashi::test::psi4", 2);
  fill_state(grid, state, LinearWave{{amplitude, {{two_pi, 0, 0}}}});
  for (const double source : {-10, 10}) {
    compute_psi4(grid.exec, grid.block, 8, state, {source, 0.5, 0.5}, result);
    const HostFields psi(result);
    for (const Index3& cell : cells_of(grid.block.interior)) {
      // e_theta is along z, so h_+ = -b.
      const double b = amplitude * std::sin(two_pi * grid.block.position(cell)[0]);
      ASSERT_NEAR(psi(cell, 0), source < 0 ? two_pi * two_pi * b : 0, 1e-6 * amplitude + 5000 * epsilon);
      ASSERT_NEAR(psi(cell, 1), 0, 5000 * epsilon);
    }
  }
}

TEST(RadiativeBoundary, FollowsItsEquationAtFacesEdgesAndCornersAndYieldsToAFixedFace) {
  Boundaries rules;
  rules.fill({Rule::radiative, Rule::radiative});
  rules[1][0] = Rule::fixed;
  const Grid grid = cube(6, 1.5, 3, rules);
  // Quadratic, so that second-order differences are exact; x^i d_i doubles its second part.
  const auto linear = [](const Point& x) { return 0.01 * (x[0] - 2 * x[1] + 3 * x[2]); };
  const auto quadratic = [](const Point& x) {
    return 0.004 * (x[0] * x[1] - x[2] * x[2] + 2 * x[0] * x[0] + x[1] * x[1]);
  };
  const std::map<int, double> speeds{
      {var::W, 1}, {var::K, std::numbers::sqrt2}, {var::alpha, std::numbers::sqrt2}, {var::Gamma, 1}, {var::B + 2, 1}};
  Solver solver({grid}, {}, [&](const Hierarchy& /*grids*/, const std::vector<Fields>& states) {
    const Fields& state = states[0];
    fill_state(grid, state, BrillLindquist{});
    const HostFields host(state);
    for (const Index3& cell : cells_of(grid.block.all())) {
      const Point x = grid.block.position(cell);
      for (const auto& [n, speed] : speeds) host(cell, n) += static_cast<Real>(linear(x) + quadratic(x));
    }
    host.write_back();
    return std::vector<Diagnostic>{};
  });
  solver.set_initial_state();
  solver.start(false);
  const HostFields before(solver.state());
  const double dt = std::sqrt(epsilon);
  solver.step({0, dt, dt});
  const HostFields after(solver.state());
  for (const Index3& cell : cells_of(grid.block.all())) {
    if (grid.block.interior.contains(cell)) continue;
    const Point x = grid.block.position(cell);
    const double rate = cell[1] < 3 ? 0 : -(2 * linear(x) + 3 * quadratic(x)) / std::hypot(x[0], x[1], x[2]);
    for (const auto& [n, speed] : speeds) {
      ASSERT_NEAR((after(cell, n) - before(cell, n)) / dt, speed * rate, 5 * dt) << variables()[n].name;
    }
  }
}

}  // namespace
}  // namespace dashi::bssn
