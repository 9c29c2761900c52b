#include <gtest/gtest.h>

#include <dashi/core/grid/halo.hpp>
#include <dashi/core/grid/interpolation.hpp>
#include <numbers>
#include <random>
#include <support/fields.hpp>

namespace dashi {
namespace {

const std::vector<Variable> wave_variables{{"scalar"}, {"vx", parity_of(0)}, {"t_xy", parity_of(0, 1)}};
constexpr int numbers_in_jet = 10;

/// A product of sines and cosines with the symmetries of wave_grid, differentiated `orders` times along each axis.
double wave_at(const Point& x, int variable, const std::array<int, 3>& orders = {}) {
  constexpr double pi = std::numbers::pi;
  const std::array<double, 3> k{pi, 1.3, 2 * pi / 3};
  const std::array<double, 3> phase{variable > 0 ? -pi / 2 : 0, variable > 1 ? -pi / 2 : 0, 0.4};
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    product *= std::pow(k[axis], orders[axis]) * std::cos(k[axis] * x[axis] + phase[axis] + orders[axis] * pi / 2);
  }
  return product;
}

Grid wave_grid(const Communicator& comm, Index scale, int ghosts) {
  const Boundaries rules{
      {{Rule::reflect, Rule::reflect}, {Rule::reflect, Rule::fixed}, {Rule::periodic, Rule::periodic}}};
  return make_grid(comm, {{5 * scale, 6 * scale, 7 * scale}, {0, 0, -1}, {1, 2, 2}}, rules, ghosts);
}

/// Mostly outside the domain; some on faces, cell centres and seams between ranks.
std::vector<Point> scattered_points() {
  std::vector<Point> points{{0, 0, -1}, {1, 2, 2}, {-1, -2, 0.5}, {0.5, 1, 0.5}, {0.05, 0.25, -1e-17}, {4, 0, -7}};
  std::mt19937_64 random(5);
  std::uniform_real_distribution<double> any(-2, 2);
  while (points.size() < 200) points.push_back({3 * any(random), any(random), 3 * any(random)});
  return points;
}

/// Indexed [point][variable][value, gradient, hessian].
std::vector<double> interpolated_jets(const Grid& grid, const std::vector<Point>& points) {
  const Fields fields = make_fields(grid, "dashi::test::waves", 3, Interleave::by_row);
  const test::HostFields host(fields);
  for (const Index3& cell : test::cells_of(owned_cells(grid))) {
    for (int n = 0; n < 3; ++n) host(cell, n) = static_cast<Real>(wave_at(grid.block.position(cell), n));
  }
  host.write_back();
  HaloExchange(grid, fields, wave_variables, faces_and_corners(grid.block.interior.lo[0])).fill(fields);

  const Interpolator interpolator(grid, points);
  std::vector<double> own;
  for (const Jet& jet : interpolator.own_jets(fields, wave_variables, 0, 3)) {
    own.push_back(jet.value);
    own.insert(own.end(), jet.gradient.data(), jet.gradient.data() + 3);
    own.insert(own.end(), jet.hessian.data(), jet.hessian.data() + 6);
  }
  std::vector<double> jets = interpolator.share(own, 3 * numbers_in_jet);
  const std::vector<double> last_two = interpolator.values(fields, wave_variables, 1, 2);
  for (std::size_t n = 0; n < 2 * points.size(); ++n) {
    EXPECT_EQ(last_two.at(n), jets[(n / 2 * 3 + 1 + n % 2) * numbers_in_jet]);
  }
  return jets;
}

/// The largest error in the values, the gradients and the Hessians.
std::array<double, 3> interpolation_errors(Index scale, int ghosts) {
  const std::vector<std::array<int, 3>> orders{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 0, 0},
                                               {1, 1, 0}, {1, 0, 1}, {0, 2, 0}, {0, 1, 1}, {0, 0, 2}};
  const std::vector<Point> points = scattered_points();
  const std::vector<double> jets = interpolated_jets(wave_grid(Communicator::world(), scale, ghosts), points);
  std::array<double, 3> errors{};
  for (std::size_t n = 0; n < jets.size(); ++n) {
    const std::array<int, 3>& order = orders[n % numbers_in_jet];
    const double exact = wave_at(points[n / numbers_in_jet / 3], static_cast<int>(n / numbers_in_jet % 3), order);
    double& largest = errors[order[0] + order[1] + order[2]];
    largest = std::max(largest, std::abs(jets[n] - exact));
  }
  return errors;
}

TEST(Interpolation, ConvergesAtItsOrderThroughEverySymmetry) {
  // A third of the coarse grid is four cells thick. In single precision the higher orders reach rounding at once.
  const int most_ghosts = Communicator::world().size() == 3 ? 4 : 5;
  for (int ghosts = 2; ghosts <= (sizeof(Real) == 8 ? most_ghosts : 2); ++ghosts) {
    const auto coarse = interpolation_errors(2, ghosts);
    const auto fine = interpolation_errors(4, ghosts);
    for (int derivative = 0; derivative < 3; ++derivative) {
      EXPECT_GT(std::log2(coarse[derivative] / fine[derivative]), 2 * ghosts - derivative - 0.5)
          << ghosts << " ghosts, derivative " << derivative;
    }
  }
}

TEST(Interpolation, GivesTheSameBitsOnAnySplit) {
  EXPECT_EQ(interpolated_jets(wave_grid(Communicator::world(), 2, 3), scattered_points()),
            interpolated_jets(wave_grid(Communicator::self(), 2, 3), scattered_points()));
}

TEST(Interpolation, IgnoresInactiveAxesAndKeepsSignsInAMirror) {
  const Boundaries rules{{{Rule::periodic, Rule::periodic}, {Rule::mirror, Rule::fixed}, {Rule::fixed, Rule::fixed}}};
  const Grid grid = make_grid(Communicator::world(), {{1, 16, 1}, {0, 0, 0}, {1, 16, 1}}, rules, 2);
  const Fields fields = make_fields(grid, "dashi::test::parabola", 1);
  const test::HostFields host(fields);
  for (const Index3& cell : test::cells_of(grid.block.all())) {
    host(cell) = static_cast<Real>(std::pow(grid.block.position(cell)[1], 2));
  }
  host.write_back();
  const std::vector<Point> points{{7, -3.25, -9}};
  const std::vector<Variable> odd{{"vy", parity_of(1)}};
  EXPECT_NEAR(Interpolator(grid, points).values(fields, odd, 0, 1).at(0), 3.25 * 3.25, 1e-13);
}

TEST(Interpolation, RefusesPointsBeyondOtherFaces) {
  const Grid grid = wave_grid(Communicator::world(), 2, 3);
  EXPECT_TRUE(reaches(grid, {1e300, -1.4, -1e9}, 3));
  EXPECT_FALSE(reaches(grid, {0, -1.6, 0}, 3));
  EXPECT_FALSE(reaches(grid, {std::nan(""), 0, 0}));
  const std::vector<Point> points{{0, 2.01, 0}};
  EXPECT_THROW(Interpolator(grid, points), std::out_of_range);
}

}  // namespace
}  // namespace dashi
