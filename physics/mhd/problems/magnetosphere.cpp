// A dipole in the solar wind, in units of the planet's radius.
#include <dashi/core/grid/halo.hpp>
#include <dashi/physics/mhd/problems/problems.hpp>

namespace dashi::mhd {
namespace {

/// The undisturbed state q*, and the pull towards it near the planet.
struct Planet {
  Real gamma_less_one, wind_ro, wind_pressure, wind_vx, wind_bz, pressure, radius, sharpness, ro_floor, pressure_floor;
  /// A cell centre on the dipole itself takes the values at this distance.
  Real nearest;

  Planet(const Config& config, const Geometry& geometry) : nearest(static_cast<Real>(geometry.smallest_spacing() / 4)) {
    const auto value = [&](const char* key) { return static_cast<Real>(config.real(key)); };
    gamma_less_one = static_cast<Real>(config.real("eos.gm") - 1);
    wind_ro = value("solar_wind.mass_density");
    wind_pressure = value("solar_wind.gas_pressure");
    wind_vx = value("solar_wind.x_velocity_field");
    wind_bz = value("solar_wind.z_magnetic_field");
    pressure = value("magnetosphere.gas_pressure");
    radius = value("magnetosphere.radius");
    sharpness = value("magnetosphere.a0");
    ro_floor = value("floor.ro_floor");
    pressure_floor = value("floor.pr_floor");
  }

  /// Turns q into the wind where `upstream` holds.
  template <class Mask>
  KOKKOS_FORCEINLINE_FUNCTION void blow(const Mask& upstream, Primitive<Pack>& q) const {
    q.ro = select(upstream, Pack(wind_ro), q.ro);
    q.v[0] = select(upstream, Pack(wind_vx), q.v[0]);
    q.b[2] = select(upstream, Pack(wind_bz), q.b[2]);
    q.ei = select(upstream, Pack(wind_pressure / (gamma_less_one * wind_ro)), q.ei);
  }

  KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> undisturbed(const Vector<Pack>& x) const {
    const Pack zero(Real(0));
    const Pack over_r2 = Real(1) / max(dot(x, x), Pack(nearest * nearest));
    const Pack over_r3 = over_r2 * sqrt(over_r2);
    const Pack over_r5 = over_r3 * over_r2;
    const Pack ro = max(over_r3, Pack(Real(0.2) * wind_ro));
    Primitive<Pack> q{ro,
                      {zero, zero, zero},
                      {Real(-3) * x[0] * x[2] * over_r5, Real(-3) * x[1] * x[2] * over_r5,
                       (x[0] * x[0] + x[1] * x[1] - Real(2) * x[2] * x[2]) * over_r5},
                      max(pressure * over_r2, Pack(wind_pressure)) / (gamma_less_one * ro),
                      zero};
    constexpr Real wind_front = -44;
    blow(x[0] < Pack(wind_front), q);
    return q;
  }

