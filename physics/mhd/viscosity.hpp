// Slope-limited diffusion (Rempel 2014, ApJ 789, 132).
#pragma once

#include <dashi/core/exec/pack.hpp>

namespace dashi::mhd {

struct Limiter {
  /// epsilon: 1 is the minmod limiter, 2 the monotonised central one.
  Real slope_limit = 1;
  /// h: how steeply diffusion is switched off where the solution is smooth.
  Real steepness = 1;
};

/// Half of minmod(eps behind, eps ahead, (behind + ahead) / 2), from the differences to a cell's two neighbours.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T half_slope(const T& behind, const T& ahead, const Limiter& limiter) {
  const T zero(Real(0));
  const T a = (limiter.slope_limit / 2) * behind;
  const T b = (limiter.slope_limit / 2) * ahead;
  // Both bounds are zero unless the differences share a sign.
  return max(min(Real(0.25) * (behind + ahead), max(min(a, b), zero)), min(max(a, b), zero));
}

/// Phi J at a face, where J is the jump left by the two cells' slopes and `difference` that between their centres:
///   r = min(1, J / difference),   Phi = max(0, 1 + h (r - 1)) if r > 0, else 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T switched_jump(const T& difference, const T& half_slopes, const Limiter& limiter) {
  const T zero(Real(0));
  const T one(Real(1));
  const T jump = difference - half_slopes;
  const T size = max(abs(difference), T(Real(1e-20)));
  // A GPU divides slowly when the numerator is zero, as it is wherever a variable is uniform.
  const T ratio = min(jump * (one / select(difference < zero, -size, size)), one);
  const T phi = max(fma(T(limiter.steepness), ratio - one, one), zero);
  return select(ratio > zero, phi * jump, zero);
}

}  // namespace dashi::mhd
