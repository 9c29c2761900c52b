// The variables and their derivatives at one point. T is Real or Pack.
#pragma once

#include <dashi/core/tensor/metric.hpp>
#include <dashi/core/tensor/tensor_field.hpp>
#include <dashi/physics/bssn/variables.hpp>

namespace dashi::bssn {

/// In terms of the physical metric gamma_ij and the extrinsic curvature K_ij.
template <class T>
struct State {
  T W;              ///< (det gamma)^(-1/6)
  Symmetric<T> g;   ///< the conformal metric W^2 gamma_ij
  T K;              ///< gamma^ij K_ij
  Symmetric<T> A;   ///< W^2 (K_ij - gamma_ij K / 3)
  Vector<T> Gamma;  ///< the evolved copy of g^jk C^i_jk
  T alpha;          ///< the lapse
  Vector<T> beta;   ///< the shift
  Vector<T> B;      ///< the shift's driver
};

/// The first derivatives that the right-hand sides need. The derivative's index is first: beta(j, k) is d_j beta^k.
template <class T>
struct FirstDerivatives {
  Gradient<T> W, K, alpha;
  Gradient<Symmetric<T>> g;
  Gradient<Vector<T>> Gamma, beta;
};

template <class T>
struct SecondDerivatives {
  Hessian<T> W, alpha;
  Hessian<Symmetric<T>> g;
  Hessian<Vector<T>> beta;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION State<T> flat_space() {
  const Vector<T> zero = Vector<T>::zero();
  return {T(1), identity<T>(), T(0), Symmetric<T>::zero(), zero, T(1), zero, zero};
}

/// `source` is a Cursor, or has its load().
template <class T = Pack, class Source>
KOKKOS_FORCEINLINE_FUNCTION State<T> load_state(const Source& source) {
  return {source.load(var::W),
          load_tensor<Symmetric<T>>(source, var::g),
          source.load(var::K),
          load_tensor<Symmetric<T>>(source, var::A),
          load_tensor<Vector<T>>(source, var::Gamma),
          source.load(var::alpha),
          load_tensor<Vector<T>>(source, var::beta),
          load_tensor<Vector<T>>(source, var::B)};
}

template <class T, class Target>
KOKKOS_FORCEINLINE_FUNCTION void store_state(Target&& target, const State<T>& u) {
  target.store(var::W, u.W);
  store_tensor(target, var::g, u.g);
  target.store(var::K, u.K);
  store_tensor(target, var::A, u.A);
  store_tensor(target, var::Gamma, u.Gamma);
  target.store(var::alpha, u.alpha);
  store_tensor(target, var::beta, u.beta);
  store_tensor(target, var::B, u.B);
}

/// One number for each variable, by position: for loops that treat them all alike.
template <class T>
struct Values {
  Kokkos::Array<T, var::count> of;

  KOKKOS_FORCEINLINE_FUNCTION T load(int variable) const { return of[variable]; }
  KOKKOS_FORCEINLINE_FUNCTION void store(int variable, const T& value) { of[variable] = value; }
};

}  // namespace dashi::bssn
