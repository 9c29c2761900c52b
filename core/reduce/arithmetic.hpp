// Sums, products, counts and logical reducers.
#pragma once

#include <dashi/core/reduce/lanes.hpp>

namespace dashi {

/// The 64-bit type in which many values of type T are summed or multiplied.
template <class T>
using Wide = std::conditional_t<std::is_floating_point_v<T>, double,
                                std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

/// The fastest sum. With reals, its last bits change with the rank count and the back end; see ReproducibleSum.
template <class T = double>
struct Sum {
  static constexpr bool exact = std::is_integral_v<T>;
  Wide<T> total = 0;

  template <FitsIn<Wide<T>> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value term) {
    total += static_cast<Wide<T>>(term);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Sum& other) { total += other.total; }
  KOKKOS_FORCEINLINE_FUNCTION Wide<T> value() const { return total; }
};

template <std::floating_point T>
struct Lanes<Sum<T>> {
  detail::Doubles totals = detail::Doubles(0.0);

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    // Apart from the totals, which then wait for one addition a pack, not two. Adding to -0 is free.
    detail::Doubles sum(-0.0);
    detail::as_doubles(values, count, 0, [&](const detail::Doubles& terms) DASHI_INLINE { sum = sum + terms; });
    totals = totals + sum;
  }
  KOKKOS_FORCEINLINE_FUNCTION Sum<T> merged() const { return {detail::sum_of_lanes(totals)}; }
};

template <class T = double>
struct Product {
  static constexpr bool exact = std::is_integral_v<T>;
  Wide<T> total = 1;

  template <FitsIn<Wide<T>> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value factor) {
    total *= static_cast<Wide<T>>(factor);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Product& other) { total *= other.total; }
  KOKKOS_FORCEINLINE_FUNCTION Wide<T> value() const { return total; }
};

/// How many of the conditions added were true.
struct Count {
  static constexpr bool exact = true;
  Index total = 0;

  /// Takes only a bool: add(5) would count one.
  KOKKOS_FORCEINLINE_FUNCTION void add(std::same_as<bool> auto condition) { total += condition ? 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Count& other) { total += other.total; }
  KOKKOS_FORCEINLINE_FUNCTION Index value() const { return total; }
};

/// Logical and.
struct All {
  static constexpr bool exact = true;
  bool holds = true;

  KOKKOS_FORCEINLINE_FUNCTION void add(bool condition) { holds = holds && condition; }
  KOKKOS_FORCEINLINE_FUNCTION void join(const All& other) { add(other.holds); }
  KOKKOS_FORCEINLINE_FUNCTION bool value() const { return holds; }
};

/// Logical or.
struct Any {
  static constexpr bool exact = true;
  bool holds = false;

  KOKKOS_FORCEINLINE_FUNCTION void add(bool condition) { holds = holds || condition; }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Any& other) { add(other.holds); }
  KOKKOS_FORCEINLINE_FUNCTION bool value() const { return holds; }
};

}  // namespace dashi
