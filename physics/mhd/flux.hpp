// The fluxes of ideal MHD with hyperbolic divergence cleaning (Dedner et al. 2002).
#pragma once

#include <dashi/physics/mhd/state.hpp>

namespace dashi::mhd {

/// Fourth-order differences: dx df/dx = near_weight (f[+1] - f[-1]) + far_weight (f[+2] - f[-2]).
inline constexpr Real near_weight = Real(8) / 12, far_weight = Real(-1) / 12;

/// The flux along axis D, given the gas pressure p and the square of the cleaning speed c_h:
///   F(rho) = rho v_d
///   F(m_a) = rho v_a v_d - B_a B_d / 4 pi + delta_ad (p + B^2 / 8 pi)
///   F(B_a) = v_d B_a - v_a B_d + delta_ad psi
///   F(E)   = (E + p + B^2 / 8 pi) v_d - (v . B) B_d / 4 pi
///   F(psi) = c_h^2 B_d
template <int D, class T>
KOKKOS_FORCEINLINE_FUNCTION Conserved<T> flux(const Primitive<T>& q, const T& p, Real cleaning_speed_squared) {
  const T mass_flux = q.ro * q.v[D];
  const T tension = -over_4pi * q.b[D];
  const T total_pressure = p + magnetic_energy(q);
  Conserved<T> f;
  f[var::ro] = mass_flux;
  unroll<3>([&](int a) DASHI_INLINE {
    const T stress = a == D ? fma(tension, q.b[a], total_pressure) : tension * q.b[a];
    f[var::v + a] = fma(mass_flux, q.v[a], stress);
    f[var::b + a] = a == D ? q.ph : q.v[D] * q.b[a] - q.v[a] * q.b[D];
  });
  f[var::ei] = fma(total_energy(q) + total_pressure, q.v[D], tension * dot(q.v, q.b));
  f[var::ph] = cleaning_speed_squared * q.b[D];
  return f;
}

}  // namespace dashi::mhd
