// Means and variances.
#pragma once

#include <dashi/core/reduce/arithmetic.hpp>
#include <dashi/core/reduce/empty_range.hpp>

namespace dashi {

struct Mean {
  double total = 0;
  Index count = 0;

  template <FitsIn<double> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value term) {
    join({static_cast<double>(term), 1});
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Mean& other) {
    total += other.total;
    count += other.count;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return count == 0; }
  /// Throws EmptyRange if nothing was added.
  KOKKOS_FORCEINLINE_FUNCTION double value() const {
    detail::refuse_empty_range(empty(), "an empty range has no mean");
    return total / static_cast<double>(count);
  }
};

template <>
struct Lanes<Mean> {
  Lanes<Sum<double>> sum;
  Index terms = 0;

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    sum.add(values, count);
    terms += count;
  }
  KOKKOS_FORCEINLINE_FUNCTION Mean merged() const { return {sum.merged().value(), terms}; }
};

/// Mean and variance in one pass. Everything is measured from one of the values, so a large offset costs no digits.
struct Moments {
  Index count = 0;
  double origin = 0;
  double mean_from_origin = 0;
  /// The sum of squared deviations from the mean.
  double squares = 0;

  template <FitsIn<double> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value sample) {
    const auto x = static_cast<double>(sample);
    // x - x: the variance of a single infinity or NaN is NaN.
    join({1, x, 0, x - x});  // NOLINT(misc-redundant-expression)
  }

  /// With d the difference of the means: mean += d n2 / n, squares += squares2 + d^2 n1 n2 / n.
  KOKKOS_FORCEINLINE_FUNCTION void join(const Moments& other) {
    if (other.empty()) return;
    if (empty()) {
      *this = other;
      return;
    }
    const double difference = (other.origin - origin) + (other.mean_from_origin - mean_from_origin);
    const double shift = difference * (static_cast<double>(other.count) / static_cast<double>(count + other.count));
    squares += other.squares + difference * shift * static_cast<double>(count);
    mean_from_origin += shift;
    count += other.count;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return count == 0; }
  /// These three throw EmptyRange if too little was added.
  KOKKOS_FUNCTION double mean() const {
    detail::refuse_empty_range(empty(), "an empty range has no mean");
    return origin + mean_from_origin;
  }
  /// Divides by the count.
  KOKKOS_FUNCTION double variance() const {
    detail::refuse_empty_range(empty(), "an empty range has no variance");
    return squares / static_cast<double>(count);
  }
  /// Divides by the count less one.
  KOKKOS_FUNCTION double sample_variance() const {
    detail::refuse_empty_range(count < 2, "a sample variance needs two values");
    return squares / static_cast<double>(count - 1);
  }
};

/// Sums deviations from the first value of a short batch, and their squares. That value is among those summed, so the
/// subtraction in batch() loses a factor of the batch's length at worst.
template <>
struct Lanes<Moments> {
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    if (count <= 0) return;
    if (count_ == 0) origin_ = lane(values, 0);
    detail::as_doubles(values, count, origin_, [this](const detail::Doubles& samples) DASHI_INLINE {
      const detail::Doubles deviation = samples - detail::Doubles(origin_);
      sum_ = sum_ + deviation;
      squares_ = squares_ + deviation * deviation;
    });
    count_ += count;
    if (count_ >= batch_length) [[unlikely]] {
      earlier_.join(batch());
      count_ = 0;
      sum_ = squares_ = detail::Doubles(0.0);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Moments merged() const {
    Moments all = earlier_;
    if (count_ > 0) all.join(batch());
    return all;
  }

 private:
  static constexpr Index batch_length = 2048;

  KOKKOS_FORCEINLINE_FUNCTION Moments batch() const {
    const double sum = detail::sum_of_lanes(sum_);
    const double mean = sum / static_cast<double>(count_);
    return {count_, origin_, mean, detail::sum_of_lanes(squares_) - sum * mean};
  }

  detail::Doubles sum_ = detail::Doubles(0.0);
  detail::Doubles squares_ = detail::Doubles(0.0);
  double origin_ = 0;
  Index count_ = 0;
  Moments earlier_;
};

}  // namespace dashi
