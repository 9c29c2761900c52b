#include <dashi/core/grid/noise.hpp>
#include <dashi/physics/mhd/problems/problems.hpp>

namespace dashi::mhd {
namespace {

using State = Primitive<double>;
using Kokkos::cos;
using Kokkos::sin;
constexpr double two_pi = 2 * std::numbers::pi;
/// sqrt(4 pi): the Gaussian field whose Alfven speed is 1 at unit density.
constexpr double unit_field = 2 / std::numbers::inv_sqrtpi;

KOKKOS_INLINE_FUNCTION State gas(double gamma, double ro, double pressure, const Vector<double>& v = {},
                                 const Vector<double>& b = {}) {
  return {ro, v, b, pressure / ((gamma - 1) * ro), 0};
}

void declare_orszag_tang(Schema& schema) {
  schema
      .real("orszag_tang.z_amplitude",
            "Amplitude of a sin(2 pi z) change to the flow, which makes it three-dimensional")
      .defaults_to(0);
}

void orszag_tang(const Config& config, const Grid& grid, Model& model, Sources& /*sources*/) {
  const double gamma = config.real("eos.gm");
  const double z_amplitude = config.real("orszag_tang.z_amplitude");
  model.set_initial_state = initial_state(
      grid, KOKKOS_LAMBDA(const Point& x, Index) {
        const double ripple = z_amplitude * sin(two_pi * x[2]);
        const double sin_y = sin(two_pi * x[1]);
        const double b = unit_field / gamma;
        return gas(gamma, 1, 1 / gamma, {-(1 + ripple) * sin_y, (1 + ripple) * sin(two_pi * x[0]), ripple},
                   {-b * sin_y, b * sin(2 * two_pi * x[0]), 0});
      });
}

void declare_shock_tube(Schema& schema) {
  schema.real("shock_tube.rol", "Density on the left").above(0).defaults_to(1);
  schema.real("shock_tube.prl", "Pressure on the left").above(0).defaults_to(1);
  schema.real("shock_tube.vvl", "Velocity along the tube on the left").defaults_to(0);
  schema.real("shock_tube.bpl", "Field across the tube on the left, in units of sqrt(4 pi)").defaults_to(0);
  schema.real("shock_tube.ror", "Density on the right").above(0).defaults_to(0.125);
  schema.real("shock_tube.prr", "Pressure on the right").above(0).defaults_to(0.1);
  schema.real("shock_tube.vvr", "Velocity along the tube on the right").defaults_to(0);
  schema.real("shock_tube.bpr", "Field across the tube on the right, in units of sqrt(4 pi)").defaults_to(0);
  schema.real("shock_tube.bm", "Field along the tube, in units of sqrt(4 pi)").defaults_to(0);
  schema.real("shock_tube.position", "Where the two states meet").defaults_to(0.5);
}

void shock_tube(const Config& config, const Grid& grid, Model& model, Sources& /*sources*/) {
  const int along = first_active_axis(grid.geometry.size);
  const auto side = [&](const char* letter) {
    const auto value = [&](const std::string& name) { return config.real("shock_tube." + name + letter); };
    State q = gas(config.real("eos.gm"), value("ro"), value("pr"));
    q.v[along] = value("vv");
    q.b[along] = unit_field * config.real("shock_tube.bm");
    q.b[(along + 1) % 3] = unit_field * value("bp");
    return q;
  };
  const State left = side("l");
  const State right = side("r");
  const double position = config.real("shock_tube.position");
  model.set_initial_state =
      initial_state(grid, KOKKOS_LAMBDA(const Point& x, Index) { return x[along] < position ? left : right; });
}

/// Two layers that meet at y = 0 in hydrostatic balance, with noise in vx and vy.
struct Layers {
  double gamma, ro_upper, ro_lower, pressure, noise;
  std::uint64_t seed;
  double upper_velocity = 0, gravity = 0;

  Layers(const Config& config, const std::string& section, const std::string& pressure_key)
      : gamma(config.real("eos.gm")),
        ro_upper(config.real(section + ".ro_upper")),
        ro_lower(config.real(section + ".ro_lower")),
        pressure(config.real(section + "." + pressure_key)),
        noise(config.real(section + ".v_amp")),
        seed(config.integer(section + ".seed")) {}

  static void declare(Schema& schema, const std::string& section, const std::string& pressure_key, double upper,
                      double lower) {
    schema.real(section + ".ro_upper", "Density where y > 0").above(0).defaults_to(upper);
    schema.real(section + ".ro_lower", "Density where y <= 0").above(0).defaults_to(lower);
    schema.real(section + "." + pressure_key, "Pressure at y = 0").above(0).defaults_to(2.5);
    schema.real(section + ".v_amp", "Amplitude of the noise in vx and vy").at_least(0).defaults_to(1e-3);
    schema.integer(section + ".seed", "Seed of the noise").at_least(0).defaults_to(1);
  }

