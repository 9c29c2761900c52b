// The arguments of a program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dashi {

struct CommandLine {
  enum class Action : std::uint8_t { run, check, help, version, markdown };

  Action action = Action::run;
  std::string config;
  /// Each is "key=value".
  std::vector<std::string> overrides;
  /// The usage and the options.
  std::string help;
};

/// Throws InputError.
CommandLine parse_command_line(const std::string& program, const std::string& summary,
                               const std::vector<std::string>& arguments);

}  // namespace dashi
