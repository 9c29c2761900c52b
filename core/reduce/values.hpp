// One thread's share of a reduction over numbered values: a run on a CPU, in SIMD packs where that gains; a comb on a
// GPU.
#pragma once

#include <dashi/core/reduce/lanes.hpp>

namespace dashi::detail {

/// Values that lie side by side in memory.
template <class T>
struct Contiguous {
  const T* data;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(Index n) const { return data[n]; }
  /// The hardware's own prefetching stalls at page ends and mispredicted branches.
  [[gnu::always_inline]] void prefetch_beyond(Index n) const { prefetch(data + n + 4096 / sizeof(T)); }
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
concept HasOwnLanes = (std::is_same_v<T, float> || std::is_same_v<T, double>) && !requires {
  typename Lanes<R>::LaneByLane;
} && requires(Lanes<R> lanes, PackOf<T> values) { lanes.add(values, 1); };

template <class R, class T>
concept GainsFromPacks = HasOwnLanes<R, T> && (lanes_of<T> > 1);

template <class Values>
using ValueOf = std::remove_cvref_t<std::invoke_result_t<Values, Index>>;

template <class Values>
[[gnu::always_inline]] inline auto pack_from(const Values& values, Index first) {
  using T = ValueOf<Values>;
  T next[lanes_of<T>];
#ifdef DASHI_HAS_SIMD
// GCC vectorises this as a loop, but not once it has unrolled it.
#pragma GCC unroll 1
#endif
  for (int n = 0; n < lanes_of<T>; ++n) next[n] = values(first + n);
  return load_pack(next);
}

template <class T>
[[gnu::always_inline]] inline PackOf<T> pack_from(const Contiguous<T>& values, Index first) {
  values.prefetch_beyond(first);
  return load_pack(values.data + first);
}

/// Reduces run(n)(first), ..., run(n)(last - 1) for each n below Count. Short runs go faster side by side: they share
/// the loop, and their additions overlap.
template <class R, int Count, class Run>
[[gnu::always_inline]] inline Kokkos::Array<R, Count> reduce_runs(const Run& run, Index first, Index last) {
  using Values = std::remove_cvref_t<decltype(run(0))>;
  using T = ValueOf<Values>;
  Kokkos::Array<R, Count> results{};
  if constexpr (GainsFromPacks<R, T>) {
    constexpr int width = lanes_of<T>;
    Lanes<R> lanes[Count];
    for (; first + width <= last; first += width) {
      dashi::unroll<Count>([&](int n) DASHI_INLINE { lanes[n].add(pack_from(run(n), first), width); });
    }
    if constexpr (std::is_same_v<Values, Contiguous<T>>) {
      if (first < last) {
        const auto rest = static_cast<int>((last - first) & (width - 1));
        dashi::unroll<Count>([&](int n) DASHI_INLINE {
          run(n).prefetch_beyond(first);
          lanes[n].add(load_pack(run(n).data + first, rest), rest);
        });
      }
      first = last;
    }
    dashi::unroll<Count>([&](int n) DASHI_INLINE { results[n] = lanes[n].merged(); });
  }
  for (; first < last; ++first) {
    dashi::unroll<Count>([&](int n) DASHI_INLINE { add_at(results[n], run(n)(first), first); });
  }
  return results;
}

template <class R, class Values>
[[gnu::always_inline]] inline R reduce_run(const Values& values, Index first, Index last) {
  return reduce_runs<R, 1>([only = &values](int /*n*/) -> const Values& { return *only; }, first, last)[0];
}

/// Loads that a GPU thread starts before it uses the first; one alone would leave the memory idle.
inline constexpr int loads_in_flight = 4;

/// A GPU thread's share: reduces values(first), values(first + step), ... before `last`.
template <class R, class Values>
KOKKOS_FORCEINLINE_FUNCTION R reduce_comb(const Values& values, Index first, Index last, Index step) {
  using T = ValueOf<Values>;
  // Even one lane wide, Lanes keep their state in registers and put off their divisions.
  constexpr bool on_lanes = HasOwnLanes<R, T> && lanes_of<T> == 1;
  std::conditional_t<on_lanes, Lanes<R>, R> partial{};
  for (; first < last; first += loads_in_flight * step) {
    Kokkos::Array<T, loads_in_flight> batch{};
    DASHI_UNROLL_ON_GPU
    for (int n = 0; n < loads_in_flight; ++n) {
      if (first + n * step < last) batch[n] = values(first + n * step);
    }
    DASHI_UNROLL_ON_GPU
    for (int n = 0; n < loads_in_flight; ++n) {
      if (first + n * step >= last) break;
      if constexpr (on_lanes) {
        partial.add(batch[n], 1);
      } else {
        add_at(partial, batch[n], first + n * step);
      }
    }
  }
  if constexpr (on_lanes) {
    return partial.merged();
  } else {
    return partial;
  }
}

}  // namespace dashi::detail
