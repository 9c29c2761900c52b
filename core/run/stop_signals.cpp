#include <atomic>
#include <dashi/core/run/stop_signals.hpp>

namespace dashi {
namespace {

/// Atomic, because any thread may run the handler.
std::atomic<int> noted_signal{0};

void note(int signal) { noted_signal = signal; }

}  // namespace

StopSignals::StopSignals() {
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1, SIGPIPE, SIGXFSZ}) {
    struct sigaction action{};
    action.sa_handler = signal == SIGPIPE || signal == SIGXFSZ ? SIG_IGN : note;
    action.sa_flags = SA_RESTART;
    previous_.push_back({signal, {}});
    sigaction(signal, &action, &previous_.back().second);
  }
}

StopSignals::~StopSignals() {
  for (const auto& [signal, action] : previous_) sigaction(signal, &action, nullptr);
  noted_signal = 0;
}

int StopSignals::received() { return noted_signal; }

const char* StopSignals::name_of(int signal) {
  if (signal == SIGUSR1) return "SIGUSR1";
  return signal == SIGINT ? "SIGINT" : "SIGTERM";
}

}  // namespace dashi
