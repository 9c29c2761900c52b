#include <fmt/ranges.h>

#include <dashi/core/comm/waiting.hpp>
#include <dashi/core/io/spelling.hpp>
#include <dashi/core/run/common_keys.hpp>
#include <dashi/core/run/level_keys.hpp>
#include <dashi/core/run/setup.hpp>
#include <set>

namespace dashi {
namespace {

/// Safe as it stands in a file name, a dataset name, a key and XML.
bool is_plain_name(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) != 0 || letter == '_' || letter == '-');
  };
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, is_plain);
}

void check_declaration(const Application& application) {
  if (application.variables.empty() || application.rules.empty() ||
      (!application.make_solver && !application.make_refined_solver)) {
    throw std::logic_error("an application needs variables, boundary rules and make_solver");
  }
  std::set<std::string> taken{"x", "y", "z", "file", "restart"};
  for (const Variable& variable : application.variables) {
    if (is_plain_name(variable.name) && taken.insert(variable.name).second) continue;
    throw std::logic_error(fmt::format("a variable cannot be called {}", quoted_excerpt(variable.name)));
  }
}

Geometry geometry_of(const Config& config) {
  Geometry geometry;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string low = fmt::format("grid.{}_min", axis_names[axis]),
                      high = fmt::format("grid.{}_max", axis_names[axis]);
    geometry.size[axis] = config.integer(fmt::format("grid.{}_size", "ijk"[axis]));
    geometry.min[axis] = config.real(low);
    geometry.max[axis] = config.real(high);
    const std::string& blamed = config.source(low) > config.source(high) ? low : high;
    if (!(geometry.min[axis] < geometry.max[axis])) {
      config.refuse(
          blamed, fmt::format("{} ({}) must be less than {} ({})", low, geometry.min[axis], high, geometry.max[axis]));
    }
    const auto spacing = static_cast<Real>(geometry.spacing(axis));
    const double farthest = std::max(std::abs(geometry.min[axis]), std::abs(geometry.max[axis]));
    if (!std::isnormal(spacing) || farthest + geometry.spacing(axis) == farthest) {
      config.refuse(blamed, fmt::format("a spacing of {:g} at {} = {:g} is beyond this build's precision",
                                        geometry.spacing(axis), axis_names[axis], farthest));
    }
  }
  if (geometry.size == Index3{1, 1, 1} && !config.given("grid.i_size"))
    config.refuse("grid.i_size", "missing: the grid has only one cell");
  return geometry;
}

/// Settles domain.periodic and boundary for one axis, and writes the outcome back so that the saved config states it.
std::array<Rule, 2> settle_rules(Config& config, const Application& application, int axis) {
  const std::string periodic_key = fmt::format("domain.periodic.{}", axis_names[axis]);
  const std::string rule_key = fmt::format("boundary.{}", axis_names[axis]);
  bool periodic = config.has(periodic_key) ? config.boolean(periodic_key) : !config.has(rule_key);
  if (periodic && config.has(rule_key) && config.source(rule_key) > config.source(periodic_key)) {
    if (config.given(periodic_key))
      config.refuse(rule_key, fmt::format("the axis is periodic; add {}=false", periodic_key));
    periodic = false;
  }
  if (periodic && config.given(rule_key) && config.source(rule_key) == config.source(periodic_key)) {
    config.warn(rule_key, fmt::format("ignored: {} is true", periodic_key));
  }
  config.set(periodic_key, fmt::format("{}", periodic));
  if (periodic) {
    config.set(rule_key, "~");
    return {Rule::periodic, Rule::periodic};
  }
  std::array<Rule, 2> rules{application.rules.front(), application.rules.front()};
  const std::vector<std::string> names = config.texts(rule_key);
  for (const Rule rule : application.rules) {
    if (!names.empty() && names.front() == name_of(rule)) rules[0] = rule;
    if (!names.empty() && names.back() == name_of(rule)) rules[1] = rule;
  }
  config.set(rule_key, fmt::format("[{}, {}]", name_of(rules[0]), name_of(rules[1])));
  return rules;
}

/// No result depends on the split, so one that a file gives for another rank count is dropped: a config, or a run being
/// resumed, then works on any. One given on the command line is meant for this job, and must fit it.
Index3 settle_split(Config& config, int ranks) {
  const auto key_of = [](int axis) { return fmt::format("mpi.{}_procs", axis_names[axis]); };
  Index3 parts{0, 0, 0};
  Index product = 1;
  int fixed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!config.has(key_of(axis))) continue;
    parts[axis] = config.integer(key_of(axis));
    product *= parts[axis];
    ++fixed;
  }
  if (fixed == 3 ? product == ranks : ranks % product == 0) return parts;
  bool has_warned = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (!config.has(key_of(axis)) || config.source(key_of(axis)) == Source::command_line) continue;
    if (!std::exchange(has_warned, true)) {
      config.warn(key_of(axis),
                  fmt::format("the split is for {} rank(s) and this run has {}, so Dashi chooses one", product, ranks));
    }
    config.set(key_of(axis), "~");
    parts[axis] = 0;
  }
  return parts;
}

void settle_folder_use(Config& config) {
  if (!config.boolean("io.continue") || !config.boolean("io.overwrite")) return;
  if (config.source("io.continue") == config.source("io.overwrite")) {
    config.refuse("io.overwrite", "cannot be true together with io.continue");
  }
  config.set(config.source("io.continue") < config.source("io.overwrite") ? "io.continue" : "io.overwrite", "false");
}

