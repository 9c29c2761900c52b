// An MHD program with its own equation of state, source term and boundary.
#include <dashi/physics/mhd/application.hpp>
#include <dashi/physics/mhd/make_kernels.hpp>

using namespace dashi;

/// p = (gamma - 1) rho e - gamma p0, a common model of liquids.
struct StiffenedGas {
  Real gamma, p0;

  template <class T>
  KOKKOS_FUNCTION T pressure(const T& ro, const T& ei) const {
    return (gamma - 1) * ro * ei - gamma * p0;
  }
  template <class T>
  KOKKOS_FUNCTION T sound_speed(const T& ro, const T& ei) const {
    return sqrt(gamma * (pressure(ro, ei) + p0) / ro);
  }
};

/// f = -rate rho v. The heating returns the work, so the lost motion becomes heat.
struct Drag {
  Real rate;

  bool active() const { return rate != 0; }
  KOKKOS_FUNCTION mhd::Forcing<Pack> operator()(const mhd::Primitive<Pack>& q, const Block& /*block*/,
                                                const Site& /*here*/) const {
    const Pack friction = -rate * q.ro;
    return {{friction * q.v[0], friction * q.v[1], friction * q.v[2]}, -friction * mhd::dot(q.v, q.v)};
  }
};

/// The ghosts at low x mirror the interior, with vx reflected about the piston's speed.
void push(const Grid& grid, Real speed, const Fields& state) {
  if (grid.block.global_interior().lo[0] != 0) return;
  const Index face = grid.block.interior.lo[0];
  for_each(
      "piston::push", grid.exec, grid.block.all().with_range(0, 0, face), KOKKOS_LAMBDA(Index i, Index j, Index k) {
        for (int n = 0; n < mhd::var::count; ++n) state(i, j, k, n) = state(2 * face - 1 - i, j, k, n);
        state(i, j, k, mhd::var::v) = 2 * speed - state(i, j, k, mhd::var::v);
      });
}

std::unique_ptr<Solver> make_piston(const Config& config, const Grid& grid) {
  const auto speed = static_cast<Real>(config.real("piston.speed"));
  mhd::Model model;
  model.kernels = mhd::make_kernels(grid, StiffenedGas{2, 1}, Drag{static_cast<Real>(config.real("piston.drag"))});
  model.set_initial_state =
      mhd::initial_state(grid, KOKKOS_LAMBDA(const Point&, Index) { return mhd::Primitive<double>{1, {}, {}, 3, 0}; });
  model.boundary_routine = [&grid, speed](const Fields& state) { push(grid, speed, state); };
  return std::make_unique<mhd::Solver>(grid, mhd::read_scheme(config), std::move(model));
}

int main(int argc, char** argv) {
  Application app = mhd::bare_application();
  app.name = "piston";
  app.summary = "A piston drives sound into a stiff fluid with drag";
  app.schema.real("piston.speed", "Speed of the piston").required();
  app.schema.real("piston.drag", "Rate at which motion decays").at_least(0).defaults_to(0);
  app.make_solver = make_piston;
  return run_main(argc, argv, app);
}
