#include <unistd.h>

#include <array>
#include <dashi/core/run/node.hpp>

namespace dashi {

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Communicator ranks_of_node(const Communicator& comm) {
  const std::size_t hash = std::hash<std::string>{}(host_name());
  constexpr std::size_t colour_bits = 0x7fffffff;
  return comm.split(static_cast<int>(hash & colour_bits)).split(static_cast<int>((hash >> 32U) & colour_bits));
}

}  // namespace dashi
