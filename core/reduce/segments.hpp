// Ways to divide values into segments, for reduce_segments.
//
// Each lays its segments end to end and cuts that line into pieces of equal work, wherever the cuts may fall:
//   cut(piece, pieces)       where a piece begins
//   end_of(segment, inside)  where a segment ends, given one of its elements
#pragma once

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/reduce/reduce.hpp>

namespace dashi {
namespace detail {

struct Cut {
  Index segment, element;
};

/// It follows from the work alone, so no tuning changes a result.
inline Index segment_piece_count(Index work) {
  constexpr Index least_work = on_gpu ? 256 : 4096;
  constexpr Index most_pieces = on_gpu ? 32768 : 2048;
  return std::clamp<Index>(work / least_work, 1, most_pieces);
}

}  // namespace detail

/// Segment s holds the values from s * length to (s + 1) * length.
struct EqualSegments {
  Index count = 0;
  Index length = 0;

  Index first() const { return 0; }
  Index last() const { return count * length; }
  Index piece_count() const { return detail::segment_piece_count(count * (length + 1)); }
  KOKKOS_FUNCTION detail::Cut cut(Index piece, Index pieces) const {
    // Finishing a segment counts as one more element.
    const Index work = detail::share_start(count * (length + 1), pieces, piece);
    const Index segment = work / (length + 1);
    return {segment, work - segment};
  }
  KOKKOS_FORCEINLINE_FUNCTION Index end_of(Index segment, Index /*inside*/) const { return (segment + 1) * length; }
};

/// The rows (Axis 0) or columns (Axis 1) of a matrix; its values take (row, column).
template <int Axis>
struct MatrixSegments : EqualSegments {
  static constexpr int axis = Axis;
  /// Whether neighbours in memory belong to different segments.
  bool is_interleaved = false;

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static auto value(const Values& values, Index segment, Index position) {
    return Axis == 0 ? values(segment, position) : values(position, segment);
  }
};

namespace detail {

template <int Axis, class Matrix>
MatrixSegments<Axis> segments_of_matrix(const Matrix& matrix) {
  static_assert(Matrix::rank() == 2, "rows_of and columns_of take a View of rank 2");
  const auto count = static_cast<Index>(matrix.extent(Axis));
  return {{count, static_cast<Index>(matrix.extent(1 - Axis))},
          count > 1 && matrix.stride(Axis) < matrix.stride(1 - Axis)};
}

}  // namespace detail

template <class Matrix>
MatrixSegments<0> rows_of(const Matrix& matrix) {
  return detail::segments_of_matrix<0>(matrix);
}

template <class Matrix>
MatrixSegments<1> columns_of(const Matrix& matrix) {
  return detail::segments_of_matrix<1>(matrix);
}

/// Segment s holds the values from offsets(s) to offsets(s + 1); see segments_at.
template <class Offsets>
struct OffsetSegments {
  Offsets offsets;
  Index count, begin, end;

