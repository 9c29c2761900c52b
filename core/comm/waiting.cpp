#include <fmt/format.h>

#include <cstdlib>
#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/comm/waiting.hpp>
#include <dashi/core/exec/error.hpp>
#include <optional>

namespace dashi {
namespace {

std::optional<double> warning_seconds;

double seconds_from_environment() {
  const char* text = std::getenv("DASHI_WAIT_WARNING");
  if (text == nullptr || *text == '\0') return 60;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (*end == '\0' && seconds > 0) return seconds;
  throw InputError(fmt::format("DASHI_WAIT_WARNING is '{}'; it must be a positive number of seconds", text));
}

}  // namespace

void set_wait_warning(double seconds) {
  if (!(seconds > 0)) throw InputError(fmt::format("the wait before a warning is {} s; it must be positive", seconds));
  warning_seconds = seconds;
}

double wait_warning() {
  if (!warning_seconds) warning_seconds = seconds_from_environment();
  return *warning_seconds;
}

void detail::WaitWatch::check() {
  const double waited = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (waited < next_warning_) return;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  fmt::print(stderr, "dashi: rank {} has waited {:.1f} s for other ranks in {} '{}'\n", rank, waited, kind_, label_);
  next_warning_ = 2 * waited;
}

}  // namespace dashi
