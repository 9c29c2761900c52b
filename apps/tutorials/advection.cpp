// A complete solver: du/dt + c du/dx = 0 on a periodic line, by the Lax-Wendroff scheme.
// The shared time loop adds the config, ranks, snapshots, history, restart and signals.
//
//     tutorial-advection advection.yaml grid.i_size=400
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <dashi/core/run/application.hpp>

using namespace dashi;

struct Advection : Solver {
  const Grid& grid;
  double speed;
  Fields now = make_fields(grid, "now", 1);
  Fields next = make_fields(grid, "next", 1);
  HaloExchange halo{grid, now, {{"u"}}, faces_along(0, 1)};

  Advection(const Config& config, const Grid& on) : grid(on), speed(config.real("advection.speed")) {}

  Fields state() override { return now; }
  // There is no built-in problem: the key initial.u gives a formula.
  void set_initial_state() override {}
  void start(bool /*resumed*/) override {}
  double time_step() override { return 0.8 * grid.geometry.spacing(0) / speed; }

  void step(const Step& step) override {
    halo.fill(now);
    const auto courant = static_cast<Real>(speed * step.dt / grid.geometry.spacing(0));
    // Local copies: naming a member in a kernel would capture `this`, which a GPU cannot follow.
    const Fields from = now, to = next;
    for_each(
        "advect", grid.exec, packs_of(grid.block.interior), KOKKOS_LAMBDA(const Site& here) {
          const auto u = cursor_at(from, here);
          const Pack left = u.shifted(0, -1).load(), centre = u.load(), right = u.shifted(0, 1).load();
          store(to, here, centre - courant / 2 * (right - left - courant * (right - Real(2) * centre + left)));
        });
    std::swap(now, next);
  }

  // A column of history.csv.
  std::vector<Diagnostic> diagnostics() override {
    const Fields u = now;
    const auto add = KOKKOS_LAMBDA(Index i, Index j, Index k, ReproducibleSum & sum) { sum.add(u(i, j, k, 0)); };
    const auto total =
        all_reduce("total", grid.comm, reduce<ReproducibleSum>("total", grid.exec, grid.block.interior, add));
    return {{"total", total.value() * grid.geometry.cell_volume()}};
  }
};

int main(int argc, char** argv) {
  Application app;
  app.name = "tutorial-advection";
  app.summary = "Linear advection along x";
  app.variables = {{"u"}};
  app.rules = {Rule::mirror};
  app.schema.real("advection.speed", "The speed c").above(0).defaults_to(1);
  app.check = [](const Config& config, const Grid& grid) {
    if (!grid.geometry.active(0)) config.refuse("grid.i_size", "advection needs more than one cell along x");
  };
  app.make_solver = [](const Config& config, const Grid& grid) { return std::make_unique<Advection>(config, grid); };
  return run_main(argc, argv, app);
}
