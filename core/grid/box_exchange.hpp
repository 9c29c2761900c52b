// Copies of boxes from one array to another, within a rank and between ranks.
#pragma once

#include <dashi/core/comm/messages.hpp>
#include <dashi/core/grid/box_copy.hpp>
#include <map>

namespace dashi {

/// Both ends of a message list the same copies in the same order, so the plan itself needs no message.
struct ExchangePlan {
  std::vector<BoxCopy> local;
  /// By the other rank. The address at that rank's end is not used.
  std::map<int, std::vector<BoxCopy>> outgoing, incoming;

  /// Files a copy from rank `from` to rank `to` in the plan of rank `me`, if it is either.
  void add(int me, int from, int to, const BoxCopy& copy) {
    if (from == me) (to == me ? local : outgoing[to]).push_back(copy);
    if (from != me && to == me) incoming[from].push_back(copy);
  }
};

/// One message to each other rank carries all boxes and variables. Every rank must make the same calls.
class BoxExchange {
 public:
  /// `label`, as in "dashi::halo", starts the names of its kernels. Messages go `through_host` also where MPI cannot
  /// read the arrays' memory space.
  BoxExchange(const Exec& exec, const Communicator& comm, const std::string& label, const ExchangePlan& plan,
              const std::vector<Variable>& variables, bool through_host = false);

  /// Sends, and makes the copies that need no message.
  void start(const Real* source, Real* target);
  void finish(Real* target);

  /// Time spent so far waiting for messages.
  double seconds_waited() const { return seconds_waited_; }

 private:
  /// The messages of one direction, end to end in one buffer.
  struct Traffic {
    struct Message {
      int rank;
      Index first, count;
    };
    std::vector<Message> messages;
    BoxCopies copies;
    Kokkos::View<Real*, Memory> buffer;
    /// What MPI reads or writes, when that cannot be `buffer`.
    Kokkos::View<Real*, Kokkos::HostSpace> staged;

    std::span<Real> span_for_mpi(const Message& message) const;
  };

  Exec exec_;
  std::string pack_label_, copy_label_, unpack_label_;
  Messages in_flight_;
  BoxCopies local_;
  Traffic outgoing_, incoming_;
  double seconds_waited_ = 0;
};

}  // namespace dashi
