#include <dashi/core/comm/gather.hpp>
#include <dashi/core/reduce/arithmetic.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <support/timing.hpp>

namespace dashi::perf {
namespace {

double own_seconds_of(const Job& job, const Workload& work) {
  barrier("dashi::perf::start", job.world);
  const Kokkos::Timer timer;
  work.run();
  Kokkos::fence("dashi::perf::stop");
  return timer.seconds();
}

double slowest_of(const Communicator& comm, double seconds) {
  Max<double> slowest;
  slowest.add(seconds);
  return all_reduce("dashi::perf::slowest", comm, slowest).value();
}

double total_over_ranks(const Job& job, Index count) {
  return all_reduce("dashi::perf::total", job.world, Sum<double>{static_cast<double>(count)}).value();
}

/// Groups are numbered in the order of their first ranks.
void report_groups(benchmark::State& state, const Job& job, double own_seconds) {
  const double seconds = slowest_of(job.group, own_seconds);
  const std::vector<double> mine(job.group.rank() == 0 ? 1 : 0, seconds);
  int group = 0;
  for (const std::vector<double>& of_rank : gather("dashi::perf::gather_seconds", job.world, mine)) {
    if (!of_rank.empty()) state.counters["seconds_of_group_" + std::to_string(group++)] = of_rank.front();
  }
}

}  // namespace

double seconds_of(const Job& job, const Workload& work) { return slowest_of(job.world, own_seconds_of(job, work)); }

double bandwidth_of(const Job& job, const Workload& work) {
  std::vector<double> seconds(9);
  for (double& one : seconds) one = seconds_of(job, work);
  std::ranges::sort(seconds);
  return total_over_ranks(job, work.bytes) / seconds[seconds.size() / 2];
}

void measure(benchmark::State& state, const Job& job, const Workload& work, bool by_group) {
  double own_total = 0, total = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const double own = own_seconds_of(job, work);
    const double slowest = slowest_of(job.world, own);
    state.SetIterationTime(slowest);
    own_total += own;
    total += slowest;
  }
  const auto iterations = static_cast<double>(state.iterations());
  // From the wall time; Google Benchmark's own rates divide by the main thread's CPU time.
  const double seconds = total / iterations;
  for (const auto& [name, count] : {std::pair{"bytes", work.bytes}, {"flops", work.flops}, {"cells", work.cells}}) {
    const double amount = total_over_ranks(job, count);
    if (amount == 0) continue;
    state.counters[name] = amount;
    state.counters[std::string(name) + "_per_second"] = amount / seconds;
  }
  if (work.calls > 1) {
    state.counters["calls"] = work.calls;
    state.counters["ns_per_call"] = 1e9 * seconds / work.calls;
  }
  for (const auto& [name, value] : work.figures()) state.counters[name] = value;
  if (by_group && job.group_count > 1) report_groups(state, job, own_total / iterations);
}

}  // namespace dashi::perf
