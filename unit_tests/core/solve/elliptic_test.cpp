// The elliptic solver on manufactured solutions.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/reduce/reducers.hpp>
#include <dashi/core/refine/hierarchy.hpp>
#include <dashi/core/solve/elliptic.hpp>
#include <numbers>
#include <support/fields.hpp>

namespace dashi::elliptic {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// u = product of cos(k x - phase), which solves Laplacian(u) = -k^2 exact + stiffness (g(u) - g(exact)).
struct Waves {
  Point k, phase{};
  double stiffness = 1;

  KOKKOS_FUNCTION double exact(const Point& x) const {
    return Kokkos::cos(k[0] * x[0] - phase[0]) * Kokkos::cos(k[1] * x[1] - phase[1]) *
           Kokkos::cos(k[2] * x[2] - phase[2]);
  }
  KOKKOS_FUNCTION Term operator()(const Point& x, double u) const {
    const double e = exact(x);
    return {-(k[0] * k[0] + k[1] * k[1] + k[2] * k[2]) * e + stiffness * (u + u * u * u - e - e * e * e),
            stiffness * (1 + 3 * u * u)};
  }
};

/// u = erf(r) / r, the potential of a Gaussian charge, plus a term that is nonlinear where the charge is.
struct Charge {
  Point centre{};

  KOKKOS_FUNCTION double radius(const Point& x) const {
    return Kokkos::hypot(x[0] - centre[0], x[1] - centre[1], x[2] - centre[2]);
  }
  KOKKOS_FUNCTION double exact(const Point& x) const { return Kokkos::erf(radius(x)) / radius(x); }
  KOKKOS_FUNCTION Term operator()(const Point& x, double u) const {
    const double f = -4 / Kokkos::sqrt(Kokkos::numbers::pi) * Kokkos::exp(-radius(x) * radius(x) + exact(x) - u);
    return {f, -f};
  }
};

/// f = constant + growth exp(u).
struct Exponential {
  double constant, growth;

  KOKKOS_FUNCTION Term operator()(const Point& /*x*/, double u) const {
    return {constant + growth * Kokkos::exp(u), growth * Kokkos::exp(u)};
  }
};

Boundaries all_faces(Rule rule) { return {{{rule, rule}, {rule, rule}, {rule, rule}}}; }

/// The solver reads the rules of the first level alone.
Hierarchy levels_of(const std::vector<Geometry>& geometries, const Boundaries& boundaries,
                    const Communicator& comm = Communicator::world(), const Index3& parts = {}) {
  Hierarchy levels;
  levels.reserve(geometries.size());
  for (const Geometry& geometry : geometries) levels.push_back(make_grid(comm, geometry, boundaries, 3, parts));
  return levels;
}

/// `count` levels about the origin, of n x n x n/2 cells above the plane z = 0.
std::vector<Geometry> half_cubes(Index n, double radius, int count) {
  std::vector<Geometry> geometries;
  for (int level = 0; level < count; ++level) {
    const double r = std::ldexp(radius, -level);
    geometries.push_back({{n, n, n / 2}, {-r, -r, 0}, {r, r, r}});
  }
  return geometries;
}

Boundaries open_above_plane() {
  Boundaries boundaries = all_faces(Rule::radiative);
  boundaries[2][0] = Rule::reflect;
  return boundaries;
}

std::vector<double> values_on(const Solution& solution, std::size_t level, const Box& box) {
  const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, solution.on(level, box).values);
  return {values.data(), values.data() + values.size()};
}

Box with_ghosts(const Grid& grid) { return grid.block.all().shifted(grid.block.origin); }

struct Outcome {
  /// The largest on any level, ghosts included. Covered cells may be too coarse for the solution, and are left out.
  double error;
  Report report;
};

