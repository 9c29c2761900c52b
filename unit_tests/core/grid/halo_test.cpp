#include <gtest/gtest.h>

#include <dashi/core/exec/error.hpp>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/grid/health.hpp>
#include <random>
#include <support/fields.hpp>

namespace dashi {
namespace {

using test::cells_of;
using test::HostFields;

const std::vector<Variable> halo_variables{
    {"scalar"}, {"vx", parity_of(0)}, {"t_yz", parity_of(1, 2)}, {"t_xx", parity_of(0, 0)}};
constexpr int halo_variable_count = 4;
constexpr Real unset = 0.5;

/// Exact in float, and different for every variable and global cell, ghosts included.
Real code_of(const Index3& cell, int variable) {
  return static_cast<Real>(1 + variable + 4 * (cell[0] + 8 + 64 * (cell[1] + 8 + 64 * (cell[2] + 8))));
}

/// What a global cell must hold, straight from the definition of each rule.
Real expected_value(const Grid& grid, Index3 cell, int variable) {
  for (int axis = 0; axis < 3; ++axis) {
    const Index size = grid.geometry.size[axis];
    const bool low = cell[axis] < 0;
    const Rule rule = grid.boundaries[axis][low ? 0 : 1];
    if ((!low && cell[axis] < size) || rule == Rule::fixed) continue;
    const bool flips = rule == Rule::reflect && ((halo_variables[variable].parity >> axis) & 1) != 0;
    const Index wrapped = (cell[axis] % size + size) % size;
    cell[axis] = rule == Rule::periodic ? wrapped : (low ? -1 - cell[axis] : 2 * size - 1 - cell[axis]);
    return (flips ? -1 : 1) * expected_value(grid, cell, variable);
  }
  return code_of(cell, variable);
}

struct HaloCase {
  Grid grid;
  HaloShape shape;
  Fields fields;

  bool is_wanted(const Index3& cell) const {
    int outside = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Box& interior = grid.block.interior;
      const Index depth = std::max(interior.lo[axis] - cell[axis], cell[axis] - interior.hi[axis] + 1);
      if (depth > shape.width[axis]) return false;
      outside += depth > 0 ? 1 : 0;
    }
    return outside <= 1 || shape.corners;
  }

  /// How many values in `box` are not what they should be once the halo is filled.
  int wrong_values(const Box& box, bool only_wanted) const {
    const HostFields host(fields);
    const Box owned = owned_cells(grid);
    int wrong = 0;
    for (const Index3& cell : cells_of(intersection(box, grid.block.all()))) {
      if (only_wanted && !is_wanted(cell)) continue;
      const Index3 global = grid.block.global_cell(cell);
      for (int n = 0; n < halo_variable_count; ++n) {
        const Real untouched = owned.contains(cell) ? code_of(global, n) : unset;
        wrong += host(cell, n) != (is_wanted(cell) ? expected_value(grid, global, n) : untouched) ? 1 : 0;
      }
    }
    return wrong;
  }
};

/// The same on every rank. Empty if the grid drawn cannot be split.
std::optional<HaloCase> draw_case(std::mt19937& random) {
  const auto draw = [&](int least, int most) { return std::uniform_int_distribution<int>(least, most)(random); };
  const int ghosts = draw(1, 5);
  Geometry geometry;
  Boundaries boundaries{};
  HaloShape shape{.corners = draw(0, 1) == 1};
  for (int axis = 0; axis < 3; ++axis) {
    geometry.size[axis] = std::array{1, draw(2, 4), draw(5, 23), draw(12, 40)}[draw(0, 3)];
    shape.width[axis] = draw(0, 3) > 0 ? ghosts : draw(0, ghosts);
    if (draw(0, 2) == 0) continue;
    for (Rule& rule : boundaries[axis]) rule = std::array{Rule::mirror, Rule::reflect, Rule::fixed}[draw(0, 2)];
  }
  const Index3 parts{draw(0, 3) == 0 ? Communicator::world().size() : 0, 0, 0};
  const auto interleave = draw(0, 1) == 0 ? Interleave::none : Interleave::by_row;
  try {
    const Grid grid = make_grid(Communicator::world(), geometry, boundaries, ghosts, parts);
    const Fields fields = make_fields(grid, "dashi::test::fields", halo_variable_count, interleave);
    const HostFields host(fields);
    const Box owned = owned_cells(grid);
    for (const Index3& cell : cells_of(grid.block.all())) {
      for (int n = 0; n < halo_variable_count; ++n) {
        host(cell, n) = owned.contains(cell) ? code_of(grid.block.global_cell(cell), n) : unset;
      }
    }
    host.write_back();
    return HaloCase{grid, shape, fields};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

TEST(Halo, FillsTheGhostsAskedForBeforeAnyWorkNeedsThem) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 150;) {
    const auto drawn = draw_case(random);
    if (!drawn) continue;
    SCOPED_TRACE(++trial);
    const HaloCase& halo_case = *drawn;
    HaloExchange halo(halo_case.grid, halo_case.fields, halo_variables, halo_case.shape,
                      trial % 2 == 0 ? Staging::automatic : Staging::through_host);
    Index covered = 0;
    halo.overlap(halo_case.fields, [&](const Box& box) {
      covered += intersection(box, halo_case.grid.block.interior).cell_count();
      EXPECT_EQ(halo_case.wrong_values(box.grown(halo_case.shape.width), true), 0);
    });
    EXPECT_EQ(covered, halo_case.grid.block.interior.cell_count());
    EXPECT_EQ(halo_case.wrong_values(halo_case.grid.block.all(), false), 0);
  }
}

TEST(Halo, RefusesFieldsThatItWasNotMadeFor) {
  const Grid grid = make_grid(Communicator::world(), {.size = {24, 24, 1}}, {}, 2);
  const Fields fields = make_fields(grid, "dashi::test::fields", halo_variable_count);
  EXPECT_THROW(HaloExchange(grid, fields, halo_variables, faces(3)), std::invalid_argument);
  HaloExchange halo(grid, fields, halo_variables, faces(2));
  EXPECT_THROW(halo.fill(make_fields(grid, "dashi::test::fields", halo_variable_count, Interleave::by_row)),
               std::invalid_argument);
}

TEST(Health, NamesTheFirstBadCellOnEveryRank) {
  const Grid grid = make_grid(Communicator::world(), {.size = {10, 10, 10}}, {}, 2);
  const Fields fields = make_fields(grid, "dashi::test::fields", halo_variable_count);
  const auto describe = [&](const std::vector<int>& positive) {
    return describe_first(grid, halo_variables, first_bad_value(grid, fields, positive));
  };
  EXPECT_EQ(describe({}), std::nullopt);
  EXPECT_EQ(describe({3}), "t_xx = 0 is not positive in cell (0, 0, 0) at position (0.05, 0.05, 0.05)");

  const HostFields host(fields);
  for (const Index3& cell : cells_of(grid.block.interior)) {
    const Index3 global = grid.block.global_cell(cell);
    if (global == Index3{7, 8, 6}) host(cell, 1) = -std::numeric_limits<Real>::infinity();
    if (global == Index3{0, 0, 9}) host(cell, 0) = NAN;
  }
  host.write_back();
  EXPECT_EQ(describe({}), "vx = -inf is not finite in cell (7, 8, 6) at position (0.75, 0.85, 0.65)");
}

}  // namespace
}  // namespace dashi
