// Describes and judges where the threads of one node run. No system calls and no messages: binding.hpp makes those.
#pragma once

#include <bitset>
#include <string>
#include <vector>

namespace dashi {

/// Logical CPUs, as the operating system numbers them.
using CpuSet = std::bitset<1024>;

struct RankPlacement {
  int rank = 0;
  /// Where each of its threads may run.
  std::vector<CpuSet> threads;
  /// Tells the node's GPUs apart; empty without one.
  std::string gpu;
};

struct NodePlacement {
  std::string host;
  std::vector<RankPlacement> ranks;
  /// The physical core of each logical CPU. Cores are numbered from 0, without gaps.
  std::vector<int> core_of_cpu;
};

/// "n01: rank 0, 2 thread(s) on CPUs 0 1; rank 1, 2 thread(s) free on CPUs 2-3", for at most `most_ranks` ranks.
std::string describe_placement(const NodePlacement& node, std::size_t most_ranks);

/// Why threads must share a core, and what to do; empty if they need not.
std::string core_sharing(const NodePlacement& node);
/// The same for ranks and GPUs.
std::string gpu_sharing(const NodePlacement& node);

}  // namespace dashi
