#include <CLI/CLI.hpp>
#include <dashi/core/exec/error.hpp>
#include <regex>
#include <support/options.hpp>

namespace dashi::perf {
namespace {

void check_library_flag(const std::string& flag) {
  // The library would abort.
  if (flag.starts_with("--benchmark_min_time=") && !std::regex_match(flag, std::regex(R"(.*=(\d+x|\d*\.?\d+s?))")))
    throw InputError(flag + ": give seconds, as in 0.5s, or iterations, as in 10x");
  if (flag.starts_with("--benchmark_out_format=") && !flag.ends_with("=json"))
    throw InputError(flag + ": the file is always JSON; --benchmark_format chooses what is printed");
}

}  // namespace

bool Options::has_flag(const std::string& name) const {
  return std::ranges::any_of(library_flags,
                             [&](const std::string& flag) { return flag == name || flag.starts_with(name + "="); });
}

Options parse_options(std::vector<std::string> arguments) {
  Options options;
  const auto is_for_library = [](const std::string& argument) { return argument.starts_with("--benchmark_"); };
  std::ranges::copy_if(arguments, std::back_inserter(options.library_flags), is_for_library);
  std::erase_if(arguments, is_for_library);
  std::ranges::for_each(options.library_flags, check_library_flag);

  CLI::App parser("Measures a node's limits, then Dashi's kernels and solvers, alone or under mpirun", "dashi-perf");
  parser.add_option("--size", options.size, "Of grids and arrays (default: large on a GPU or 16 threads, else small)")
      ->check(CLI::IsMember({"tiny", "small", "large"}));
  parser.add_option("--rounds", options.rounds, "Passes over all benchmarks, whose spread is the noise (default: 5)")
      ->check(CLI::Range(1, 1000));
  parser.add_option("--group", options.group_ranks, "Ranks that are timed as one (default: a node's, or a GPU's one)")
      ->check(CLI::Range(1, 1'000'000));
  CLI::Option* scaling =
      parser.add_option("--scaling", options.scaling, "Only time both solvers on 1, 2, 4, ... ranks; or strong,weak")
          ->delimiter(',')
          ->check(CLI::IsMember({"strong", "weak"}));
  parser.add_option("--edge", options.edge, "Cells along each axis: of the grid if strong, of a rank's block if weak")
      ->check(CLI::Range(4, 100'000))
      ->needs(scaling);
  parser.footer(
      "Google Benchmark's flags work too:\n"
      "  --benchmark_out=FILE        the JSON (default: dashi-perf.HOST.TIME.json; empty for none)\n"
      "  --benchmark_filter=REGEX    chooses among all benchmarks, also those that a default run leaves out\n"
      "  --benchmark_list_tests      names the benchmarks chosen\n"
      "  --benchmark_min_time=0.1s   the least time for which a benchmark runs in each round");
  try {
    parser.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    options.help = parser.help();
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; --help lists the options");
  }
  return options;
}

}  // namespace dashi::perf
