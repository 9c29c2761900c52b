#include <gmock/gmock.h>

#include <bit>
#include <dashi/core/exec/field.hpp>
#include <dashi/core/reduce/kokkos_reducer.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <numeric>
#include <random>
#include <support/loops.hpp>

namespace dashi {
namespace {

using namespace testing_support;
using Doubles = std::vector<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double largest = std::numeric_limits<double>::max();
constexpr double smallest = std::numeric_limits<double>::denorm_min();

template <class R, class Value>
concept Takes = requires(R reducer, Value value) { reducer.add(value); };
static_assert(!Takes<Sum<int>, double> && !Takes<Product<Index>, float> && !Takes<Max<int>, double>);
static_assert(!Takes<Min<float>, double> && !Takes<Min<int>, Index>);
static_assert(Takes<Min<double>, float> && Takes<Sum<double>, int> &&
              std::is_same_v<decltype(Sum<float>().value()), double>);

template <class R, class T>
R one_by_one(const std::vector<T>& values) {
  R reducer;
  for (const T value : values) reducer.add(value);
  return reducer;
}

template <class R, class T>
R pack_by_pack(const std::vector<T>& values) {
  Lanes<R> lanes;
  for (std::size_t at = 0; at < values.size(); at += lanes_of<T>) {
    const auto count = static_cast<int>(std::min<std::size_t>(lanes_of<T>, values.size() - at));
    // Idle lanes hold NaN, which would show in any result.
    lanes.add(generate_pack<T>([&](int n) { return n < count ? values[at + n] : not_a_number; }), count);
  }
  return lanes.merged();
}

template <class R>
R in_halves(const Doubles& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  R reducer = one_by_one<R>(Doubles(middle, values.end()));
  reducer.join(pack_by_pack<R>(Doubles(values.begin(), middle)));
  return reducer;
}

/// Whether each way of feeding R gives exactly `expected`.
template <class R>
testing::AssertionResult gives(const Doubles& values, double expected) {
  for (const R& reducer : {one_by_one<R>(values), pack_by_pack<R>(values), in_halves<R>(values)}) {
    if (std::bit_cast<Index>(reducer.value()) != std::bit_cast<Index>(expected)) {
      return testing::AssertionFailure() << reducer.value() << " is not " << expected;
    }
  }
  return testing::AssertionSuccess();
}

TEST(ReproducibleSum, RoundsTheExactSumOnce) {
  const auto sums_to = gives<ReproducibleSum>;
  EXPECT_TRUE(sums_to({}, 0));
  EXPECT_TRUE(sums_to({1e300, 1, -1e300, 1e-300, -1}, 1e-300));
  EXPECT_TRUE(sums_to({1, 0x1p-53}, 1));
  EXPECT_TRUE(sums_to({1, 0x1p-53, smallest}, 1 + 0x1p-52));
  EXPECT_TRUE(sums_to({-1, -0x1p-52, -0x1p-53}, -1 - 0x1p-51));
  EXPECT_TRUE(sums_to({smallest, smallest, -5 * smallest}, -3 * smallest));
  EXPECT_TRUE(sums_to({largest, largest, -largest}, largest));
  EXPECT_TRUE(sums_to({largest, 0x1p970}, infinity));
  EXPECT_TRUE(sums_to(Doubles(40000, -largest), -infinity));
  EXPECT_TRUE(sums_to(Doubles(1U << 16U, 2 - 0x1p-52), 0x1p17 - 0x1p-36));
}

TEST(ReproducibleSum, TreatsInfinitiesAndNanAsIeeeDoes) {
  EXPECT_TRUE(gives<ReproducibleSum>({1, infinity, -largest}, infinity));
  EXPECT_TRUE(gives<ReproducibleSum>({-infinity, 1, -infinity}, -infinity));
  EXPECT_TRUE(gives<ReproducibleSum>({infinity, 1, -infinity}, not_a_number));
  EXPECT_TRUE(gives<ReproducibleSum>({1, 2, -not_a_number}, not_a_number));
}

TEST(ReproducibleSum, MatchesIntegerArithmeticUnderCancellationInAnyOrder) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    // Terms whose sum a 128-bit integer holds, hidden among pairs that cancel.
    const int scale = static_cast<int>(random() % 1800) - 1000;
    const int spread = std::array{1, 60, 130, 2000}[trial % 4];
    __extension__ __int128 total = 0;
    Doubles terms;
    for (auto count = random() % 6000; count > 0; --count) {
      const Index digits = static_cast<Index>(random() >> 11U) * (trial % 3 == 0 || random() % 2 == 0 ? 1 : -1);
      const auto shift = static_cast<int>(random() % std::min(spread, 60));
      total += digits * (decltype(total){1} << shift);
      const int exponent = std::clamp(scale + static_cast<int>(random() % spread) - spread / 2, -1074, 970);
      const double noise = std::ldexp(static_cast<double>(random() >> 11U), exponent);
      terms.insert(terms.end(), {std::ldexp(static_cast<double>(digits), scale + shift), noise, -noise});
    }
    const double expected = std::ldexp(static_cast<double>(total), scale);
    std::ranges::shuffle(terms, random);
    EXPECT_TRUE(gives<ReproducibleSum>(terms, expected)) << "shuffled, trial " << trial;
    std::ranges::sort(terms);
    EXPECT_TRUE(gives<ReproducibleSum>(terms, expected)) << "sorted, trial " << trial;
  }
}

