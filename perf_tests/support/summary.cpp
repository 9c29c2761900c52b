#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ostream>
#include <support/summary.hpp>

namespace dashi::perf {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The standard deviation of the logarithms, as dashi-compare takes it.
std::string describe_noise(std::vector<double> values) {
  if (values.size() < 2) return "";
  for (double& value : values) value = std::log(value);
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return fmt::format("{:.1f}%", 100 * std::sqrt(squares / (count - 1)));
}

struct RateColumn {
  const char* counter;
  const char* heading;
  double unit;
};
constexpr std::array rate_columns{RateColumn{"bytes", "GB/s", 1e9}, RateColumn{"flops", "Gflop/s", 1e9},
                                  RateColumn{"cells", "M cells/s", 1e6}};

}  // namespace

bool Summary::ReportContext(const Context& context) {
  name_width_ = context.name_field_width;
  return true;
}

void Summary::ReportRuns(const std::vector<Run>& runs) {
  if (runs.empty() || runs.front().run_type != Run::RT_Iteration || runs.front().skipped != 0) return;
  const std::string& name = runs.front().run_name.function_name;
  for (const Run& run : runs) {
    samples_[name]["ms"].push_back(run.GetAdjustedRealTime());
    for (const auto& [key, counter] : run.counters) samples_[name][key].push_back(counter.value);
  }
  const int round = ++rounds_done_[name];
  if (round > current_round_) {
    current_round_ = round;
    std::string text = fmt::format("Round {} of {}\n", round, rounds_);
    if (round == rounds_) {
      text += fmt::format("{:<{}}{:>11}{:>7}", "Medians", name_width_, "ms", "noise");
      for (const RateColumn& column : rate_columns) text += fmt::format("{:>11}", column.heading);
      text += "\n";
    }
    GetOutputStream() << text << std::flush;
  }
  if (round == rounds_) print_line(name, samples_[name]);
}

void Summary::print_line(const std::string& name, Samples samples) {
  std::string line =
      fmt::format("{:<{}}{:>11.4g}{:>7}", name, name_width_, median_of(samples["ms"]), describe_noise(samples["ms"]));
  for (const auto& [counter, heading, unit] : rate_columns) {
    const auto rate = samples.extract(std::string(counter) + "_per_second");
    line += rate ? fmt::format("{:>11.5g}", median_of(rate.mapped()) / unit) : fmt::format("{:11}", "");
  }
  for (const char* left_out : {"ms", "bytes", "flops", "cells", "calls", "neighbours", "x_parts", "y_parts", "z_parts"})
    samples.erase(left_out);
  for (const auto& [key, values] : samples) {
    if (!key.starts_with("seconds_of_group_")) line += fmt::format("  {}={:.4g}", key, median_of(values));
  }
  GetOutputStream() << line.erase(line.find_last_not_of(' ') + 1) << '\n' << std::flush;
}

}  // namespace dashi::perf
