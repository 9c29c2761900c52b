// The program dashi-perf, and the bandwidth benchmarks that the others are compared with.
#include <sys/mman.h>

#include <chrono>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <map>
#include <support/measure.hpp>

namespace dashi::perf {

template <class T>
Kokkos::View<T*, Memory> make_array(Index count, T value) {
  const Kokkos::View<T*, Memory> array(Kokkos::view_alloc("dashi::perf::array", Kokkos::WithoutInitializing), count);
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  void* start = array.data();
  std::size_t bytes = count * sizeof(T);
  if (!on_gpu && std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
  for_each("dashi::perf::fill", Exec(), count, KOKKOS_LAMBDA(Index n) { array(n) = value; });
  return array;
}
template Kokkos::View<float*, Memory> make_array(Index, float);
template Kokkos::View<double*, Memory> make_array(Index, double);

namespace {

double seconds_of(const std::function<void()>& work) {
  const Communicator comm = Communicator::world();
  barrier("dashi::perf::start", comm);
  const auto start = std::chrono::steady_clock::now();
  work();
  Kokkos::fence("dashi::perf::stop");
  Max<double> slowest;
  slowest.add(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return all_reduce("dashi::perf::seconds", comm, slowest).value();
}

std::vector<Benchmark*>& registered() {
  static std::vector<Benchmark*> all;
  return all;
}

/// From the wall time; Google Benchmark's own rates divide by the main thread's CPU time.
double report_traffic(benchmark::State& state, Index bytes, double seconds) {
  const double rate = static_cast<double>(bytes * Communicator::world().size()) / seconds;
  state.counters["bytes_per_second"] = rate;
  return rate;
}

struct Stream {
  Index bytes;
  std::function<void()> work;
};

/// Doubles on this rank: 1 GiB over all ranks, and at least 64 MiB each, far beyond their caches.
Index stream_length() { return std::max<Index>((Index{1} << 27U) / Communicator::world().size(), Index{1} << 23U); }

/// A sum in plain Kokkos, with enough independent additions that only memory holds it back.
Stream read_stream() {
  constexpr int chains = 4;
  constexpr Index step = chains * lanes_of<double>;
  constexpr Index block = on_gpu ? step : 4096;
  const Index blocks = stream_length() / block;
  const auto array = make_array(blocks * block, 1.0);
  const auto sum_block = KOKKOS_LAMBDA(Index n, double& total) {
    Kokkos::Array<PackOf<double>, chains> sums;
    for (int chain = 0; chain < chains; ++chain) sums[chain] = PackOf<double>(0.0);
    for (Index at = n * block; at < (n + 1) * block; at += step) {
      for (int chain = 0; chain < chains; ++chain) sums[chain] += load_pack(&array(at + chain * lanes_of<double>));
    }
    total += detail::sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
  };
  return {blocks * block * Index{sizeof(double)}, [=] {
            double total = 0;
            Kokkos::parallel_reduce("dashi::perf::read", Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(0, blocks),
                                    sum_block, total);
            benchmark::DoNotOptimize(total);
          }};
}

/// a = b + 3 c in plain Kokkos, counting 24 bytes an element.
Stream triad_stream() {
  const Index count = stream_length() / 3;
  const auto a = make_array(count, 0.0);
  const auto b = make_array(count, 1.0);
  const auto c = make_array(count, 2.0);
  const auto triad = KOKKOS_LAMBDA(Index n) { a(n) = b(n) + 3 * c(n); };
  return {3 * count * Index{sizeof(double)}, [=] {
            Kokkos::parallel_for("dashi::perf::triad", Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(0, count),
                                 triad);
          }};
}

Stream stream_for(Limit limit) { return limit == Limit::read ? read_stream() : triad_stream(); }

void time_stream(benchmark::State& state, Limit limit) {
  const Stream stream = stream_for(limit);
  report_traffic(state, stream.bytes, measure(state, stream.work));
}

const auto* const read_benchmark =
    add("bandwidth/read", [](benchmark::State& state) { time_stream(state, Limit::read); });
const auto* const triad_benchmark =
    add("bandwidth/triad", [](benchmark::State& state) { time_stream(state, Limit::triad); });

class SilentReporter : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

Benchmark* add(const std::string& name, const std::function<void(benchmark::State&)>& function) {
  return registered().emplace_back(benchmark::RegisterBenchmark(name, function)->Unit(benchmark::kMillisecond));
}

double measure(benchmark::State& state, const std::function<void()>& work) {
  seconds_of(work);
  double total = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const double seconds = seconds_of(work);
    state.SetIterationTime(seconds);
    total += seconds;
  }
  return total / static_cast<double>(state.iterations());
}

double bandwidth(Limit limit) {
  static std::map<Limit, double> known;
  if (!known.contains(limit)) {
    const Stream stream = stream_for(limit);
    std::vector<double> seconds(9);
    for (double& one : seconds) one = seconds_of(stream.work);
    std::ranges::sort(seconds);
    known[limit] = static_cast<double>(stream.bytes * Communicator::world().size()) / seconds[seconds.size() / 2];
  }
  return known[limit];
}

double measure_traffic(benchmark::State& state, Index bytes, Limit limit, const std::function<void()>& work) {
  const double most = bandwidth(limit);
  const double seconds = measure(state, work);
  state.counters[limit == Limit::read ? "of_read_bandwidth" : "of_triad_bandwidth"] =
      report_traffic(state, bytes, seconds) / most;
  return seconds;
}

}  // namespace dashi::perf

int main(int argc, char** argv) {
  const dashi::Session session(argc, argv);
  const dashi::Communicator comm = dashi::Communicator::world();
  if (comm.rank() != 0) {
    const auto names_a_file = [](std::string_view argument) { return argument.starts_with("--benchmark_out"); };
    argc = static_cast<int>(std::remove_if(argv + 1, argv + argc, names_a_file) - argv);
  }
  if (comm.size() > 1) {
    // All ranks then see the same times, and so choose the same number of iterations.
    for (dashi::perf::Benchmark* registered : dashi::perf::registered()) registered->UseManualTime();
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("dashi_backend", DASHI_BACKEND_NAME);
  benchmark::AddCustomContext("dashi_precision", DASHI_PRECISION_NAME);
  benchmark::AddCustomContext("dashi_ranks", std::to_string(comm.size()));
  benchmark::AddCustomContext("dashi_threads", std::to_string(dashi::Exec().concurrency()));
  dashi::perf::SilentReporter silent;
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(comm.rank() == 0 ? nullptr : &silent);
  benchmark::Shutdown();
  return matched > 0 ? 0 : 2;
}
