// Reductions over this rank's indices. Pass the result to all_reduce (comm/collectives.hpp) for the global one.
#pragma once

#include <dashi/core/exec/tiles.hpp>
#include <dashi/core/reduce/kokkos_reducer.hpp>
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
    for (Index bin = 0; bin < bin_count; ++bin) partials[bin] = R{};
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
  KOKKOS_FUNCTION void operator()(const Comb& comb, R* result) const {
    *result = reduce_comb<R>(values, comb.first, indices.size(), comb.step);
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

/// Each warp of a tile leaves one partial result, so that none waits for another.
template <class R, class Body>
struct ReduceTile {
  DeviceTiles tiles;
  Body body;
  R* partials;
  int lanes;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    int thread = 0;
    const auto lanes_of_warp = Kokkos::ThreadVectorRange(team, lanes);
    Kokkos::parallel_for(lanes_of_warp, [&](int lane) { thread = team.team_rank() * lanes + lane; });
    R own{};
    tiles.visit(team.league_rank(), thread, body, own);
    R all{};
    Kokkos::parallel_reduce(lanes_of_warp, [&](int /*lane*/, R& partial) { partial.join(own); }, KokkosReducer<R>(all));
    Kokkos::single(Kokkos::PerThread(team),
                   [&] { partials[Index{team.league_rank()} * team.team_size() + team.team_rank()] = all; });
  }
};

template <class Registers, class R, class Body>
void reduce_tiles(std::string_view label, const Exec& exec, const DeviceTiles& tiles, const Body& body,
                  const Tuning& tuning, R& result) {
  const int lanes = std::min(tiles.block_size(), Teams::vector_length_max());
  const int warps = tiles.block_size() / lanes;
  const Index count = Index{tiles.size()} * warps;
  const Scratch partials(count * Index{sizeof(R)});
  Kokkos::parallel_for(std::string(label), typename Registers::Teams(exec, tiles.size(), warps, lanes),
                       ReduceTile<R, Body>{tiles, body, partials.data<R>(), lanes});
  fold_into(exec, tuning, partials.data<R>(), count, std::span(&result, 1));
}

template <class Registers, class R, class Body>
void reduce_tiles(std::string_view label, const Exec& exec, const HostTiles& tiles, const Body& body,
                  const Tuning& tuning, R& result) {
  reduce_on_host(label, exec, tiles.size(), tiles.task_count(tuning), tuning,
                 ReducePiece<HostTiles, Body, R>{tiles, body}, std::span(&result, 1));
}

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

/// Reduces tile by tile, as for_each runs a policy: for a stencil that finds a maximum, say, on its way. The body takes
/// (p, j, k, R&). Tiles differ with the thread count, so R must be exact; a GPU keeps one for each tile, so it must be
/// small.
template <ExactReducer R, class Body, class Registers = AnyGpuRegisters>
  requires(sizeof(R) <= 64)
R reduce(std::string_view label, const Policy& policy, const Body& body, const Tuning& tuning = {},
         Registers /*registers*/ = {}) {
  const std::conditional_t<on_gpu, detail::DeviceTiles, detail::HostTiles> tiles(policy);
  R result{};
  if (tiles.size() > 0) detail::reduce_tiles<Registers>(label, policy.space(), tiles, body, tuning, result);
  return result;
}

/// Adds every element of a View to each reducer; on SIMD packs, if the View is contiguous. For MinLoc or MaxLoc it must
/// have rank 1.
template <Reducer... R, class View>
Reduced<R...> reduce_values(std::string_view label, const Exec& exec, const View& view, const Tuning& tuning = {}) {
  using Result = Reduced<R...>;
  Result result{};
  if (view.span_is_contiguous()) {
    const detail::ContiguousPiece<typename View::non_const_value_type, Result> piece{
        {{0}, {static_cast<Index>(view.size())}}, {view.data()}};
    detail::reduce_pieces(label, exec, tuning, piece, std::span(&result, 1));
    return result;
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
