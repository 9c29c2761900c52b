// Small tensors in three dimensions that store only their independent components.
#pragma once

#include <Kokkos_Array.hpp>
#include <dashi/core/exec/unroll.hpp>

namespace dashi {

/// Where (i, j) lies among the six components xx, xy, xz, yy, yz, zz of a symmetric pair of indices.
KOKKOS_FORCEINLINE_FUNCTION constexpr int pair_index(int i, int j) { return i + j + (i > 0 && j > 0 ? 1 : 0); }

/// Each of `Slots` is 1 for a single index or 2 for a symmetric pair: Tensor<T, 1, 2> is X_ijk = X_ikj.
/// T is a floating-point type or a Pack. Whether an index is up or down is left to the variable's name.
template <class T, int... Slots>
struct Tensor {
  static_assert(sizeof...(Slots) > 0 && ((Slots == 1 || Slots == 2) && ...));
  using value_type = T;
  static constexpr int rank = (Slots + ...);
  static constexpr int size = ((3 * Slots) * ...);

  /// The last slot runs fastest.
  Kokkos::Array<T, size> components;

  /// Where the component with these `rank` indices is stored.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int position(const int* index) {
    int n = 0;
    ((n = n * 3 * Slots + (Slots == 1 ? index[0] : pair_index(index[0], index[Slots - 1])), index += Slots), ...);
    return n;
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator[](int n) { return components[n]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr const T& operator[](int n) const { return components[n]; }

  template <class... Indices>
    requires(sizeof...(Indices) == rank)
  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator()(Indices... indices) {
    const int index[]{indices...};
    return components[position(index)];
  }
  template <class... Indices>
    requires(sizeof...(Indices) == rank)
  KOKKOS_FORCEINLINE_FUNCTION constexpr const T& operator()(Indices... indices) const {
    const int index[]{indices...};
    return components[position(index)];
  }

  /// The tensor whose stored component n is value_of(n).
  template <class Generator>
  KOKKOS_FORCEINLINE_FUNCTION static Tensor generate(const Generator& value_of) {
    Tensor result;
    unroll<size>([&](int n) DASHI_INLINE { result[n] = value_of(n); });
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Tensor zero() {
    return generate([](int /*n*/) DASHI_INLINE { return T(0); });
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Tensor operator+(const Tensor& a, const Tensor& b) {
    return generate([&](int n) DASHI_INLINE { return a[n] + b[n]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Tensor operator-(const Tensor& a, const Tensor& b) {
    return generate([&](int n) DASHI_INLINE { return a[n] - b[n]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Tensor operator*(T factor, const Tensor& a) {
    return generate([&](int n) DASHI_INLINE { return factor * a[n]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Tensor operator/(const Tensor& a, T divisor) { return (T(1) / divisor) * a; }
};

template <class T>
using Vector = Tensor<T, 1>;
template <class T>
using Matrix = Tensor<T, 1, 1>;
template <class T>
using Symmetric = Tensor<T, 2>;

namespace detail {
template <class T>
struct Shape {
  static constexpr int size = 1;
  template <int Slot>
  using WithLeading = Tensor<T, Slot>;
};
template <class T, int... Slots>
struct Shape<Tensor<T, Slots...>> {
  static constexpr int size = Tensor<T, Slots...>::size;
  template <int Slot>
  using WithLeading = Tensor<T, Slot, Slots...>;
};
}  // namespace detail

/// How many numbers a scalar or tensor X stores.
template <class X>
inline constexpr int component_count = detail::Shape<X>::size;

/// The types of d_k X and d_k d_l X, for a scalar or tensor X. The derivative's indices come first.
template <class X>
using Gradient = typename detail::Shape<X>::template WithLeading<1>;
template <class X>
using Hessian = typename detail::Shape<X>::template WithLeading<2>;

/// Stored component n of a tensor; a scalar is its own only component.
template <class X>
KOKKOS_FORCEINLINE_FUNCTION constexpr auto& component(X& x, [[maybe_unused]] int n) {
  if constexpr (component_count<std::remove_const_t<X>> == 1) {
    return x;
  } else {
    return x[n];
  }
}

}  // namespace dashi
