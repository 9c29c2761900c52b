// The program dashi-perf.
#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <dashi/core/comm/session.hpp>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/run/console.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <support/benchmarks.hpp>
#include <support/context.hpp>
#include <support/summary.hpp>

namespace dashi::perf {
namespace {

void add_benchmarks(Suite& suite, const Options& options) {
  if (options.scaling.empty()) {
    for (const auto add : {add_limits, add_loops, add_reductions, add_mhd, add_bssn, add_snapshots}) add(suite);
#ifdef DASHI_HAS_THRUST
    add_thrust(suite);
#endif
  }
  add_messages(suite);
  add_scaling(suite, options);
}

/// Empty for none.
std::string json_path(const Options& options) {
  if (options.has_flag("--benchmark_list_tests")) return {};
  std::string path = fmt::format("dashi-perf.{}.{:%Y%m%dT%H%M%S}.json", host_name(), fmt::gmtime(std::time(nullptr)));
  for (const std::string& flag : options.library_flags) {
    if (flag.starts_with("--benchmark_out=")) path = flag.substr(flag.find('=') + 1);
  }
  return path;
}

/// Of two flags with one name, the later counts.
void start_library(const char* program, const Options& options) {
  std::vector<std::string> flags{program,
                                 options.size == "tiny" ? "--benchmark_min_time=1x" : "--benchmark_min_time=0.1s"};
  flags.insert(flags.end(), options.library_flags.begin(), options.library_flags.end());
  // The library would empty the file at once, and wants one all the same.
  flags.emplace_back("--benchmark_out=/dev/null");
  // Each rank would shuffle in its own way.
  flags.emplace_back("--benchmark_enable_random_interleaving=false");
  // The library keeps the first pointer.
  std::vector<char*> arguments{const_cast<char*>(program)};
  for (std::size_t n = 1; n < flags.size(); ++n) arguments.push_back(flags[n].data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (count > 1)
    throw InputError(fmt::format("Google Benchmark does not take {}; --help lists the options", arguments[1]));
}

/// Before the run, and without changing the file.
void require_writable(const std::string& path) {
  const bool is_new = !std::filesystem::exists(path);
  if (!std::ofstream(path, std::ios::app)) throw InputError(fmt::format("cannot write {}: {}", path, strerror(errno)));
  if (is_new) std::filesystem::remove(path);
}

struct JsonText : benchmark::JSONReporter {
  std::ostringstream text;

  bool ReportContext(const Context& context) override {
    SetOutputStream(&text);
    return JSONReporter::ReportContext(context);
  }
};

/// A null `display` is the library's own. An earlier file of that name stays until every benchmark has run.
void run_registered(const Communicator& world, benchmark::BenchmarkReporter* display, const std::string& json) {
  JsonText report;
  if (benchmark::RunSpecifiedBenchmarks(display, &report) == 0) {
    throw InputError(fmt::format("no benchmark matches '{}'; --benchmark_filter=all --benchmark_list_tests names them",
                                 benchmark::GetBenchmarkFilter()));
  }
  on_first_rank(world, [&] {
    if (!json.empty() && !(std::ofstream(json) << report.text.str() << std::flush))
      throw InputError(fmt::format("cannot write {}: {}", json, strerror(errno)));
  });
}

void run_suite(const char* program, const Options& options, Console& console) {
  Suite suite(make_job(options));
  const Job& job = suite.job();
  const bool is_first = job.world.rank() == 0;
  const std::string json = is_first ? json_path(options) : "";
  start_library(program, options);
  on_first_rank(job.world, [&] {
    if (!json.empty()) require_writable(json);
  });

  // Whoever chooses a display of the library's gets nothing else on stdout.
  const bool summarises =
      std::ranges::none_of(std::array{"list_tests", "format", "display_aggregates_only", "report_aggregates_only"},
                           [&](const char* name) { return options.has_flag(std::string("--benchmark_") + name); });
  const Binding binding = survey_binding(job.world);
  record_context(job, binding);
  if (summarises) console.say(describe_build(job) + "\nBinding: " + binding.summary);
  for (const std::string& warning : binding.warnings) console.warn(warning);

  const int usual_rounds = options.has_flag("--benchmark_repetitions") ? 1 : 5;
  const int rounds =
      options.has_flag("--benchmark_list_tests") ? 1 : (options.rounds > 0 ? options.rounds : usual_rounds);
  add_benchmarks(suite, options);
  suite.register_rounds(rounds, !benchmark::GetBenchmarkFilter().empty());
  Summary summary(rounds);
  std::ostream nowhere(nullptr);
  if (!is_first) summary.SetOutputStream(&nowhere);
  summary.SetErrorStream(&nowhere);
  run_registered(job.world, summarises || !is_first ? &summary : nullptr, json);
  benchmark::Shutdown();
  if (summarises && !json.empty()) console.say("Wrote " + json);
  if (!suite.refusals().empty()) throw InputError(fmt::format("skipped {}", fmt::join(suite.refusals(), "\nskipped ")));
}

}  // namespace
}  // namespace dashi::perf

int main(int argc, char** argv) {
  const dashi::Session session(argc, argv);
  dashi::Console console("dashi-perf", std::cout, std::cerr, dashi::Communicator::world().rank() == 0);
  try {
    const dashi::perf::Options options = dashi::perf::parse_options({argv + 1, argv + argc});
    options.help.empty() ? dashi::perf::run_suite(argv[0], options, console) : console.say(options.help);
    return 0;
  } catch (const dashi::InputError& error) {
    console.fail(error.what());
    return 2;
  } catch (const std::exception& error) {
    dashi::abort_all_ranks(fmt::format("dashi-perf: error: {}", error.what()));
  }
}
