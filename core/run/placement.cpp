#include <fmt/ranges.h>

#include <algorithm>
#include <dashi/core/run/placement.hpp>
#include <map>

namespace dashi {
namespace {

/// "0-3,8".
std::string as_ranges(const CpuSet& cpus) {
  std::vector<std::string> ranges;
  for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) {
    if (!cpus[cpu]) continue;
    const std::size_t first = cpu;
    while (cpu + 1 < cpus.size() && cpus[cpu + 1]) ++cpu;
    ranges.push_back(first == cpu ? std::to_string(cpu) : fmt::format("{}-{}", first, cpu));
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

bool are_alike(const std::vector<CpuSet>& threads) {
  return std::ranges::adjacent_find(threads, std::not_equal_to()) == threads.end();
}

std::string describe_rank(const RankPlacement& rank) {
  CpuSet cpus;
  for (const CpuSet& thread : rank.threads) cpus |= thread;
  const bool roam = cpus.count() > 1 && are_alike(rank.threads);
  return fmt::format("rank {}, {} thread(s) {} CPU{} {}{}", rank.rank, rank.threads.size(),
                     roam ? "free on" : "pinned to", cpus.count() > 1 ? "s" : "", as_ranges(cpus),
                     rank.gpu.empty() ? "" : ", GPU " + rank.gpu);
}

/// Gives threads places of their own, moving those already seated where that helps (Kuhn's bipartite matching).
class Seating {
 public:
  explicit Seating(const std::vector<CpuSet>& threads) : threads_(threads) {}

  /// The places that more threads are confined to than they can hold; none if every thread can have its own.
  CpuSet crowded_places() {
    CpuSet crowded;
    for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
      if (CpuSet tried; !seat(thread, tried)) crowded |= tried;
    }
    return crowded;
  }

 private:
  bool seat(std::size_t thread, CpuSet& tried) {
    const CpuSet vacant = threads_[thread] & ~taken_;
    const CpuSet& choices = vacant.any() ? vacant : threads_[thread];
    for (std::size_t place = 0; place < choices.size(); ++place) {
      if (!choices[place] || tried[place]) continue;
      tried.set(place);
      if (taken_[place] && !seat(holder_[place], tried)) continue;
      taken_.set(place);
      holder_[place] = thread;
      return true;
    }
    return false;
  }

  const std::vector<CpuSet>& threads_;
  CpuSet taken_;
  std::map<std::size_t, std::size_t> holder_;
};

std::size_t count_within(const std::vector<CpuSet>& threads, const CpuSet& places) {
  return std::ranges::count_if(threads, [&](const CpuSet& thread) { return (thread & ~places).none(); });
}

}  // namespace

std::string describe_placement(const NodePlacement& node, std::size_t most_ranks) {
  std::vector<std::string> parts;
  for (const RankPlacement& rank : node.ranks) {
    if (parts.size() < most_ranks) parts.push_back(describe_rank(rank));
  }
  if (node.ranks.size() > most_ranks) parts.push_back(fmt::format("{} more rank(s)", node.ranks.size() - most_ranks));
  return fmt::format("{}: {}", node.host, fmt::join(parts, "; "));
}

std::string core_sharing(const NodePlacement& node) {
  std::vector<CpuSet> threads;
  for (const RankPlacement& rank : node.ranks) threads.insert(threads.end(), rank.threads.begin(), rank.threads.end());
  if (const CpuSet cpus = Seating(threads).crowded_places(); cpus.any()) {
    return fmt::format(
        "on {}, {} threads share {} core(s) (CPUs {}) and will wait for each other: start fewer ranks or threads "
        "(OMP_NUM_THREADS), or bind each rank to a core for each of its threads",
        node.host, count_within(threads, cpus), cpus.count(), as_ranges(cpus));
  }
  // Two hardware threads of a core are a fault only where the binding chose them, and the node has cores enough.
  if (are_alike(threads) || std::ssize(threads) > std::ranges::max(node.core_of_cpu) + 1) return {};
  for (CpuSet& thread : threads) {
    CpuSet cores;
    for (std::size_t cpu = 0; cpu < node.core_of_cpu.size(); ++cpu) {
      if (thread[cpu]) cores.set(node.core_of_cpu[cpu]);
    }
    thread = cores;
  }
  const CpuSet cores = Seating(threads).crowded_places();
  if (cores.none()) return {};
  return fmt::format(
      "on {}, {} threads share {} core(s) as hardware threads, though the node has a core for each: bind them to "
      "whole cores (OMP_PLACES=cores, srun --hint=nomultithread)",
      node.host, count_within(threads, cores), cores.count());
}

std::string gpu_sharing(const NodePlacement& node) {
  std::map<std::string, std::vector<int>> users;
  for (const RankPlacement& rank : node.ranks) {
    if (!rank.gpu.empty()) users[rank.gpu].push_back(rank.rank);
  }
  for (const auto& [gpu, ranks] : users) {
    if (ranks.size() == 1) continue;
    return fmt::format("on {}, ranks {} share GPU {}: start one rank for each GPU", node.host, fmt::join(ranks, ", "),
                       gpu);
  }
  return {};
}

}  // namespace dashi
