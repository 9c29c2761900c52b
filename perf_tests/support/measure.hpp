// Timing and bandwidth figures for every benchmark, alone or under mpirun.
#pragma once

#include <benchmark/benchmark.h>

#include <dashi/core/exec/types.hpp>
#include <functional>
#include <string>

namespace dashi::perf {

using Benchmark = std::remove_pointer_t<decltype(benchmark::RegisterBenchmark("", [](benchmark::State&) {}))>;

/// Registers a benchmark that times itself with `measure`. At namespace scope: `const auto* name = perf::add(...)`.
Benchmark* add(const std::string& name, const std::function<void(benchmark::State&)>& function);

/// The benchmark's loop. Runs `work` once untimed, then times it up to a fence. The slowest rank's time counts, so all
/// ranks make the same number of iterations, and `work` may communicate. Returns the mean wall seconds of one
/// iteration; compute rates from that.
double measure(benchmark::State& state, const std::function<void()>& work);

/// What bounds a kernel: `bandwidth/read` if it writes next to nothing, else `bandwidth/triad`.
enum class Limit : std::uint8_t { read, triad };

/// Bytes per second of all ranks together, measured on first use. Collective.
double bandwidth(Limit limit);

/// `measure`, for work that reads and writes `bytes` on each rank. Reports bytes_per_second over all ranks, and that
/// as a share of the limit in the counter `of_read_bandwidth` or `of_triad_bandwidth`.
double measure_traffic(benchmark::State& state, Index bytes, Limit limit, const std::function<void()>& work);

/// An array of `count` copies of `value`, with the pages and first touch of Dashi's fields.
template <class T>
Kokkos::View<T*, Memory> make_array(Index count, T value);

}  // namespace dashi::perf
