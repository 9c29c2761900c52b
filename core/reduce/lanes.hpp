// The form that a reducer takes inside a loop over SIMD packs.
#pragma once

#include <dashi/core/exec/pack.hpp>
#include <dashi/core/exec/unroll.hpp>
#include <dashi/core/reduce/reducer.hpp>

namespace dashi {

/// add(values, count) adds the first `count` lanes of a pack, and merged() gives the R. This general version goes lane
/// by lane; the built-in reducers have their own, which keep a partial result in each lane.
template <class R>
struct Lanes {
  using LaneByLane = void;
  R partial{};

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    for (int n = 0; n < count; ++n) partial.add(lane(values, n));
  }
  KOKKOS_FORCEINLINE_FUNCTION R merged() const { return partial; }
};

namespace detail {

using Doubles = PackOf<double>;
inline constexpr int double_lanes = lanes_of<double>;

template <class Values>
using LaneType = decltype(lane(std::declval<Values>(), 0));

/// `values` in the first `count` lanes, `other` in the rest.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION PackOf<T> first_lanes_or(const PackOf<T>& values, int count, T other) {
  if (count >= lanes_of<T>) [[likely]] {
    return values;
  }
  return select(first_lanes<T>(count), values, PackOf<T>(other));
}

/// Calls use(Doubles) once for a pack of doubles, and for each half of a pack of floats. Lanes from `count` on hold
/// `filler`.
template <class Values, class Use>
KOKKOS_FORCEINLINE_FUNCTION void as_doubles(const Values& values, int count, double filler, const Use& use) {
  if constexpr (std::is_same_v<Values, Doubles>) {
    use(first_lanes_or(values, count, filler));
  } else if constexpr (double_lanes == 1) {
    static_assert(std::is_same_v<Values, float>, "add takes a pack of floats or doubles");
    use(first_lanes_or<double>(values, count, filler));
  } else {
    static_assert(std::is_same_v<Values, PackOf<float>>, "add takes a pack of floats or doubles");
    float narrow[lanes_of<float>];
    double wide[lanes_of<float>];
    store_pack(narrow, values);
    for (int n = 0; n < lanes_of<float>; ++n) wide[n] = narrow[n];
    Doubles low = load_pack(wide);
    Doubles high = load_pack(wide + double_lanes);
    if (count < lanes_of<float>) [[unlikely]] {
      low = select(first_lanes<double>(count), low, Doubles(filler));
      high = select(first_lanes<double>(count - double_lanes), high, Doubles(filler));
    }
    use(low);
    use(high);
  }
}

KOKKOS_FORCEINLINE_FUNCTION double sum_of_lanes(const Doubles& values) {
  double part[double_lanes];
  store_pack(part, values);
  for (int width = double_lanes / 2; width > 0; width /= 2) {
    for (int n = 0; n < width; ++n) part[n] += part[n + width];
  }
  return part[0];
}

}  // namespace detail
}  // namespace dashi
