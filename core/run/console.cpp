#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <dashi/core/run/console.hpp>
#include <iostream>

namespace dashi {
namespace {

constexpr const char* erase_line = "\r\033[K";

/// mpirun gives its ranks a pseudo-terminal even when its own output goes to a log.
bool stdout_is_terminal() { return isatty(STDOUT_FILENO) == 1 && std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr; }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string as_clock(double seconds) {
  if (!(seconds >= 0 && seconds < 1e9)) return "-:--:--";
  const auto whole = static_cast<std::int64_t>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string describe_bytes(double bytes) {
  for (const char* unit : {"KiB", "MiB", "GiB", "TiB"}) {
    bytes /= 1024;
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
  }
  return fmt::format("{:.3g} PiB", bytes / 1024);
}

Console::Console(std::string program, std::ostream& out, std::ostream& err, bool prints)
    : program_(std::move(program)),
      out_(out),
      err_(err),
      prints_(prints),
      is_terminal_(&out == &std::cout && stdout_is_terminal()) {}

void Console::write(std::ostream& stream, const std::string& text) {
  if (!prints_) return;
  if (has_bar_) out_ << erase_line << std::flush;
  has_bar_ = false;
  stream << (text.ends_with('\n') ? text : text + "\n") << std::flush;
}

void Console::say(const std::string& text) { write(out_, text); }

void Console::warn(const std::string& text) { write(err_, fmt::format("{}: warning: {}", program_, text)); }

void Console::fail(const std::string& text) { write(err_, fmt::format("{}: error: {}", program_, text)); }

void Console::show(const Progress& progress) {
  const double fraction = std::clamp(progress.fraction, 0.0, 1.0);
  const Moment& now = progress.moment;
  const std::string figures =
      fmt::format("{:3.0f}%  {} left  {:.4g} M cell-steps/s  step {}  t {:.6g}  dt {:.3g}", 100 * fraction,
                  as_clock(progress.seconds_left), progress.cell_steps_per_second / 1e6, now.step, now.time, now.dt);
  if (!is_terminal_) return say(figures);
  if (!prints_) return;
  constexpr int width = 20;
  const std::string bar =
      fmt::format("[{:<{}}] {}", std::string(static_cast<std::size_t>(fraction * width), '#'), width, figures);
  out_ << erase_line << bar.substr(0, terminal_width() - 1) << std::flush;
  has_bar_ = true;
}

}  // namespace dashi
