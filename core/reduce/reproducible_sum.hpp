// A sum whose bits depend on its terms alone: not on their order, nor on threads, ranks or the back end.
#pragma once

#include <cmath>
#include <dashi/core/reduce/lanes.hpp>
#include <limits>

#ifdef __FAST_MATH__
#error "Dashi's reducers need IEEE arithmetic; compile without -ffast-math."
#endif

/// For the rare paths of a hot loop.
#define DASHI_NO_INLINE __attribute__((noinline))

namespace dashi {

/// Holds the exact sum, as one long integer in units of the smallest double (2^-1074), and rounds once, in value().
class ReproducibleSum {
 public:
  static constexpr bool exact = true;

  template <FitsIn<double> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value term) {
    const auto bits = Kokkos::bit_cast<std::uint64_t>(static_cast<double>(term));
    const auto exponent = static_cast<unsigned>(bits >> fraction_bits) & non_finite_exponent;
    const std::uint64_t fraction = bits & (implicit_bit - 1);
    // Arithmetic, not conditions: a branch on the sign would often be mispredicted.
    const std::int64_t sign = 1 - 2 * static_cast<std::int64_t>(bits >> 63U);
    if (exponent == non_finite_exponent) [[unlikely]] {
      // NaN counts as both infinities, whose sum it is.
      has_plus_infinity_ = has_plus_infinity_ || fraction != 0 || sign > 0;
      has_minus_infinity_ = has_minus_infinity_ || fraction != 0 || sign < 0;
      return;
    }
    const unsigned is_normal = (exponent + non_finite_exponent) >> 11U;
    const std::uint64_t significand = fraction | is_normal * implicit_bit;
    const unsigned position = exponent - is_normal;
    const unsigned digit = position / digit_bits;
    const unsigned shift = position % digit_bits;
    digits_[digit] += sign * static_cast<std::int64_t>((significand << shift) & digit_mask);
    digits_[digit + 1] += sign * static_cast<std::int64_t>(significand >> (digit_bits - shift));
    note_additions(1);
  }

  KOKKOS_FUNCTION void join(const ReproducibleSum& other) {
    for (int n = 0; n < digit_count; ++n) digits_[n] += other.digits_[n];
    has_plus_infinity_ = has_plus_infinity_ || other.has_plus_infinity_;
    has_minus_infinity_ = has_minus_infinity_ || other.has_minus_infinity_;
    note_additions(other.additions_ + 1);
  }

  /// The nearest double to the exact sum. Infinities and NaN give what IEEE addition gives.
  KOKKOS_FUNCTION double value() const {
    if (has_plus_infinity_ && has_minus_infinity_) return not_a_number;
    if (has_plus_infinity_ || has_minus_infinity_) return has_plus_infinity_ ? +infinity : -infinity;
    ReproducibleSum sum = *this;
    sum.carry();
    if (sum.digits_[digit_count - 1] >= 0) return sum.rounded();
    for (std::int64_t& digit : sum.digits_) digit = -digit;
    sum.carry();
    return -sum.rounded();
  }

 private:
  static constexpr unsigned fraction_bits = 52;
  static constexpr unsigned non_finite_exponent = 0x7ff;
  static constexpr std::uint64_t implicit_bit = std::uint64_t{1} << fraction_bits;
  static constexpr unsigned digit_bits = 32;
  static constexpr std::uint64_t digit_mask = 0xffffffff;
  /// Doubles span 2098 bits, and the last digit has room for 2^45 times the largest.
  static constexpr int digit_count = 66;
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

  /// An addition changes a digit by less than 2^52, so two sums of 1000 additions can be joined without overflow.
  KOKKOS_FORCEINLINE_FUNCTION void note_additions(int count) {
    additions_ += count;
    if (additions_ >= 1000) [[unlikely]] {
      carry();
    }
  }

  /// Brings every digit but the last into [0, 2^32).
  DASHI_NO_INLINE KOKKOS_FUNCTION void carry() {
    std::int64_t carried = 0;
    for (int n = 0; n < digit_count - 1; ++n) {
      carried += digits_[n];
      digits_[n] = carried & static_cast<std::int64_t>(digit_mask);
      carried >>= digit_bits;
    }
    digits_[digit_count - 1] += carried;
    additions_ = 0;
  }

  /// For a carried sum that is not negative.
  KOKKOS_FUNCTION double rounded() const {
    int top = digit_count - 1;
    while (top >= 0 && digits_[top] == 0) --top;
    if (top < 0) return 0;
    const auto digit = [this](int n) { return n < 0 ? 0 : static_cast<std::uint64_t>(digits_[n]); };
    if (digit(top) > digit_mask) return infinity;
    // The leading 64 bits, the last of them set if any later one is: converting that rounds as the whole would.
    const std::uint64_t head = digit(top) << digit_bits | digit(top - 1);
    const int shift = Kokkos::countl_zero(head);
    const std::uint64_t tail = digit(top - 2) << shift;
    bool has_more = (tail & digit_mask) != 0;
    for (int n = 0; n < top - 2; ++n) has_more = has_more || digits_[n] != 0;
    const std::uint64_t leading = head << shift | tail >> digit_bits | (has_more ? 1U : 0U);
    return ::ldexp(static_cast<double>(leading), int{digit_bits} * (top - 1) - shift - 1074);
  }

