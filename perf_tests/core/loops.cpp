// Dashi's loops against the bandwidth, a plain loop and Kokkos' default policy.
#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/exec/field.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/exec/unroll.hpp>
#include <support/measure.hpp>

namespace dashi::perf {
namespace {

using benchmark::State;

Index triad_length() { return (Index{1} << 27U) / 3 / Communicator::world().size(); }

void vector_triad(State& state) {
  const Index count = triad_length();
  const auto a = make_array(count, 0.0);
  const auto b = make_array(count, 1.0);
  const auto c = make_array(count, 2.0);
  const auto triad = KOKKOS_LAMBDA(Index n) { a(n) = b(n) + 3 * c(n); };
  measure_traffic(state, 3 * count * Index{sizeof(double)}, Limit::triad,
                  [&] { for_each("dashi::perf::triad", Exec(), a, triad); });
}

/// On fields with ghosts, and rows that end in a partial pack.
void field_triad(State& state, bool on_packs) {
  const Box box = box_of_size({350, 350, triad_length() / (350 * 350)}).shifted({2, 2, 2});
  const Field a = make_field(Exec(), "dashi::perf::a", box);
  const Field b = make_field(Exec(), "dashi::perf::b", box);
  const Field c = make_field(Exec(), "dashi::perf::c", box);
  const auto cell = KOKKOS_LAMBDA(Index i, Index j, Index k) { a(i, j, k) = b(i, j, k) + 3 * c(i, j, k); };
  const auto pack = KOKKOS_LAMBDA(const Site& here) { store(a, here, load(b, here) + Real(3) * load(c, here)); };
  measure_traffic(state, 3 * box.cell_count() * Index{sizeof(Real)}, Limit::triad, [&] {
    if (on_packs) return for_each("dashi::perf::triad", Exec(), packs_of(box), pack);
    for_each("dashi::perf::triad", Exec(), box, cell);
  });
}

template <class Loop>
void time_small_loop(State& state, const Loop& loop) {
  constexpr int calls = 10000;
  const double seconds = measure(state, [&] {
    for (int call = 0; call < calls; ++call) {
      loop();
      benchmark::ClobberMemory();
    }
  });
  state.counters["ns_per_loop"] = 1e9 * seconds / calls;
}

void small_plain_loop(State& state) {
  std::vector<double> x(state.range(0), 1.0);
  std::vector<double> y(state.range(0));
  benchmark::DoNotOptimize(y.data());
  time_small_loop(state, [&] {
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

void small_loop(State& state, bool by_dashi) {
  const Exec exec;
  const auto x = make_array(state.range(0), 1.0);
  const auto y = make_array(state.range(0), 0.0);
  time_small_loop(state, [&] { add_scaled(exec, y, x, by_dashi); });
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

void large_stencil(State& state, bool by_dashi) {
  const Exec exec;
  const Box box = box_of_size({state.range(0), state.range(0), state.range(0)}).shifted({2, 2, 2});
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
  const double seconds = measure(state, [&] {
    if (by_dashi) return for_each("dashi::perf::stencil", pack_policy(exec, box, {gas_variables, 2}), pack);
    Kokkos::parallel_for("dashi::perf::stencil", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>(box.lo, box.hi), cell);
  });
  state.counters["ns_per_cell"] = 1e9 * seconds / static_cast<double>(box.cell_count());
}

const std::array loop_benchmarks{
    add("elementwise/vector", vector_triad),
    add("elementwise/cells", [](State& state) { field_triad(state, false); }),
    add("elementwise/packs", [](State& state) { field_triad(state, true); }),
    add("small_loop/plain", small_plain_loop)->Arg(100),
    add("small_loop/dashi", [](State& state) { small_loop(state, true); })->Arg(100),
    add("small_loop/parallel_for", [](State& state) { small_loop(state, false); })->Arg(100),
    add("stencil/dashi", [](State& state) { large_stencil(state, true); })->Arg(37)->Arg(128),
    add("stencil/default_mdrange", [](State& state) { large_stencil(state, false); })->Arg(37)->Arg(128)};

}  // namespace
}  // namespace dashi::perf
