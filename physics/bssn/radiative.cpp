#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <dashi/physics/bssn/stage.hpp>
#include <numbers>

namespace dashi::bssn {
namespace {

/// A second-order first derivative: near_weight (f[near] - f) + far_weight (f[far] - f).
struct ThreePoint {
  int near = 0, far = 0;
  Real near_weight = 0, far_weight = 0;
};

/// Beyond a face the stencil looks inwards, which is upwind for an outgoing wave. Along the face it is centred.
ThreePoint three_point(int side, Real inverse_h) {
  if (inverse_h == 0) return {};
  if (side == 0) return {1, -1, inverse_h / 2, -inverse_h / 2};
  const Real outwards = static_cast<Real>(side) * inverse_h;
  return {-side, -2 * side, -2 * outwards, outwards / 2};
}

struct RadiativeKernel {
  Stage stage;
  Block block;
  Box box;
  Kokkos::Array<ThreePoint, 3> stencils;
  Shift shift;
  /// Of the lapse and K. Everything else leaves at the speed of light.
  Real gauge_speed;

  KOKKOS_FUNCTION void operator()(Index p, Index j, Index k) const {
    const Site here = pack_at(box, p, j, k);
    const auto x = block.position(here);
    const Pack inverse_r = Pack(Real(1)) / sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
    Values<Pack> rate;
    store_state(rate, flat_space<Pack>());
    DASHI_KEEP_ROLLED
    for (int n = 0; n < var::count; ++n) {
      const auto at = cursor_at(stage.source, here).variable(n);
      const Pack f = at.load();
      Pack sum = f - rate.of[n];
      unroll<3>([&](int axis) DASHI_INLINE {
        const ThreePoint& s = stencils[axis];
        sum = sum + x[axis] * (s.near_weight * (at.shifted(axis, s.near).load() - f) +
                               s.far_weight * (at.shifted(axis, s.far).load() - f));
      });
      const Real speed = n == var::alpha || n == var::K ? gauge_speed : 1;
      rate.of[n] = -speed * inverse_r * sum;
    }
    apply_shift_choice(shift, rate);
    advance(stage, here, rate);
  }
};

}  // namespace

std::vector<RadiativeZone> radiative_zones(const Block& block, const Boundaries& boundaries) {
  const Box global = block.global_interior();
  const Box all = block.all();
  std::vector<RadiativeZone> zones{{block.interior, {0, 0, 0}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!block.geometry.active(axis)) continue;
    // Each zone so far, the interior included, continues beyond this axis' faces.
    for (RadiativeZone zone : std::vector(zones)) {
      if (global.lo[axis] == 0 && boundaries[axis][0] == Rule::radiative) {
        zone.side[axis] = -1;
        zones.push_back({zone.box.with_range(axis, all.lo[axis], block.interior.lo[axis]), zone.side});
      }
      if (global.hi[axis] == block.geometry.size[axis] && boundaries[axis][1] == Rule::radiative) {
        zone.side[axis] = 1;
        zones.push_back({zone.box.with_range(axis, block.interior.hi[axis], all.hi[axis]), zone.side});
      }
    }
  }
  zones.erase(zones.begin());
  return zones;
}

void advance_radiative(const Exec& exec, const Block& block, const RadiativeZone& zone, const Gauge& gauge,
                       const Stage& stage) {
  const InverseSpacing inverse_h = inverse_spacing(block.geometry);
  const RadiativeKernel kernel{stage,
                               block,
                               zone.box,
                               {three_point(zone.side[0], inverse_h[0]), three_point(zone.side[1], inverse_h[1]),
                                three_point(zone.side[2], inverse_h[2])},
                               gauge.shift,
                               gauge.slicing == Slicing::one_plus_log ? std::numbers::sqrt2_v<Real> : 1};
  for_each("dashi::bssn::radiative", pack_policy(exec, zone.box, {var::count, 1}), kernel, {.min_elems = 32});
}

}  // namespace dashi::bssn
