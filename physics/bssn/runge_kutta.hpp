// Classical RK4 on three copies of the state, with the algebraic constraints enforced after each stage.
//
//   stage   rate from   result                overwrites
//   0       y           Y1 = y + dt k1 / 2
//   1       Y1          Y2 = y + dt k2 / 2
//   2       Y2          Y3 = y + dt k3        y;  and S = y + dt (k1 + 2 k2 + 2 k3) / 6 overwrites Y1
//   3       Y3          S + dt k4 / 6         S
//
// No running sum passes through memory in the first two stages, because k1 and k2 can be read back from Y1 and Y2.
// For that, two numbers a stage record what enforcing the constraints changed.
#pragma once

#include <dashi/core/exec/rows.hpp>
#include <dashi/physics/bssn/constraints.hpp>

namespace dashi::bssn {

inline constexpr int stage_count = 4;
/// The variables of Stage::projections.
inline constexpr int projection_count = 4;

/// One stage: target = base + step * (the rate of source). All fields lie on the same block.
struct Stage {
  int index;
  Real step;
  ConstFields source, base;
  Fields target;
  /// Y1, which stage 2 replaces by S.
  Fields sum;
  Fields projections;
  /// Set to 1 by the last stage if it stores a value that is not finite.
  Kokkos::View<int, Memory> failed;
  /// Whether to write the target past the caches.
  bool streams = false;
};

namespace detail {

/// The result of stage 0 or 1, as it was before the constraints were enforced.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Values<Pack> load_unprojected(const Cursor<T>& result, const Cursor<Real>& projection) {
  State<Pack> u = load_state(result);
  undo({projection.load(0), projection.load(1)}, u.g, u.A);
  Values<Pack> values;
  store_state(values, u);
  return values;
}

/// S = y + ((Y1 - y) + 2 (Y2 - y) + dt k3) / 3
KOKKOS_FORCEINLINE_FUNCTION void store_sum(const Stage& stage, const Site& here, const Values<Pack>& k3) {
  const auto base = cursor_at(stage.base, here);
  const auto sum = cursor_at(stage.sum, here);
  const auto projections = cursor_at(stage.projections, here);
  const Values<Pack> Y1 = load_unprojected(sum, projections);
  const Values<Pack> Y2 = load_unprojected(cursor_at(stage.source, here), projections.variable(2));
  const Pack dt(stage.step);
  Values<Pack> S;
  unroll<var::count>([&](int n) DASHI_INLINE {
    const Pack y = base.load(n);
    const Pack changes = fma(dt, k3.of[n], fma(Pack(Real(2)), Y2.of[n] - y, Y1.of[n] - y));
    S.of[n] = fma(Pack(+one_third), changes, y);
  });
  sum.store_all(S.of);
}

KOKKOS_FORCEINLINE_FUNCTION bool is_finite(const Values<Pack>& values, const Site& here) {
  // 0 * x is NaN unless x is finite. Four sums, so that none waits for another.
  const Pack zero(Real(0));
  Kokkos::Array<Pack, 4> sums{zero, zero, zero, zero};
  unroll<var::count>([&](int n) DASHI_INLINE { sums[n % 4] = fma(zero, values.of[n], sums[n % 4]); });
  return !any_lane(!(here.inside_or((sums[0] + sums[1]) + (sums[2] + sums[3]), 0) == zero));
}

}  // namespace detail

/// Completes the stage in one pack, given d_t of its variables.
DASHI_OUTLINED_FUNCTION void advance(const Stage& stage, const Site& here, const Values<Pack>& rate) {
  if (stage.index == 2) detail::store_sum(stage, here, rate);

  const auto base = cursor_at(stage.base, here);
  const Pack step(stage.step);
  Values<Pack> next;
  unroll<var::count>([&](int n) DASHI_INLINE { next.of[n] = fma(step, rate.of[n], base.load(n)); });
  State<Pack> u = load_state(next);
  const Projection<Pack> projection = enforce_algebraic_constraints(u.g, u.A);
  store_state(next, u);

  const auto target = cursor_at(stage.target, here);
  stage.streams ? target.stream_all(next.of) : target.store_all(next.of);
  if (stage.index < 2) {
    store(stage.projections, here, 2 * stage.index, projection.scale);
    store(stage.projections, here, 2 * stage.index + 1, projection.trace_part);
  } else if (stage.index == stage_count - 1 && !detail::is_finite(next, here)) {
    Kokkos::atomic_store(stage.failed.data(), 1);
  }
}

/// Asks for `Count` variables of one pack.
template <int Count, class View>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_variables(const View& fields, const Site& site, int first = 0) {
  const auto at = cursor_at(fields, site);
  unroll<Count>([&](int n) DASHI_INLINE { prefetch(at.variable(first + n).cell); });
}

/// Asks for what advance will read, or write through the cache, at `site`.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_for_advance(const Stage& stage, const Site& site) {
  if (stage.index > 0) prefetch_variables<var::count>(stage.base, site);
  if (stage.index < 2) {
    prefetch_variables<2>(stage.projections, site, 2 * stage.index);
    if (!stage.streams) prefetch_variables<var::count>(stage.target, site);
  } else if (stage.index == 2) {
    prefetch_variables<projection_count>(stage.projections, site);
    prefetch_variables<var::count>(stage.sum, site);
  }
}

/// Under a zero shift, beta and B keep their values.
KOKKOS_FORCEINLINE_FUNCTION void apply_shift_choice(Shift shift, Values<Pack>& rate) {
  if (shift != Shift::zero) return;
  store_tensor(rate, var::beta, Vector<Pack>::zero());
  store_tensor(rate, var::B, Vector<Pack>::zero());
}

}  // namespace dashi::bssn
