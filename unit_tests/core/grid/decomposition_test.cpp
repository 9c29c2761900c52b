#include <gmock/gmock.h>

#include <dashi/core/exec/error.hpp>
#include <dashi/core/grid/decomposition.hpp>
#include <random>

namespace dashi {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Decomposition, PartsTileTheGridEvenly) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto draw = [&](Index least, Index most) {
      return std::uniform_int_distribution<Index>(least, most)(random);
    };
    const Index3 cells{draw(1, 40), draw(1, 40), draw(60, 90)};
    const int ranks = static_cast<int>(draw(1, 30));
    const Decomposition split = choose_decomposition(cells, ranks, 2);
    Index covered = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Box box = split.box_of_rank(rank);
      covered += box.cell_count();
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_GE(box.extent(axis), std::min<Index>(2, cells[axis]));
        EXPECT_LE(std::abs(box.extent(axis) * split.parts[axis] - cells[axis]), split.parts[axis]);
        EXPECT_EQ(split.part_of_cell(axis, box.lo[axis]), split.part_of_rank(rank)[axis]);
        EXPECT_EQ(split.part_of_cell(axis, box.hi[axis] - 1), split.part_of_rank(rank)[axis]);
      }
    }
    EXPECT_EQ(covered, cells[0] * cells[1] * cells[2]);
  }
}

TEST(Decomposition, CutsTheUnitStrideAxisLast) {
  EXPECT_EQ(choose_decomposition({128, 128, 128}, 2, 2).parts, (Index3{1, 1, 2}));
  EXPECT_EQ(choose_decomposition({128, 128, 128}, 16, 2).parts, (Index3{1, 4, 4}));
  EXPECT_EQ(choose_decomposition({1, 64, 64}, 4, 2).parts, (Index3{1, 1, 4}));
  EXPECT_EQ(choose_decomposition({1, 64, 1}, 3, 2).parts, (Index3{1, 3, 1}));
  EXPECT_EQ(choose_decomposition({64, 64, 64}, 6, 2, {2, 0, 1}).parts, (Index3{2, 3, 1}));
}

TEST(Decomposition, RefusesWhatCannotWork) {
  EXPECT_THAT([] { choose_decomposition({5, 1, 1}, 3, 2); }, ThrowsMessage<InputError>(HasSubstr("over 3 ranks")));
  EXPECT_THAT([] { choose_decomposition({9, 9, 1}, 5, 2, {5, 0, 0}); },
              ThrowsMessage<InputError>(HasSubstr("mpi.x_procs = 5 leaves a rank 1 of the 9")));
  EXPECT_THAT([] { choose_decomposition({9, 9, 1}, 3, 2, {2, 1, 1}); },
              ThrowsMessage<InputError>(HasSubstr("cannot be met on 3 rank")));
}

TEST(Box, DifferenceCoversEachOuterCellOnce) {
  std::mt19937 random(2);
  const auto draw = [&] {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      const Index lo = static_cast<Index>(random() % 5) - 2;
      box = box.with_range(axis, lo, lo + static_cast<Index>(random() % 6));
    }
    return box;
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Box outer = draw();
    const Box hole = draw();
    const std::vector<Box> parts = difference(outer, hole);
    for (Index n = 0; n < 1000; ++n) {
      const Index3 cell{n % 10 - 2, n / 10 % 10 - 2, n / 100 - 2};
      ASSERT_EQ(std::ranges::count_if(parts, [&](const Box& part) { return part.contains(cell); }),
                outer.contains(cell) && !hole.contains(cell) ? 1 : 0);
    }
  }
}

}  // namespace
}  // namespace dashi