void check_extracts(const Config& config, const Application& application, const Grid& grid) {
  std::set<std::string> names;
  for (const Config& extract : config.records("io.extracts")) {
    const std::string name = extract.text("name");
    if (!is_plain_name(name))
      extract.refuse("name", quoted_excerpt(name) + " is not valid: use up to 64 letters, digits, _ and -");
    if (!names.insert(name).second) extract.refuse("name", "another extract is called " + name);
    selection_of(extract, application, grid);
  }
}

}  // namespace

Schema schema_of(const Application& application) {
  check_declaration(application);
  Schema schema;
  schema.include(application.schema);
  schema.include(common_keys(application.variables, application.rules));
  for (const auto& [key, yaml] : application.defaults) schema.at(key).defaults_to(yaml);
  return schema;
}

Cadence cadence_of(const Config& config, const std::string& prefix, const Cadence& fallback) {
  const std::string steps = prefix + "steps", dt = prefix + "dt";
  if (!config.has(steps) && !config.has(dt)) return fallback;
  return {config.has(steps) ? config.integer(steps) : 0, config.has(dt) ? config.real(dt) : 0};
}

Selection selection_of(const Config& extract, const Application& application, const Grid& grid) {
  Selection selection = select_all(grid, application.variables);
  selection.single_precision = extract.text("precision") == "float";
  const Geometry& geometry = grid.geometry;
  for (int axis = 0; axis < 3; ++axis) {
    if (!extract.has(axis_names[axis])) continue;
    const double position = extract.real(axis_names[axis]);
    if (position < geometry.min[axis] || position > geometry.max[axis]) {
      extract.refuse(axis_names[axis],
                     fmt::format("{} is outside the box, [{}, {}]", position, geometry.min[axis], geometry.max[axis]));
    }
    const Index cell =
        std::min(static_cast<Index>((position - geometry.min[axis]) / geometry.spacing(axis)), geometry.size[axis] - 1);
    selection.cells = selection.cells.with_range(axis, cell, cell + 1);
  }
  if (!extract.has("variables")) return selection;
  const std::vector<std::string> wanted = extract.texts("variables");
  std::vector<std::string> known;
  known.reserve(application.variables.size());
  for (const Variable& variable : application.variables) known.push_back(variable.name);
  for (const std::string& name : wanted) {
    if (std::ranges::count(known, name) > 0) continue;
    extract.refuse("variables", fmt::format("{} is not one of {}", quoted_excerpt(name), fmt::join(known, ", ")));
  }
  std::erase_if(selection.variables, [&](int variable) { return std::ranges::count(wanted, known[variable]) == 0; });
  return selection;
}

std::vector<Selection> selections_of(const Config& extract, const Application& application, const Hierarchy& levels) {
  std::vector<Selection> selections;
  for (const Grid& grid : levels) {
    const auto is_missed = [&](int axis) {
      if (!extract.has(axis_names[axis])) return false;
      const double position = extract.real(axis_names[axis]);
      return position < grid.geometry.min[axis] || position > grid.geometry.max[axis];
    };
    if (!selections.empty() && std::ranges::any_of(std::array{0, 1, 2}, is_missed)) break;
    selections.push_back(selection_of(extract, application, grid));
  }
  return selections;
}

Setup make_setup(const Application& application, const ConfigText& text, const std::vector<std::string>& overrides,
                 const Communicator& comm) {
  Config config(schema_of(application), text, overrides);
  const Geometry geometry = geometry_of(config);
  Boundaries boundaries{};
  for (int axis = 0; axis < 3; ++axis) boundaries[axis] = settle_rules(config, application, axis);
  settle_folder_use(config);
  const int ghosts = application.ghosts(config);
  if (config.has("grid.margin") && config.integer("grid.margin") < ghosts) {
    config.refuse("grid.margin", fmt::format("the solver needs {} ghost layers; raise it, or leave it out", ghosts));
  }
  if (config.has("mpi.wait_warning")) set_wait_warning(config.real("mpi.wait_warning"));
  if (!application.make_refined_solver && !config.records("refinement.levels").empty()) {
    config.refuse("refinement.levels", application.name + " runs on a uniform grid only: leave the levels out");
  }
  const Index3 parts = settle_split(config, comm.size());
  const Grid grid = make_grid(comm, geometry, boundaries, ghosts, parts);
  Hierarchy levels = hierarchy_of(config, grid, parts);
  check_extracts(config, application, grid);
  application.check(config, grid);
  application.check_levels(config, levels);
  return {std::move(config), grid, std::move(levels)};
}

std::unique_ptr<Solver> make_solver(const Application& application, const Setup& setup) {
  if (application.make_refined_solver) return application.make_refined_solver(setup.config, setup.levels);
  return application.make_solver(setup.config, setup.grid);
}

std::vector<LevelState> states_of(const Setup& setup, Solver& solver) {
  std::vector<LevelState> levels;
  for (const Fields& state : solver.states()) levels.push_back({setup.levels.at(levels.size()), state});
  return levels;
}

double cells_per_step(const Setup& setup, const Solver& solver) {
  double cells = 0;
  for (int level = 0; level < std::ssize(setup.levels); ++level) {
    cells += static_cast<double>(solver.steps_of(level)) *
             static_cast<double>(setup.levels[level].geometry.cells().cell_count());
  }
  return cells;
}

}  // namespace dashi
