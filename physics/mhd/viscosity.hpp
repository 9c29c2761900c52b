// Slope-limited diffusion (Rempel 2014, ApJ 789, 132): its point functions, and one pass along one axis at one pack.
#pragma once

#include <dashi/core/grid/geometry.hpp>
#include <dashi/physics/mhd/state.hpp>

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
  const T ratio = min(jump / select(difference < zero, -size, size), one);
  const T phi = max(fma(T(limiter.steepness), ratio - one, one), zero);
  return select(ratio > zero, phi * jump, zero);
}

/// The net inflow to the middle one of five cells. `behind` and `ahead` weigh the flux through its two faces.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T diffusion(const Kokkos::Array<T, 5>& u, const T& behind, const T& ahead,
                                        const Limiter& limiter) {
  const Kokkos::Array<T, 4> d{u[1] - u[0], u[2] - u[1], u[3] - u[2], u[4] - u[3]};
  const T middle = half_slope(d[1], d[2], limiter);
  return ahead * switched_jump(d[2], middle + half_slope(d[2], d[3], limiter), limiter) -
         behind * switched_jump(d[1], half_slope(d[0], d[1], limiter) + middle, limiter);
}

struct ViscosityInput {
  /// With ghosts along `axis`.
  ConstFields state;
  /// The diffusion speed c, with one layer of ghosts.
  Field speed;
  int axis = 0;
  double dt = 0;
  Limiter limiter;
};

/// u += (dt / dx) [c Phi J / 2] across the cell, for u in (rho, rho v, B, rho e, psi), with c averaged to the faces.
/// The flux of rho e goes into the total energy, so whatever kinetic and magnetic energy is lost becomes heat.
class ViscosityPass {
 public:
  ViscosityPass(const Geometry& geometry, const ViscosityInput& input)
      : state_(input.state),
        speed_(input.speed),
        axis_(input.axis),
        weight_(static_cast<Real>(input.dt / (4 * geometry.spacing(input.axis)))),
        limiter_(input.limiter) {}

  Footprint footprint() const { return {var::count, reach, axis_}; }

  KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> operator()(const Site& here) const {
    const auto q = cursor_at(state_, here);
    const auto c = cursor_at(speed_, here);
    q.shifted(axis_, reach).prefetch_ahead<var::count>();
    c.shifted(axis_, 1).prefetch_ahead<1>();
    const Pack behind = weight_ * (c.shifted(axis_, -1).load() + c.load());
    const Pack ahead = weight_ * (c.load() + c.shifted(axis_, 1).load());

    Conserved<Pack> change;
    unroll<var::count>([&](int n) DASHI_INLINE {
      const bool is_per_mass = (n >= var::v && n < var::b) || n == var::ei;
      Kokkos::Array<Pack, 5> u;
      unroll<5>([&](int i) DASHI_INLINE {
        const auto cell = q.shifted(axis_, i - 2);
        u[i] = is_per_mass ? cell.load(var::ro) * cell.load(n) : cell.load(n);
      });
      change[n] = diffusion(u, behind, ahead, limiter_);
    });
    Conserved<Pack> u = to_conserved(load_primitive(q));
    unroll<var::count>([&](int n) DASHI_INLINE { u[n] = u[n] + change[n]; });
    return to_primitive(u);
  }

 private:
  ConstFields state_;
  Field speed_;
  int axis_;
  Real weight_;
  Limiter limiter_;
};

}  // namespace dashi::mhd
