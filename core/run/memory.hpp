// Refuses a run that cannot fit, before it allocates.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <string>

namespace dashi {

/// Throws InputError, on every rank alike, if the ranks of any node need more than it, its control group or a process
/// limit allows. `bytes` is this rank's need, and `what` opens the message.
void require_host_memory(const Communicator& comm, double bytes, const std::string& what);

}  // namespace dashi
