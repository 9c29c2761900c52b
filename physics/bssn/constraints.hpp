// The constraints: the algebraic ones are enforced, the differential ones monitored. Notation as in equations.hpp.
#pragma once

#include <dashi/physics/bssn/equations.hpp>

namespace dashi::bssn {

/// H = g^ij P_ij + (2/3) K^2 - A_ij A^ij
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T hamiltonian_constraint(const State<T>& u, const Connection<T>& c, const Symmetric<T>& P) {
  return trace(P, c.g_uu) + two_thirds * u.K * u.K - A_squared(u, c);
}

/// M_i = D_j K^j_i - D_i K = g^jk (nabla_k A_ij - 3 A_ij d_k W / W) - (2/3) d_i K
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vector<T> momentum_constraint(const State<T>& u, const FirstDerivatives<T>& d,
                                                          const Gradient<Symmetric<T>>& dA, const Connection<T>& c) {
  return einsum<"jk,kij->i">(c.g_uu, covariant_gradient(c, u.A, dA)) -
         3 * einsum<"ij,j->i">(u.A, raise(log_W_gradient(u, d), c.g_uu)) - two_thirds * d.K;
}

/// G^i = Gamma^i - C^i
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vector<T> connection_constraint(const State<T>& u, const Connection<T>& c) {
  return u.Gamma - c.C_u;
}

/// x^(-1/3), and NaN for x < 0. A library's root costs a call for each lane, so near 1 this sums the binomial series.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T inverse_cube_root(const T& x) {
  const T excess = x - T(1);
  T series(1);
  unroll<7>([&](int n) DASHI_INLINE {
    const int power = 7 - n;
    series = fma(T((2.0 / 3 - power) / power) * excess, series, T(1));
  });
  // Here the first term left out is below 2^-59.
  const auto is_far = abs(excess) > T(1.0 / 128);
  if constexpr (std::is_arithmetic_v<T>) {
    return is_far ? Kokkos::pow(x, T(-1.0 / 3)) : series;
  } else {
    if (!any_lane(is_far)) [[likely]]
      return series;
    return generate_pack([x](int n) { return inverse_cube_root(lane(x, n)); });
  }
}

/// What enforcing the algebraic constraints did: g was multiplied by `scale`, and A lost `trace_part` times the new g.
template <class T>
struct Projection {
  T scale, trace_part;
};

/// Makes det g = 1, and then g^ij A_ij = 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Projection<T> enforce_algebraic_constraints(Symmetric<T>& g, Symmetric<T>& A) {
  const T scale = inverse_cube_root(determinant(g));
  // The new g has unit determinant, so its inverse is its cofactors: scale^2 times those of the old g.
  const T trace_part = one_third * scale * scale * trace(A, cofactors(g));
  g = scale * g;
  A = A - trace_part * g;
  return {scale, trace_part};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void undo(const Projection<T>& projection, Symmetric<T>& g, Symmetric<T>& A) {
  A = A + projection.trace_part * g;
  g = g / projection.scale;
}

}  // namespace dashi::bssn
