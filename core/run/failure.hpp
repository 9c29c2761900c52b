// Ends a run that has failed, on some ranks or on all, with one message and no hang.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/run/console.hpp>
#include <exception>

namespace dashi {

enum ExitStatus : std::uint8_t { finished = 0, failed = 1, bad_input = 2, interrupted = 75 };

/// Prints the error of the lowest rank that has one of its own, and returns its exit status on every rank. A rank that
/// has not failed is drawn in at its next collective. If one cannot be, the job is aborted with that status.
int report_failure(const std::exception& error, const std::string& program, const Communicator& comm, Console& console);

}  // namespace dashi
