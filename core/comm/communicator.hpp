// A group of MPI ranks.
#pragma once

#include <mpi.h>

#include <memory>
#include <string_view>

namespace dashi {

/// A cheap handle; copies refer to the same group.
class Communicator {
 public:
  /// Every rank of the job. In a program without a Session, all ranks must make the first call together.
  static Communicator world();
  /// This rank alone.
  static Communicator self();
  /// The ranks of an MPI communicator, which the caller keeps. All of them must call this together.
  explicit Communicator(MPI_Comm native);

  /// One new group for each `colour`, of the ranks that passed it, in their present order. Collective.
  Communicator split(int colour) const;
  /// Those of these ranks that share this one's machine. Collective.
  Communicator node() const;

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// For libraries that take an MPI communicator.
  MPI_Comm native() const { return channels_->messages; }

  /// Private copies of the MPI communicator, so that traffic of one kind cannot be taken for another.
  struct Channels {
    MPI_Comm messages = MPI_COMM_NULL;
    MPI_Comm envelopes = MPI_COMM_NULL;
    MPI_Comm payloads = MPI_COMM_NULL;
  };
  const Channels& channels() const { return *channels_; }

 private:
  std::shared_ptr<const Channels> channels_;
  int rank_ = 0;
  int size_ = 1;
};

/// Writes `message` to stderr and ends every rank of the job. For a failure that the other ranks cannot know of.
[[noreturn]] void abort_all_ranks(std::string_view message, int exit_status = 1);

}  // namespace dashi
