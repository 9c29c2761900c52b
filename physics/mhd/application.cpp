#include <dashi/physics/mhd/application.hpp>
#include <dashi/physics/mhd/make_kernels.hpp>
#include <dashi/physics/mhd/problems/problems.hpp>

namespace dashi::mhd {
namespace {

constexpr std::array acceleration_keys{"source.acceleration.x", "source.acceleration.y", "source.acceleration.z"};
constexpr const char* heating_key = "source.heating";

const std::vector<Problem>& problems() {
  static const std::vector<Problem> all = [] {
    std::vector<Problem> list = classic_problems();
    list.push_back(magnetosphere_problem());
    return list;
  }();
  return all;
}

void declare_problems(Schema& schema) {
  for (const Problem& problem : problems()) {
    schema.problem(problem.name, problem.help, problem.defaults);
    Schema own;
    problem.declare(own);
    schema.include(own);
    for (const Key& key : own.keys()) schema.at(key.path).only_for(problem.name).frozen();
  }
}

void check_choices(const Config& config, const Grid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::ranges::count(grid.boundaries[axis], Rule::custom) > 0 && config.problem() != "magnetosphere") {
      config.refuse(std::string("boundary.") + axis_names[axis],
                    "only the problem magnetosphere has a custom boundary; use mirror, reflect or fixed");
    }
  }
}

Field tabulate(const Config& config, const Grid& grid, const std::string& key) {
  if (!config.has(key)) return {};
  const Field field = make_field(grid.exec, "dashi::mhd::" + key, grid.block.interior);
  fill_from_formula(config, key, grid, field);
  return field;
}

std::unique_ptr<dashi::Solver> make_solver(const Config& config, const Grid& grid) {
  Model model;
  Sources sources;
  const auto problem = std::ranges::find(problems(), config.problem(), &Problem::name);
  if (problem != problems().end()) problem->set_up(config, grid, model, sources);
  for (int axis = 0; axis < 3; ++axis) sources.acceleration[axis] = tabulate(config, grid, acceleration_keys[axis]);
  sources.heating = tabulate(config, grid, heating_key);
  model.kernels = make_kernels(grid, IdealGas{static_cast<Real>(config.real("eos.gm"))}, sources);
  return std::make_unique<Solver>(grid, read_scheme(config), std::move(model));
}

}  // namespace

Scheme read_scheme(const Config& config) {
  const auto viscosity = [&](const std::string& name) {
    return static_cast<Real>(config.real("mhd.artificial_viscosity." + name));
  };
  return {config.real("mhd.cfl_number"),
          {viscosity("ep"), viscosity("fh")},
          {.sound = viscosity("cs_fac"), .flow = viscosity("vv_fac"), .alfven = viscosity("ca_fac")}};
}

Application bare_application() {
  Application app;
  app.variables = variables();
  app.rules.push_back(Rule::custom);
  app.ghosts = [](const Config&) { return reach; };
  app.reals_per_cell = [](const Config&) { return Solver::reals_per_cell; };
  app.schema.real("mhd.cfl_number", "Courant number; also scales the cleaning speed").above(0).defaults_to(0.5);
  for (const auto& [name, help] : {std::pair{"ep", "Slope limit: 1 is minmod, 2 is monotonised central"},
                                   {"fh", "How steeply viscosity is switched off where the flow is smooth"},
                                   {"cs_fac", "Weight of the sound speed in the diffusion speed"},
                                   {"ca_fac", "Weight of the Alfven speed"},
                                   {"vv_fac", "Weight of the flow speed"}}) {
    app.schema.real(std::string("mhd.artificial_viscosity.") + name, help).at_least(0).defaults_to(1);
  }
  return app;
}

Application application() {
  Application app = bare_application();
  app.name = "dashi-mhd";
  app.summary = "Ideal magnetohydrodynamics on a uniform Cartesian grid";
  app.schema.real("eos.gm", "Ratio of specific heats").above(1).defaults_to(5.0 / 3).frozen();
  for (int axis = 0; axis < 3; ++axis) {
    app.schema.formula(acceleration_keys[axis],
                       fmt::format("Acceleration along {}, added to the problem's", axis_names[axis]));
  }
  app.schema.formula(heating_key, "Heating, as energy per unit volume and time");
  declare_problems(app.schema);
  app.reals_per_cell = [](const Config& config) {
    const auto is_tabulated = [&](const char* key) { return config.has(key); };
    return static_cast<double>(Solver::reals_per_cell + std::ranges::count_if(acceleration_keys, is_tabulated) +
                               (is_tabulated(heating_key) ? 1 : 0));
  };
  app.check = check_choices;
  app.make_solver = make_solver;
  return app;
}

}  // namespace dashi::mhd
