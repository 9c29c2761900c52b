// The vacuum BSSN equations with moving-puncture gauges, one function for each.
//
// u holds the variables, d and dd their first and second derivatives, and c the connection of the conformal metric.
// Each rate is d_0 = d_t - beta^k d_k of its variable. The evolved Gamma^i enters only where it is differentiated.
#pragma once

#include <dashi/physics/bssn/curvature.hpp>
#include <dashi/physics/bssn/parameters.hpp>
#include <dashi/physics/bssn/state.hpp>

namespace dashi::bssn {

inline constexpr Real one_third = Real(1) / 3;
inline constexpr Real two_thirds = Real(2) / 3;

/// W vanishes at a puncture. Where the equations divide by W, they use at least this.
inline constexpr Real smallest_W = Real(1e-4);

/// d_i W / W
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vector<T> log_W_gradient(const State<T>& u, const FirstDerivatives<T>& d) {
  return d.W / max(u.W, T(+smallest_W));
}

/// theta = d_k beta^k
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T shift_divergence(const FirstDerivatives<T>& d) {
  return einsum<"kk">(d.beta);
}

/// A_ij A^ij
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T A_squared(const State<T>& u, const Connection<T>& c) {
  return einsum<"ij,ij">(u.A, raise(u.A, c.g_uu));
}

/// W^2 times the physical Ricci tensor:
/// P_ij = W^2 r_ij + W nabla_i nabla_j W + g_ij (W nabla^2 W - 2 g^kl d_k W d_l W)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> scaled_ricci(const State<T>& u, const FirstDerivatives<T>& d,
                                                      const SecondDerivatives<T>& dd, const Connection<T>& c) {
  const Symmetric<T> DDW = covariant_hessian(c, d.W, dd.W);
  return u.W * u.W * ricci(u.g, c, dd.g, d.Gamma) + u.W * DDW +
         (u.W * trace(DDW, c.g_uu) - 2 * dot(d.W, d.W, c.g_uu)) * u.g;
}

/// W^2 D_i D_j alpha:
/// Q_ij = W^2 nabla_i nabla_j alpha + W (2 d_(i W d_j) alpha - g_ij g^kl d_k W d_l alpha)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> scaled_lapse_hessian(const State<T>& u, const FirstDerivatives<T>& d,
                                                              const SecondDerivatives<T>& dd, const Connection<T>& c) {
  return u.W * (u.W * covariant_hessian(c, d.alpha, dd.alpha) + 2 * einsum<"i,j->(ij)">(d.W, d.alpha) -
                dot(d.W, d.alpha, c.g_uu) * u.g);
}

/// The Lie derivative along the shift of a tensor density of weight -2/3, less its advection:
/// 2 X_k(i d_j) beta^k - (2/3) theta X_ij
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> shift_terms(const Symmetric<T>& X, const FirstDerivatives<T>& d) {
  return 2 * einsum<"ki,jk->(ij)">(X, d.beta) - two_thirds * shift_divergence(d) * X;
}

/// d_0 W = W (alpha K - theta) / 3
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T W_rate(const State<T>& u, const FirstDerivatives<T>& d) {
  return one_third * u.W * (u.alpha * u.K - shift_divergence(d));
}

/// d_0 g_ij = -2 alpha A_ij + shift terms
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> g_rate(const State<T>& u, const FirstDerivatives<T>& d) {
  return -2 * u.alpha * u.A + shift_terms(u.g, d);
}

/// d_0 K = -g^ij Q_ij + alpha (A_ij A^ij + K^2 / 3)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T K_rate(const State<T>& u, const Connection<T>& c, const Symmetric<T>& Q) {
  return u.alpha * (A_squared(u, c) + one_third * u.K * u.K) - trace(Q, c.g_uu);
}

/// d_0 A_ij = (alpha P_ij - Q_ij)^TF + alpha (K A_ij - 2 A_ik A^k_j) + shift terms
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> A_rate(const State<T>& u, const FirstDerivatives<T>& d, const Connection<T>& c,
                                                const Symmetric<T>& P, const Symmetric<T>& Q) {
  const Matrix<T> A_ud = einsum<"ik,kj->ij">(c.g_uu, u.A);
  return trace_free(u.alpha * P - Q, u.g, c.g_uu) + u.alpha * (u.K * u.A - 2 * einsum<"ik,kj->{ij}">(u.A, A_ud)) +
         shift_terms(u.A, d);
}

/// d_0 Gamma^i = g^jk d_j d_k beta^i + g^ij d_j d_k beta^k / 3 - C^j d_j beta^i + (2/3) theta C^i - 2 A^ij d_j alpha
///               + 2 alpha (C^i_jk A^jk - 3 A^ij d_j W / W - (2/3) g^ij d_j K)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vector<T> Gamma_rate(const State<T>& u, const FirstDerivatives<T>& d,
                                                 const SecondDerivatives<T>& dd, const Connection<T>& c) {
  const Symmetric<T> A_uu = raise(u.A, c.g_uu);
  const Vector<T> from_shift = einsum<"jk,jki->i">(c.g_uu, dd.beta) +
                               one_third * raise(einsum<"jkk->j">(dd.beta), c.g_uu) - einsum<"j,ji->i">(c.C_u, d.beta) +
                               two_thirds * shift_divergence(d) * c.C_u;
  const Vector<T> A_divergence = einsum<"ijk,jk->i">(c.C_udd, A_uu) -
                                 3 * einsum<"ij,j->i">(A_uu, log_W_gradient(u, d)) - two_thirds * raise(d.K, c.g_uu);
  return from_shift - 2 * einsum<"ij,j->i">(A_uu, d.alpha) + 2 * u.alpha * A_divergence;
}

/// d_0 alpha = -2 alpha K (1+log) or -alpha^2 K (harmonic)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T alpha_rate(const State<T>& u, Slicing slicing) {
  return (slicing == Slicing::one_plus_log ? T(-2) : -u.alpha) * u.alpha * u.K;
}

/// The Gamma driver: d_0 beta^i = B^i and d_0 B^i = (3/4) d_0 Gamma^i - eta B^i
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Vector<T> B_rate(const State<T>& u, const Vector<T>& d0_Gamma, double eta) {
  return T(0.75) * d0_Gamma - T(eta) * u.B;
}

/// d_0 of every variable, with the Gamma driver for the shift.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION State<T> rates(const State<T>& u, const FirstDerivatives<T>& d,
                                           const SecondDerivatives<T>& dd, const Gauge& gauge) {
  const Connection<T> c(u.g, d.g);
  const Symmetric<T> P = scaled_ricci(u, d, dd, c);
  const Symmetric<T> Q = scaled_lapse_hessian(u, d, dd, c);
  const Vector<T> d0_Gamma = Gamma_rate(u, d, dd, c);
  return {.W = W_rate(u, d),
          .g = g_rate(u, d),
          .K = K_rate(u, c, Q),
          .A = A_rate(u, d, c, P, Q),
          .Gamma = d0_Gamma,
          .alpha = alpha_rate(u, gauge.slicing),
          .beta = u.B,
          .B = B_rate(u, d0_Gamma, gauge.eta)};
}

}  // namespace dashi::bssn
