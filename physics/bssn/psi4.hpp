// The Weyl scalar Psi4. Notation as in equations.hpp; gamma is the physical metric and D its derivative.
#pragma once

#include <dashi/physics/bssn/equations.hpp>

namespace dashi::bssn {

/// Three right-handed vectors.
template <class T>
struct Triad {
  Vector<T> r, theta, phi;
};

/// Gram-Schmidt in the metric gamma, starting with r.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Triad<T> orthonormalised(const Triad<T>& seed, const Symmetric<T>& gamma) {
  const auto unit = [&](const Vector<T>& v) DASHI_INLINE { return v / sqrt(dot(v, v, gamma)); };
  const Vector<T> r = unit(seed.r);
  const Vector<T> theta = unit(seed.theta - dot(r, seed.theta, gamma) * r);
  return {r, theta, unit(seed.phi - dot(r, seed.phi, gamma) * r - dot(theta, seed.phi, gamma) * theta)};
}

/// The directions of spherical coordinates at x. On the z axis phi is taken as 0, and at the origin theta too.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Triad<T> spherical_directions(const Vector<T>& x) {
  const T zero(0);
  const auto is_on_axis = abs(x[0]) + abs(x[1]) == zero;
  const Vector<T> r{{x[0], x[1], select(is_on_axis && x[2] == zero, T(1), x[2])}};
  const Vector<T> phi{{-x[1], select(is_on_axis, T(1), x[0]), zero}};
  return {r, {{phi[1] * r[2], -phi[0] * r[2], phi[0] * r[1] - phi[1] * r[0]}}, phi};
}

/// [mkl] X_klj, with the permutation symbol [mkl].
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Matrix<T> curl(const Tensor<T, 1, 2>& X) {
  return Matrix<T>::generate([&](int n) DASHI_INLINE {
    const int m = n / 3, j = n % 3, k = (m + 1) % 3, l = (m + 2) % 3;
    return X(k, l, j) - X(l, k, j);
  });
}

/// The electric and magnetic parts of the Weyl tensor, with the metric in which to project them.
template <class T>
struct Weyl {
  Symmetric<T> gamma, E;
  Matrix<T> F;
};

/// E_ij = R_ij + K K_ij - K_ik K^k_j and F_ij = gamma_im epsilon^mkl D_k K_lj, where epsilon^xyz = W^3.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Weyl<T> weyl_tensor(const State<T>& u, const FirstDerivatives<T>& d,
                                                const Gradient<Symmetric<T>>& dA, const Symmetric<T>& P) {
  const T W = max(u.W, T(+smallest_W));
  const auto times = [](const Vector<T>& v, const Symmetric<T>& X) DASHI_INLINE { return einsum<"k,ij->k{ij}">(v, X); };
  const Symmetric<T> gamma = u.g / (W * W);
  const auto d_gamma = d.g / (W * W) - 2 * times(log_W_gradient(u, d), gamma);
  const Symmetric<T> K_dd = (u.A + one_third * u.K * u.g) / (W * W);
  const auto dK_dd = (dA + one_third * (u.K * d.g + times(d.K, u.g))) / (W * W) - 2 * times(log_W_gradient(u, d), K_dd);

  const Connection<T> physical(gamma, d_gamma);
  const Matrix<T> K_ud = einsum<"ik,kj->ij">(physical.g_uu, K_dd);
  return {.gamma = gamma,
          .E = P / (W * W) + u.K * K_dd - einsum<"ik,kj->{ij}">(K_dd, K_ud),
          .F = W * W * W * einsum<"im,mj->ij">(gamma, curl(covariant_gradient(physical, K_dd, dK_dd)))};
}

template <class T>
struct Psi4 {
  T real, imaginary;
};

/// Psi4 = -(E_ij - i F_ij) m^i m^j with m = (e_theta - i e_phi) / sqrt(2), on the triad made from `directions`.
/// An outgoing wave has Psi4 = d_t^2 (h_+ - i h_x).
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Psi4<T> psi4(const Weyl<T>& weyl, const Triad<T>& directions) {
  const Triad<T> e = orthonormalised(directions, weyl.gamma);
  // m^i m^j = plus^ij - i cross^ij
  const Symmetric<T> plus = T(0.5) * (einsum<"i,j->{ij}">(e.theta, e.theta) - einsum<"i,j->{ij}">(e.phi, e.phi));
  const Symmetric<T> cross = einsum<"i,j->(ij)">(e.theta, e.phi);
  return {einsum<"ij,ij">(weyl.F, cross) - einsum<"ij,ij">(weyl.E, plus),
          einsum<"ij,ij">(weyl.E, cross) + einsum<"ij,ij">(weyl.F, plus)};
}

}  // namespace dashi::bssn