TEST(ReproducibleSum, TakesPacksOfFloats) {
  std::mt19937_64 random(4);
  for (const int binades : {1, 50, 70, 200}) {
    std::vector<float> terms(20011);
    for (float& term : terms)
      term = std::ldexp(std::normal_distribution<float>()(random), static_cast<int>(random() % binades) - 100);
    auto difference = pack_by_pack<ReproducibleSum>(terms);
    for (const float term : terms) difference.add(-term);
    EXPECT_EQ(difference.value(), 0);
  }
}

TEST(Extrema, KeepNanInfinitiesAndAllDigits) {
  for (std::size_t at = 0; at < 19; ++at) {
    Doubles values(19, 1);
    values[at] = 1 + 0x1p-52;
    EXPECT_TRUE(gives<Max<>>(values, 1 + 0x1p-52));
    values[at] = not_a_number;
    EXPECT_TRUE(gives<Max<>>(values, not_a_number));
    EXPECT_TRUE(gives<Min<>>(values, not_a_number));
  }
  EXPECT_TRUE(gives<Max<>>({-infinity}, -infinity));
  EXPECT_TRUE(gives<Max<>>({-3, -2, -4}, -2));
  EXPECT_TRUE(gives<Min<>>({-0.0, 0.0}, 0));
  EXPECT_TRUE(gives<Min<>>({0.0, -0.0}, 0));
}

TEST(Moments, KeepTheirDigitsAtALargeOffset) {
  std::mt19937_64 random(2);
  std::normal_distribution<double> normal(1e8, 1);
  Doubles samples(300001);
  for (double& sample : samples) sample = normal(random);
  std::ranges::sort(samples);
  long double mean = 0;
  long double variance = 0;
  for (const double sample : samples) mean += (sample - 1e8L) / samples.size();
  for (const double sample : samples) variance += std::pow(sample - 1e8L - mean, 2) / samples.size();
  for (const Moments& moments :
       {one_by_one<Moments>(samples), pack_by_pack<Moments>(samples), in_halves<Moments>(samples)}) {
    EXPECT_DOUBLE_EQ(moments.mean(), static_cast<double>(1e8L + mean));
    EXPECT_NEAR(moments.variance(), static_cast<double>(variance), 1e-11);
  }
  EXPECT_DOUBLE_EQ(pack_by_pack<Moments>(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}).sample_variance(), 11);
}

