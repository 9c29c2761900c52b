// From the command line to an exit status.
#include <fmt/ranges.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/io/miso/miso.hpp>
#include <dashi/core/run/binding.hpp>
#include <dashi/core/run/command_line.hpp>
#include <dashi/core/run/common_keys.hpp>
#include <dashi/core/run/memory.hpp>
#include <dashi/core/run/stop_signals.hpp>
#include <dashi/core/run/time_loop.hpp>
#include <dashi/library_versions.hpp>
#include <iostream>

namespace dashi {
namespace {

std::string version_of(const Application& application) {
  return fmt::format("{} {}\nback end: {}\nprecision: {}\nSIMD width: {}\nKokkos {}.{}.{}\n{}", application.name,
                     DASHI_VERSION, DASHI_BACKEND_NAME, DASHI_PRECISION_NAME, pack_width, KOKKOS_VERSION_MAJOR,
                     KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH, library_versions);
}

std::string markdown_of(const Application& application) {
  const Schema common =
      common_keys({{"<variable>"}}, {Rule::mirror, Rule::reflect, Rule::fixed, Rule::radiative, Rule::custom});
  std::vector<std::string> variables, rules, defaults;
  for (const Variable& variable : application.variables) variables.push_back(variable.name);
  for (const Rule rule : application.rules) rules.push_back(name_of(rule));
  for (const auto& [key, value] : application.defaults) defaults.push_back(fmt::format("{}={}", key, value));
  return fmt::format(
      "## Keys of every program\n\n{}\n## Keys of {}\n\nVariables: `{}`. Boundary rules, the default first: "
      "`{}`.{}\n\n{}",
      as_markdown(common), application.name, fmt::join(variables, " "), fmt::join(rules, " "),
      defaults.empty() ? "" : fmt::format(" Other defaults: `{}`.", fmt::join(defaults, " ")),
      as_markdown(application.schema));
}

/// In doubles: the cell count of a grid that will be refused can overflow an Index.
double bytes_on_rank(const Application& application, const Setup& setup) {
  const auto cells_in = [](const Box& box) {
    return static_cast<double>(box.extent(0)) * static_cast<double>(box.extent(1)) * static_cast<double>(box.extent(2));
  };
  double reals = 0;
  for (const Grid& grid : setup.levels) {
    // One more for reading a variable from a file.
    reals += (application.reals_per_cell(setup.config) + 1) * cells_in(grid.block.all());
    if (&grid == &setup.levels.front()) continue;
    // The coarser level's stages around this one, and what this one gives back.
    const double interior = cells_in(grid.block.interior);
    reals += static_cast<double>(application.variables.size()) *
             (3.5 * (cells_in(owned_cells(grid)) - interior) + interior / 8);
  }
  return reals * sizeof(Real);
}

std::string describe_cells(const Grid& grid) {
  return fmt::format("{} x {} x {} cells", grid.geometry.size[0], grid.geometry.size[1], grid.geometry.size[2]);
}

void require_memory(const Application& application, const Setup& setup) {
  double bytes = bytes_on_rank(application, setup);
  const std::string what = "grid.i_size, j_size, k_size: " + describe_cells(setup.grid) +
                           (setup.levels.size() > 1 ? ", and refinement.levels," : "");
#ifdef DASHI_BACKEND_CUDA
  collectively(setup.grid.comm, [&] {
    const auto available = static_cast<double>(setup.grid.exec.cuda_device_prop().totalGlobalMem);
    if (bytes <= available) return;
    throw InputError(fmt::format("{} need {} of memory on a GPU, which has {}: use fewer cells or more GPUs", what,
                                 describe_bytes(bytes), describe_bytes(available)));
  });
#endif
  // The host then holds only a copy of the state, for output.
  if (on_gpu)
    bytes *= static_cast<double>(application.variables.size() + 1) / (application.reals_per_cell(setup.config) + 1);
  require_host_memory(setup.grid.comm, bytes, what);
}

/// Rank 0 has the largest block.
std::string describe_job(const Application& application, const Setup& setup) {
  const Grid& grid = setup.grid;
  const Index3& parts = grid.decomposition.parts;
  return fmt::format("{}, split {} x {} x {} over {} rank(s){}; {} of memory a rank", describe_cells(grid), parts[0],
                     parts[1], parts[2], grid.comm.size(),
                     on_gpu ? "" : fmt::format(" of {} thread(s)", grid.exec.concurrency()),
                     describe_bytes(bytes_on_rank(application, setup)));
}

/// A line for each finer level, each beginning with `lead`.
std::string describe_levels(const Hierarchy& levels, const std::string& lead) {
  std::string text;
  for (std::size_t n = 1; n < levels.size(); ++n) {
    const Geometry& box = levels[n].geometry;
    text += fmt::format("\n{}level {}: {} of spacing {:g} on [{:g}, {:g}] x [{:g}, {:g}] x [{:g}, {:g}]", lead, n,
                        describe_cells(levels[n]), box.smallest_spacing(), box.min[0], box.max[0], box.min[1],
                        box.max[1], box.min[2], box.max[2]);
  }
  return text;
}

struct Launch {
  double clock = clock_seconds();
  /// Whether the run is all that this process does, so that its binding is the run's to report.
  bool owns_process = false;
};

/// Owns the solver, so that a failure is reported before its destructor can wait for a message.
class Program {
 public:
  Program(const Application& application, const Communicator& comm, Console& console, const Launch& launch)
      : application_(application), comm_(comm), console_(console), launch_(launch) {}

