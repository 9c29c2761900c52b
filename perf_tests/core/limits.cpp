// What the node can do at best, in plain Kokkos: the roofs of the roofline.
#include <dashi/core/exec/unroll.hpp>
#include <dashi/core/reduce/lanes.hpp>
#include <support/arrays.hpp>
#include <support/benchmarks.hpp>

namespace dashi::perf {
namespace {

using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

/// Fused multiply-adds on registers, in the build's precision.
Workload peak_flops(const Job& /*job*/) {
  // Enough to hide the latency of two pipes, and few enough for AVX2's sixteen registers.
  constexpr int chains = 12;
  constexpr int steps = 4096;
  // A GPU's concurrency is the threads that it holds at once; several waves of them hide the last one's tail.
  const Index items = Index{Exec().concurrency()} * (on_gpu ? 4 : 256);
  const auto values = make_array(items * pack_width, Real(0.5));
  const auto iterate = KOKKOS_LAMBDA(Index item) {
    const Pack start = load_pack(&values(item * pack_width));
    const Pack factor = min(start, Pack(Real(0.5)));
    Kokkos::Array<Pack, chains> x;
    unroll<chains>([&](int n) DASHI_INLINE { x[n] = start + Pack(static_cast<Real>(n)); });
    for (int step = 0; step < steps; step += 8) {
      unroll<8 * chains>([&](int n) DASHI_INLINE { x[n % chains] = fma(x[n % chains], factor, factor); });
    }
    unroll<chains - 1>([&](int n) DASHI_INLINE { x[0] = x[0] + x[n + 1]; });
    store_pack(&values(item * pack_width), x[0]);
  };
  return {.run = [=] { Kokkos::parallel_for("dashi::perf::peak_flops", Range(0, items), iterate); },
          .flops = 2 * items * pack_width * chains * steps};
}

}  // namespace

/// A sum, with enough independent additions that only memory holds it back.
Workload read_stream(const Job& job) {
  constexpr int chains = 4;
  constexpr Index lanes = lanes_of<double>;
  constexpr Index packs = on_gpu ? 16 : 4096 / lanes;
  const Index items = job.array_length<double>() / (packs * lanes);
  // Neighbouring threads of a GPU read neighbouring values; a thread of a CPU reads a stretch of its own.
  const Index item_stride = on_gpu ? 1 : packs * lanes;
  const Index pack_stride = on_gpu ? items : lanes;
  const auto array = make_array(items * packs * lanes, 1.0);
  const auto add_item = KOKKOS_LAMBDA(Index item, double& total) {
    const double* first = &array(item * item_stride);
    Kokkos::Array<PackOf<double>, chains> sums;
    for (int chain = 0; chain < chains; ++chain) sums[chain] = PackOf<double>(0.0);
    for (Index pack = 0; pack < packs; pack += chains) {
      for (int chain = 0; chain < chains; ++chain) sums[chain] += load_pack(first + (pack + chain) * pack_stride);
    }
    total += detail::sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
  };
  const auto run = [=] {
    double total = 0;
    Kokkos::parallel_reduce("dashi::perf::read", Range(0, items), add_item, total);
    benchmark::DoNotOptimize(total);
  };
  const Index count = items * packs * lanes;
  return {.run = run, .bytes = count * Index{sizeof(double)}, .flops = count};
}

Workload triad_stream(const Job& job) {
  const Triad triad{job.array_length<double>() / 3};
  return {.run = [=] { Kokkos::parallel_for("dashi::perf::triad", Range(0, triad.count), triad); },
          .bytes = triad.bytes(),
          .flops = triad.flops()};
}

void add_limits(Suite& suite) {
  suite.add("bandwidth/read", read_stream);
  suite.add("bandwidth/triad", triad_stream);
  suite.add("peak_flops", peak_flops);
}

}  // namespace dashi::perf
