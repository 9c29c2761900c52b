// Christoffel symbols and the Ricci tensor of any three-metric. Derivative indices come first: dg(k, i, j) = d_k g_ij.
#pragma once

#include <dashi/core/tensor/metric.hpp>

namespace dashi::bssn {

template <class T>
using Christoffel = Tensor<T, 1, 2>;

/// C_ijk = d_(j g_k)i - d_i g_jk / 2
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Christoffel<T> christoffel_first_kind(const Gradient<Symmetric<T>>& dg) {
  return einsum<"jki->i(jk)">(dg) - T(0.5) * dg;
}

/// C^i_jk = g^il C_ljk
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Christoffel<T> christoffel_second_kind(const Symmetric<T>& g_uu,
                                                                   const Christoffel<T>& C_ddd) {
  return einsum<"il,ljk->i{jk}">(g_uu, C_ddd);
}

/// What follows from a metric and its first derivatives. A suffix tells which indices are up and which are down.
template <class T>
struct Connection {
  Symmetric<T> g_uu;
  Christoffel<T> C_ddd;
  Christoffel<T> C_udd;
  /// C^i = g^jk C^i_jk
  Vector<T> C_u;

  KOKKOS_FORCEINLINE_FUNCTION Connection(const Symmetric<T>& g, const Gradient<Symmetric<T>>& dg)
      : g_uu(inverse(g)),
        C_ddd(christoffel_first_kind<T>(dg)),
        C_udd(christoffel_second_kind(g_uu, C_ddd)),
        C_u(einsum<"jk,ijk->i">(g_uu, C_udd)) {}
};

/// nabla_i nabla_j f = d_i d_j f - C^k_ij d_k f
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> covariant_hessian(const Connection<T>& c, const Vector<T>& df,
                                                           const Symmetric<T>& ddf) {
  return ddf - einsum<"kij,k->{ij}">(c.C_udd, df);
}

/// nabla_k A_ij = d_k A_ij - 2 C^l_k(i A_j)l
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Tensor<T, 1, 2> covariant_gradient(const Connection<T>& c, const Symmetric<T>& A,
                                                               const Gradient<Symmetric<T>>& dA) {
  return dA - 2 * einsum<"lki,jl->k(ij)">(c.C_udd, A);
}

/// r_ij = -g^kl d_k d_l g_ij / 2 + g_k(i d_j) Gamma^k + C^k C_(ij)k + 2 C^kl_(i C_j)kl + C^kl_i C_klj,
/// where dGamma(j, k) stands for d_j C^k. BSSN passes the derivative of its evolved Gamma^k.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> ricci(const Symmetric<T>& g, const Connection<T>& c,
                                               const Hessian<Symmetric<T>>& ddg, const Matrix<T>& dGamma) {
  const auto C_uud = einsum<"lm,kmi->kli">(c.g_uu, c.C_udd);
  return T(-0.5) * einsum<"kl,klij->{ij}">(c.g_uu, ddg) + einsum<"ki,jk->(ij)">(g, dGamma) +
         einsum<"k,ijk->(ij)">(c.C_u, c.C_ddd) + 2 * einsum<"kli,jkl->(ij)">(C_uud, c.C_ddd) +
         einsum<"kli,klj->{ij}">(C_uud, c.C_ddd);
}

/// d_j C^k = g^kl (g^mn d_j C_lmn + C_lmn d_j g^mn - C^m d_j g_lm)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> connection_gradient(const Connection<T>& c, const Gradient<Symmetric<T>>& dg,
                                                          const Hessian<Symmetric<T>>& ddg) {
  const auto dg_uu = -1 * einsum<"jmb,bn->j{mn}">(einsum<"ma,jab->jmb">(c.g_uu, dg), c.g_uu);
  const auto traced_dC = einsum<"mn,jmnl->jl">(c.g_uu, ddg) - T(0.5) * einsum<"mn,jlmn->jl">(c.g_uu, ddg);
  return einsum<"kl,jl->jk">(c.g_uu,
                             traced_dC + einsum<"lmn,jmn->jl">(c.C_ddd, dg_uu) - einsum<"m,jlm->jl">(c.C_u, dg));
}

/// The Ricci tensor from the metric alone, whatever its determinant.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Symmetric<T> ricci(const Symmetric<T>& g, const Gradient<Symmetric<T>>& dg,
                                               const Hessian<Symmetric<T>>& ddg) {
  const Connection<T> c(g, dg);
  return ricci(g, c, ddg, connection_gradient(c, dg, ddg));
}

}  // namespace dashi::bssn
