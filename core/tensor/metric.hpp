// What a metric does to tensors: determinant, inverse, raising and lowering, traces.
#pragma once

#include <dashi/core/tensor/einsum.hpp>

namespace dashi {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> identity() {
  return {{T(1), T(0), T(0), T(1), T(0), T(1)}};
}

/// The inverse times the determinant.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> cofactors(const Symmetric<T>& g) {
  return {{g(1, 1) * g(2, 2) - g(1, 2) * g(1, 2), g(0, 2) * g(1, 2) - g(0, 1) * g(2, 2),
           g(0, 1) * g(1, 2) - g(0, 2) * g(1, 1), g(0, 0) * g(2, 2) - g(0, 2) * g(0, 2),
           g(0, 1) * g(0, 2) - g(0, 0) * g(1, 2), g(0, 0) * g(1, 1) - g(0, 1) * g(0, 1)}};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T determinant(const Symmetric<T>& g) {
  const Symmetric<T> cofactor = cofactors(g);
  return fma(g(0, 0), cofactor(0, 0), fma(g(0, 1), cofactor(0, 1), g(0, 2) * cofactor(0, 2)));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> inverse(const Symmetric<T>& g) {
  return cofactors(g) / determinant(g);
}

/// g_ij v^j
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vector<T> lower(const Vector<T>& v, const Symmetric<T>& g) {
  return einsum<"ij,j->i">(g, v);
}

/// g_ik g_jl A^kl
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> lower(const Symmetric<T>& A, const Symmetric<T>& g) {
  return einsum<"il,lj->{ij}">(einsum<"ik,kl->il">(g, A), g);
}

/// Every index of a vector or symmetric tensor, raised with the inverse metric.
template <class X, class T>
KOKKOS_FORCEINLINE_FUNCTION X raise(const X& x, const Symmetric<T>& g_inverse) {
  return lower(x, g_inverse);
}

/// g_ij u^i v^j
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T dot(const Vector<T>& u, const Vector<T>& v, const Symmetric<T>& g) {
  return einsum<"i,i">(lower(u, g), v);
}

/// g^ij A_ij
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T trace(const Symmetric<T>& A, const Symmetric<T>& g_inverse) {
  return einsum<"ij,ij">(g_inverse, A);
}

/// A_ij - g_ij g^kl A_kl / 3
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> trace_free(const Symmetric<T>& A, const Symmetric<T>& g,
                                                    const Symmetric<T>& g_inverse) {
  return A - T(1.0 / 3) * trace(A, g_inverse) * g;
}

}  // namespace dashi