  KOKKOS_FUNCTION State operator()(const Point& x, Index cell) const {
    const double ro = x[1] > 0 ? ro_upper : ro_lower;
    const double flow = x[1] > 0 ? upper_velocity : -upper_velocity;
    return gas(gamma, ro, pressure - gravity * ro * x[1],
               {flow + noise * cell_noise(seed, cell, 0), noise * cell_noise(seed, cell, 1), 0});
  }
};

void declare_kelvin_helmholtz(Schema& schema) { Layers::declare(schema, "kelvin_helmholtz", "pr", 1, 2); }

void kelvin_helmholtz(const Config& config, const Grid& grid, Model& model, Sources& /*sources*/) {
  Layers layers(config, "kelvin_helmholtz", "pr");
  layers.upper_velocity = 0.5;
  model.set_initial_state = initial_state(grid, layers);
}

void declare_rayleigh_taylor(Schema& schema) {
  Layers::declare(schema, "rayleigh_taylor", "pr0", 2, 1);
  schema.real("rayleigh_taylor.g_grav", "Acceleration towards -y").defaults_to(0.1);
}

void rayleigh_taylor(const Config& config, const Grid& grid, Model& model, Sources& sources) {
  Layers layers(config, "rayleigh_taylor", "pr0");
  layers.gravity = config.real("rayleigh_taylor.g_grav");
  sources.uniform_acceleration[1] = static_cast<Real>(-layers.gravity);
  model.set_initial_state = initial_state(grid, layers);
}

void declare_alfven_wave(Schema& schema) {
  schema.real("alfven_wave.amplitude", "Transverse velocity, in units of the Alfven speed").defaults_to(0.1);
  schema.real("alfven_wave.pr", "Pressure").above(0).defaults_to(0.1);
}

/// Circular polarisation keeps B^2 uniform, which makes the wave exact at any amplitude. It travels along k at speed 1.
void alfven_wave(const Config& config, const Grid& grid, Model& model, Sources& /*sources*/) {
  const Geometry& geometry = grid.geometry;
  const int first = first_active_axis(geometry.size);
  Vector<double> k{};
  for (int d = 0; d < 3; ++d) {
    if (geometry.active(d) || d == first) k[d] = two_pi / (geometry.max[d] - geometry.min[d]);
  }
  const auto unit = [](const Vector<double>& a) {
    const double length = std::sqrt(dot(a, a));
    return Vector<double>{a[0] / length, a[1] / length, a[2] / length};
  };
  const auto cross = [](const Vector<double>& a, const Vector<double>& b) {
    return Vector<double>{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  };
  Vector<double> oblique{};
  oblique[(first + 2) % 3] = 1;
  const Vector<double> along = unit(k);
  const Vector<double> across = unit(cross(oblique, along));
  const Vector<double> third = cross(along, across);

  const State rest = gas(config.real("eos.gm"), 1, config.real("alfven_wave.pr"));
  const double amplitude = config.real("alfven_wave.amplitude");
  model.set_initial_state = initial_state(
      grid, KOKKOS_LAMBDA(const Point& x, Index) {
        State q = rest;
        for (int d = 0; d < 3; ++d) {
          const double swing = amplitude * (across[d] * sin(dot(k, x)) + third[d] * cos(dot(k, x)));
          q.v[d] = -swing;
          q.b[d] = unit_field * (along[d] + swing);
        }
        return q;
      });
}

void declare_blast(Schema& schema) {
  schema.real("blast.radius", "Radius of the hot region, which lies at the centre of the box")
      .above(0)
      .defaults_to(0.1);
  schema.real("blast.pr_inside", "Pressure inside it").above(0).defaults_to(10);
  schema.real("blast.pr_outside", "Pressure outside it").above(0).defaults_to(0.1);
  schema.real("blast.field", "The uniform field, in units of sqrt(4 pi)").list(3, 3).defaults_to("[0.5, 0.5, 0]");
}

void blast(const Config& config, const Grid& grid, Model& model, Sources& /*sources*/) {
  const Geometry geometry = grid.geometry;
  const std::vector<double> field = config.reals("blast.field");
  const Vector<double> b{unit_field * field[0], unit_field * field[1], unit_field * field[2]};
  const State inside = gas(config.real("eos.gm"), 1, config.real("blast.pr_inside"), {}, b);
  const State outside = gas(config.real("eos.gm"), 1, config.real("blast.pr_outside"), {}, b);
  const double radius = config.real("blast.radius");
  model.set_initial_state = initial_state(
      grid, KOKKOS_LAMBDA(const Point& x, Index) {
        Point from_centre;
        for (int d = 0; d < 3; ++d) from_centre[d] = x[d] - (geometry.min[d] + geometry.max[d]) / 2;
        return dot(from_centre, from_centre) < radius * radius ? inside : outside;
      });
}

}  // namespace

std::vector<Problem> classic_problems() {
  const Defaults::value_type diatomic{"eos.gm", "1.4"};
  const Defaults::value_type walls{"boundary.y", "reflect"};
  return {
      {"orszag_tang", "The Orszag-Tang vortex, of period 1", {}, declare_orszag_tang, orszag_tang},
      {"shock_tube",
       "Two states that meet on the first active axis; Sod's by default",
       {diatomic, {"boundary.x", "mirror"}, {"boundary.y", "mirror"}, {"boundary.z", "mirror"}},
       declare_shock_tube,
       shock_tube},
      {"kelvin_helmholtz",
       "Two layers that slide past each other between walls",
       {diatomic, walls, {"grid.y_min", "-0.5"}, {"grid.y_max", "0.5"}},
       declare_kelvin_helmholtz,
       kelvin_helmholtz},
      {"rayleigh_taylor",
       "Heavy gas on top of light gas between walls",
       {diatomic, walls, {"grid.y_min", "-0.75"}, {"grid.y_max", "0.75"}},
       declare_rayleigh_taylor,
       rayleigh_taylor},
      {"alfven_wave",
       "An exact circularly polarised wave, one wavelength along each active axis",
       {},
       declare_alfven_wave,
       alfven_wave},
      {"blast", "A hot sphere in a magnetised gas at rest", {{"mhd.cfl_number", "0.25"}}, declare_blast, blast},
  };
}

}  // namespace dashi::mhd
