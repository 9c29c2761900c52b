// Reductions over this rank's indices. Pass the result to all_reduce (comm/collectives.hpp) for the global one.
#pragma once

#include <dashi/core/exec/indices.hpp>
#include <dashi/core/reduce/partials.hpp>
#include <dashi/core/reduce/reducers.hpp>
#include <dashi/core/reduce/values.hpp>

namespace dashi {

/// R for one reducer, Several<R...> for more.
template <class... R>
using Reduced = std::conditional_t<sizeof...(R) == 1, std::tuple_element_t<0, std::tuple<R...>>, Several<R...>>;

/// One thread's reducers in reduce_bins.
template <class R>
using Bins = Kokkos::View<R*, Memory, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

namespace detail {

template <class Space, class Body, class... R>
struct ReducePiece {
  Space indices;
  Captured<Body> body;

  template <class Part>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Part& part, Reduced<R...>* result) const {
    if constexpr (std::is_same_v<Space, Packs>) {
      run(part, result, Lanes<R>{}...);
    } else {
      run(part, result, R{}...);
    }
  }

  /// Separate objects, not a tuple: a compiler then keeps each in registers whatever it does with the others.
  template <class Part, class... Accumulators>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Part& part, Reduced<R...>* result, Accumulators&&... accumulators) const {
    part.over(indices, body, accumulators...);
    if constexpr (std::is_same_v<Space, Packs>) {
      *result = Reduced<R...>(accumulators.merged()...);
    } else {
      *result = Reduced<R...>(accumulators...);
    }
  }
};

template <class Space, class Body, class R>
struct BinsPiece {
  Space indices;
  Captured<Body> body;
  Index bin_count;

  template <class Part>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Part& part, R* partials) const {
    const Bins<R> bins(partials, bin_count);
    part.over(indices, body, bins);
  }
};

template <class T, class R>
struct ContiguousPiece {
  Indices<1> indices;
  Contiguous<T> values;

  [[gnu::always_inline]] void operator()(const Run& run, R* result) const {
    *result = reduce_run<R>(values, run.first, run.last);
  }
};

template <class Space, class View, class R>
struct ViewPiece {
  Space indices;
  Captured<View> view;

  template <class Part>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Part& part, R* result) const {
    R partial{};
    part.over(indices, [&](auto... index) {
      if constexpr (sizeof...(index) == 1) {
        add_at(partial, view(index...), index...);
      } else {
        partial.add(view(index...));
      }
    });
    *result = partial;
  }
};

}  // namespace detail

/// Reduces over `domain` (see exec/indices.hpp), with one or more reducers in one pass. The body takes the indices and
/// then an R& for each reducer; over packs_of(box), a Site and then a Lanes<R>& for each.
template <Reducer... R, class Domain, class Body>
Reduced<R...> reduce(std::string_view label, const Exec& exec, const Domain& domain, const Body& body,
                     const Tuning& tuning = {}) {
  Reduced<R...> result{};
  detail::with_indices(domain, [&]<class Space>(const Space& indices) {
    detail::reduce_pieces(label, exec, tuning, detail::ReducePiece<Space, Body, R...>{indices, body},
                          std::span(&result, 1));
  });
  return result;
}

/// Adds every element of a View to each reducer; on SIMD packs, if the View is contiguous. For MinLoc or MaxLoc it must
/// have rank 1.
template <Reducer... R, class View>
Reduced<R...> reduce_values(std::string_view label, const Exec& exec, const View& view, const Tuning& tuning = {}) {
  using Result = Reduced<R...>;
  Result result{};
  if constexpr (!on_gpu) {
    if (view.span_is_contiguous()) {
      const detail::ContiguousPiece<typename View::non_const_value_type, Result> piece{
          {{0}, {static_cast<Index>(view.size())}}, {view.data()}};
      detail::reduce_pieces(label, exec, tuning, piece, std::span(&result, 1));
      return result;
    }
  }
  detail::with_indices(view, [&]<class Space>(const Space& indices) {
    detail::reduce_pieces(label, exec, tuning, detail::ViewPiece<Space, View, Result>{indices, view},
                          std::span(&result, 1));
  });
  return result;
}

/// A reduction with a run-time number of results, such as a histogram. The body takes the indices and then a
/// const Bins<R>&, and adds to whichever bins it likes.
template <Reducer R, class Domain, class Body>
std::vector<R> reduce_bins(std::string_view label, const Exec& exec, const Domain& domain, Index bin_count,
                           const Body& body, const Tuning& tuning = {}) {
  std::vector<R> result(bin_count);
  detail::with_indices(domain, [&]<class Space>(const Space& indices) {
    detail::reduce_pieces(label, exec, tuning, detail::BinsPiece<Space, Body, R>{indices, body, bin_count},
                          std::span(result));
  });
  return result;
}

}  // namespace dashi
