// Non-blocking messages between pairs of ranks.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <span>
#include <string>
#include <vector>

namespace dashi {

/// Whether this MPI takes pointers to GPU memory.
bool mpi_takes_device_memory();

/// Messages in flight. Between two ranks they arrive in the order in which they were posted.
class Messages {
 public:
  /// A rank that waits long names `label`; see waiting.hpp.
  explicit Messages(Communicator comm, std::string label = "dashi::halo::exchange")
      : comm_(std::move(comm)), label_(std::move(label)) {}

  void receive(std::span<std::byte> buffer, int from_rank);
  void send(std::span<const std::byte> buffer, int to_rank);
  /// Returns when every buffer posted may be used again.
  void wait();

 private:
  Communicator comm_;
  std::string label_;
  std::vector<MPI_Request> requests_;
};

}  // namespace dashi
