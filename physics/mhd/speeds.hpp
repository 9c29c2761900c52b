// How fast signals travel.
#pragma once

#include <dashi/physics/mhd/state.hpp>

namespace dashi::mhd {

struct SpeedWeights {
  Real sound = 1;
  Real flow = 1;
  Real alfven = 1;
};

/// c_s + |v| + c_A, each with its weight, where c_A^2 = B^2 / (4 pi rho).
template <class T, class Eos>
KOKKOS_FORCEINLINE_FUNCTION T signal_speed(const Primitive<T>& q, const Eos& eos, const SpeedWeights& weight = {}) {
  return weight.sound * eos.sound_speed(q.ro, q.ei) + weight.flow * sqrt(dot(q.v, q.v)) +
         weight.alfven * sqrt(over_4pi * dot(q.b, q.b) / q.ro);
}

/// `speed` where the state is finite with positive density and energy, and infinity elsewhere. A maximum drops NaN but
/// keeps infinity, so the reduction that finds the time step also finds a broken state.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T infinite_if_unphysical(const T& speed, const Primitive<T>& q) {
  const T zero(Real(0));
  // A non-finite v or B has already made the speed so. 0 * x is zero only for finite x.
  const T residue = zero * speed + zero * q.ro + zero * q.ei + zero * q.ph;
  return select(q.ro > zero && q.ei > zero && residue == zero, speed, T(Kokkos::Experimental::infinity_v<Real>));
}

}  // namespace dashi::mhd