template <class Problem>
Outcome solve_manufactured(const Hierarchy& levels, const Problem& problem, const Options& options = {}) {
  const Solution solution(levels, pointwise(problem), options);
  Max<double> error;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const Geometry& geometry = levels[level].geometry;
    const std::vector<double> u = values_on(solution, level, with_ghosts(levels[level]));
    const Box covered = level + 1 < levels.size() ? covered_cells(levels[level], levels[level + 1]) : Box{};
    for (std::size_t n = 0; const Index3& cell : test::cells_of(with_ghosts(levels[level]))) {
      const Point x{geometry.centre(0, cell[0]), geometry.centre(1, cell[1]), geometry.centre(2, cell[2])};
      const Index3 above_plane{cell[0], cell[1], std::max<Index>(cell[2], 0)};
      if (!covered.contains(above_plane)) error.add(std::abs(u[n] - problem.exact(x)));
      ++n;
    }
  }
  return {all_reduce("dashi::test::error", levels[0].comm, error).value(), solution.report()};
}

/// `at(n)` solves at a resolution proportional to n.
void expect_fourth_order(const std::function<Outcome(Index)>& at) {
  const Outcome coarse = at(2);
  const Outcome fine = at(3);
  EXPECT_GT(std::log(coarse.error / fine.error) / std::log(1.5), 3.7);
  EXPECT_LT(fine.error, 1e-3);
  EXPECT_LE(fine.report.iterations, coarse.report.iterations + 2);
  EXPECT_LE(fine.report.iterations, 10);
}

TEST(Elliptic, ConvergesWithPeriodicEvenAndZeroFaces) {
  const Boundaries faces{{{Rule::periodic, Rule::periodic}, {Rule::mirror, Rule::fixed}, {Rule::fixed, Rule::fixed}}};
  expect_fourth_order([&](Index n) {
    return solve_manufactured(levels_of({{{8 * n, 8 * n, 8 * n}}}, faces),
                              Waves{{2 * pi, 1.5 * pi, pi}, {0.3, 0, pi / 2}});
  });
}

TEST(Elliptic, ConvergesAcrossLevelsWithFallOff) {
  const Charge charge{{0.2, -0.1, 0}};
  expect_fourth_order([&](Index n) {
    return solve_manufactured(levels_of(half_cubes(24 * n, 6, 3), open_above_plane()), charge,
                              {.centre = charge.centre});
  });
}

TEST(Elliptic, ConvergesOnLevelsThatTouchOrSpanFacesInTwoDimensions) {
  Boundaries faces{};
  faces[2] = {Rule::fixed, Rule::fixed};
  expect_fourth_order([&](Index n) {
    const std::vector<Geometry> geometries{{{16 * n, 1, 16 * n}},
                                           {{32 * n, 1, 16 * n}, {0, 0, 0}, {1, 1, 0.5}},
                                           {{16 * n, 1, 16 * n}, {0, 0, 0.125}, {0.25, 1, 0.375}}};
    return solve_manufactured(levels_of(geometries, faces), Waves{{2 * pi, 0, pi}, {1, 0, pi / 2}});
  });
}

TEST(Elliptic, TakesFewIterationsOnAwkwardGrids) {
  const std::vector<Geometry> geometries{
      {{17, 23, 19}}, {{97, 11, 13}}, {{1, 131, 67}}, {{4099, 1, 1}}, {{257, 3, 3}, {0, 0, 0}, {1, 0.01, 0.01}}};
  for (const Geometry& geometry : geometries) {
    for (const double stiffness : {0.01, 1e4}) {
      Waves waves{{}, {}, stiffness};
      for (int axis = 0; axis < 3; ++axis) waves.k[axis] = geometry.size[axis] > 3 ? pi : 0;
      const Outcome outcome = solve_manufactured(levels_of({geometry}, all_faces(Rule::mirror)), waves);
      EXPECT_LT(outcome.error, 1e-4) << geometry.size[0];
      EXPECT_LE(outcome.report.iterations, 10) << geometry.size[0];
    }
  }
}

TEST(Elliptic, ManyLevelsCostFewIterations) {
  const Outcome outcome = solve_manufactured(levels_of(half_cubes(24, 192, 8), open_above_plane()), Charge{});
  EXPECT_LT(outcome.error, 1e-4);
  EXPECT_LE(outcome.report.iterations, 10);
}

