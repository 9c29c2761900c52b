#include <algorithm>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/messages.hpp>
#include <dashi/core/comm/traffic.hpp>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace dashi {
namespace {

constexpr int message_tag = 1;
/// MPI counts in int, so a longer buffer travels in pieces.
constexpr std::size_t longest_piece = std::size_t{1} << 30U;

int piece_length(std::size_t bytes_left) { return static_cast<int>(std::min(bytes_left, longest_piece)); }

}  // namespace

bool mpi_takes_device_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

void Messages::receive(std::span<std::byte> buffer, int from_rank) {
  for (std::size_t done = 0; done < buffer.size(); done += longest_piece) {
    MPI_Irecv(&buffer[done], piece_length(buffer.size() - done), MPI_BYTE, from_rank, message_tag, comm_.native(),
              &requests_.emplace_back());
  }
}

void Messages::send(std::span<const std::byte> buffer, int to_rank) {
  ++sent_traffic().messages;
  sent_traffic().bytes += std::ssize(buffer);
  for (std::size_t done = 0; done < buffer.size(); done += longest_piece) {
    MPI_Isend(&buffer[done], piece_length(buffer.size() - done), MPI_BYTE, to_rank, message_tag, comm_.native(),
              &requests_.emplace_back());
  }
}

void Messages::wait() {
  if (requests_.empty()) return;
  for (detail::WaitWatch watch("the messages of", label_);; watch.check()) {
    int all_done = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &all_done, MPI_STATUSES_IGNORE);
    if (all_done != 0) break;
    detail::advance_collectives();
  }
  requests_.clear();
}

}  // namespace dashi
