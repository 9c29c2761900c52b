#include <CLI/CLI.hpp>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/run/command_line.hpp>
#include <filesystem>

namespace dashi {

CommandLine parse_command_line(const std::string& program, const std::string& summary,
                               const std::vector<std::string>& arguments) {
  using Action = CommandLine::Action;
  const std::string usage = "Usage: " + program + " CONFIG [key=value ...] [OPTIONS]";
  CommandLine line;
  CLI::App parser(summary, program);
  parser.usage(usage);
  parser.set_help_flag();
  const auto add_action = [&](const char* names, Action action, const char* help) {
    parser.add_flag_callback(names, [&line, action] { line.action = action; }, help);
  };
  parser.add_option("arguments", line.overrides, "The YAML file, then keys that override it, such as grid.i_size=64");
  parser.add_option("--config", line.config, "The YAML file, in place of the first argument");
  add_action("--check", Action::check, "Validate, print the resolved config, split and memory need, and run nothing");
  add_action("--markdown", Action::markdown, "Print the keys as Markdown tables");
  add_action("--version", Action::version, "Print the version, back end, precision, SIMD width and libraries");
  add_action("-h,--help", Action::help, "Print this help");
  line.help = parser.help();
  try {
    parser.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what() + ("\n" + usage));
  }
  if (line.config.empty()) {
    // A folder may have '=' in its name.
    const auto file = std::ranges::find_if(line.overrides, [](const std::string& argument) {
      std::error_code ignored;
      return argument.find('=') == std::string::npos || std::filesystem::exists(argument, ignored);
    });
    if (file != line.overrides.end()) {
      line.config = *file;
      line.overrides.erase(file);
    }
  }
  if (line.config.empty() && (line.action == Action::run || line.action == Action::check)) {
    throw InputError("no config file was given; --help lists the keys\n" + usage);
  }
  return line;
}

}  // namespace dashi