  /// w q + (1 - w) q*, with w = a H / (a H + 1) and H = max(0, r^2 / R^2 - 1); then the floors.
  KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> restrain(const Primitive<Pack>& q, const Vector<Pack>& x) const {
    const Pack freedom = sharpness * max(dot(x, x) * (1 / (radius * radius)) - Real(1), Pack(Real(0)));
    const Pack w = freedom / (freedom + Real(1));
    const auto free = as_array(q);
    const auto held = as_array(undisturbed(x));
    Primitive<Pack> blend =
        gather_primitive<Pack>([&](int n) DASHI_INLINE { return w * free[n] + (Real(1) - w) * held[n]; });
    // In this order a NaN stays NaN, and is reported.
    const auto at_least = [](const Pack& value, const Pack& least)
                              DASHI_INLINE { return select(value < least, least, value); };
    blend.ro = at_least(blend.ro, Pack(ro_floor));
    blend.ei = at_least(blend.ei, pressure_floor / (gamma_less_one * blend.ro));
    return blend;
  }
};

void set_undisturbed(const Grid& grid, const Planet& planet, const Fields& state) {
  const Block block = grid.block;
  for_each(
      "dashi::mhd::magnetosphere::initial_state", grid.exec, packs_of(block.all()), KOKKOS_LAMBDA(const Site& here) {
        store_primitive(cursor_at(state, here), planet.undisturbed(block.position(here)));
      });
}

/// The wind enters through the ghosts at low x, and every cell of `box` is restrained.
void restrain(const Grid& grid, const Planet& planet, const Box& box, const Fields& state) {
  const Block block = grid.block;
  const auto inlet = static_cast<Real>(grid.geometry.min[0]);
  for_each(
      "dashi::mhd::magnetosphere::restrain", pack_policy(grid.exec, box, {var::count, 0}),
      KOKKOS_LAMBDA(Index p, Index j, Index k) {
        const Site here = pack_at(box, p, j, k);
        const auto at = cursor_at(state, here);
        const Vector<Pack> x = block.position(here);
        Primitive<Pack> q = load_primitive(at);
        planet.blow(x[0] < Pack(inlet), q);
        store_primitive(at, planet.restrain(q, x));
      });
}

class BoundaryRoutine {
 public:
  BoundaryRoutine(const Grid& grid, const Planet& planet) : grid_(grid), mirrored_(grid), planet_(planet) {
    Grid custom_only = grid;
    for (int axis = 0; axis < 3; ++axis) {
      for (int side = 0; side < 2; ++side) {
        if (grid.boundaries[axis][side] == Rule::custom) {
          mirrored_.boundaries[axis][side] = Rule::mirror;
        } else {
          custom_only.boundaries[axis][side] = Rule::mirror;
        }
      }
    }
    restrained_cells_ = owned_cells(custom_only);
  }

  void operator()(const Fields& state) {
    if (!mirror_) mirror_.emplace(mirrored_, state, variables(), faces_and_corners(reach));
    mirror_->fill(state);
    restrain(grid_, planet_, restrained_cells_, state);
  }

 private:
  Grid grid_;
  /// The same grid with a mirror at each custom face.
  Grid mirrored_;
  Planet planet_;
  /// The interior and the ghosts of custom faces.
  Box restrained_cells_;
  std::optional<HaloExchange> mirror_;
};

void declare_magnetosphere(Schema& schema) {
  schema.real("solar_wind.mass_density", "Density of the wind").above(0).defaults_to(5e-4);
  schema.real("solar_wind.gas_pressure", "Its pressure").above(0).defaults_to(3.56e-8);
  schema.real("solar_wind.x_velocity_field", "Its velocity").defaults_to(0.05);
  schema.real("solar_wind.z_magnetic_field", "Its field").defaults_to(-1.5e-4);
  schema.real("magnetosphere.gas_pressure", "Pressure at r = 1").above(0).defaults_to(5.4e-7);
  schema.real("magnetosphere.radius", "Within this the state is held, and limits no time step")
      .above(0)
      .defaults_to(3.5);
  schema.real("magnetosphere.a0", "How sharply the hold lets go beyond it").above(0).defaults_to(100);
  schema.real("magnetosphere.gravitational_acceleration", "Gravity at r = 1").defaults_to(1.35e-6);
  schema.real("floor.ro_floor", "Least density").at_least(0).defaults_to(1e-8);
  schema.real("floor.pr_floor", "Least pressure").at_least(0).defaults_to(1e-10);
}

void magnetosphere(const Config& config, const Grid& grid, Model& model, Sources& sources) {
  const Planet planet(config, grid.geometry);
  sources.central_mass = static_cast<Real>(config.real("magnetosphere.gravitational_acceleration"));
  model.set_initial_state = [grid, planet](const Fields& state) { set_undisturbed(grid, planet, state); };
  model.boundary_routine = BoundaryRoutine(grid, planet);
  model.excluded_radius = planet.radius;
}

}  // namespace

Problem magnetosphere_problem() {
  Defaults defaults{{"mhd.cfl_number", "0.3"}};
  for (const std::string axis : {"x", "y", "z"}) {
    defaults.insert(
        defaults.end(),
        {{"boundary." + axis, "custom"}, {"grid." + axis + "_min", "-44.8"}, {"grid." + axis + "_max", "44.8"}});
  }
  return {"magnetosphere", "A planet's dipole in the solar wind; needs a spacing of 0.7 or less", defaults,
          declare_magnetosphere, magnetosphere};
}

}  // namespace dashi::mhd
