#include <dashi/core/comm/communicator.hpp>

namespace dashi {

Communicator::Communicator(MPI_Comm native) : native_(native) {
  MPI_Comm_rank(native, &rank_);
  MPI_Comm_size(native, &size_);
}

Communicator Communicator::world() { return Communicator(MPI_COMM_WORLD); }

Communicator Communicator::self() { return Communicator(MPI_COMM_SELF); }

}  // namespace dashi