  ExitStatus execute(const std::vector<std::string>& arguments) {
    using Action = CommandLine::Action;
    const CommandLine line = parse_command_line(application_.name, application_.summary, arguments);
    if (line.action == Action::help) console_.say(line.help + as_help(schema_of(application_)));
    if (line.action == Action::version) console_.say(version_of(application_));
    if (line.action == Action::markdown) console_.say(markdown_of(application_));
    if (line.action != Action::run && line.action != Action::check) return finished;

    ConfigText text{"", line.config};
    on_first_rank(comm_, [&] { text = read_config_file(line.config); });
    broadcast("dashi::run::share_config", comm_, text.yaml);
    setup_ = make_setup(application_, text, line.overrides, comm_);
    folder_.emplace(setup_->config);
    return line.action == Action::check ? check() : run();
  }

 private:
  bool writes() const { return setup_->config.boolean("io.enabled"); }

  /// Refuses all that can be known to be wrong before anything is allocated or written.
  void check_start(const std::vector<std::int64_t>& snapshots) {
    if (snapshots.empty()) check_initial_state(application_, *setup_);
    require_end(setup_->config);
    if (writes() && setup_->config.text("io.format") == "miso") {
      on_first_rank(comm_, [&] { miso::check_writable(folder_->path(), application_.variables); });
    }
    if (snapshots.empty()) return;
    try {
      check_resumable(application_, *setup_, folder_->snapshots().file(snapshots.back()));
    } catch (const RunError&) {
      return;  // Damage is reported, and an earlier snapshot tried, when the run resumes.
    }
  }

  /// The numbers of the snapshots that the config asks to resume from. Not yet under the lock.
  std::vector<std::int64_t> peek() const {
    std::vector<std::int64_t> snapshots;
    if (writes() && setup_->config.boolean("io.continue"))
      on_first_rank(comm_, [&] { snapshots = folder_->inspect(); });
    broadcast("dashi::run::share_snapshots", comm_, snapshots);
    return snapshots;
  }

  void report_binding(const std::string& lead) {
    if (!launch_.owns_process) return;
    const Binding binding = survey_binding(comm_);
    console_.say(lead + "Binding: " + binding.summary);
    for (const std::string& warning : binding.warnings) console_.warn(warning);
  }

  ExitStatus check() {
    check_start(peek());
    for (const std::string& warning : setup_->config.warnings()) console_.warn(warning);
    console_.say(setup_->config.yaml() + "# " + describe_job(application_, *setup_) +
                 describe_levels(setup_->levels, "# "));
    report_binding("# ");
    require_memory(application_, *setup_);
    try {
      if (writes()) on_first_rank(comm_, [&] { folder_->inspect(); });
    } catch (const InputError& refusal) {
      console_.warn(fmt::format("a run would be refused: {}", refusal.what()));
    }
    return finished;
  }

  ExitStatus run() {
    require_memory(application_, *setup_);
    std::vector<std::int64_t> snapshots = peek();
    check_start(snapshots);
    if (writes()) on_first_rank(comm_, [&] { snapshots = folder_->claim(console_); });
    broadcast("dashi::run::share_snapshots", comm_, snapshots);
    for (const std::string& warning : setup_->config.warnings()) console_.warn(warning);
    console_.say(fmt::format("{} {} ({}, {}): {}", application_.name, DASHI_VERSION, DASHI_BACKEND_NAME,
                             DASHI_PRECISION_NAME,
                             describe_job(application_, *setup_) + describe_levels(setup_->levels, "  ")));
    report_binding("");

    solver_ = make_solver(application_, *setup_);
    std::optional<Output> output;
    if (writes()) output.emplace(application_, *setup_, *solver_, *folder_);
    TimeLoop loop(*setup_, *solver_, output ? &*output : nullptr, console_, launch_.clock);
    if (snapshots.empty()) return loop.run_afresh(start_afresh(application_, *setup_, *solver_, console_));
    const double start = clock_seconds();
    const Checkpoint checkpoint = resume(application_, *setup_, *solver_, folder_->snapshots(), snapshots, console_);
    return loop.run_from(checkpoint, clock_seconds() - start);
  }

  const Application& application_;
  const Communicator& comm_;
  Console& console_;
  Launch launch_;
  std::optional<Setup> setup_;
  std::optional<ResultsFolder> folder_;
  std::unique_ptr<Solver> solver_;
};

int run_since(const Launch& launch, const Application& application, const std::vector<std::string>& arguments,
              std::ostream& out, std::ostream& err, const Communicator& comm) {
  Console console(application.name, out, err, comm.rank() == 0);
  Program program(application, comm, console, launch);
  try {
    return program.execute(arguments);
  } catch (const std::exception& error) {
    return report_failure(error, application.name, comm, console);
  }
}

}  // namespace

int run_program(const Application& application, const std::vector<std::string>& arguments, std::ostream& out,
                std::ostream& err, const Communicator& comm) {
  const StopSignals signals;
  return run_since({}, application, arguments, out, err, comm);
}

int run_main(int argc, char** argv, const Application& application) {
  // Before MPI starts, which can take long: that counts towards time.max_wall, and a signal meanwhile is not lost.
  const Launch launch{.owns_process = true};
  const StopSignals signals;
  const Session session(argc, argv);
  return run_since(launch, application, {argv + 1, argv + argc}, std::cout, std::cerr, Communicator::world());
}

}  // namespace dashi