/// A user's reducer: the bits that are set in any value.
struct Bits {
  unsigned mask = 0;
  KOKKOS_FUNCTION void add(unsigned value) { mask |= value; }
  KOKKOS_FUNCTION void join(const Bits& other) { add(other.mask); }
};

Several<Sum<int>, Product<>, Count, All, Any, Min<Index>, Mean, Bits> survey(Index count, const Tuning& tuning) {
  const auto body = KOKKOS_LAMBDA(Index i, Sum<int> & sum, Product<> & product, Count & thirds, All & small, Any & big,
                                  Min<Index> & least, Mean & mean, Bits & bits) {
    sum.add(i);
    product.add(i % 1000 == 0 ? 2 : 1);
    thirds.add(i % 3 == 0);
    small.add(i < 99999);
    big.add(i == 77777);
    least.add(5 - i);
    mean.add(i);
    bits.add(static_cast<unsigned>(2 * i));
  };
  return reduce<Sum<int>, Product<>, Count, All, Any, Min<Index>, Mean, Bits>("dashi::test::survey", Exec(), count,
                                                                              body, tuning);
}

TEST(Reduce, GivesSeveralResultsInOnePass) {
  for (const Tuning& tuning : tunings) {
    const auto [sum, product, thirds, small, big, least, mean, bits] = survey(100000, tuning);
    EXPECT_EQ(sum.value(), 4999950000);
    EXPECT_EQ(product.value(), 0x1p100);
    EXPECT_EQ(thirds.value(), 33334);
    EXPECT_FALSE(small.value());
    EXPECT_TRUE(big.value());
    EXPECT_EQ(least.value(), -99994);
    EXPECT_EQ(mean.value(), 49999.5);
    EXPECT_EQ(bits.mask, 0x3fffeU);
  }
}

TEST(Reduce, AnEmptyRangeSaysSo) {
  const auto [sum, product, thirds, small, big, least, mean, bits] = survey(0, {});
  EXPECT_EQ(sum.value(), 0);
  EXPECT_EQ(product.value(), 1);
  EXPECT_TRUE(small.value());
  EXPECT_FALSE(big.value());
  EXPECT_EQ(least.value_or(7), 7);
  EXPECT_THROW(least.value(), EmptyRange);
  EXPECT_THROW(mean.value(), EmptyRange);
  EXPECT_THROW(MaxLoc<>().location(), EmptyRange);
  EXPECT_THROW(Moments().variance(), EmptyRange);
  EXPECT_THROW(pack_by_pack<Max<>>(Doubles{}).value(), EmptyRange);
}

using Totals = ArrayOf<ReproducibleSum, 2>;
using Statistics = Several<Totals, Sum<>, MinLoc<Real>, Max<>, Moments>;

/// Over `box`, within an array of this size. With `as_on_gpu`, by the GPU's strategy whatever the back end.
Statistics statistics(const std::vector<Real>& values, const Index3& size, const Box& box, const Tuning& tuning,
                      bool as_on_gpu) {
  const auto flat = to_device(values);
  const Kokkos::View<Real***, Kokkos::LayoutLeft, Memory> field(flat.data(), size[0], size[1], size[2]);
  const auto body = KOKKOS_LAMBDA(const Site& here, Lanes<Statistics>& lanes) {
    const Pack value = load(field, here);
    lanes.get<0>()[0].add(value, here.lanes);
    lanes.get<0>()[1].add(value + Real(1), here.lanes);
    lanes.get<1>().add(value, here.lanes);
    lanes.get<2>().add(value, here.lanes, here.cell[0] + size[0] * (here.cell[1] + size[1] * here.cell[2]));
    lanes.get<3>().add(value, here.lanes);
    lanes.get<4>().add(value, here.lanes);
  };
  if (!as_on_gpu) return reduce<Statistics>("dashi::test::statistics", Exec(), packs_of(box), body, tuning);
  Statistics result;
  const detail::ReducePiece<Packs, decltype(body), Statistics> piece{packs_of(box), body};
  detail::reduce_interleaved("dashi::test::statistics", Exec(), piece.indices.size(), tuning, piece,
                             std::span(&result, 1));
  return result;
}

