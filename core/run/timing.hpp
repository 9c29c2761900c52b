// Where a run's wall time goes.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <string>

namespace dashi {

/// One rank's seconds in each phase.
struct Timing {
  double setup = 0;
  /// Includes halo_wait.
  double steps = 0;
  double halo_wait = 0;
  /// The next time step, the health check, and agreeing whether to stop.
  double checks = 0;
  double output = 0;
};

/// The closing table, whose last line is the rate over steps and checks on the slowest rank. Collective.
std::string closing_table(const Timing& timing, double cell_steps, const Communicator& comm);

}  // namespace dashi
