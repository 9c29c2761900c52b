// Dashi's loops against the bandwidth, a plain loop and Kokkos' default policy.
#include <dashi/core/exec/field.hpp>
#include <dashi/core/exec/unroll.hpp>
#include <support/arrays.hpp>
#include <support/benchmarks.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

Workload vector_triad(const Job& job) {
  const Triad triad{job.array_length<double>() / 3};
  return {.run = [=] { for_each("dashi::perf::triad", Exec(), triad.a, triad); },
          .bytes = triad.bytes(),
          .flops = triad.flops(),
          .limit = Limit::triad};
}

Workload field_triad(const Job& job, bool on_packs) {
  const Box box = box_with_about(job.array_length<Real>() / 3);
  const Field a = make_field(Exec(), "dashi::perf::a", box);
  const Field b = make_field(Exec(), "dashi::perf::b", box);
  const Field c = make_field(Exec(), "dashi::perf::c", box);
  const auto cell = KOKKOS_LAMBDA(Index i, Index j, Index k) { a(i, j, k) = b(i, j, k) + 3 * c(i, j, k); };
  const auto pack = KOKKOS_LAMBDA(const Site& here) { store(a, here, load(b, here) + Real(3) * load(c, here)); };
  const auto run = [=] {
    if (on_packs) return for_each("dashi::perf::triad", Exec(), packs_of(box), pack);
    for_each("dashi::perf::triad", Exec(), box, cell);
  };
  return work_on_cells(run, box.cell_count(), 3, 2);
}

constexpr Index small_length = 100;

template <class Loop>
Workload many_calls_of(const Loop& loop) {
  constexpr int calls = 1000;
  const auto run = [loop = loop]() mutable {
    for (int call = 0; call < calls; ++call) {
      loop();
      benchmark::ClobberMemory();
    }
  };
  return {.run = run, .calls = calls};
}

Workload small_plain_loop(const Job& /*job*/) {
  return many_calls_of([x = std::vector(small_length, 1.0), y = std::vector(small_length, 0.0)]() mutable {
    for (std::size_t n = 0; n < x.size(); ++n) y[n] += 3 * x[n];
  });
}

/// The lambda is made, and its Views copied, at each call, as in a user's code.
void add_scaled(const Exec& exec, const Kokkos::View<double*, Memory>& y, const Kokkos::View<double*, Memory>& x,
                bool by_dashi) {
  const auto body = KOKKOS_LAMBDA(Index n) { y(n) += 3 * x(n); };
  if (by_dashi) return for_each("dashi::perf::small", exec, y, body);
  Kokkos::parallel_for("dashi::perf::small", Kokkos::RangePolicy<Exec>(exec, 0, y.size()), body);
}

Workload small_loop(bool by_dashi) {
  const Exec exec;
  const auto x = make_array(small_length, 1.0);
  const auto y = make_array(small_length, 0.0);
  return many_calls_of([=] { add_scaled(exec, y, x, by_dashi); });
}

constexpr int gas_variables = 5;
template <class T>
using Gas = Kokkos::Array<T, gas_variables>;

/// The Euler flux of (density, momentum, energy) along an axis, and the fastest signal speed.
template <int Axis, class T>
KOKKOS_FORCEINLINE_FUNCTION Gas<T> euler_flux(const Gas<T>& u, T& speed) {
  const T volume = Real(1) / u[0];
  const T velocity = u[1 + Axis] * volume;
  const T pressure = Real(0.4) * (u[4] - Real(0.5) * volume * (u[1] * u[1] + u[2] * u[2] + u[3] * u[3]));
  speed = max(speed, abs(velocity) + sqrt(Real(1.4) * pressure * volume));
  Gas<T> flux{u[1 + Axis], u[1] * velocity, u[2] * velocity, u[3] * velocity, (u[4] + pressure) * velocity};
  flux[1 + Axis] += pressure;
  return flux;
}