void check_statistics(const std::vector<Real>& values, const Index3& size, const Box& box) {
  std::vector<Real> inside;
  std::vector<Real> plus_one;
  std::vector<Index> indices;
  for (Index n = 0; n < std::ssize(values); ++n) {
    if (!box.contains({n % size[0], n / size[0] % size[1], n / size[0] / size[1]})) continue;
    inside.push_back(values[n]);
    plus_one.push_back(values[n] + 1);
    indices.push_back(n);
  }
  const double total = one_by_one<ReproducibleSum>(inside).value();
  for (const bool as_on_gpu : {false, true}) {
    const Statistics untuned = statistics(values, size, box, {}, as_on_gpu);
    EXPECT_NEAR(untuned.get<1>().value(), total, 1e-12 * std::abs(total));
    EXPECT_NEAR(untuned.get<4>().variance(), one_by_one<Moments>(inside).variance(), 1e-12);
    for (const Tuning& tuning : tunings) {
      const auto [totals, sum, least, greatest, moments] = statistics(values, size, box, tuning, as_on_gpu);
      EXPECT_EQ(totals[0].value(), total);
      EXPECT_EQ(totals[1].value(), one_by_one<ReproducibleSum>(plus_one).value());
      EXPECT_EQ(least.location(), indices[std::ranges::min_element(inside) - inside.begin()]);
      EXPECT_EQ(greatest.value(), std::ranges::max(inside));
      EXPECT_EQ(sum.value(), untuned.get<1>().value());
      EXPECT_EQ(moments.variance(), untuned.get<4>().variance());
    }
  }
}

TEST(Reduce, OverPacksMatchesAPlainLoopWhateverTheTuning) {
  std::mt19937_64 random(3);
  for (const Index3& size : {Index3{39, 17, 11}, Index3{1, 1001, 5}, Index3{1, 1, 30}}) {
    // The least value, 1, comes many times.
    std::vector<Real> values(size[0] * size[1] * size[2]);
    for (Real& value : values) value = std::max(Real(1), std::uniform_real_distribution<Real>(0.9F, 3)(random));
    check_statistics(values, size, box_of_size(size).grown({size[0] > 1 ? -2 : 0, size[1] > 1 ? -1 : 0, -1}));
  }
}

TEST(Reduce, LocatesTheFirstNan) {
  std::vector<Real> values(5000, 1);
  values[3] = -5;
  values[1234] = values[4321] = std::numeric_limits<Real>::quiet_NaN();
  for (const Tuning& tuning : tunings) {
    const auto least = statistics(values, {5000, 1, 1}, box_of_size({5000, 1, 1}), tuning, false).get<2>();
    EXPECT_TRUE(std::isnan(least.value()));
    EXPECT_EQ(least.location(), 1234);
  }
}

TEST(Reduce, TakesTheValuesOfAViewWithOrWithoutGaps) {
  std::vector<float> values(30003);
  std::iota(values.begin(), values.end(), 0.0F);
  const auto flat = to_device(values);
  const Kokkos::View<float**, Kokkos::LayoutRight, Memory> matrix(flat.data(), 10001, 3);
  const auto column = Kokkos::subview(matrix, Kokkos::ALL, 1);
  for (const Tuning& tuning : tunings) {
    const auto [sum, greatest] =
        reduce_values<ReproducibleSum, Max<float>>("dashi::test::values", Exec(), matrix, tuning);
    EXPECT_EQ(sum.value(), 30003.0 * 15001);
    EXPECT_EQ(greatest.value(), 30002);
    EXPECT_EQ(reduce_values<MaxLoc<>>("dashi::test::column", Exec(), column, tuning).location(), 10000);
    EXPECT_EQ(reduce_values<Mean>("dashi::test::column", Exec(), column, tuning).value(), 15001);
  }
}

