#include <dashi/core/grid/noise.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <dashi/physics/bssn/application.hpp>
#include <dashi/physics/bssn/monitor.hpp>
#include <dashi/physics/bssn/punctures.hpp>
#include <dashi/physics/bssn/solver.hpp>
#include <dashi/physics/bssn/spacetimes.hpp>
#include <numbers>

namespace dashi::bssn {
namespace {

Parameters read_parameters(const Config& config) {
  return {.order = static_cast<int>(config.integer("bssn.order")),
          .cfl_number = config.real("bssn.cfl_number"),
          .dissipation = config.real("bssn.dissipation"),
          .gauge = {config.text("bssn.slicing") == "harmonic" ? Slicing::harmonic : Slicing::one_plus_log,
                    config.text("bssn.shift") == "zero" ? Shift::zero : Shift::gamma_driver, config.real("bssn.eta")},
          .outside = {config.real("constraints.min_lapse"),
                      config.has("constraints.radius") ? config.real("constraints.radius") : Outside{}.radius}};
}

void declare_parameters(Schema& schema) {
  const Parameters usual;
  schema.integer("bssn.order", "Order of the finite differences")
      .one_of({"4", "6", "8"})
      .defaults_to(usual.order)
      .frozen();
  schema.real("bssn.cfl_number", "Time step over the smallest spacing").above(0).defaults_to(usual.cfl_number);
  schema.real("bssn.dissipation", "Kreiss-Oliger strength sigma").at_least(0).defaults_to(usual.dissipation);
  schema.real("bssn.eta", "Damping rate of the Gamma driver").at_least(0).defaults_to(usual.gauge.eta);
  schema.text("bssn.slicing", "Lapse condition").one_of({"one_plus_log", "harmonic"}).defaults_to("one_plus_log");
  schema.text("bssn.shift", "Shift condition").one_of({"gamma_driver", "zero"}).defaults_to("gamma_driver");
  schema.real("waves.radii", "Spheres about the origin on which to measure Psi4").above(0).list(0, 64).frozen();
  schema.real("constraints.min_lapse", "Cells with a smaller lapse count as inside a hole")
      .at_least(0)
      .defaults_to(usual.outside.min_lapse);
  schema.real("constraints.radius", "The norms outside the holes end this far from the origin").above(0);
}

void declare_problems(Schema& schema) {
  const Defaults test_gauge{{"bssn.slicing", "harmonic"}, {"bssn.shift", "zero"}};
  // In single precision the usual amplitudes would be lost in rounding.
  constexpr bool is_double = std::is_same_v<Real, double>;
  const auto declare_wave = [&](const std::string& name, const std::string& help, double amplitude) {
    schema.problem(name, help, test_gauge);
    schema.real(name + ".amplitude", "Amplitude in the metric")
        .above(-1)
        .below(1)
        .defaults_to(amplitude)
        .only_for(name);
    schema
        .integer(name + ".periods",
                 "Wavelengths across the domain along x, y and z; one along the first active axis if not given")
        .list(3, 3)
        .only_for(name);
  };
  declare_wave("gauge_wave", "Flat space in coordinates that carry a plane wave", 0.01);
  declare_wave("linear_wave", "A weak plane gravitational wave", is_double ? 1e-8 : 1e-3);

  schema.problem("robust_stability", "Flat space with noise in every evolved variable", test_gauge);
  schema.real("robust_stability.amplitude", "Largest noise")
      .at_least(0)
      .below(0.1)
      .defaults_to(is_double ? 1e-10 : 1e-5)
      .only_for("robust_stability");
  schema.integer("robust_stability.seed", "Chooses the noise").at_least(0).defaults_to(1).only_for("robust_stability");

  declare_punctures(schema);
}

PlaneWave read_wave(const Config& config, const Geometry& geometry) {
  const std::string key = config.problem() + ".periods";
  std::vector<std::int64_t> periods = config.integers(key);
  if (periods.empty()) {
    periods.resize(3);
    periods[first_active_axis(geometry.size)] = 1;
  }
  if (std::ranges::count(periods, 0) == 3) config.refuse(key, "all three are 0, so the wave has no direction");
  PlaneWave wave{config.real(config.problem() + ".amplitude"), {}};
  for (int axis = 0; axis < 3; ++axis) {
    if (periods[axis] != 0 && !geometry.active(axis)) {
      config.refuse(key, fmt::format("the wave varies along {}, where the grid has one cell", axis_names[axis]));
    }
    wave.k[axis] =
        2 * std::numbers::pi * static_cast<double>(periods[axis]) / (geometry.max[axis] - geometry.min[axis]);
  }
  return wave;
}

/// Adds noise to the interior of the first `count` variables.
void add_noise(const Grid& grid, const Fields& state, int count, double amplitude, std::uint64_t seed) {
  const Block block = grid.block;
  for_each(
      "dashi::bssn::noise", grid.exec, block.interior, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index cell = block.geometry.flat_index(block.global_cell({i, j, k}));
        for (int n = 0; n < count; ++n) state(i, j, k, n) += static_cast<Real>(amplitude * cell_noise(seed, cell, n));
      });
}

/// Without a problem the state is flat space, which a file or formulas then replace.
void set_problem(const Config& config, const Geometry& domain, const Grid& grid, const Fields& state) {
  const std::string problem = config.problem();
  if (problem == "gauge_wave") {
    fill_state(grid, state, GaugeWave{read_wave(config, domain)});
  } else if (problem == "linear_wave") {
    fill_state(grid, state, LinearWave{read_wave(config, domain)});
  } else {
    fill_state(grid, state, BrillLindquist{});
  }
  if (problem == "robust_stability") {
    const int evolved = read_parameters(config).gauge.shift == Shift::zero ? var::beta : var::count;
    add_noise(grid, state, evolved, config.real("robust_stability.amplitude"), config.integer("robust_stability.seed"));
  }
}

/// The radiative rule lets out waves that come from the origin. At a face turned towards it, it would be unstable.
void check_radiative_faces(const Config& config, const Grid& grid) {
  const Geometry& geometry = grid.geometry;
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const double face = side == 0 ? geometry.min[axis] : geometry.max[axis];
      if (geometry.active(axis) && grid.boundaries[axis][side] == Rule::radiative &&
          (side == 0 ? face > 0 : face < 0)) {
        config.refuse(std::string("boundary.") + axis_names[axis],
                      fmt::format("the radiative face at {} = {} looks towards the origin, from which waves are taken "
                                  "to come; move the domain over the origin, or use another rule there",
                                  axis_names[axis], face));
      }
    }
  }
}

