// Which ranks share a machine.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <string>

namespace dashi {

std::string host_name();

/// The ranks with this one's host name. Collective.
Communicator ranks_of_node(const Communicator& comm);

}  // namespace dashi