TEST(Elliptic, InterpolatesAndIntegrates) {
  const Charge charge;
  const Solution solution(levels_of(half_cubes(32, 6, 2), open_above_plane()), pointwise(charge));
  for (const Point& x : {Point{0.1, 0.2, 0}, Point{-0.7, 0.4, -0.9}, Point{3, 0, 0}, Point{-4.1, 5.9, 2}}) {
    EXPECT_NEAR(solution.at(x), charge.exact(x), 1e-4);
  }
  EXPECT_THROW(solution.at({7, 0, 0}), std::out_of_range);
  EXPECT_NEAR(solution.report().source_integral, -2 * pi, 1e-3);
}

TEST(Elliptic, NoSplitChangesABit) {
  const std::vector<Geometry> geometries{{{19, 18, 11}, {-4.5, -4.5, 0}, {5, 4.5, 5.5}},
                                         {{18, 16, 10}, {-2, -2, 0}, {2.5, 2, 2.5}}};
  const Source source = pointwise(Charge{{0.2, -0.1, 0}});
  const Solution alone(levels_of(geometries, open_above_plane(), Communicator::self()), source);
  for (const Index3& parts : {Index3{0, 1, 1}, Index3{1, 0, 1}, Index3{1, 1, 0}}) {
    const Hierarchy levels = levels_of(geometries, open_above_plane(), Communicator::world(), parts);
    const Solution split(levels, source);
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const Box box = with_ghosts(levels[level]);
      EXPECT_TRUE(values_on(split, level, box) == values_on(alone, level, box));
    }
    EXPECT_EQ(split.report().source_integral, alone.report().source_integral);
  }
}

TEST(Elliptic, ShortensStepsThatOvershoot) {
  // The first full step would take u to 999.
  const Solution solution(levels_of({{{16, 1, 1}}}, {}), pointwise(Exponential{-1000, 1}));
  EXPECT_NEAR(solution.at({0.5, 0, 0}), std::log(1000.0), 1e-9);
}

TEST(Elliptic, NoSourceNeedsNoIteration) {
  const Solution solution(levels_of({{{16, 16, 1}}}, {}), pointwise(Exponential{0, 0}));
  EXPECT_EQ(solution.report().iterations, 0);
  EXPECT_EQ(solution.at({0.5, 0.5, 0}), 0);
}

TEST(Elliptic, FailureToConvergeIsAnError) {
  const auto solving = [](Rule rule, const Exponential& source, const Options& options = {}) {
    return [=] { const Solution solution(levels_of({{{32, 1, 1}}}, all_faces(rule)), pointwise(source), options); };
  };
  // Bratu's problem has a solution for growth down to -3.5138, and none beyond.
  EXPECT_NO_THROW(solving(Rule::fixed, {0, -3})());
  EXPECT_THAT(solving(Rule::fixed, {0, -4}), ThrowsMessage<RunError>(HasSubstr("did not converge")));
  EXPECT_THAT(solving(Rule::periodic, {1, 0}), ThrowsMessage<RunError>(HasSubstr("did not converge")));
  EXPECT_THAT(solving(Rule::fixed, {0, 1}, {.max_iterations = 1}), ThrowsMessage<RunError>(HasSubstr("limit")));
  EXPECT_THAT(solving(Rule::fixed, {std::nan(""), 0}), ThrowsMessage<RunError>(HasSubstr("not finite")));
}

TEST(Elliptic, RefusesLevelsThatDoNotNestAndACentreOutside) {
  const Source source = pointwise(Charge{});
  const Geometry base = half_cubes(24, 6, 1)[0];
  const Geometry askew{{12, 12, 12}, {0.1, 0, 0}, {3.1, 3, 3}};
  EXPECT_THROW(Solution(levels_of({base, askew}, open_above_plane()), source), std::invalid_argument);
  EXPECT_THROW(Solution(levels_of({base}, open_above_plane()), source, {.centre = {6, 0, 0}}), std::invalid_argument);
}

}  // namespace
}  // namespace dashi::elliptic
