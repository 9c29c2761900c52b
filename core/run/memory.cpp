#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/run/console.hpp>
#include <dashi/core/run/memory.hpp>
#include <fstream>

namespace dashi {
namespace {

struct Bytes {
  double total = 0;
  void join(const Bytes& other) { total += other.total; }
};

/// Batch systems and containers set their limit on this process's control group or on one above it.
double node_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      if (double limit = 0; std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> limit)
        bytes = std::min(bytes, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

}  // namespace

void require_host_memory(const Communicator& comm, double bytes, const std::string& what) {
  const Communicator node = comm.node();
  const double node_bytes = all_reduce("dashi::run::sum_memory", node, Bytes{bytes}).total;
  collectively(comm, [&] {
    if (const double available = node_memory(); node_bytes > available) {
      throw InputError(
          fmt::format("{} need {} of memory on a node with {} rank(s), which has {}: use fewer cells or more nodes",
                      what, describe_bytes(node_bytes), node.size(), describe_bytes(available)));
    }
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        bytes > static_cast<double>(limit.rlim_cur)) {
      throw InputError(fmt::format("{} need {} of memory on a rank, and ulimit -v allows {}", what,
                                   describe_bytes(bytes), describe_bytes(static_cast<double>(limit.rlim_cur))));
    }
  });
}

}  // namespace dashi
