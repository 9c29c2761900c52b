// The command line of dashi-perf, less what Google Benchmark reads.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dashi::perf {

/// Zero or an empty string leaves the choice to the program.
struct Options {
  std::string size;
  int rounds = 0;
  int group_ranks = 0;
  /// "strong", "weak" or both.
  std::vector<std::string> scaling;
  std::int64_t edge = 0;
  /// Not empty if it was asked for.
  std::string help;
  /// Those that begin with --benchmark_.
  std::vector<std::string> library_flags;

  bool has_flag(const std::string& name) const;
};

/// `arguments` leaves out the program's name. Throws InputError.
Options parse_options(std::vector<std::string> arguments);

}  // namespace dashi::perf
