// Turns the signals that end a job into a request to stop.
#pragma once

#include <csignal>
#include <utility>
#include <vector>

namespace dashi {

/// While one exists, SIGTERM, SIGINT and SIGUSR1 are only noted. A closed pipe or a file size limit makes the write
/// fail, rather than killing the process.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  /// The signal that this process has received, or 0.
  static int received();
  static const char* name_of(int signal);

 private:
  std::vector<std::pair<int, struct sigaction>> previous_;
};

}  // namespace dashi