using Census = Several<Sum<Index>, MinLoc<Index>>;

/// Sums the cells' numbers, and finds the one nearest to 1000.
Census census_by_tiles(const Box& box, const Tuning& tuning) {
  const auto body = KOKKOS_LAMBDA(Index i, Index j, Index k, Census & census) {
    const Index number = i - box.lo[0] + box.extent(0) * (j - box.lo[1] + box.extent(1) * (k - box.lo[2]));
    census.get<0>().add(number + 1);
    census.get<1>().add((number - 1000) * (number - 1000), number);
  };
  return reduce<Census>("dashi::test::census", cell_policy(Exec(), box, {2000, 2}), body, tuning);
}

TEST(Reduce, OverAPolicySeesEachCellOnce) {
  for (const Box& box : {Box{{-3, 2, 1}, {700, 55, 4}}, Box{{0, 2, 0}, {1, 1003, 1}}, Box{{2, 0, 0}, {5, 2, 1}}}) {
    const Index cells = box.cell_count();
    for (const Tuning& tuning : tunings) {
      const auto [sum, nearest] = census_by_tiles(box, tuning);
      EXPECT_EQ(sum.value(), cells * (cells + 1) / 2);
      EXPECT_EQ(nearest.location(), std::min<Index>(1000, cells - 1));
    }
  }
  EXPECT_TRUE(census_by_tiles({{0, 3, 0}, {5, 3, 4}}, {}).get<1>().empty());
}

Index sum_of_last_index(const Box& box) {
  const auto body = KOKKOS_LAMBDA(Index /*i*/, Index /*j*/, Index k, Sum<Index> & sum) { sum.add(k); };
  return reduce<Sum<Index>>("dashi::test::large", Exec(), box, body, {.schedule = Schedule::dynamic}).value();
}

TEST(Reduce, HandlesBoxesBeyond32Bits) {
  constexpr Index row = (Index{1} << 31U) + 5;
  EXPECT_EQ(sum_of_last_index({{0, 0, 1}, {row, 1, 4}}), 6 * row);
  EXPECT_EQ(sum_of_last_index({{0, 0, 0}, {1 << 16, 1 << 8, 300}}), (Index{1} << 24U) * 299 * 150);
}

std::vector<Sum<>> sums_by_remainder(Index count, Index divisor, const Tuning& tuning) {
  const auto body = KOKKOS_LAMBDA(Index i, const Bins<Sum<>>& bins) { bins(i % divisor).add(i); };
  return reduce_bins<Sum<>>("dashi::test::bins", Exec(), count, divisor, body, tuning);
}

TEST(Reduce, FillsARunTimeNumberOfBins) {
  for (const Tuning& tuning : tunings) {
    for (const Index divisor : {1, 7, 9000, 30000}) {
      Doubles expected(divisor);
      for (int i = 0; i < 20000; ++i) expected[i % divisor] += i;
      Doubles found;
      for (const Sum<>& bin : sums_by_remainder(20000, divisor, tuning)) found.push_back(bin.value());
      EXPECT_EQ(found, expected);
    }
  }
}

MaxLoc<int> greatest_remainder() {
  MaxLoc<int> result;
  const auto body = KOKKOS_LAMBDA(int i, MaxLoc<int>& greatest) { greatest.add(i % 100, i); };
  Kokkos::parallel_reduce("dashi::test::kokkos", Kokkos::RangePolicy<Exec>(0, 1000), body, KokkosReducer(result));
  return result;
}

TEST(Reduce, WorksInsideParallelReduce) { EXPECT_EQ(greatest_remainder().location(), 99); }

}  // namespace
}  // namespace dashi
