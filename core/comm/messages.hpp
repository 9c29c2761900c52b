// Non-blocking messages between pairs of ranks.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <span>
#include <vector>

namespace dashi {

/// Whether this MPI takes pointers to GPU memory.
bool mpi_takes_device_memory();

/// Messages in flight. Between two ranks they arrive in the order in which they were posted.
class Messages {
 public:
  explicit Messages(Communicator comm) : comm_(std::move(comm)) {}

  void receive(std::span<std::byte> buffer, int from_rank);
  void send(std::span<const std::byte> buffer, int to_rank);
  /// Returns when every buffer posted may be used again.
  void wait();

 private:
  Communicator comm_;
  std::vector<MPI_Request> requests_;
};

}  // namespace dashi