  std::int64_t digits_[digit_count] = {};
  int additions_ = 0;
  bool has_plus_infinity_ = false;
  bool has_minus_infinity_ = false;
};

/// Adds a pack exactly in a few additions. Each lane has three running sums that start at 1.5 * 2^k, 40 bits apart, and
/// stay in their binade. Each takes the bits of a term that it can hold and passes on the rest; whatever is left after
/// the third, which is nothing for terms within 2^-63 of the largest nearby, goes to the long integer.
template <>
struct Lanes<ReproducibleSum> {
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    // As many as most packs need.
    constexpr int levels = std::is_same_v<detail::LaneType<Values>, float> ? 1 : 2;
    detail::as_doubles(values, count, 0,
                       [this](const Doubles& terms) DASHI_INLINE { this->template add_all<levels>(terms); });
  }

  KOKKOS_FUNCTION ReproducibleSum merged() const {
    ReproducibleSum sum = rest_;
    add_levels_to(sum);
    return sum;
  }

 private:
  using Doubles = detail::Doubles;
  static constexpr int level_count = 3;
  /// A level is 2^12 times the limit on a term, so 2^10 terms move it by at most a quarter of a binade.
  static constexpr double headroom = 0x1p12;
  static constexpr int most_additions = 1024;
  static constexpr double level_ratio = 0x1p-40;
  /// Beyond these sizes of a term, a level would overflow or be subnormal.
  static constexpr double highest_term = 0x1p1000;
  static constexpr double lowest_term = 0x1p-950;

  /// Adds what `level` can hold of `terms`, and returns the rest. Nothing is lost to rounding.
  KOKKOS_FORCEINLINE_FUNCTION static Doubles take(Doubles& level, const Doubles& terms) {
    const Doubles before = level;
    level = level + terms;
    return terms - (level - before);
  }

  template <int Levels>
  KOKKOS_FORCEINLINE_FUNCTION void add_all(Doubles terms) {
    // Read before the first call and written after the last, the levels stay in registers from one pack to the next.
    Doubles sums[Levels];
    unroll<Levels>([&](int level) DASHI_INLINE { sums[level] = levels_[level]; });
    if (additions_left_ == 0 || any_lane(!(abs(terms) <= Doubles(limit_)))) [[unlikely]] {
      terms = rescale_for(terms);
      unroll<Levels>([&](int level) DASHI_INLINE { sums[level] = levels_[level]; });
    }
    --additions_left_;
    unroll<Levels>([&](int level) DASHI_INLINE { terms = take(sums[level], terms); });
    if (any_lane(!(terms == Doubles(0.0)))) [[unlikely]] {
      for (int level = Levels; level < level_count; ++level) terms = take(levels_[level], terms);
      if (any_lane(!(terms == Doubles(0.0)))) add_to_rest(terms);
    }
    unroll<Levels>([&](int level) DASHI_INLINE { levels_[level] = sums[level]; });
  }

  /// Starts the levels afresh, to suit `terms`. Returns those of them that are still to be added.
  DASHI_NO_INLINE KOKKOS_FUNCTION Doubles rescale_for(Doubles terms) {
    add_levels_to(rest_);
    if (any_lane(!(abs(terms) <= Doubles(double{highest_term})))) {
      add_to_rest(terms);
      terms = Doubles(0.0);
    }
    double largest = lowest_term;
    for (int n = 0; n < detail::double_lanes; ++n) largest = Kokkos::max(largest, Kokkos::abs(lane(terms, n)));
    // A power of two, 2 to 4 times the largest, so that slowly growing terms seldom come back here.
    constexpr std::uint64_t exponent_mask = 0x7ffULL << 52U;
    limit_ = 4 * Kokkos::bit_cast<double>(Kokkos::bit_cast<std::uint64_t>(largest) & exponent_mask);
    for (int level = 0; level < level_count; ++level) levels_[level] = start_of(level);
    additions_left_ = most_additions;
    return terms;
  }

  KOKKOS_FORCEINLINE_FUNCTION Doubles start_of(int level) const {
    double start = 1.5 * headroom * limit_;
    for (int n = 0; n < level; ++n) start *= level_ratio;
    return Doubles(start);
  }

  /// Each lane has gained at most 2^50 of its own last places, so the sum of up to eight lanes is exact.
  KOKKOS_FUNCTION void add_levels_to(ReproducibleSum& sum) const {
    static_assert(detail::double_lanes <= 8);
    for (int level = 0; level < level_count; ++level) sum.add(detail::sum_of_lanes(levels_[level] - start_of(level)));
  }

  DASHI_NO_INLINE KOKKOS_FUNCTION void add_to_rest(Doubles terms) {
    for (int n = 0; n < detail::double_lanes; ++n) rest_.add(lane(terms, n));
  }

  Doubles levels_[level_count] = {Doubles(0.0), Doubles(0.0), Doubles(0.0)};
  double limit_ = 0;
  int additions_left_ = 0;
  ReproducibleSum rest_;
};

}  // namespace dashi
