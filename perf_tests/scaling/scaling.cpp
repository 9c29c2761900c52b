// Both solvers on a growing number of ranks, with the messages that a step sends.
#include <fmt/format.h>

#include <dashi/core/comm/traffic.hpp>
#include <support/benchmarks.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

struct ScaledSolver {
  const char* name;
  Workload (*step)(const Communicator&, const Index3&, const Index3&);
  Index grid_edge, block_edge;
  /// The ranks with which one deep inside a split exchanges halos.
  int neighbours;
};

/// As near a cube as `ranks` allows, with the fewest parts along x.
Index3 even_split(Index ranks) {
  Index3 best{1, 1, ranks};
  for (Index x = 1; x * x * x <= ranks; ++x) {
    for (Index y = x; x * y * y <= ranks; ++y) {
      const Index z = ranks / (x * y);
      if (x * y * z == ranks && x + y + z < best[0] + best[1] + best[2]) best = {x, y, z};
    }
  }
  return best;
}

/// Adds what the last step sent to its figures.
Workload with_traffic(Workload work, const Figures& figures) {
  const auto all = std::make_shared<Figures>(figures);
  work.run = [all, step = work.run] {
    const SentTraffic before = sent_traffic();
    step();
    (*all)["messages"] = static_cast<double>(sent_traffic().messages - before.messages);
    (*all)["message_bytes"] = static_cast<double>(sent_traffic().bytes - before.bytes);
    (*all)["collectives"] = static_cast<double>(sent_traffic().collectives - before.collectives);
  };
  work.figures = [all] { return *all; };
  return work;
}

/// On the first `ranks` ranks, while the others wait.
Workload scaled_step(const Job& job, const ScaledSolver& solver, bool is_weak, Index edge, int ranks) {
  const bool takes_part = job.world.rank() < ranks;
  const Communicator comm = job.world.split(takes_part ? 0 : 1);
  if (!takes_part) return {};
  const Index3 parts = even_split(ranks);
  Workload work = is_weak ? solver.step(comm, {edge * parts[0], edge * parts[1], edge * parts[2]}, parts)
                          : solver.step(comm, cube(edge), {});
  work.limit = Limit::none;
  if (!is_weak) return with_traffic(work, {});
  Figures split{{"neighbours", solver.neighbours}};
  for (int axis = 0; axis < 3; ++axis)
    split[fmt::format("{}_parts", axis_names[axis])] = static_cast<double>(parts[axis]);
  return with_traffic(work, split);
}

}  // namespace

void add_scaling(Suite& suite, const Options& options) {
  const Job& job = suite.job();
  const bool is_series = !options.scaling.empty();
  std::vector<int> rank_counts;
  for (int ranks = 1; is_series && ranks < job.world.size(); ranks *= 2) rank_counts.push_back(ranks);
  rank_counts.push_back(job.world.size());
  // About the same cells for each thread, in whole packs.
  const auto of_rank = [&](Index edge) {
    return 8 * std::lround(static_cast<double>(edge) * std::cbrt(static_cast<double>(job.threads)) / 8);
  };
  const Sizes& sizes = job.sizes;
  const std::array solvers{ScaledSolver{"mhd", mhd_step, sizes.mhd_edge, of_rank(sizes.mhd_block_edge), 6},
                           ScaledSolver{"bssn", bssn_step, sizes.bssn_edge, of_rank(sizes.bssn_block_edge), 26}};
  for (const std::string& mode : is_series ? options.scaling : std::vector<std::string>{"strong", "weak"}) {
    const bool is_weak = mode == "weak";
    for (const ScaledSolver& solver : solvers) {
      const Index edge = options.edge > 0 ? options.edge : (is_weak ? solver.block_edge : solver.grid_edge);
      for (const int ranks : rank_counts) {
        suite.add_across_groups(fmt::format("scaling/{}/{}/{}/ranks:{}", mode, solver.name, edge, ranks),
                                [=](const Job& all) { return scaled_step(all, solver, is_weak, edge, ranks); });
      }
    }
  }
}

}  // namespace dashi::perf
