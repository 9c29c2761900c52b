// What a run tells its user.
#pragma once

#include <chrono>
#include <dashi/core/io/snapshot_header.hpp>
#include <iosfwd>

namespace dashi {

/// Wall time, from an arbitrary start.
inline double clock_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// "1.25 GiB".
std::string describe_bytes(double bytes);

struct Progress {
  Moment moment;
  /// Of the whole run, from 0 to 1.
  double fraction = 0;
  double cell_steps_per_second = 0;
  double seconds_left = 0;
};

/// Every rank makes the same calls, and only one prints.
class Console {
 public:
  Console(std::string program, std::ostream& out, std::ostream& err, bool prints);

  /// Whole lines, to stdout.
  void say(const std::string& text);
  void warn(const std::string& text);
  void fail(const std::string& text);
  /// Redraws the bar on a terminal, and writes a line anywhere else.
  void show(const Progress& progress);

  bool is_terminal() const { return is_terminal_; }

 private:
  void write(std::ostream& stream, const std::string& text);

  std::string program_;
  std::ostream& out_;
  std::ostream& err_;
  bool prints_, is_terminal_, has_bar_ = false;
};

}  // namespace dashi
