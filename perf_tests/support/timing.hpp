// Times a workload on all ranks at once.
#pragma once

#include <benchmark/benchmark.h>

#include <support/job.hpp>
#include <support/workload.hpp>

namespace dashi::perf {

/// The wall seconds of one run on the slowest rank, from a barrier to a fence. Collective.
double seconds_of(const Job& job, const Workload& work);

/// Bytes per second of all ranks together, as the median of a few runs. Collective.
double bandwidth_of(const Job& job, const Workload& work);

/// Google Benchmark's loop, and the counters that docs/benchmarks.md lists. With `by_group`, also each group's own
/// time. Collective.
void measure(benchmark::State& state, const Job& job, const Workload& work, bool by_group);

}  // namespace dashi::perf
