#include <fmt/format.h>

#include <cstdlib>
#include <dashi/core/comm/collectives.hpp>

namespace dashi {
namespace {

void free_channels(Communicator::Channels* channels) {
  const std::unique_ptr<Communicator::Channels> owned(channels);
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (has_ended != 0) return;
  for (MPI_Comm* channel : {&owned->messages, &owned->envelopes, &owned->payloads}) MPI_Comm_free(channel);
}

Communicator take_over(MPI_Comm native) {
  Communicator group(native);
  MPI_Comm_free(&native);
  return group;
}

}  // namespace

Communicator::Communicator(MPI_Comm native) {
  MPI_Comm_rank(native, &rank_);
  MPI_Comm_size(native, &size_);
  const std::shared_ptr<Channels> channels(new Channels, free_channels);
  for (MPI_Comm* channel : {&channels->messages, &channels->envelopes, &channels->payloads}) {
    MPI_Comm_dup(native, channel);
  }
  channels_ = channels;
}

Communicator Communicator::world() {
  static const Communicator world(MPI_COMM_WORLD);
  return world;
}

Communicator Communicator::self() {
  static const Communicator self(MPI_COMM_SELF);
  return self;
}

Communicator Communicator::split(int colour) const {
  barrier("dashi::comm::split", *this);
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(native(), colour, rank_, &part);
  return take_over(part);
}

Communicator Communicator::node() const {
  barrier("dashi::comm::node", *this);
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split_type(native(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
  return take_over(part);
}

void abort_all_ranks(std::string_view message, int exit_status) {
  if (!message.empty()) fmt::print(stderr, "{}\n", message);
  std::fflush(nullptr);
  if (Communicator::world().size() > 1) MPI_Abort(MPI_COMM_WORLD, exit_status);
  std::_Exit(exit_status);
}

}  // namespace dashi
