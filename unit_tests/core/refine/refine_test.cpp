#include <gtest/gtest.h>

#include <cmath>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/refine/subcycling.hpp>
#include <random>
#include <support/fields.hpp>

namespace dashi {
namespace {

using test::cells_of;
using test::HostFields;

const std::vector<Variable> refined_variables{{"scalar"}, {"vx", parity_of(0)}, {"t_yz", parity_of(1, 2)}};
constexpr Real untouched = 77;
constexpr double rounding = 200 * std::numeric_limits<Real>::epsilon();

/// Two grids on the unit box, and the interpolation between them.
struct Nesting {
  Geometry geometry;
  Boundaries boundaries;
  Box cells;
  int points, variables;
  Interleave interleave;

  /// The fine grid is cut along other axes than the coarse one.
  Hierarchy grids(const Communicator& comm) const {
    const Grid coarse = make_grid(comm, geometry, boundaries, points / 2);
    Index3 parts{0, 0, 0};
    if (2 * cells.extent(cells.lane_axis) / comm.size() >= points / 2) parts[cells.lane_axis] = comm.size();
    return {coarse, refined(coarse, cells, parts)};
  }
  std::vector<Variable> list() const { return {refined_variables.begin(), refined_variables.begin() + variables}; }

  /// Of the highest degree that must be exact, with the variable's parity about each face that reflects.
  double polynomial(const Point& x, int variable) const {
    double product = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (!geometry.active(axis)) continue;
      const bool is_odd = ((refined_variables[variable].parity >> axis) & 1) != 0;
      const bool reflects = boundaries[axis][0] == Rule::reflect;
      double sum = 0;
      for (int power = points - 1; power >= 0; --power) {
        const bool is_allowed = !reflects || is_odd == (power % 2 == 1);
        sum = sum * x[axis] + (is_allowed ? 0.4 * ((power + axis + 2 * variable) % 5) - 0.9 : 0);
      }
      product *= sum;
    }
    return product;
  }

  /// The polynomial in the owned cells if `filled`, and `untouched` elsewhere.
  Fields fields_on(const Grid& grid, bool filled) const {
    const Fields fields = make_fields(grid, "dashi::test::fields", variables, interleave);
    const HostFields host(fields);
    const Box owned = owned_cells(grid);
    for (const Index3& cell : cells_of(grid.block.all())) {
      for (int n = 0; n < variables; ++n) {
        host(cell, n) = filled && owned.contains(cell) ? Real(polynomial(grid.block.position(cell), n)) : untouched;
      }
    }
    host.write_back();
    return fields;
  }
};

Nesting random_nesting(int seed) {
  std::mt19937 random(seed);
  const auto between = [&](Index low, Index high) { return low + static_cast<Index>(random() % (high - low + 1)); };
  Nesting nesting{{}, {}, {}, 2 + 2 * (seed % 5), 1 + seed % 3, seed % 2 == 0 ? Interleave::none : Interleave::by_row};
  const Index margin = nesting_margin(nesting.points / 2, nesting.points);
  const Index active_axes = seed < 5 ? 7 : between(1, 7);
  for (int axis = 0; axis < 3; ++axis) {
    nesting.cells.hi[axis] = 1;
    if (((active_axes >> axis) & 1) == 0) continue;
    const bool reflects = between(0, 1) == 1;
    nesting.boundaries[axis] = {reflects ? Rule::reflect : Rule::fixed, Rule::fixed};
    nesting.cells.lo[axis] = reflects ? between(0, 1) * between(1, margin) : margin + between(0, 2);
    nesting.cells.hi[axis] = nesting.cells.lo[axis] + between(10, 13);
    nesting.geometry.size[axis] = std::max<Index>(nesting.cells.hi[axis] + margin, 20);
  }
  nesting.cells.lane_axis = first_active_axis(nesting.geometry.size);
  return nesting;
}

enum class Direction : std::uint8_t { into_ghosts, into_interior, to_coarse };

struct Transferred {
  Grid grid;
  HostFields values;
  /// The cells that must have been set, in the fields' indices.
  std::vector<Box> wanted;
};

Transferred transfer_polynomial(const Nesting& nesting, Direction direction, const Communicator& comm) {
  const Hierarchy grids = nesting.grids(comm);
  const Fields coarse = nesting.fields_on(grids[0], direction != Direction::to_coarse);
  const Fields fine = nesting.fields_on(grids[1], direction == Direction::to_coarse);
  if (direction == Direction::to_coarse) {
    HaloExchange(grids[1], fine, nesting.list(), faces_and_corners(nesting.points / 2)).fill(fine);
    Restriction restriction({grids[0], coarse}, {grids[1], fine}, nesting.list(), nesting.points);
    restriction.apply(fine, coarse);
    return {
        grids[0], HostFields(coarse), {intersection(grids[0].block.to_local(nesting.cells), grids[0].block.interior)}};
  }
  const bool into_ghosts = direction == Direction::into_ghosts;
  Prolongation({grids[0], coarse}, {grids[1], fine}, nesting.list(), nesting.points,
               into_ghosts ? FineCells::ghosts : FineCells::interior)
      .apply(coarse, fine);
  const Box& interior = grids[1].block.interior;
  return {grids[1], HostFields(fine),
          into_ghosts ? difference(owned_cells(grids[1]), interior) : std::vector{interior}};
}

/// Also that nothing else is written, and that one rank alone gets the same bits.
void expect_exact(const Nesting& nesting, Direction direction) {
  const Transferred split = transfer_polynomial(nesting, direction, Communicator::world());
  const Transferred alone = transfer_polynomial(nesting, direction, Communicator::self());
  Index wrong = 0, different = 0;
  for (const Index3& cell : cells_of(split.grid.block.all())) {
    const bool is_set = std::ranges::any_of(split.wanted, [&](const Box& box) { return box.contains(cell); });
    Index3 same_cell = split.grid.block.global_cell(cell);
    for (int axis = 0; axis < 3; ++axis) same_cell[axis] -= alone.grid.block.origin[axis];
    for (int n = 0; n < nesting.variables; ++n) {
      const double exact = is_set ? nesting.polynomial(split.grid.block.position(cell), n) : untouched;
      wrong += std::abs(split.values(cell, n) - exact) <= rounding ? 0 : 1;
      different += is_set && split.values(cell, n) != alone.values(same_cell, n) ? 1 : 0;
    }
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(different, 0);
}

TEST(Transfers, AreExactForPolynomialsAndTheSameOnAnySplit) {
  for (int seed = 0; seed < 15; ++seed) {
    for (const Direction direction : {Direction::into_ghosts, Direction::into_interior, Direction::to_coarse}) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", direction " << static_cast<int>(direction));
      expect_exact(random_nesting(seed), direction);
    }
  }
}

