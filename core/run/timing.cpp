#include <fmt/format.h>

#include <algorithm>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/run/timing.hpp>
#include <limits>

namespace dashi {
namespace {

struct Spread {
  double least = std::numeric_limits<double>::max(), sum = 0, most = 0;

  void join(const Spread& other) {
    *this = {std::min(least, other.least), sum + other.sum, std::max(most, other.most)};
  }
};

}  // namespace

std::string closing_table(const Timing& timing, double cell_steps, const Communicator& comm) {
  const double stepping = timing.steps + timing.checks;
  const std::vector<std::pair<const char*, double>> phases{
      {"set-up", timing.setup},        {"steps", std::max(0.0, timing.steps - timing.halo_wait)},
      {"halo wait", timing.halo_wait}, {"time step, checks", timing.checks},
      {"output", timing.output},       {"total", timing.setup + stepping + timing.output}};
  std::vector<Spread> spreads;
  spreads.reserve(phases.size() + 1);
  for (const auto& [name, seconds] : phases) spreads.push_back({seconds, seconds, seconds});
  spreads.push_back({stepping, stepping, stepping});
  spreads = all_reduce("dashi::run::gather_timing", comm, spreads);

  const Spread &work = spreads[1], &total = spreads[phases.size() - 1];
  std::string table =
      fmt::format("{:<18}{:>11}{:>8}{:>11}{:>11}\n", "Phase", "mean (s)", "share", "least (s)", "most (s)");
  for (std::size_t n = 0; n < phases.size(); ++n) {
    table += fmt::format("{:<18}{:11.3f}{:7.1f}%{:11.3f}{:11.3f}\n", phases[n].first, spreads[n].sum / comm.size(),
                         100 * spreads[n].sum / total.sum, spreads[n].least, spreads[n].most);
  }
  table += fmt::format("Load imbalance: {:.1f}% (the slowest rank's steps over the mean)\n",
                       work.sum > 0 ? std::max(0.0, 100 * (work.most * comm.size() / work.sum - 1)) : 0.0);
  return table + fmt::format("{:.0f} cell-steps/s\n", cell_steps > 0 ? cell_steps / spreads.back().most : 0.0);
}

}  // namespace dashi
