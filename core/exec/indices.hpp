// What a loop or a reduction can run over, and the indices that its body then takes:
//
//   a count n                  (Index i), from 0 to n - 1
//   Kokkos::pair{first, last}  (Index i)
//   along(view or box, axis)   (Index i)
//   a View of rank 1 to 4      one Index for each dimension, visited in the order of its memory
//   a Box                      (Index i, Index j, Index k)
//   packs_of(box)              (const Site& here)
#pragma once

#include <concepts>
#include <dashi/core/exec/policy.hpp>
#include <dashi/core/exec/tuning.hpp>
#include <stdexcept>
#include <utility>

namespace dashi {

/// The indices of one axis.
inline Kokkos::pair<Index, Index> along(const Box& box, int axis) {
  if (axis < 0 || axis >= 3) throw std::out_of_range("dashi::along: a box has no axis " + std::to_string(axis));
  return {box.lo[axis], box.hi[axis]};
}

template <class View>
  requires Kokkos::is_view_v<View>
Kokkos::pair<Index, Index> along(const View& view, int axis) {
  if (axis < 0 || axis >= int{View::rank()}) {
    throw std::out_of_range("dashi::along: the View '" + view.label() + "' has no axis " + std::to_string(axis));
  }
  return {0, static_cast<Index>(view.extent(axis))};
}

namespace detail {

/// Index tuples, numbered from 0 to size() - 1. `lo` and `extent` list the fastest index first.
template <int Rank, bool LastIsFastest = false>
struct Indices {
  using Tuple = Kokkos::Array<Index, Rank>;
  static constexpr Index min_elems = min_cells;
  Tuple lo, extent;

  KOKKOS_FORCEINLINE_FUNCTION Index size() const {
    Index size = 1;
    for (int n = 0; n < Rank; ++n) size *= extent[n];
    return size;
  }

  /// Calls body(indices..., extra...) for one tuple.
  template <class Body, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index number, const Body& body, Extra&... extra) const {
    call(std::make_integer_sequence<int, Rank>{}, tuple_at(number), body, extra...);
  }

  /// The same for the tuples from `first` to `last`, a row at a time.
  template <class Body, class... Extra>
  [[gnu::always_inline]] void walk(Index first, Index last, const Body& body, Extra&... extra) const {
    if (first >= last) return;
    Tuple at = first == 0 ? lo : tuple_at(first);
    for (Index left = last - first; left > 0;) {
      const Index end = std::min(at[0] + left, lo[0] + extent[0]);
      left -= end - at[0];
      for (; at[0] < end; ++at[0]) call(std::make_integer_sequence<int, Rank>{}, at, body, extra...);
      at[0] = lo[0];
      for (int n = 1; n < Rank && ++at[n] == lo[n] + extent[n]; ++n) at[n] = lo[n];
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Tuple tuple_at(Index number) const {
    Tuple at = lo;
    for (int n = 0; n < Rank - 1; ++n) {
      at[n] += number % extent[n];
      number /= extent[n];
    }
    at[Rank - 1] += number;
    return at;
  }

  template <int... N, class Body, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION static void call(std::integer_sequence<int, N...> /*dimensions*/, const Tuple at,
                                               const Body& body, Extra&... extra) {
    body(at[LastIsFastest ? Rank - 1 - N : N]..., extra...);
  }
};

template <class Body>
struct AtSite {
  Box box;
  const Body& body;

  template <class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, Index j, Index k, Extra&... extra) const {
    body(pack_at(box, p, j, k), extra...);
  }
};

}  // namespace detail

/// The SIMD packs of a box; see packs_of.
struct Packs {
  static constexpr Index min_elems = detail::min_packs;
  Box box;
  detail::Indices<3> indices;

  KOKKOS_FORCEINLINE_FUNCTION Index size() const { return indices.size(); }

  template <class Body, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index number, const Body& body, Extra&... extra) const {
    indices.visit(number, detail::AtSite<Body>{box, body}, extra...);
  }

  template <class Body, class... Extra>
  [[gnu::always_inline]] void walk(Index first, Index last, const Body& body, Extra&... extra) const {
    indices.walk(first, last, detail::AtSite<Body>{box, body}, extra...);
  }
};

/// The packs of a box in the order of memory, untiled: for kernels that read no distant neighbours.
inline Packs packs_of(const Box& box) {
  Index3 extent = box.extents();
  for (int axis = 0; axis < box.lane_axis; ++axis) {
    if (extent[axis] > 1) throw std::invalid_argument("dashi::packs_of: the box is thick before its lane axis");
  }
  extent[box.lane_axis] = 1;
  extent[0] = box.empty() ? 0 : ceil_div(box.extent(box.lane_axis), pack_width);
  return {box, {{0, box.lo[1], box.lo[2]}, extent}};
}

namespace detail {

template <bool LastIsFastest, class View>
auto indices_of_view(const View& view) {
  constexpr int rank = View::rank();
  static_assert(rank >= 1 && rank <= 4, "Dashi loops over Views of rank 1 to 4");
  Indices<rank, LastIsFastest> indices{};
  for (int n = 0; n < rank; ++n) indices.extent[n] = static_cast<Index>(view.extent(LastIsFastest ? rank - 1 - n : n));
  return indices;
}

/// Returns use(indices), for the Indices or Packs that `domain` stands for.
template <class Domain, class Use>
auto with_indices(const Domain& domain, const Use& use) {
  if constexpr (std::integral<Domain>) {
    return use(Indices<1>{{0}, {std::max<Index>(0, static_cast<Index>(domain))}});
  } else if constexpr (std::is_same_v<Domain, Box>) {
    return use(Indices<3>{domain.lo, domain.extents()});
  } else if constexpr (std::is_same_v<Domain, Packs>) {
    return use(domain);
  } else if constexpr (!Kokkos::is_view_v<Domain>) {
    const auto first = static_cast<Index>(domain.first);
    return use(Indices<1>{{first}, {std::max<Index>(0, static_cast<Index>(domain.second) - first)}});
  } else if constexpr (Domain::rank() > 1 && std::is_same_v<typename Domain::array_layout, Kokkos::LayoutStride>) {
    if (domain.stride(0) > domain.stride(Domain::rank() - 1)) return use(indices_of_view<true>(domain));
    return use(indices_of_view<false>(domain));
  } else {
    return use(indices_of_view<std::is_same_v<typename Domain::array_layout, Kokkos::LayoutRight>>(domain));
  }
}

}  // namespace detail
}  // namespace dashi
