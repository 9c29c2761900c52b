// Reducers made of reducers, so that one pass or one message carries them all.
#pragma once

#include <dashi/core/reduce/lanes.hpp>
#include <tuple>

namespace dashi {
namespace detail {

template <std::size_t N, class T>
struct Slot {
  T item{};
};

template <class Numbers, class... T>
struct Slots;

/// A tuple that is trivially copyable and works on a GPU.
template <std::size_t... N, class... T>
struct Slots<std::index_sequence<N...>, T...> : Slot<N, T>... {
  template <std::size_t M>
  KOKKOS_FORCEINLINE_FUNCTION auto& get() {
    return static_cast<Slot<M, std::tuple_element_t<M, std::tuple<T...>>>&>(*this).item;
  }
  template <std::size_t M>
  KOKKOS_FORCEINLINE_FUNCTION const auto& get() const {
    return static_cast<const Slot<M, std::tuple_element_t<M, std::tuple<T...>>>&>(*this).item;
  }
  /// Calls use(leading..., items...).
  template <class Use, class... Leading>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Use& use, const Leading&... leading) {
    use(leading..., get<N>()...);
  }
};

}  // namespace detail

/// Reducers of different types. Take them apart with get<N>() or `auto [a, b] = several`.
template <Reducer... R>
struct Several : detail::Slots<std::index_sequence_for<R...>, R...> {
  static constexpr bool exact = (ExactReducer<R> && ...);

  Several() = default;
  KOKKOS_FUNCTION explicit Several(const R&... parts) {
    this->apply([&](R&... own) { ((own = parts), ...); });
  }

  /// Adds the same value to each.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Value value) {
    this->apply([&](R&... own) DASHI_INLINE { (own.add(value), ...); });
  }
  KOKKOS_FUNCTION void join(const Several& other) {
    unroll<sizeof...(R)>(
        [&](auto n) { this->template get<decltype(n)::value>().join(other.template get<decltype(n)::value>()); });
  }
};

template <class... R>
struct Lanes<Several<R...>> : detail::Slots<std::index_sequence_for<R...>, Lanes<R>...> {
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Values& values, int count) {
    this->apply([&](Lanes<R>&... own) DASHI_INLINE { (own.add(values, count), ...); });
  }
  KOKKOS_FUNCTION Several<R...> merged() const {
    Several<R...> all;
    unroll<sizeof...(R)>(
        [&](auto n) { all.template get<decltype(n)::value>() = this->template get<decltype(n)::value>().merged(); });
    return all;
  }
};

/// A fixed number of reducers of one type.
template <Reducer R, int Length>
struct ArrayOf {
  static constexpr bool exact = ExactReducer<R>;
  R items[Length] = {};

  KOKKOS_FORCEINLINE_FUNCTION R& operator[](int n) { return items[n]; }
  KOKKOS_FORCEINLINE_FUNCTION const R& operator[](int n) const { return items[n]; }
  KOKKOS_FUNCTION void join(const ArrayOf& other) {
    for (int n = 0; n < Length; ++n) items[n].join(other.items[n]);
  }
};

template <class R, int Length>
struct Lanes<ArrayOf<R, Length>> {
  Lanes<R> items[Length];

  KOKKOS_FORCEINLINE_FUNCTION Lanes<R>& operator[](int n) { return items[n]; }
  KOKKOS_FUNCTION ArrayOf<R, Length> merged() const {
    ArrayOf<R, Length> all;
    for (int n = 0; n < Length; ++n) all[n] = items[n].merged();
    return all;
  }
};

}  // namespace dashi

template <class... R>
struct std::tuple_size<dashi::Several<R...>> : std::integral_constant<std::size_t, sizeof...(R)> {};
template <std::size_t N, class... R>
struct std::tuple_element<N, dashi::Several<R...>> : std::tuple_element<N, std::tuple<R...>> {};
