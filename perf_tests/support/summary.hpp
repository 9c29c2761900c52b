// The table that dashi-perf prints: one line a benchmark, over all its rounds.
#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <vector>

namespace dashi::perf {

/// Writes to the reporter's output stream.
class Summary : public benchmark::BenchmarkReporter {
 public:
  explicit Summary(int rounds) : rounds_(rounds) {}

  bool ReportContext(const Context& context) override;
  /// Prints a benchmark's line once its last round is in.
  void ReportRuns(const std::vector<Run>& runs) override;

 private:
  /// Every sample of each counter; times are under "ms".
  using Samples = std::map<std::string, std::vector<double>>;

  void print_line(const std::string& name, Samples samples);

  int rounds_;
  int current_round_ = 0;
  std::size_t name_width_ = 0;
  std::map<std::string, int> rounds_done_;
  std::map<std::string, Samples> samples_;
};

}  // namespace dashi::perf