  Index first() const { return begin; }
  Index last() const { return end; }
  Index piece_count() const { return detail::segment_piece_count(end - begin + count); }
  KOKKOS_FUNCTION detail::Cut cut(Index piece, Index pieces) const {
    // The last segment that starts at or before this much work, counting each segment as one more element.
    const Index work = begin + detail::share_start(end - begin + count, pieces, piece);
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = high - (high - low) / 2;
      if (static_cast<Index>(offsets(middle)) + middle <= work) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return {low, work - low};
  }
  KOKKOS_FORCEINLINE_FUNCTION Index end_of(Index segment, Index /*inside*/) const {
    return static_cast<Index>(offsets(segment + 1));
  }
};

/// Takes a View of integers with one more entry than there are segments, and throws std::invalid_argument if they are
/// negative or decrease. The result serves any number of reductions while the offsets stay as they are.
template <class Offsets>
OffsetSegments<Offsets> segments_at(const Exec& exec, const Offsets& offsets) {
  static_assert(Offsets::rank() == 1 && std::is_integral_v<typename Offsets::value_type>);
  if (offsets.size() == 0) return {offsets, 0, 0, 0};
  const auto check = KOKKOS_LAMBDA(Index n, Min<Index> & least, Max<Index> & greatest, Min<Index> & first_bad) {
    const auto offset = static_cast<Index>(offsets(n));
    least.add(offset);
    greatest.add(offset);
    if (offset < (n == 0 ? 0 : static_cast<Index>(offsets(n - 1)))) first_bad.add(n);
  };
  const auto [least, greatest, first_bad] =
      reduce<Min<Index>, Max<Index>, Min<Index>>("dashi::segments::check_offsets", exec, offsets, check);
  if (!first_bad.empty()) {
    throw std::invalid_argument("dashi::segments_at: entry " + std::to_string(first_bad.value()) + " of '" +
                                offsets.label() + "' is negative or less than the one before it");
  }
  return {offsets, static_cast<Index>(offsets.size()) - 1, least.value(), greatest.value()};
}

/// Each run of equal consecutive keys is a segment; see runs_of.
template <class Keys>
struct KeyRuns {
  Keys keys;
  Index key_count;
  /// For each piece, and for the end, how many runs end before it.
  Kokkos::View<Index*, Memory> runs_before;
  Index count;

  Index first() const { return 0; }
  Index last() const { return key_count; }
  Index piece_count() const { return static_cast<Index>(runs_before.size()) - 1; }
  KOKKOS_FUNCTION detail::Cut cut(Index piece, Index pieces) const {
    return {runs_before(piece), detail::share_start(key_count, pieces, piece)};
  }
  KOKKOS_FORCEINLINE_FUNCTION Index end_of(Index /*segment*/, Index inside) const {
    // Whole blocks first: a loop without an early exit vectorises.
    constexpr Index block = 16;
    Index end = inside + 1;
    while (end + block <= key_count && keys(end) == keys(end - 1) && changes(end, end + block) == 0) end += block;
    while (end < key_count && keys(end) == keys(end - 1)) ++end;
    return end;
  }
  /// How many keys in [from, to) differ from the one before.
  KOKKOS_FORCEINLINE_FUNCTION Index changes(Index from, Index to) const {
    Index total = 0;
    for (Index n = from; n < to; ++n) total += keys(n) == keys(n - 1) ? 0 : 1;
    return total;
  }
};

/// Counts the runs among `key_count` keys. `keys` is a View, or a KOKKOS_LAMBDA(Index) that computes a key.
template <class Keys>
KeyRuns<Keys> runs_of(const Exec& exec, Index key_count, const Keys& keys) {
  if constexpr (Kokkos::is_view_v<Keys>) {
    if (key_count > static_cast<Index>(keys.size())) throw std::invalid_argument("dashi::runs_of: too few keys");
  }
  const Index pieces = key_count > 0 ? detail::segment_piece_count(key_count) : 0;
  const Kokkos::View<Index*, Memory> runs_before(Kokkos::view_alloc(exec, "dashi::segments::runs"), pieces + 1);
  KeyRuns<Keys> runs{keys, key_count, runs_before, 0};
  const auto count_ends = KOKKOS_LAMBDA(Index piece) {
    const Index first = detail::share_start(key_count, pieces, piece);
    const Index last = detail::share_start(key_count, pieces, piece + 1);
    runs.runs_before(piece + 1) =
        last < key_count ? runs.changes(first + 1, last + 1) : runs.changes(first + 1, last) + 1;
  };
  for_each("dashi::segments::count_runs", exec, pieces, count_ends, {.min_elems = 2});
  const auto on_host = Kokkos::create_mirror_view(runs.runs_before);
  Kokkos::deep_copy(on_host, runs.runs_before);
  for (Index piece = 0; piece < pieces; ++piece) on_host(piece + 1) += on_host(piece);
  Kokkos::deep_copy(runs.runs_before, on_host);
  runs.count = on_host(pieces);
  return runs;
}

template <class Keys>
KeyRuns<Keys> runs_of(const Exec& exec, const Keys& keys) {
  return runs_of(exec, static_cast<Index>(keys.size()), keys);
}

}  // namespace dashi
