// What each file of benchmarks offers.
#pragma once

#include <support/suite.hpp>

namespace dashi::perf {

/// The node's limits, in plain Kokkos.
Workload read_stream(const Job& job);
Workload triad_stream(const Job& job);

/// One step of a solver on a periodic grid that `comm` shares. A positive entry of `parts` fixes the split.
Workload mhd_step(const Communicator& comm, const Index3& cells, const Index3& parts = {});
Workload bssn_step(const Communicator& comm, const Index3& cells, const Index3& parts = {});

void add_limits(Suite& suite);
void add_loops(Suite& suite);
void add_reductions(Suite& suite);
void add_thrust(Suite& suite);
void add_mhd(Suite& suite);
void add_bssn(Suite& suite);
void add_snapshots(Suite& suite);
void add_messages(Suite& suite);
/// The modes of options.scaling on 1, 2, 4, ... ranks; without any, both modes on all ranks.
void add_scaling(Suite& suite, const Options& options);

}  // namespace dashi::perf
