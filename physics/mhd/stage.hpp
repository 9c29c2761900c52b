// One Runge-Kutta stage in one brick.
#pragma once

#include <dashi/core/exec/bricks.hpp>
#include <dashi/core/exec/tiles.hpp>
#include <dashi/physics/mhd/flux.hpp>
#include <dashi/physics/mhd/sources.hpp>

namespace dashi::mhd {

struct StageInput {
  /// The state at the start of the step.
  ConstFields start;
  /// The previous stage's result, with its ghosts.
  ConstFields previous;
  /// alpha dt
  double dt = 0;
  double cleaning_speed = 0;
  /// What psi is multiplied by.
  double damping = 1;
};

/// U = U(start) + dt (S(previous) - div F(previous)), then psi is damped.
template <class Eos, class Source>
class Stage {
 public:
  using Registers = GpuRegisters<128>;
  static constexpr Tuning tuning{.min_elems = 1};

  Stage(const Exec& exec, const Block& block, const Box& box, const Eos& eos, const Source& source,
        const StageInput& input)
      : block_(block),
        bricks_(exec, box, Fluxes::remembered),
        eos_(eos),
        source_(source),
        has_source_(source.active()),
        start_(input.start),
        previous_(input.previous),
        dt_(static_cast<Real>(input.dt)),
        cleaning_speed_squared_(static_cast<Real>(input.cleaning_speed * input.cleaning_speed)),
        damping_(static_cast<Real>(input.damping)),
        last_axis_(block.geometry.last_active_axis()) {
    for (int d = 0; d < 3; ++d) weight_[d] = static_cast<Real>(-input.dt / block.geometry.spacing(d));
  }

  Policy policy(const Exec& exec) const { return bricks_.policy(exec); }

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, Index j, Index k, const Sink& sink) const {
    const Fluxes fluxes(bricks_);
    bricks_.visit(p, j, k, [&](const Place& place) DASHI_INLINE { sink(place.site, updated(place, fluxes)); });
  }

 private:
  using Fluxes = Neighbours<var::count>;

  KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> updated(const Place& place, const Fluxes& fluxes) const {
    const Site& here = place.site;
    const auto start = cursor_at(start_, here);
    const auto previous = cursor_at(previous_, here);
    start.template prefetch_ahead<var::count>();
    prefetch_leading_edge(previous);

    Conserved<Pack> change;
    unroll<var::count>([&](int n) DASHI_INLINE { change[n] = Pack(Real(0)); });
    if (block_.geometry.active(0)) add_flux_difference<0>(previous, place, fluxes, change);
    if (block_.geometry.active(1)) add_flux_difference<1>(previous, place, fluxes, change);
    if (block_.geometry.active(2)) add_flux_difference<2>(previous, place, fluxes, change);
    if (has_source_) add_sources(load_primitive(previous), here, change);

    Conserved<Pack> u = to_conserved(load_primitive(start));
    unroll<var::count>([&](int n) DASHI_INLINE { u[n] = u[n] + change[n]; });
    u[var::ph] = damping_ * u[var::ph];
    return to_primitive(u);
  }

  /// The layer that the stencil is about to enter. In 3-D the two rows asked for sweep the tile's halo rows too.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_leading_edge(const Cursor<const Real>& centre) const {
    const auto edge = centre.shifted(last_axis_, reach);
    if (last_axis_ == 2 && bricks_.box().lane_axis == 0 && block_.geometry.active(1)) {
      edge.shifted(1, -reach).prefetch_ahead<var::count>();
      edge.shifted(1, reach).prefetch_ahead<var::count>();
    } else {
      edge.prefetch_ahead<var::count>();
    }
  }

  template <int D>
  KOKKOS_FORCEINLINE_FUNCTION void add_flux_difference(const Cursor<const Real>& centre, const Place& place,
                                                       const Fluxes& fluxes, Conserved<Pack>& change) const {
    const auto flux_at = [this, centre](Index offset) DASHI_INLINE {
      const Primitive<Pack> q = load_primitive(centre.shifted(D, offset));
      return flux<D>(q, Pack(eos_.pressure(q.ro, q.ei)), cleaning_speed_squared_);
    };
    const Pack near(near_weight * weight_[D]);
    const Pack far(far_weight * weight_[D]);
    fluxes.pairs<D>(place, flux_at, [&](int distance, int n, const Pack& ahead, const Pack& behind) DASHI_INLINE {
      change[n] = fma(distance == 1 ? near : far, ahead - behind, change[n]);
    });
  }

  /// A force does work v . f on the total energy, so it leaves the internal energy alone.
  KOKKOS_FORCEINLINE_FUNCTION void add_sources(const Primitive<Pack>& q, const Site& here,
                                               Conserved<Pack>& change) const {
    const Forcing<Pack> forcing = source_(q, block_, here);
    unroll<3>([&](int a) DASHI_INLINE { change[var::v + a] = change[var::v + a] + dt_ * forcing.force[a]; });
    change[var::ei] = change[var::ei] + dt_ * (dot(q.v, forcing.force) + forcing.heating);
  }

  Block block_;
  Bricks bricks_;
  Eos eos_;
  Source source_;
  bool has_source_;
  ConstFields start_, previous_;
  Real dt_, cleaning_speed_squared_, damping_;
  int last_axis_;
  /// -dt / dx
  Vector<Real> weight_{};
};

}  // namespace dashi::mhd