void check_choices(const Config& config, const Grid& grid) {
  check_radiative_faces(config, grid);
  check_radii(config, "waves.radii", grid);
  if (config.problem().ends_with("_wave")) read_wave(config, grid.geometry);
}

}  // namespace

Application application() {
  Application app;
  app.name = "dashi-bssn";
  app.summary = "Vacuum general relativity (BSSN, moving punctures) on nested Cartesian grids";
  app.variables = variables();
  app.rules = {Rule::radiative, Rule::reflect, Rule::mirror, Rule::fixed};
  declare_parameters(app.schema);
  declare_problems(app.schema);
  app.ghosts = [](const Config& config) { return stencil_ghosts(read_parameters(config).order); };
  app.reals_per_cell = [](const Config& config) { return Solver::reals_per_cell + puncture_reals_per_cell(config); };
  app.check = check_choices;
  app.check_levels = check_punctures;
  app.make_refined_solver = [](const Config& config, const Hierarchy& levels) {
    const auto initial_data = [&config](const Hierarchy& grids, const std::vector<Fields>& states) {
      if (config.problem() == "punctures") return set_punctures(config, grids, states);
      for (std::size_t n = 0; n < grids.size(); ++n) set_problem(config, grids[0].geometry, grids[n], states[n]);
      return std::vector<Diagnostic>{};
    };
    std::vector<Point> starts;
    for (const Puncture& puncture : read_punctures(config)) starts.push_back(puncture.position);
    return std::make_unique<Solver>(levels, read_parameters(config), initial_data,
                                    make_monitor(config.reals("waves.radii"), starts));
  };
  return app;
}

}  // namespace dashi::bssn