/// One step of the Euler equations: a fourth-order divergence and fourth-difference dissipation, from 65 values.
/// read(axis, distance, variable) gives a neighbour's value.
template <class T, class Read>
KOKKOS_FORCEINLINE_FUNCTION Gas<T> euler_step(const Read& read) {
  const auto state_at = [&](int axis, int distance) DASHI_INLINE {
    Gas<T> u;
    unroll<gas_variables>([&](int n) DASHI_INLINE { u[n] = read(axis, distance, n); });
    return u;
  };
  const Gas<T> centre = state_at(0, 0);
  Gas<T> next = centre;
  unroll<3>([&](auto axis) DASHI_INLINE {
    T speed(Real(0));
    Gas<T> roughness;
    unroll<gas_variables>([&](int n) DASHI_INLINE { roughness[n] = Real(6) * centre[n]; });
    unroll<4>([&](int neighbour) DASHI_INLINE {
      const int distance = neighbour < 2 ? neighbour - 2 : neighbour - 1;
      const bool is_near = distance * distance == 1;
      const Real weight = Real(0.01) * (is_near ? Real(8) : Real(-0.5)) * static_cast<Real>(distance);
      const Gas<T> u = state_at(axis, distance);
      const Gas<T> flux = euler_flux<decltype(axis)::value>(u, speed);
      unroll<gas_variables>([&](int n) DASHI_INLINE {
        next[n] -= weight * flux[n];
        roughness[n] += Real(is_near ? -4 : 1) * u[n];
      });
    });
    unroll<gas_variables>([&](int n) DASHI_INLINE { next[n] -= Real(0.01) * speed * roughness[n]; });
  });
  return next;
}

/// Each rank has a cube of its own.
Workload large_stencil(Index edge, bool by_dashi) {
  const Exec exec;
  const Box box = box_of_size(cube(edge)).shifted({2, 2, 2});
  const Fields now = make_fields(exec, "dashi::perf::now", box, gas_variables);
  const Fields next = make_fields(exec, "dashi::perf::next", box, gas_variables);
  for_each(
      "dashi::perf::gas", exec, now, KOKKOS_LAMBDA(Index i, Index j, Index k, Index n) {
        now(i, j, k, n) = Real(n == 4 ? 9 : 1) + Real(0.01) * static_cast<Real>((i + 3 * j + 5 * k) % 17);
      });
  const bool streams = outgrows_cache(exec, next);
  const auto pack = KOKKOS_LAMBDA(Index p, Index j, Index k) {
    const Site here = pack_at(box, p, j, k);
    const auto cell = cursor_at(now, here);
    const auto u = euler_step<Pack>([&](int axis, int distance, int n)
                                        DASHI_INLINE { return cell.shifted(axis, distance).load(n); });
    cell.shifted(2, 2).prefetch_ahead<gas_variables>();
    if (streams) return cursor_at(next, here).stream_all(u);
    cursor_at(next, here).store_all(u);
  };
  // Kokkos' default order runs fastest in the last index on a CPU, so that is the one given to x.
  const auto cell = KOKKOS_LAMBDA(Index a, Index j, Index c) {
    const Site here{{on_gpu ? a : c, j, on_gpu ? c : a}, 1, 0};
    const auto at = cursor_at(now, here);
    const auto u = euler_step<Real>([&](int axis, int distance, int n)
                                        DASHI_INLINE { return *at.shifted(axis, distance).variable(n).cell; });
    for (int n = 0; n < gas_variables; ++n) *cursor_at(next, here).variable(n).cell = u[n];
  };
  const auto run = [=] {
    if (by_dashi) return for_each("dashi::perf::stencil", pack_policy(exec, box, {gas_variables, 2}), pack);
    Kokkos::parallel_for("dashi::perf::stencil", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>(box.lo, box.hi), cell);
  };
  // Along each axis: four fluxes of 22 flops and their sums, then the dissipation.
  constexpr Index flops = 3 * (4 * (22 + 4 * gas_variables) + 3 * gas_variables + 1);
  return work_on_cells(run, box.cell_count(), 2 * gas_variables, flops);
}

}  // namespace

void add_loops(Suite& suite) {
  suite.add("elementwise/vector", vector_triad);
  suite.add_extra("elementwise/cells", [](const Job& job) { return field_triad(job, false); });
  suite.add("elementwise/packs", [](const Job& job) { return field_triad(job, true); });
  suite.add_extra("small_loop/plain/100", small_plain_loop);
  suite.add("small_loop/dashi/100", [](const Job&) { return small_loop(true); });
  suite.add("small_loop/parallel_for/100", [](const Job&) { return small_loop(false); });
  const Index edge = suite.job().sizes.mhd_edge;
  const auto share = [](const Job& job, Index whole) {
    return std::lround(static_cast<double>(whole) / std::cbrt(static_cast<double>(job.group.size())));
  };
  suite.add(fmt::format("stencil/dashi/{}", edge),
            [=](const Job& job) { return large_stencil(share(job, edge), true); });
  for (const Index other : {Index{37}, edge}) {
    for (const bool by_dashi : {true, false}) {
      suite.add_extra(fmt::format("stencil/{}/{}", by_dashi ? "dashi" : "default_mdrange", other),
                      [=](const Job& job) { return large_stencil(share(job, other), by_dashi); });
    }
  }
}

}  // namespace dashi::perf
