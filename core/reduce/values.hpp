// Reduces a run of consecutive values on one thread, a SIMD pack at a time where the reducer gains by it.
#pragma once

#include <dashi/core/reduce/lanes.hpp>

namespace dashi::detail {

/// Values that lie side by side in memory.
template <class T>
struct Contiguous {
  const T* data;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(Index n) const { return data[n]; }
};

/// Reducers with a location also get the value's index.
template <class R, class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_at(R& reducer, const Value& value, [[maybe_unused]] Index index) {
  if constexpr (requires { reducer.add(value, index); }) {
    reducer.add(value, index);
  } else {
    reducer.add(value);
  }
}

template <class R, class T>
concept GainsFromPacks = (std::is_same_v<T, float> || std::is_same_v<T, double>) && (lanes_of<T> > 1) && !requires {
  typename Lanes<R>::LaneByLane;
} && requires(Lanes<R> lanes, PackOf<T> values) { lanes.add(values, 1); };

/// Reduces values(first), ..., values(last - 1).
template <class R, class Values>
[[gnu::always_inline]] inline R reduce_run(const Values& values, Index first, Index last) {
  using T = std::remove_cvref_t<decltype(values(first))>;
  R result{};
  if constexpr (GainsFromPacks<R, T>) {
    constexpr int width = lanes_of<T>;
    constexpr bool is_contiguous = std::is_same_v<Values, Contiguous<T>>;
    Lanes<R> lanes;
    for (; first + width <= last; first += width) {
      if constexpr (is_contiguous) {
        // The hardware's own prefetching stalls at page ends and mispredicted branches.
        constexpr Index ahead = 4096 / sizeof(T);
        prefetch(values.data + first + ahead);
        lanes.add(load_pack(values.data + first), width);
      } else {
        T next[width];
        for (int n = 0; n < width; ++n) next[n] = values(first + n);
        lanes.add(load_pack(next), width);
      }
    }
    if constexpr (is_contiguous) {
      const auto rest = static_cast<int>(last - first);
      if (rest > 0) lanes.add(load_pack(values.data + first, rest), rest);
      return lanes.merged();
    }
    result = lanes.merged();
  }
  for (; first < last; ++first) add_at(result, values(first), first);
  return result;
}

}  // namespace dashi::detail
