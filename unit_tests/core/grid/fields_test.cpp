#include <gtest/gtest.h>

#include <dashi/core/grid/geometry.hpp>
#include <dashi/core/grid/noise.hpp>
#include <support/fields.hpp>

namespace dashi {
namespace {

using test::cells_of;
using test::HostFields;

Box interior_of(const Index3& size) {
  return box_of_size(size).shifted({size[0] > 1 ? 2 : 0, size[1] > 1 ? 2 : 0, size[2] > 1 ? 2 : 0});
}

const std::vector<Index3> field_sizes{{1, 1, 1},  {37, 1, 1}, {1, 37, 1}, {1, 1, 37}, {19, 5, 1},
                                      {19, 1, 5}, {1, 19, 5}, {3, 4, 5},  {32, 7, 11}};

/// Adds 1 to variable 0 by packs and to variable 1 by cells; variable 2 gets a code of the position.
void mark(const Fields& fields, const Block& block, const Box& box) {
  Kokkos::parallel_for(
      "dashi::test::packs", pack_policy(Exec(), box), KOKKOS_LAMBDA(Index p, Index j, Index k) {
        const Site here = pack_at(box, p, j, k);
        store(fields, here, 0, load(fields, here, 0) + Real(1));
        const auto x = block.position(here);
        store(fields, here, 2, x[0] + Real(64) * x[1] + Real(4096) * x[2]);
      });
  Kokkos::parallel_for(
      "dashi::test::cells", cell_policy(Exec(), box),
      KOKKOS_LAMBDA(Index i, Index j, Index k) { fields(i, j, k, 1) += 1; });
}

template <class T>
void expect_packs_to_match_scalars() {
  const auto a = generate_pack<T>([](int n) { return n % 3 + 1; });
  const auto b = generate_pack<T>([](int n) { return n % 4 + 1; });
  const auto everything = [](auto x, auto y) {
    const auto bit = [&](auto condition) { return select(condition, x / y, -y); };
    return std::array{bit(x < y),    bit(x <= y),         bit(x > y),
                      bit(x >= y),   bit(x == y),         bit(x != y),
                      bit(!(x < y)), bit(x < y || y < x), bit(x <= y && y <= x),
                      -x * y + x,    abs(x - y),          sqrt(x),
                      fma(x, y, y),  min(x, y),           max(x, y)};
  };
  for (int n = 0; n < lanes_of<T>; ++n) {
    const auto expected = everything(lane(a, n), lane(b, n));
    for (std::size_t item = 0; item < expected.size(); ++item)
      EXPECT_EQ(lane(everything(a, b)[item], n), expected[item]) << item;
  }
  const auto numbers = generate_pack<T>([](int n) { return n; });
  for (int n = -1; n <= lanes_of<T>; ++n) {
    const PackOf<T> wanted(static_cast<T>(n));
    EXPECT_EQ(any_lane(numbers == wanted), n >= 0 && n < lanes_of<T>) << n;
    EXPECT_EQ(any_lane(!(numbers < wanted)), n < lanes_of<T>) << n;
  }
  // Unaligned, and partial.
  for (int count = 1; count <= lanes_of<T>; ++count) {
    std::vector<T> memory(2 + lanes_of<T>);
    store_pack(&memory[1], a, count);
    EXPECT_EQ(std::ranges::count(memory, 0), std::ssize(memory) - count);
    EXPECT_EQ(lane(load_pack(&memory[1], count), count - 1), lane(a, count - 1));
  }
}

TEST(Pack, DoesInEachLaneWhatAScalarDoes) {
  expect_packs_to_match_scalars<float>();
  expect_packs_to_match_scalars<double>();
}

TEST(Policy, VisitsEachCellOnceAndNoOther) {
  for (const Index3& size : field_sizes) {
    const Box interior = interior_of(size);
    const Point corner{static_cast<double>(size[0]), static_cast<double>(size[1]), static_cast<double>(size[2])};
    const Block block{{size, {0, 0, 0}, corner}, interior, {}};
    const Box sliver =
        interior.with_range(interior.lane_axis, interior.hi[interior.lane_axis] - 1, interior.hi[interior.lane_axis]);
    for (const Box& box : {interior, block.all(), sliver, interior.with_range(2, 1, 0)}) {
      for (const Interleave interleave : {Interleave::none, Interleave::by_row}) {
        const Fields fields = make_fields(Exec(), "dashi::test::fields", interior, 3, interleave);
        mark(fields, block, box);
        const HostFields host(fields);
        for (const Index3& cell : cells_of(block.all())) {
          const Real inside = box.contains(cell) ? 1 : 0;
          const Point x = block.position(cell);
          ASSERT_EQ(host(cell, 0), inside);
          ASSERT_EQ(host(cell, 1), inside);
          ASSERT_EQ(host(cell, 2), inside * (x[0] + 64 * x[1] + 4096 * x[2]));
        }
      }
    }
  }
}

TEST(Policy, GivesEveryThreadWorkAndFitsAGpuBlock) {
  for (const Index3& counts : {Index3{16, 128, 128}, {128, 1024, 1}, {128, 1, 1024}, {100000, 1, 1}, {13, 100, 100}}) {
    for (const int threads : {1, 2, 3, 8, 48}) {
      const Index3 tile = host_tile(counts, 64, {9, 2}, threads);
      const Index tiles = ceil_div(counts[0], tile[0]) * ceil_div(counts[1], tile[1]) * ceil_div(counts[2], tile[2]);
      const Index busiest = ceil_div(tiles, threads) * tile[0] * tile[1] * tile[2];
      EXPECT_LE(busiest * threads, counts[0] * counts[1] * counts[2] * 3 / 2);
    }
    const Index3 block = device_tile(counts);
    EXPECT_EQ(block[0] * block[1] * block[2], 128);
    EXPECT_GE(block[0], 16);
  }
}

TEST(Fields, RowsAreContiguousAndAligned) {
  for (const Index3& size : field_sizes) {
    const Box interior = interior_of(size);
    const Fields fields = make_fields(Exec(), "dashi::test::fields", interior, 2);
    EXPECT_EQ(fields.stride(interior.lane_axis), 1U);
    for (const Index3& cell : cells_of(interior)) {
      if (cell[interior.lane_axis] != interior.lo[interior.lane_axis]) continue;
      const Real* start = cursor_at(fields, Site{cell, 1, interior.lane_axis}).variable(1).cell;
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(start) % sizeof(Pack), 0U);
    }
    EXPECT_GE(fields_bytes(interior, 2), static_cast<Index>((span_of(fields) + 2 * pack_width) * sizeof(Real)));
  }
  EXPECT_GT(fields_bytes(interior_of({2048, 2048, 2048}), 1), Index{sizeof(Real)} << 33U);
}

TEST(Fields, FitInTheLongestStrideTimesItsExtent) {
  // Which is all that Kokkos 4.6 allocates.
  for (const Index3& size : field_sizes) {
    for (const Interleave interleave : {Interleave::none, Interleave::by_row}) {
      const Fields fields = make_fields(Exec(), "dashi::test::fields", interior_of(size), 3, interleave);
      std::size_t longest = 0;
      for (int n = 0; n < 4; ++n) longest = std::max(longest, fields.stride(n) * fields.extent(n));
      EXPECT_GE(static_cast<Index>(longest * sizeof(Real)), fields_bytes(interior_of(size), 3, interleave));
    }
  }
}

TEST(Noise, IsUniformAndIndependent) {
  constexpr int count = 100000;
  double sum = 0, squares = 0, across_streams = 0, across_seeds = 0, across_cells = 0;
  for (Index cell = 0; cell < count; ++cell) {
    const double value = cell_noise(1, cell, 0);
    ASSERT_LE(std::abs(value), 1);
    sum += value;
    squares += value * value;
    across_streams += value * cell_noise(1, cell, 1);
    across_seeds += value * cell_noise(2, cell, 0);
    across_cells += value * cell_noise(1, cell + 1, 0);
  }
  const double four_sigma = 4 / std::sqrt(3.0 * count);
  for (const double zero_mean : {sum, across_streams, across_seeds, across_cells})
    EXPECT_NEAR(zero_mean / count, 0, four_sigma);
  EXPECT_NEAR(squares / count, 1.0 / 3, four_sigma);
}

}  // namespace
}  // namespace dashi
