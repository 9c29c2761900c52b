// Whole BSSN steps and the diagnostics, on two punctures. The arguments are nx, ny, nz and the order.
#include <cmath>
#include <dashi/core/run/setup.hpp>
#include <dashi/physics/bssn/application.hpp>
#include <dashi/physics/bssn/variables.hpp>
#include <support/measure.hpp>

namespace dashi::bssn {
namespace {

struct Binary {
  Setup setup;
  std::unique_ptr<Solver> solver = make_initial_solver(application(), setup);
  const double dt = solver->time_step();

  Binary(const benchmark::State& run, bool periodic)
      : setup(make_setup(
            application(),
            {fmt::format("{{problem: punctures, io: {{enabled: false}}, time: {{tend: 1}}, bssn: {{order: {3}}}, "
                         "punctures: [{{mass: 0.5, position: [0, 0, 0.5]}}, {{mass: 0.5, position: [0, 0, -0.5]}}], "
                         "grid: {{i_size: {0}, j_size: {1}, k_size: {2}}}, "
                         "domain: {{periodic: {{x: {4}, y: {4}, z: {4}}}}}}}",
                         run.range(0), run.range(1), run.range(2), run.range(3), periodic)})) {}

  /// Times `work`, which moves at least `reals` for each cell.
  void measure(benchmark::State& run, Index reals, const std::function<void()>& work) const {
    const Index bytes = setup.grid.block.interior.cell_count() * reals * Index{sizeof(Real)};
    const double seconds = perf::measure_traffic(run, bytes, perf::Limit::triad, work);
    run.counters["cells_per_second"] = static_cast<double>(setup.grid.geometry.cells().cell_count()) / seconds;
  }
};

template <bool Periodic>
void time_step(benchmark::State& run) {
  const Binary binary(run, Periodic);
  // The stages read 1, 2, 3 and 2 states and write 1, 1, 2 and 1; four more numbers are written and read once.
  binary.measure(run, 13 * var::count + 8, [&] { binary.solver->step({0, binary.solver->time_step(), binary.dt}); });
}

void time_diagnostics(benchmark::State& run) {
  const Binary binary(run, false);
  // All but the gauge variables are read; seven constraints are written and read back.
  binary.measure(run, var::beta + 2 * 7, [&] { binary.solver->diagnostics(); });
}

/// Levels of nx x ny x nz cells each, on a mirror in z. A fifth argument gives the number of finer levels.
void time_refined_step(benchmark::State& run) {
  const Index nx = run.range(0), ny = run.range(1), nz = run.range(2);
  std::string levels;
  for (Index level = 1; level <= run.range(4); ++level) {
    const double spacing = std::ldexp(0.25, -static_cast<int>(level));
    levels += fmt::format("{{half_width: [{}, {}, {}]}}, ", spacing * double(nx) / 2, spacing * double(ny) / 2,
                          spacing * double(nz));
  }
  const Setup setup = make_setup(
      application(),
      {fmt::format("{{problem: punctures, bssn: {{order: {5}}}, boundary: {{z: [reflect, radiative]}}, "
                   "grid: {{i_size: {0}, j_size: {1}, k_size: {2}, x_min: -{3}, x_max: {3}, y_min: -{4}, y_max: {4}, "
                   "z_min: 0, z_max: {7}}}, refinement: {{levels: [{6}]}}}}",
                   nx, ny, nz, double(nx) / 8, double(ny) / 8, run.range(3), levels, double(nz) / 4)});
  const std::unique_ptr<Solver> solver = make_initial_solver(application(), setup);
  const double dt = solver->time_step();
  const double seconds = perf::measure(run, [&] { solver->step({0, solver->time_step(), dt}); });
  run.counters["cells_per_second"] = cells_per_step(setup, *solver) / seconds;
}

[[maybe_unused]] const std::array bssn_benchmarks{
    perf::add("bssn/step_radiative", time_step<false>)
        ->Args({96, 96, 96, 4})
        ->Args({64, 64, 64, 4})
        ->Args({150, 150, 150, 4})
        ->Args({96, 96, 96, 6})
        ->Args({96, 96, 96, 8}),
    perf::add("bssn/step_periodic", time_step<true>)
        ->Args({96, 96, 96, 4})
        ->Args({37, 37, 37, 4})
        ->Args({700, 700, 1, 4})
        ->Args({1000, 1, 1, 4}),
    perf::add("bssn/step_refined", time_refined_step)
        ->ArgsProduct({{96}, {96}, {48}, {4, 6}, {0, 2}})
        ->ArgsProduct({{96}, {96}, {24}, {4}, {0, 3}})
        ->ArgsProduct({{48}, {48}, {24}, {4}, {0, 4}})
        ->ArgsProduct({{76}, {52}, {34}, {4}, {0, 3}}),
    perf::add("bssn/diagnostics", time_diagnostics)->Args({96, 96, 96, 4})};

}  // namespace
}  // namespace dashi::bssn
