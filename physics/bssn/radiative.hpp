// The radiative boundary: ghost cells beyond such a face evolve by d_t f = -v (x^i d_i f + f - f0) / r.
#pragma once

#include <dashi/core/grid/stencil.hpp>
#include <dashi/physics/bssn/runge_kutta.hpp>
#include <numbers>

namespace dashi::bssn {

/// Ghost cells beyond one radiative face, or beyond the two or three that meet at an edge or a corner.
struct RadiativeZone {
  Box box;
  /// Along each axis: -1 below the domain, +1 above it, 0 within its range.
  Kokkos::Array<int, 3> side{};
};

/// A second-order first derivative: near_weight (f[near] - f) + far_weight (f[far] - f).
struct ThreePoint {
  int near = 0, far = 0;
  Real near_weight = 0, far_weight = 0;
};

/// Beyond a face the stencil looks inwards, which is upwind for an outgoing wave. Along the face it is centred.
inline ThreePoint three_point(int side, Real inverse_h) {
  if (inverse_h == 0) return {};
  if (side == 0) return {1, -1, inverse_h / 2, -inverse_h / 2};
  const Real outwards = static_cast<Real>(side) * inverse_h;
  return {-side, -2 * side, -2 * outwards, outwards / 2};
}

/// The rule as it applies in one zone.
struct RadiativeRule {
  Block block;
  Box box;
  Kokkos::Array<ThreePoint, 3> stencils{};
  Shift shift = Shift::gamma_driver;
  /// Of the lapse and K. Everything else leaves at the speed of light.
  Real gauge_speed = 1;

  RadiativeRule() = default;
  RadiativeRule(const Block& of_block, const RadiativeZone& zone, const Gauge& gauge)
      : block(of_block),
        box(zone.box),
        shift(gauge.shift),
        gauge_speed(gauge.slicing == Slicing::one_plus_log ? std::numbers::sqrt2_v<Real> : 1) {
    const InverseSpacing inverse_h = inverse_spacing(block.geometry);
    for (int axis = 0; axis < 3; ++axis) stencils[axis] = three_point(zone.side[axis], inverse_h[axis]);
  }

  DASHI_OUTLINED_FUNCTION void advance_pack(const Stage& stage, const Site& here) const {
    const auto x = block.position(here);
    const Pack inverse_r = Pack(Real(1)) / sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
    const auto source = cursor_at(stage.source, here);
    const Kokkos::Array<ThreePoint, 3> s = stencils;
    Values<Pack> rate;
    store_state(rate, flat_space<Pack>());
    DASHI_KEEP_ROLLED
    for (int n = 0; n < var::count; ++n) {
      const Pack f = source.load(n);
      Pack sum = f - rate.of[n];
      unroll<3>([&](int i) DASHI_INLINE {
        const Pack near = source.shifted(i, s[i].near).load(n) - f;
        const Pack far = source.shifted(i, s[i].far).load(n) - f;
        sum = sum + x[i] * (s[i].near_weight * near + s[i].far_weight * far);
      });
      const Real speed = n == var::alpha || n == var::K ? gauge_speed : 1;
      rate.of[n] = -speed * inverse_r * sum;
    }
    apply_shift_choice(shift, rate);
    advance(stage, here, rate);
  }
};

}  // namespace dashi::bssn
