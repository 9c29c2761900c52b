// One Runge-Kutta stage at one pack.
#pragma once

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

  Stage(const Block& block, const Box& box, const Eos& eos, const Source& source, const StageInput& input)
      : block_(block),
        box_(box),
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

  Policy policy(const Exec& exec) const { return pack_policy(exec, box_, {var::count, reach}); }

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, Index j, Index k, const Sink& sink) const {
    const Site here = pack_at(box_, p, j, k);
    const auto start = cursor_at(start_, here);
    const auto previous = cursor_at(previous_, here);
    start.template prefetch_ahead<var::count>();
    prefetch_leading_edge(previous);

    Conserved<Pack> change;
    unroll<var::count>([&](int n) DASHI_INLINE { change[n] = Pack(Real(0)); });
    if (block_.geometry.active(0)) add_flux_difference<0>(previous, change);
    if (block_.geometry.active(1)) add_flux_difference<1>(previous, change);
    if (block_.geometry.active(2)) add_flux_difference<2>(previous, change);
    if (has_source_) add_sources(load_primitive(previous), here, change);

    Conserved<Pack> u = to_conserved(load_primitive(start));
    unroll<var::count>([&](int n) DASHI_INLINE { u[n] = u[n] + change[n]; });
    u[var::ph] = damping_ * u[var::ph];
    sink(here, to_primitive(u));
  }

 private:
  /// The layer that the stencil is about to enter. In 3-D the two rows asked for sweep the tile's halo rows too.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_leading_edge(const Cursor<const Real>& centre) const {
    const auto edge = centre.shifted(last_axis_, reach);
    if (last_axis_ == 2 && box_.lane_axis == 0 && block_.geometry.active(1)) {
      edge.shifted(1, -reach).prefetch_ahead<var::count>();
      edge.shifted(1, reach).prefetch_ahead<var::count>();
    } else {
      edge.prefetch_ahead<var::count>();
    }
  }

  template <int D>
  KOKKOS_FORCEINLINE_FUNCTION void add_flux_difference(const Cursor<const Real>& centre,
                                                       Conserved<Pack>& change) const {
    const auto flux_at = [&](Index offset) DASHI_INLINE {
      const Primitive<Pack> q = load_primitive(centre.shifted(D, offset));
      return flux<D>(q, Pack(eos_.pressure(q.ro, q.ei)), cleaning_speed_squared_);
    };
    const auto add = [&](Index offset, Real weight) DASHI_INLINE {
      const Conserved<Pack> ahead = flux_at(offset);
      const Conserved<Pack> behind = flux_at(-offset);
      unroll<var::count>([&](int n) DASHI_INLINE { change[n] = fma(Pack(weight), ahead[n] - behind[n], change[n]); });
    };
    add(1, near_weight * weight_[D]);
    add(2, far_weight * weight_[D]);
  }

  /// A force does work v . f on the total energy, so it leaves the internal energy alone.
  KOKKOS_FORCEINLINE_FUNCTION void add_sources(const Primitive<Pack>& q, const Site& here,
                                               Conserved<Pack>& change) const {
    const Forcing<Pack> forcing = source_(q, block_, here);
    unroll<3>([&](int a) DASHI_INLINE { change[var::v + a] = change[var::v + a] + dt_ * forcing.force[a]; });
    change[var::ei] = change[var::ei] + dt_ * (dot(q.v, forcing.force) + forcing.heating);
  }

  Block block_;
  Box box_;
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
