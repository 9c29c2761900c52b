// A group of MPI ranks.
#pragma once

#include <mpi.h>

namespace dashi {

/// A cheap handle; copies refer to the same group.
class Communicator {
 public:
  /// Every rank of the job.
  static Communicator world();
  /// This rank alone.
  static Communicator self();

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// For libraries that take an MPI communicator.
  MPI_Comm native() const { return native_; }

 private:
  explicit Communicator(MPI_Comm native);

  MPI_Comm native_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace dashi
