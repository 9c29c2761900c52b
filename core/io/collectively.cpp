#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/collectively.hpp>
#include <limits>

namespace dashi {
namespace {

struct FirstToFail {
  int rank = std::numeric_limits<int>::max();
  bool bad_input = false;

  void join(const FirstToFail& other) {
    if (other.rank < rank) *this = other;
  }
};

}  // namespace

void collectively(const Communicator& comm, const std::function<void()>& work) {
  FirstToFail first;
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    first = {comm.rank(), dynamic_cast<const InputError*>(&error) != nullptr};
    message = error.what();
  }
  first = all_reduce("dashi::io::agree_on_failure", comm, first);
  if (first.rank >= comm.size()) return;
  broadcast("dashi::io::share_failure", comm, message, first.rank);
  if (first.bad_input) throw InputError(message);
  throw RunError(message);
}

void on_first_rank(const Communicator& comm, const std::function<void()>& work) {
  collectively(comm, [&] {
    if (comm.rank() == 0) work();
  });
}

}  // namespace dashi
