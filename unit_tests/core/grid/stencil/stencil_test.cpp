// Each stencil against what defines it: exactness on polynomials, the side that it leans to, and its damping of a wave.
#include <gtest/gtest.h>

#include <dashi/core/grid/grid.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <functional>
#include <support/fields.hpp>

namespace dashi {
namespace {

using test::cells_of;
using test::HostFields;
using Input = Vector<Pack>;
/// Component n at a position.
using Function = std::function<double(int n, const Point& x)>;

/// Where the results for the three input components start.
constexpr int gradient_at = 0, hessian_at = 9, advection_at = 27, dissipation_at = 30, result_count = 33;
constexpr double epsilon = std::numeric_limits<Real>::epsilon();
constexpr std::array velocity{0.5, -0.75, 0.25};
constexpr double sigma = 0.25;

void apply_all(const Grid& grid, int order, const Fields& input, const Fields& result) {
  const Box box = grid.block.interior;
  const InverseSpacing inverse_h = inverse_spacing(grid.geometry);
  const Input v{{Pack(velocity[0]), Pack(velocity[1]), Pack(velocity[2])}};
  Kokkos::parallel_for(
      "dashi::test::stencils", pack_policy(grid.exec, box), KOKKOS_LAMBDA(Index p, Index j, Index k) {
        const auto f = cursor_at(input, pack_at(box, p, j, k));
        const auto out = cursor_at(result, pack_at(box, p, j, k));
        with_stencil(order, inverse_h, [&](const auto& stencil) {
          store_tensor(out, gradient_at, stencil.template gradient<Input>(f));
          store_tensor(out, hessian_at, stencil.template hessian<Input>(f));
          store_tensor(out, advection_at, stencil.template advection<Input>(f, v));
          store_tensor(out, dissipation_at, stencil.template dissipation<Input>(f, Real(sigma)));
        });
      });
}

/// Unequal spacings of 1/8, 1/4 and 3/16, about the origin.
Grid small_grid(const Index3& size, int order) {
  Geometry geometry{size};
  const std::array spacing{0.125, 0.25, 0.1875};
  for (int axis = 0; axis < 3; ++axis) {
    geometry.max[axis] = spacing[axis] * static_cast<double>(size[axis]) / 2;
    geometry.min[axis] = -geometry.max[axis];
  }
  return make_grid(Communicator::self(), geometry, {}, stencil_ghosts(order));
}

HostFields results_for(const Grid& grid, int order, const Function& function) {
  const Fields input = make_tensor_field<Input>(grid.exec, "dashi::test::input", grid.block.interior);
  const HostFields values(input);
  for (const Index3& cell : cells_of(grid.block.all())) {
    for (int n = 0; n < 3; ++n) values(cell, n) = static_cast<Real>(function(n, grid.block.position(cell)));
  }
  values.write_back();
  const Fields result = make_fields(grid, "dashi::test::result", result_count);
  apply_all(grid, order, input, result);
  return HostFields(result);
}

class Stencils : public testing::TestWithParam<int> {};

TEST_P(Stencils, AreExactOnPolynomialsOfTheirOrderInAnyDimension) {
  const int order = GetParam();
  const std::array<Point, 3> slopes{Point{0.5, 0.25, -0.375}, Point{-0.25, 0.375, 0.25}, Point{0.375, -0.125, 0.5}};
  const auto power = [&](int n, const Point& x, int exponent) {
    return std::pow(0.5 + slopes[n][0] * x[0] + slopes[n][1] * x[1] + slopes[n][2] * x[2], exponent);
  };
  for (const Index3& size : {Index3{11, 5, 6}, Index3{9, 1, 5}, Index3{1, 9, 5}, Index3{1, 1, 9}}) {
    const Grid grid = small_grid(size, order);
    const HostFields result = results_for(grid, order, [&](int n, const Point& x) { return power(n, x, order); });
    for (const Index3& cell : cells_of(grid.block.interior)) {
      const Point x = grid.block.position(cell);
      for (int n = 0; n < 3; ++n) {
        const auto slope = [&](int axis) { return size[axis] > 1 ? slopes[n][axis] : 0; };
        const double tolerance = 500 * epsilon * std::max(1.0, power(n, x, order));
        double advection = 0;
        for (int a = 0; a < 3; ++a) {
          const double first = order * slope(a) * power(n, x, order - 1);
          advection += velocity[a] * first;
          ASSERT_NEAR(result(cell, gradient_at + 3 * a + n), first, tolerance);
          for (int b = a; b < 3; ++b) {
            ASSERT_NEAR(result(cell, hessian_at + 3 * pair_index(a, b) + n),
                        order * (order - 1) * slope(a) * slope(b) * power(n, x, order - 2), tolerance);
          }
        }
        ASSERT_NEAR(result(cell, advection_at + n), advection, tolerance);
        ASSERT_NEAR(result(cell, dissipation_at + n), 0, tolerance);
      }
    }
  }
}

// With exactness on polynomials, this leaves one possible stencil.
TEST_P(Stencils, AdvectionReachesOneCellFurtherUpwind) {
  const int order = GetParam();
  const Grid grid = small_grid({11, 11, 11}, order);
  const HostFields result = results_for(grid, order, [](int /*n*/, const Point& x) {
    return std::abs(x[0]) + std::abs(x[1]) + std::abs(x[2]) < 0.01 ? 1 : 0;
  });
  const int reach = stencil_ghosts(order);
  for (int axis = 0; axis < 3; ++axis) {
    const auto weight = [&](int offset) {
      Index3 cell{reach + 5, reach + 5, reach + 5};
      cell[axis] -= velocity[axis] > 0 ? offset : -offset;
      return std::abs(result(cell, advection_at));
    };
    EXPECT_GT(weight(reach), 1e-3);
    EXPECT_GT(weight(2 - reach), 1e-3);
    EXPECT_LT(weight(1 - reach), 10 * epsilon);
    EXPECT_LT(weight(-reach), 10 * epsilon);
  }
}

TEST_P(Stencils, DissipationDampsAWaveAtKreissAndOligersRate) {
  const int order = GetParam();
  const Grid grid = small_grid({9, 5, 5}, order);
  const Point k{19, -7, 11};
  const auto wave = [&](int n, const Point& x) { return std::sin(k[0] * x[0] + k[1] * x[1] + k[2] * x[2] + n); };
  const HostFields result = results_for(grid, order, wave);
  double rate = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double h = grid.geometry.spacing(axis);
    rate += sigma / h * std::pow(std::sin(k[axis] * h / 2), order + 2);
  }
  for (const Index3& cell : cells_of(grid.block.interior)) {
    ASSERT_NEAR(result(cell, dissipation_at + 2), -rate * wave(2, grid.block.position(cell)), 50 * epsilon);
  }
}

INSTANTIATE_TEST_SUITE_P(Order, Stencils, testing::Values(4, 6, 8), testing::PrintToStringParamName());

}  // namespace
}  // namespace dashi
