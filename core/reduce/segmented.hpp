// Segmented reductions: one result for each row, column, range or run of keys.
#pragma once

#include <dashi/core/reduce/segment_kernels.hpp>

namespace dashi {
namespace detail {

template <class Segments>
concept OfMatrix = requires(Segments segments) { segments.is_interleaved; };

template <class Segments, class Values>
inline constexpr bool has_contiguous_rows = requires {
  requires std::is_same_v<typename Values::array_layout,
                          std::conditional_t<Segments::axis == 0, Kokkos::LayoutRight, Kokkos::LayoutLeft>>;
};

template <class Segments, class Values>
struct RunOf {
  const Values& values;
  Index segment, start;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index position) const {
    if constexpr (OfMatrix<Segments>) {
      return Segments::value(values, segment, position);
    } else {
      return values(start + position);
    }
  }
};

/// What a View of T receives for a segment.
template <class T, class R>
KOKKOS_FORCEINLINE_FUNCTION T stored_value(const R& reducer) {
  if constexpr (std::is_same_v<T, R>) {
    return reducer;
  } else {
    static_assert(std::is_floating_point_v<T> || std::is_integral_v<decltype(reducer.value())>,
                  "a View of integers would truncate this result");
    if constexpr (requires { reducer.empty(); }) {
      constexpr T if_empty =
          std::numeric_limits<T>::has_quiet_NaN ? std::numeric_limits<T>::quiet_NaN() : std::numeric_limits<T>::max();
      if (reducer.empty()) return if_empty;
    }
    return static_cast<T>(reducer.value());
  }
}

template <class R, class Segments, class Values, class Results>
struct SegmentJob {
  Segments segments;
  Values values;
  Results results;

  /// The values of one of many equal segments, by their position in it.
  KOKKOS_FORCEINLINE_FUNCTION auto run(Index segment) const {
    if constexpr (requires { values.prefetch_beyond(0); }) {
      return Values{values.data + segment * segments.length};
    } else if constexpr (has_contiguous_rows<Segments, Values>) {
      const auto stride = static_cast<Index>(values.stride(Segments::axis));
      return Contiguous<typename Values::non_const_value_type>{values.data() + segment * stride};
    } else {
      return RunOf<Segments, Values>{values, segment, segment * segments.length};
    }
  }

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION R reduce(const Worker& worker, [[maybe_unused]] Index segment, Index first,
                                       Index last) const {
    if constexpr (OfMatrix<Segments>) {
      const Index start = segment * segments.length;
      return worker.template reduce<R>(run(segment), first - start, last - start);
    } else {
      return worker.template reduce<R>(values, first, last);
    }
  }

  /// Reduces and delivers whole groups of short, equal segments from `segment` on, and returns where it stopped.
  [[gnu::always_inline]] Index deliver_groups(Index segment, [[maybe_unused]] Index end) const {
    if constexpr (std::is_base_of_v<EqualSegments, Segments> && sizeof(R) <= 16) {
      if constexpr (GainsFromPacks<R, ValueOf<decltype(run(0))>>) {
        constexpr int group = 8;
        constexpr Index longest = 64;
        for (; segments.length <= longest && segment + group <= end; segment += group) {
          const auto wholes =
              reduce_runs<R, group>([&](int n) DASHI_INLINE { return run(segment + n); }, 0, segments.length);
          dashi::unroll<group>([&](int n) DASHI_INLINE { deliver(segment + n, 0, wholes[n]); });
        }
      }
    }
    return segment;
  }

  KOKKOS_FORCEINLINE_FUNCTION void deliver(Index segment, [[maybe_unused]] Index end, const R& reducer) const {
    if constexpr (Kokkos::is_view_v<Results>) {
      results(segment) = stored_value<typename Results::value_type>(reducer);
    } else if constexpr (requires { segments.keys; }) {
      results(segment, segments.keys(end - 1), reducer);
    } else {
      results(segment, reducer);
    }
  }
};

inline void require_extent(std::string_view label, const char* what, std::size_t extent, Index needed) {
  if (static_cast<Index>(extent) >= needed) return;
  throw std::invalid_argument(std::string(label) + ": the segments need " + std::to_string(needed) + " " + what +
                              ", but the View has " + std::to_string(extent));
}

template <class Segments, class Values, class Results>
void check_extents(std::string_view label, const Segments& segments, const Values& values, const Results& results) {
  if (segments.count < 0 || segments.last() < segments.first()) {
    throw std::invalid_argument(std::string(label) + ": the segments have a negative count or length");
  }
  if constexpr (Kokkos::is_view_v<Results>) require_extent(label, "results", results.extent(0), segments.count);
  if constexpr (Kokkos::is_view_v<Values> && OfMatrix<Segments>) {
    const bool by_row = Segments::axis == 0;
    require_extent(label, "rows", values.extent(0), by_row ? segments.count : segments.length);
    require_extent(label, "columns", values.extent(1), by_row ? segments.length : segments.count);
  } else if constexpr (Kokkos::is_view_v<Values>) {
    require_extent(label, "values", values.extent(0), segments.last());
  }
}

template <class Values>
concept ContiguousVector = Kokkos::is_view_v<Values> && (Values::rank() == 1) &&
                           !std::is_same_v<typename Values::array_layout, Kokkos::LayoutStride>;

}  // namespace detail

/// Reduces each of `segments` (see segments.hpp) with an R. Like for_each, it may return before a GPU has finished.
///
/// `values` is a View, or a KOKKOS_LAMBDA that takes its indices and returns a value: a fused transform.
/// `results` is a View, which receives each value(), or a KOKKOS_LAMBDA(Index segment, const R&); for runs_of,
/// KOKKOS_LAMBDA(Index run, Key key, const R&). In a View, the minimum, maximum or mean of an empty segment is NaN, or
/// the largest integer.
template <Reducer R, class Segments, class Values, class Results>
void reduce_segments(std::string_view label, const Exec& exec, const Segments& segments, const Values& values,
                     const Results& results, const Tuning& tuning = {}) {
  detail::check_extents(label, segments, values, results);
  if (segments.count == 0) return;
  if constexpr (detail::ContiguousVector<Values>) {
    reduce_segments<R>(label, exec, segments, detail::Contiguous<typename Values::non_const_value_type>{values.data()},
                       results, tuning);
  } else {
    const detail::SegmentJob<R, Segments, Values, Results> job{segments, values, results};
    if constexpr (detail::OfMatrix<Segments>) {
      if (segments.is_interleaved) return detail::reduce_across_segments<R>(label, exec, job, tuning);
    }
    detail::reduce_along_segments<R>(label, exec, job, tuning);
  }
}

}  // namespace dashi
