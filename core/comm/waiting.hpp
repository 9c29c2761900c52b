// A rank that waits long for the others says what it is waiting in.
#pragma once

#include <chrono>
#include <string_view>

namespace dashi {

/// Seconds before a waiting rank first writes to stderr; it does so again each time the wait has doubled. The default
/// is the environment variable DASHI_WAIT_WARNING, or else 60. Throws InputError unless the value is positive.
void set_wait_warning(double seconds);
double wait_warning();

namespace detail {

/// Make one for each wait, and call check() between polls.
class WaitWatch {
 public:
  WaitWatch(std::string_view kind, std::string_view label)
      : kind_(kind), label_(label), next_warning_(wait_warning()) {}
  void check();

 private:
  std::string_view kind_, label_;
  double next_warning_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace detail
}  // namespace dashi
