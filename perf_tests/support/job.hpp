// Which ranks work together, and on how much data.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/exec/types.hpp>
#include <support/options.hpp>

namespace dashi::perf {

struct Sizes {
  const char* name;
  /// Cells along each axis of a group's grid.
  Index mhd_edge, bssn_edge;
  /// The same for one thread's share, or a GPU's, in weak scaling.
  Index mhd_block_edge, bssn_block_edge;
  /// The least that a group streams through.
  Index array_bytes;
};

struct Job {
  Communicator world;
  /// The ranks that share a kernel's data: a node's, or the one of a GPU. No message passes between groups, so each
  /// group's time is its own.
  Communicator group;
  int group_count;
  Sizes sizes;
  /// This rank's part of the arrays.
  Index array_bytes;
  /// The threads that a rank keeps busy, the least over the ranks; 1 on a GPU.
  Index threads;

  template <class T>
  Index array_length() const {
    return array_bytes / Index{sizeof(T)};
  }
};

/// Collective.
Job make_job(const Options& options);

}  // namespace dashi::perf
