// What a benchmark hands over to be timed.
#pragma once

#include <dashi/core/exec/types.hpp>
#include <functional>
#include <map>
#include <string>

namespace dashi::perf {

using Figures = std::map<std::string, double>;

/// The bandwidth that bounds a kernel: `read` if it writes next to nothing, else `triad`.
enum class Limit : std::uint8_t { none, read, triad };

struct Workload {
  /// Owns its data. Every rank calls it equally often, so it may communicate; the caller fences.
  std::function<void()> run = [] {};
  /// The least that one call moves to and from memory on this rank, its arithmetic as the formulas are written, and
  /// the cells that it updates. Zero where unknown.
  Index bytes = 0;
  Index flops = 0;
  Index cells = 0;
  Limit limit = Limit::none;
  /// How often `run` repeats an operation too short to time alone.
  int calls = 1;
  /// Further counters, asked for after the timing. Rank 0's are reported.
  std::function<Figures()> figures = [] { return Figures{}; };
};

}  // namespace dashi::perf
