#include <fmt/ranges.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <dashi/core/comm/gather.hpp>
#include <dashi/core/exec/types.hpp>
#include <dashi/core/run/binding.hpp>
#include <dashi/core/run/placement.hpp>
#include <fstream>
#include <limits>
#include <map>

namespace dashi {
namespace {

CpuSet cpus_of_this_thread() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  CpuSet cpus;
  for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) cpus[cpu] = CPU_ISSET(cpu, &allowed) != 0;
  return cpus;
}

/// Each thread answers for itself, so it does not matter who bound it.
std::vector<CpuSet> cpus_of_each_thread() {
#ifdef DASHI_BACKEND_OPENMP
  std::vector<CpuSet> threads(Exec().concurrency());
  Kokkos::parallel_for("dashi::run::ask_threads", Kokkos::RangePolicy<Exec>(0, threads.size(), Kokkos::ChunkSize(1)),
                       [&](std::size_t thread) { threads[thread] = cpus_of_this_thread(); });
  return threads;
#else
  return {cpus_of_this_thread()};
#endif
}

std::vector<int> core_of_each_cpu() {
  std::vector<int> cores(std::min<std::size_t>(sysconf(_SC_NPROCESSORS_CONF), CpuSet().size()));
  std::map<std::size_t, int> core_of_first_sibling;
  for (std::size_t cpu = 0; cpu < cores.size(); ++cpu) {
    std::size_t first = cpu;
    std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >> first;
    cores[cpu] = core_of_first_sibling.try_emplace(first, static_cast<int>(core_of_first_sibling.size())).first->second;
  }
  return cores;
}

/// The start of its UUID, as nvidia-smi -L prints it. A device's number is no use: each rank may see only its own.
std::string gpu_identity() {
#ifdef DASHI_BACKEND_CUDA
  const cudaUUID_t uuid = Exec().cuda_device_prop().uuid;
  return fmt::format("{:02x}", fmt::join(std::vector<unsigned char>(uuid.bytes, uuid.bytes + 4), ""));
#else
  return {};
#endif
}

/// Filled in on the node's first rank.
NodePlacement gather_placement(int rank, const Communicator& node) {
  const auto numbers = gather("dashi::run::gather_ranks", node, std::vector{rank});
  const auto threads = gather("dashi::run::gather_threads", node, cpus_of_each_thread());
  const auto gpus = gather("dashi::run::gather_gpus", node, gpu_identity());
  if (node.rank() != 0) return {};
  NodePlacement placement{host_name(), {}, core_of_each_cpu()};
  for (int n = 0; n < node.size(); ++n) placement.ranks.push_back({numbers[n].front(), threads[n], gpus[n]});
  return placement;
}

/// The ranks of which something holds.
struct RankTally {
  int count = 0;
  int first = std::numeric_limits<int>::max();

  void join(const RankTally& other) { *this = {count + other.count, std::min(first, other.first)}; }
};

RankTally tally_ranks(const Communicator& comm, bool holds) {
  return all_reduce("dashi::run::tally_ranks", comm, holds ? RankTally{1, comm.rank()} : RankTally{});
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Binding survey_binding(const Communicator& comm) {
  const Communicator node = comm.node();
  const NodePlacement placement = gather_placement(comm.rank(), node);
  const bool speaks_for_node = node.rank() == 0;
  // Enough for every GPU of a node, and to show the pattern of a binding to cores.
  constexpr std::size_t ranks_shown = on_gpu ? 8 : 4;
  Binding binding{fmt::format("{} rank(s) on {} node(s){}; {}", comm.size(), tally_ranks(comm, speaks_for_node).count,
                              on_gpu ? " with " + gpu_name() : "", describe_placement(placement, ranks_shown)),
                  {},
                  describe_placement(placement, placement.ranks.size())};
  broadcast("dashi::run::share_binding", comm, binding.summary);
  broadcast("dashi::run::share_binding", node, binding.this_node);
  for (const auto sharing : {core_sharing, gpu_sharing}) {
    std::string warning = speaks_for_node ? sharing(placement) : "";
    const RankTally faulty = tally_ranks(comm, !warning.empty());
    if (faulty.count == 0) continue;
    broadcast("dashi::run::share_warning", comm, warning, faulty.first);
    if (faulty.count > 1) warning += fmt::format("; likewise on {} more node(s)", faulty.count - 1);
    binding.warnings.push_back(warning);
  }
  return binding;
}

std::string gpu_name() {
#ifdef DASHI_BACKEND_CUDA
  return Exec().cuda_device_prop().name;
#else
  return {};
#endif
}

}  // namespace dashi
