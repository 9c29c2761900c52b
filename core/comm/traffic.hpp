// Counts what this rank sends, so that a step's messages can be measured.
#pragma once

#include <cstdint>

namespace dashi {

struct SentTraffic {
  /// Between pairs of ranks.
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
  /// On groups of more than one rank.
  std::int64_t collectives = 0;
};

/// Since the program began.
inline SentTraffic& sent_traffic() {
  static SentTraffic traffic;
  return traffic;
}

}  // namespace dashi
