#include <gmock/gmock.h>

#include <dashi/core/grid/profile.hpp>
#include <dashi/core/reduce/segmented.hpp>
#include <numeric>
#include <random>
#include <support/loops.hpp>

namespace dashi {
namespace {

using namespace testing_support;
using Doubles = std::vector<double>;
using Offsets = std::vector<Index>;
using Results = Kokkos::View<double*, Memory>;
using testing::ElementsAre;
using testing::IsNan;

/// Small integers, so that every sum is exact.
std::vector<float> random_values(Index count) {
  std::mt19937 random(count);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() % 2001) - 1000;
  return values;
}

Doubles plain_sums(const std::vector<float>& values, const Offsets& offsets) {
  Doubles sums;
  for (std::size_t n = 1; n < offsets.size(); ++n) {
    sums.push_back(std::accumulate(values.begin() + offsets[n - 1], values.begin() + offsets[n], 0.0));
  }
  return sums;
}

/// A result that is not written stays NaN.
template <class R, class Segments, class Values>
Doubles results_of(const Segments& segments, const Values& values, const Tuning& tuning = {}) {
  const Results results = to_device(Doubles(segments.count, std::nan("")));
  reduce_segments<R>("dashi::test::segments", Exec(), segments, values, results, tuning);
  return to_host(results);
}

template <class Segments>
void expect_sums(const Segments& segments, const Offsets& offsets) {
  const std::vector<float> values = random_values(offsets.back());
  const auto view = to_device(values);
  const Doubles expected = plain_sums(values, offsets);
  for (const Tuning& tuning : tunings) EXPECT_EQ(results_of<Sum<>>(segments, view, tuning), expected);
  if (segments.count == 0) return;
  const Results results("dashi::test::results", segments.count);
  const detail::SegmentJob<Sum<>, Segments, decltype(view), Results> job{segments, view, results};
  detail::reduce_along_segments<Sum<>, true>("dashi::test::as_on_gpu", Exec(), job, {});
  EXPECT_EQ(to_host(results), expected);
}

/// Mostly short segments, some of length `shortest`, and now and then one that spans several pieces.
Offsets uneven_offsets(unsigned seed, Index first, Index shortest) {
  std::mt19937 random(seed);
  Offsets offsets{first};
  for (unsigned n = 0; n < seed * seed * 40; ++n) {
    const unsigned longest = random() % 200 == 0 ? 30000 : (random() % 3 == 0 ? 1 : 40);
    offsets.push_back(offsets.back() + shortest + static_cast<Index>(random() % longest));
  }
  return offsets;
}

TEST(Segments, OfEqualLength) {
  for (const EqualSegments segments :
       {EqualSegments{0, 5}, {9000, 0}, {20000, 1}, {3001, 16}, {700, 37}, {3, 20011}, {1, 50000}}) {
    Offsets offsets;
    for (Index n = 0; n <= segments.count; ++n) offsets.push_back(n * segments.length);
    expect_sums(segments, offsets);
  }
}

TEST(Segments, GivenByOffsets) {
  for (unsigned seed = 0; seed < 9; ++seed) {
    const Offsets offsets = uneven_offsets(seed, seed % 3, 0);
    expect_sums(segments_at(Exec(), to_device(offsets)), offsets);
  }
  Offsets mostly_empty(30000, 0);
  mostly_empty.resize(60000, 9);
  expect_sums(segments_at(Exec(), to_device(mostly_empty)), mostly_empty);
}

TEST(Segments, OfEqualKeys) {
  for (unsigned seed = 0; seed < 9; ++seed) {
    const Offsets offsets = uneven_offsets(seed, 0, 1);
    std::vector<int> keys;
    for (std::size_t n = 1; n < offsets.size(); ++n) keys.resize(offsets[n], static_cast<int>(n % 3));
    expect_sums(runs_of(Exec(), to_device(keys)), offsets);
  }
}

/// For each run of i / 5000 among 12000 indices: 100 times its key, plus the root of the greatest i^2 in it.
Doubles fused_transforms() {
  const auto runs = runs_of(Exec(), 12000, KOKKOS_LAMBDA(Index i) { return i / 5000; });
  const Results results("dashi::test::results", runs.count);
  reduce_segments<Max<>>(
      "dashi::test::fused", Exec(), runs, KOKKOS_LAMBDA(Index i) { return static_cast<double>(i * i); },
      KOKKOS_LAMBDA(Index run, Index key, const Max<>& greatest) {
        results(run) = 100 * static_cast<double>(key) + sqrt(greatest.value());
      });
  return to_host(results);
}

TEST(Segments, FuseTransformsOfKeysValuesAndResults) {
  EXPECT_THAT(fused_transforms(), ElementsAre(4999, 10099, 12199));
}

TEST(Segments, AreEitherAxisOfAMatrix) {
  for (const auto& [rows, columns] : {std::pair<Index, Index>{3, 9001}, {9001, 3}, {130, 2100}, {1, 7}, {4, 0}}) {
    const std::vector<float> values = random_values(rows * columns);
    Doubles row_sums(rows);
    Doubles column_sums(columns);
    for (Index n = 0; n < rows * columns; ++n) {
      row_sums[n / columns] += values[n];
      column_sums[n % columns] += values[n];
    }
    const auto flat = to_device(values);
    const Kokkos::View<float**, Kokkos::LayoutRight, Memory> matrix(flat.data(), rows, columns);
    for (const Tuning& tuning : tunings) {
      EXPECT_EQ(results_of<Sum<>>(rows_of(matrix), matrix, tuning), row_sums);
      EXPECT_EQ(results_of<Sum<>>(columns_of(matrix), matrix, tuning), column_sums);
    }
  }
}

TEST(Segments, LocateWithinARowOfEitherLayout) {
  const auto flat = to_device(Doubles{5, 1, 1, 2, 0, 7});
  const Kokkos::View<MinLoc<>*, Memory> least("dashi::test::least", 2);
  const auto locations = [&](Index row_stride, Index column_stride) {
    const Kokkos::View<double**, Kokkos::LayoutStride, Memory> matrix(
        flat.data(), Kokkos::LayoutStride(2, row_stride, 3, column_stride));
    reduce_segments<MinLoc<>>("dashi::test::locate", Exec(), rows_of(matrix), matrix, least);
    return std::pair(to_host(least)[0].location(), to_host(least)[1].location());
  };
  EXPECT_THAT(locations(3, 1), testing::Pair(1, 1));
  EXPECT_THAT(locations(1, 2), testing::Pair(2, 0));
}

Doubles sum_of_ones(Index count) {
  return results_of<Sum<float>>(EqualSegments{1, count}, KOKKOS_LAMBDA(Index /*i*/) { return 1.0F; });
}

TEST(Segments, LongFloatSumsStayExact) { EXPECT_THAT(sum_of_ones((1 << 25) + 1), ElementsAre(0x1p25 + 1)); }

TEST(Segments, AnEmptyOneHasNoMean) {
  const auto segments = segments_at(Exec(), to_device(Offsets{0, 2, 2, 3}));
  EXPECT_THAT(results_of<Mean>(segments, to_device(std::vector<float>{1, 2, 7})), ElementsAre(1.5, IsNan(), 7));
}

TEST(Segments, RefuseBadOffsetsAndShortViews) {
  EXPECT_THAT([] { segments_at(Exec(), to_device(Offsets{0, 4, 3, 2})); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("entry 2")));
  EXPECT_THROW(segments_at(Exec(), to_device(Offsets{-1, 4})), std::invalid_argument);
  const auto values = to_device(random_values(5));
  EXPECT_THROW(results_of<Sum<>>(EqualSegments{2, 3}, values), std::invalid_argument);
  EXPECT_THROW(reduce_segments<Sum<>>("short", Exec(), EqualSegments{2, 2}, values, Results("one", 1)),
               std::invalid_argument);
}

/// Variable 0 is i + 100 j + 10000 k, and variable 1 has no pattern. Ghosts are NaN.
std::vector<Doubles> profiles_on(const Communicator& comm, const Index3& size, int axis) {
  const Grid grid = make_grid(comm, {size}, {}, 2);
  const Fields fields = make_fields(grid, "dashi::test::fields", 2);
  const Block block = grid.block;
  const Real not_a_number = std::numeric_limits<Real>::quiet_NaN();
  for_each(
      "dashi::test::fill", grid.exec, block.all(), KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index3 cell = block.global_cell({i, j, k});
        const auto ramp = static_cast<Real>(cell[0] + 100 * cell[1] + 10000 * cell[2]);
        fields(i, j, k, 0) = block.interior.contains({i, j, k}) ? ramp : not_a_number;
        fields(i, j, k, 1) = Kokkos::tan(fields(i, j, k, 0));
      });
  return mean_profiles(grid, fields, axis);
}

TEST(Profiles, AverageOverTheOtherAxesWhateverTheSplit) {
  const Doubles weights{1, 100, 10000};
  for (const Index3& size : {Index3{37, 14, 11}, Index3{1, 5000, 3}, Index3{70, 1, 1}}) {
    double centre = 0;
    for (int axis = 0; axis < 3; ++axis) centre += weights[axis] * static_cast<double>(size[axis] - 1) / 2;
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<Doubles> profiles = profiles_on(Communicator::world(), size, axis);
      Doubles expected;
      for (Index n = 0; n < size[axis]; ++n)
        expected.push_back(centre + weights[axis] * static_cast<double>(2 * n + 1 - size[axis]) / 2);
      EXPECT_EQ(profiles[0], expected);
      EXPECT_EQ(profiles, profiles_on(Communicator::self(), size, axis));
    }
  }
}

}  // namespace
}  // namespace dashi