TEST(Transfers, JoinGridsThatCoverTheSameBox) {
  const Boundaries faces{{{Rule::fixed, Rule::fixed}, {Rule::reflect, Rule::fixed}, {Rule::fixed, Rule::fixed}}};
  const Geometry geometry{{31, 29, 24}};
  for (const int points : {2, 4}) {
    const Nesting nesting{geometry, faces, geometry.cells(), points, 1, Interleave::none};
    expect_exact(nesting, Direction::into_interior);
    expect_exact(nesting, Direction::to_coarse);
  }
}

TEST(Transfers, RefuseGridsThatDoNotNest) {
  const Boundaries faces{{{Rule::fixed, Rule::fixed}}};
  const Grid coarse = make_grid(Communicator::world(), {{32, 1, 1}}, faces, 3);
  const Grid shifted = make_grid(Communicator::world(), {{16, 1, 1}, {0.26, 0, 0}, {0.51, 1, 1}}, faces, 3);
  EXPECT_THROW(covered_cells(coarse, shifted), std::invalid_argument);
  const Grid near_face = refined(coarse, {{1, 0, 0}, {17, 1, 1}});
  const Fields below = make_fields(coarse, "dashi::test::fields", 1);
  const Fields above = make_fields(near_face, "dashi::test::fields", 1);
  EXPECT_THROW(Prolongation({coarse, below}, {near_face, above}, {{"u"}}, 10, FineCells::ghosts),
               std::invalid_argument);
}

/// The start, the inputs of stages 1 to 3, and the end of a Runge-Kutta step of y' = y^2 - 3 sin y.
std::array<double, 5> stage_states(double y, double dt) {
  const auto rate = [](double u) { return u * u - 3 * std::sin(u); };
  const double y1 = y + dt / 2 * rate(y), y2 = y + dt / 2 * rate(y1), y3 = y + dt * rate(y2);
  return {y, y1, y2, y3, y + dt / 6 * (rate(y) + 2 * rate(y1) + 2 * rate(y2) + rate(y3))};
}

double blend_error(double dt, int substep, int stage) {
  const std::array<double, 5> coarse = stage_states(0.7, dt);
  const Blend weights = stage_blend(0.5 * substep, 0.5, stage);
  double blended = coarse[0];
  for (int n = 0; n < 4; ++n) blended += weights[n] * (coarse[n + 1] - coarse[0]);
  return std::abs(blended - stage_states(substep == 0 ? 0.7 : stage_states(0.7, dt / 2)[4], dt / 2)[stage]);
}

TEST(DenseOutput, GivesTheFineStagesToFourthOrder) {
  for (int substep = 0; substep < 2; ++substep) {
    for (int stage = 0; stage < runge_kutta_stages; ++stage) {
      EXPECT_LE(blend_error(0.0025, substep, stage), blend_error(0.005, substep, stage) / 14 + 1e-15)
          << substep << ", " << stage;
    }
  }
}

TEST(DenseOutput, GivesTheCoarseStagesToALevelThatSharesTheStep) {
  for (int stage = 0; stage < runge_kutta_stages; ++stage) {
    const Blend weights = stage_blend(0, 1, stage);
    for (int n = 0; n < 4; ++n) EXPECT_EQ(weights[n], n + 1 == stage ? 1 : 0);
  }
}

}  // namespace
}  // namespace dashi
