// Least and greatest values. NaN beats every number, so that it cannot go unseen.
#pragma once

#include <dashi/core/reduce/empty_range.hpp>
#include <dashi/core/reduce/lanes.hpp>
#include <limits>

namespace dashi {
namespace detail {

/// For numbers and for packs, whose != may be false for NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto is_nan(const T& x) {
  return !(x == x);  // NOLINT(misc-redundant-expression)
}

template <class T, bool Greatest>
struct Order {
  using Limits = std::numeric_limits<T>;
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T lowest = Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
  static constexpr T worst = Greatest ? lowest : highest;
  static constexpr T not_a_number = Limits::quiet_NaN();

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static auto is_better(const Values& a, const Values& b) {
    return Greatest ? a > b : a < b;
  }
  /// One NaN and one zero stand for all, so that the order of the values leaves no trace.
  KOKKOS_FORCEINLINE_FUNCTION static T canonical(T x) { return is_nan(x) ? T{not_a_number} : static_cast<T>(x + T{0}); }
};

}  // namespace detail

template <class T, bool Greatest>
struct Extremum {
  using Order = detail::Order<T, Greatest>;
  static constexpr bool exact = true;
  T best = Order::worst;
  bool has_value = false;

  template <FitsIn<T> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value candidate) {
    const auto x = static_cast<T>(candidate);
    if (Order::is_better(x, best) || detail::is_nan(x)) best = x;
    has_value = true;
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const Extremum& other) {
    if (other.has_value) add(other.best);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return !has_value; }
  /// Throws EmptyRange if nothing was added.
  KOKKOS_FUNCTION T value() const {
    detail::refuse_empty_range(empty(), "an empty range has no minimum or maximum");
    return Order::canonical(best);
  }
  KOKKOS_FUNCTION T value_or(T if_empty) const { return empty() ? if_empty : Order::canonical(best); }
};

template <class T = double>
using Min = Extremum<T, false>;
template <class T = double>
using Max = Extremum<T, true>;

template <std::floating_point T, bool Greatest>
struct Lanes<Extremum<T, Greatest>> {
  using Order = detail::Order<T, Greatest>;
  PackOf<T> best = PackOf<T>(T{Order::worst});
  bool has_value = false;

  template <class Values>
    requires FitsIn<detail::LaneType<Values>, T>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    const auto keep_better = [this](const PackOf<T>& x) DASHI_INLINE {
      best = select(Order::is_better(x, best) || detail::is_nan(x), x, best);
    };
    if constexpr (std::is_same_v<T, double>) {
      detail::as_doubles(values, count, Order::worst, keep_better);
    } else {
      keep_better(detail::first_lanes_or<T>(values, count, Order::worst));
    }
    has_value = has_value || count > 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION Extremum<T, Greatest> merged() const {
    Extremum<T, Greatest> result;
    for (int n = 0; n < lanes_of<T>; ++n) result.add(lane(best, n));
    result.has_value = has_value;
    return result;
  }
};

/// An extremum and its index. Among equal values, or among NaNs, the lowest index wins. Use an index that no split
/// changes, such as Geometry::flat_index.
template <class T, bool Greatest>
struct LocatedExtremum {
  using Order = detail::Order<T, Greatest>;
  static constexpr bool exact = true;
  static constexpr Index nowhere = std::numeric_limits<Index>::max();
  T best = Order::worst;
  Index where = nowhere;

  template <FitsIn<T> Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value candidate, Index index) {
    const auto x = static_cast<T>(candidate);
    const bool wins = detail::is_nan(x) ? !detail::is_nan(best) || index < where
                                        : Order::is_better(x, best) || (x == best && index < where);
    if (wins) {
      best = x;
      where = index;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(const LocatedExtremum& other) { add(other.best, other.where); }

  KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return where == nowhere; }
  /// This and location throw EmptyRange if nothing was added.
  KOKKOS_FUNCTION T value() const {
    detail::refuse_empty_range(empty(), "an empty range has no minimum or maximum");
    return best;
  }
  KOKKOS_FUNCTION Index location() const {
    detail::refuse_empty_range(empty(), "an empty range has no minimum or maximum");
    return where;
  }
  KOKKOS_FUNCTION T value_or(T if_empty) const { return empty() ? if_empty : best; }
};

template <class T = double>
using MinLoc = LocatedExtremum<T, false>;
template <class T = double>
using MaxLoc = LocatedExtremum<T, true>;

template <std::floating_point T, bool Greatest>
struct Lanes<LocatedExtremum<T, Greatest>> {
  LocatedExtremum<T, Greatest> partial;

  /// Lane n has the index first_index + n.
  template <class Values>
    requires FitsIn<detail::LaneType<Values>, T>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count, Index first_index) {
    if constexpr (std::is_same_v<Values, PackOf<T>>) {
      // Most packs hold no winner, and one comparison shows it.
      const PackOf<T> best(partial.best);
      const auto loses = Greatest ? values < best : values > best;
      if (!any_lane(first_index < partial.where ? !loses : !(loses || values == best))) return;
    }
    for (int n = 0; n < count; ++n) partial.add(lane(values, n), first_index + n);
  }
  KOKKOS_FORCEINLINE_FUNCTION LocatedExtremum<T, Greatest> merged() const { return partial; }
};

}  // namespace dashi
