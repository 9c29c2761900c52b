// One pass of slope-limited diffusion along one axis.
#pragma once

#include <dashi/core/exec/strip.hpp>
#include <dashi/core/exec/tiles.hpp>
#include <dashi/core/grid/geometry.hpp>
#include <dashi/physics/mhd/state.hpp>
#include <dashi/physics/mhd/viscosity.hpp>

namespace dashi::mhd {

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
/// It works on strips, which halves the slopes and fluxes to be found.
template <bool AlongLanes>
class ViscosityPass {
 public:
  using Registers = GpuRegisters<80>;
  /// A strip takes 100 ns or more, so a few dozen repay a thread.
  static constexpr Tuning tuning{.min_elems = 32};

  ViscosityPass(const Geometry& geometry, const Box& box, const ViscosityInput& input)
      : strips_{box, input.axis},
        state_(input.state),
        speed_(input.speed),
        weight_(static_cast<Real>(input.dt / (4 * geometry.spacing(input.axis)))),
        limiter_(input.limiter) {}

  Policy policy(const Exec& exec) const { return strips_.policy(exec, {var::count, reach, strips_.axis}); }

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, Index j, Index k, const Sink& sink) const {
    strips_.visit(p, j, k,
                  [&](auto length, const Site& first) DASHI_INLINE { update<decltype(length)::value>(first, sink); });
  }

 private:
  static constexpr Index pitch = Strips<AlongLanes>::pitch;

  /// Variable n's conserved form, with rho e in place of E, at `offset` cells from the start of a strip.
  KOKKOS_FORCEINLINE_FUNCTION Pack diffused(const Cursor<const Real>& q, int n, bool is_per_mass, Index offset) const {
    const auto cell = q.shifted(strips_.axis, offset);
    return is_per_mass ? cell.load(var::ro) * cell.load(n) : cell.load(n);
  }

  /// Item m is the flux through the low faces of the strip's pack m, given the faces' weights.
  template <std::size_t Faces>
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Pack, Faces> fluxes(const Cursor<const Real>& q, int n,
                                                                const Kokkos::Array<Pack, Faces>& weight) const {
    // The cells below the faces; and the one above the last, unless a further lane already holds it.
    constexpr int cells = pitch == 1 ? Faces + 1 : Faces;
    const bool is_per_mass = (n >= var::v && n < var::b) || n == var::ei;
    Kokkos::Array<Pack, cells> behind;
    Kokkos::Array<Pack, cells> ahead;
    const auto find_differences = [&](bool per_mass) DASHI_INLINE {
      unroll<cells>([&](int m) DASHI_INLINE {
        const auto u = [&](Index offset) DASHI_INLINE { return diffused(q, n, per_mass, m * pitch - 1 + offset); };
        behind[m] = u(0) - u(-1);
        ahead[m] = u(1) - u(0);
      });
    };
    is_per_mass ? find_differences(true) : find_differences(false);
    Kokkos::Array<Pack, cells> slope;
    unroll<cells>([&](int m) DASHI_INLINE { slope[m] = half_slope(behind[m], ahead[m], limiter_); });
    Kokkos::Array<Pack, Faces> flux;
    unroll<Faces>([&](int m) DASHI_INLINE {
      flux[m] = weight[m] * switched_jump(ahead[m], slope[m] + strips_.one_cell_on(slope, m), limiter_);
    });
    return flux;
  }

  template <int Length, class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void update(const Site& first, const Sink& sink) const {
    const int axis = strips_.axis;
    const auto q = cursor_at(state_, first);
    const auto c = cursor_at(speed_, first);
    strips_.template prefetch_following<Length>(c, first, 1);
    Kokkos::Array<Pack, Length + 1> weight;
    unroll<Length + 1>([&](int m) DASHI_INLINE {
      weight[m] = weight_ * (c.shifted(axis, m * pitch - 1).load() + c.shifted(axis, m * pitch).load());
    });

    // All variables first, so that their waits for memory overlap.
    Kokkos::Array<Conserved<Pack>, Length> u;
    DASHI_UNROLL_ON_GPU
    for (int m = 0; m < Length; ++m) u[m] = to_conserved(load_primitive(q.shifted(axis, m * pitch)));
    DASHI_UNROLL_ON_GPU
    for (int n = 0; n < var::count; ++n) {
      strips_.template prefetch_following<Length>(q.variable(n), first, reach);
      const auto flux = fluxes(q, n, weight);
      unroll<Length>([&](int m) DASHI_INLINE { u[m][n] = u[m][n] + (strips_.one_cell_on(flux, m) - flux[m]); });
    }
    DASHI_UNROLL_ON_GPU
    for (int m = 0; m < Length; ++m) sink(first.shifted(axis, m * pitch), to_primitive(u[m]));
  }

  Strips<AlongLanes> strips_;
  ConstFields state_;
  Field::const_type speed_;
  Real weight_;
  Limiter limiter_;
};

}  // namespace dashi::mhd
