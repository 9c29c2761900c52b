// Finds out where a job's ranks and threads run.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <string>
#include <vector>

namespace dashi {

struct Binding {
  /// One line: the ranks, the nodes, and the threads, CPUs and GPU of the first node's ranks.
  std::string summary;
  /// Threads that share a core and ranks that share a GPU, each on the first node where they do.
  std::vector<std::string> warnings;
  /// Every rank of this rank's node.
  std::string this_node;
};

/// Collective. No rank hears of more than its own node, and of one other for each warning.
Binding survey_binding(const Communicator& comm);

std::string host_name();

/// Of this rank's GPU; empty in a build for CPUs.
std::string gpu_name();

}  // namespace dashi
