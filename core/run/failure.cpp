#include <fmt/format.h>

#include <cmath>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/run/failure.hpp>
#include <limits>
#include <thread>

namespace dashi {
namespace {

struct FirstFailure {
  /// A rank that has only found the others to be somewhere else has nothing to tell, unless none has.
  bool is_bystander = true;
  int rank = std::numeric_limits<int>::max();
  int status = failed;
  int witnesses = 0;

  void join(const FirstFailure& other) {
    const int all_witnesses = witnesses + other.witnesses;
    if (std::pair(other.is_bystander, other.rank) < std::pair(is_bystander, rank)) *this = other;
    witnesses = all_witnesses;
  }
};

/// Empty if some rank does not come in time, as when it waits for a halo from one that has failed.
std::optional<FirstFailure> meet(const FirstFailure& mine, const Communicator& comm) {
  // Higher ranks wait longer, so that the first abort ends them before they speak.
  const double deadline = clock_seconds() + (mine.is_bystander ? 30 : 3) + std::log2(1.0 + mine.rank);
  while (true) {
    const Future<FirstFailure> first = start_all_reduce("dashi::run::report_failure", comm, mine);
    while (!first.ready()) {
      if (clock_seconds() > deadline) return std::nullopt;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    try {
      return first.get();
    } catch (const CollectiveMismatch&) {
      continue;  // The others were in another collective. It has thrown there too, and they will come here.
    }
  }
}

}  // namespace

int report_failure(const std::exception& error, const std::string& program, const Communicator& comm,
                   Console& console) {
  const bool is_bystander = dynamic_cast<const CollectiveMismatch*>(&error) != nullptr;
  const int status = dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : failed;
  std::string message = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
  const std::optional<FirstFailure> first = meet({is_bystander, comm.rank(), status, is_bystander ? 0 : 1}, comm);
  if (!first) abort_all_ranks(fmt::format("{}: error: rank {}: {}", program, comm.rank(), message), status);
  broadcast("dashi::run::share_failure", comm, message, first->rank);
  console.fail(first->is_bystander || first->witnesses == comm.size()
                   ? message
                   : fmt::format("rank {}: {}", first->rank, message));
  return first->status;
}

}  // namespace dashi
