#include <gmock/gmock.h>

#include <dashi/core/exec/bricks.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/io/host_copy.hpp>
#include <support/fields.hpp>

namespace dashi {
namespace {

/// Small whole numbers, so that all sums of them are exact.
Real scrambled(const Index3& cell) { return static_cast<Real>((7 * cell[0] + 131 * cell[1] + 1009 * cell[2]) % 61); }

/// Weighs every neighbour and both values, f and f^2, differently.
constexpr int weight_of(int axis, int distance, int value) { return 1 + axis + 3 * distance + 9 * value; }

struct SumNeighbours {
  Bricks bricks;
  Index3 ghosts;
  Field::const_type input;
  Field output;

  template <int Axis>
  KOKKOS_FUNCTION void add_along(const Place& place, const Neighbours<2>& neighbours, Pack& sum) const {
    if (ghosts[Axis] == 0) return;
    const auto values_at = [centre = cursor_at(input, place.site)](Index offset) {
      const Pack f = centre.shifted(Axis, offset).load();
      return Neighbours<2>::Values{f, f * f};
    };
    neighbours.pairs<Axis>(place, values_at, [&](int distance, int n, const Pack& ahead, const Pack& behind) {
      sum = sum + static_cast<Real>(weight_of(Axis, distance, n)) * (ahead - Real(2) * behind);
    });
  }

  KOKKOS_FUNCTION void operator()(Index p, Index j, Index k) const {
    const Neighbours<2> neighbours(bricks);
    bricks.visit(p, j, k, [&](const Place& place) {
      // Adding to the output shows a pack that is visited twice.
      Pack sum = load(output, place.site);
      add_along<0>(place, neighbours, sum);
      add_along<1>(place, neighbours, sum);
      add_along<2>(place, neighbours, sum);
      store(output, place.site, sum);
    });
  }
};

Real sum_of_neighbours(const Index3& cell, const Index3& ghosts) {
  Real sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (int distance = 1; distance <= ghosts[axis]; ++distance) {
      const Real ahead = scrambled(Site{cell, 1, 0}.shifted(axis, distance).cell);
      const Real behind = scrambled(Site{cell, 1, 0}.shifted(axis, -distance).cell);
      sum += static_cast<Real>(weight_of(axis, distance, 0)) * (ahead - 2 * behind) +
             static_cast<Real>(weight_of(axis, distance, 1)) * (ahead * ahead - 2 * behind * behind);
    }
  }
  return sum;
}

void check_sums_on(const Box& interior, const Box& box) {
  const Exec exec;
  const Field input = make_field(exec, "dashi::test::input", interior);
  const Field output = make_field(exec, "dashi::test::output", interior);
  const std::vector<Index3> all = test::cells_of(interior.grown(interior.lo));
  const HostCopy values(input);
  for (const Index3& cell : all) values(cell) = scrambled(cell);
  values.copy_back();

  const Bricks bricks(exec, box, Neighbours<2>::remembered);
  for_each("dashi::test::bricks", bricks.policy(exec), SumNeighbours{bricks, interior.lo, input, output},
           {.min_elems = 1});
  const HostCopy sums(output);
  Index wrong = 0;
  for (const Index3& cell : all) {
    wrong += sums(cell) == (box.contains(cell) ? sum_of_neighbours(cell, interior.lo) : 0) ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0) << box.extent(0) << " x " << box.extent(1) << " x " << box.extent(2);
}

TEST(Bricks, RememberWhatEvaluatingAgainWouldGive) {
  // Rows that are cut, several bricks across, every choice of active axes, and slabs thinner than the stencil.
  for (const Index3& size : {Index3{1101, 3, 5}, Index3{13, 71, 9}, Index3{1101, 7, 1}, Index3{9, 1, 40},
                             Index3{1, 1101, 6}, Index3{2501, 1, 1}, Index3{1, 3, 1}, Index3{1, 1, 2501}}) {
    Box interior = box_of_size(size);
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] > 1) interior = interior.with_range(axis, 2, size[axis] + 2);
    }
    check_sums_on(interior, interior);
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] > 1) check_sums_on(interior, interior.with_range(axis, size[axis] + 1, size[axis] + 2));
    }
    check_sums_on(interior, interior.with_range(2, 0, 0));
  }
}

}  // namespace
}  // namespace dashi
