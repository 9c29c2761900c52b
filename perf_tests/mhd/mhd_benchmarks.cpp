// The parts of an MHD step and the whole, on a periodic Orszag-Tang vortex. Traffic is the least that each must move.
#include <dashi/physics/mhd/application.hpp>
#include <dashi/physics/mhd/make_kernels.hpp>
#include <support/measure.hpp>

namespace dashi::mhd {
namespace {

using perf::Limit;

/// A solver on the grid that a benchmark's three arguments give, and the fields that single kernels need.
struct Vortex {
  Setup setup;
  const Grid& grid = setup.grid;
  const Box box = grid.block.interior;
  std::unique_ptr<dashi::Solver> solver = make_initial_solver(application(), setup);
  std::unique_ptr<Kernels> kernels = make_kernels(grid, IdealGas{}, Sources{});
  const Fields state = solver->state();
  const double dt = solver->time_step();

  explicit Vortex(const benchmark::State& run)
      : setup(make_setup(
            application(),
            {fmt::format("{{problem: orszag_tang, orszag_tang: {{z_amplitude: 0.2}}, io: {{enabled: false}}, "
                         "time: {{tend: 1}}, grid: {{i_size: {}, j_size: {}, k_size: {}}}}}",
                         run.range(0), run.range(1), run.range(2))})) {}

  Fields copy_of_state() const {
    const Fields copy = make_fields(grid, "dashi::perf::state", var::count);
    copy_fields(grid.exec, copy, state);
    return copy;
  }

  /// Times `work`, which moves `reals` for each cell.
  void measure(benchmark::State& run, Index reals, Limit limit, const std::function<void()>& work) const {
    const double seconds = perf::measure_traffic(run, box.cell_count() * reals * Index{sizeof(Real)}, limit, work);
    run.counters["cells_per_second"] = static_cast<double>(grid.geometry.cells().cell_count()) / seconds;
  }
};

void store_pressure(const Exec& exec, const Box& box, const Field& ro, const Field& ei, const Field& pressure) {
  const IdealGas eos;
  Kokkos::parallel_for(
      "dashi::perf::pressure", pack_policy(exec, box, {2, 0}), KOKKOS_LAMBDA(Index p, Index j, Index k) {
        const Site here = pack_at(box, p, j, k);
        store(pressure, here, eos.pressure(load(ro, here), load(ei, here)));
      });
}

void time_eos(benchmark::State& run) {
  const Vortex vortex(run);
  const Field pressure = make_field(vortex.grid.exec, "dashi::perf::pressure", vortex.box);
  vortex.measure(run, 3, Limit::triad, [&] {
    store_pressure(vortex.grid.exec, vortex.box, field_of(vortex.state, var::ro), field_of(vortex.state, var::ei),
                   pressure);
  });
}

void time_cfl(benchmark::State& run) {
  const Vortex vortex(run);
  vortex.measure(run, var::count, Limit::read, [&] { vortex.kernels->largest_speed(vortex.box, vortex.state, {}); });
}

void time_halo(benchmark::State& run) {
  const Vortex vortex(run);
  HaloExchange halo(vortex.grid, vortex.state, variables(), faces(reach));
  Index ghosts = 0;
  for (int axis = 0; axis < 3; ++axis) ghosts += vortex.box.with_range(axis, 0, 2 * vortex.box.lo[axis]).cell_count();
  perf::measure_traffic(run, 2 * ghosts * var::count * Index{sizeof(Real)}, Limit::triad,
                        [&] { halo.fill(vortex.state); });
}

void time_stage(benchmark::State& run) {
  const Vortex vortex(run);
  const StageInput input{vortex.state, vortex.copy_of_state(), vortex.dt / 2, 1, 1};
  const Fields result = vortex.copy_of_state();
  vortex.measure(run, 3 * var::count, Limit::triad, [&] { vortex.kernels->stage(vortex.box, input, result); });
}

template <int Axis>
void time_viscosity(benchmark::State& run) {
  const Vortex vortex(run);
  const Field speed = make_field(vortex.grid.exec, "dashi::perf::speed", vortex.box);
  vortex.kernels->largest_speed(vortex.grid.block.all(), vortex.state, {.speed = speed});
  const ViscosityInput input{vortex.state, speed, Axis, vortex.dt, {}};
  const Fields result = vortex.copy_of_state();
  vortex.measure(run, 2 * var::count + 1, Limit::triad, [&] { vortex.kernels->viscosity(vortex.box, input, result); });
}

void time_step(benchmark::State& run) {
  const Vortex vortex(run);
  // The first stage reads one state and the others two; the last also writes the diffusion speed.
  Index reals = (2 + 3 * 3) * var::count + 1;
  for (int axis = 0; axis < 3; ++axis) reals += vortex.grid.geometry.active(axis) ? 2 * var::count + 1 : 0;
  vortex.measure(run, reals, Limit::triad, [&] {
    const double dt = vortex.solver->time_step();
    vortex.solver->step({0, dt, dt});
  });
}

const std::vector<std::int64_t> cube{128, 128, 128};
// Large enough that three fields do not fit in a last-level cache.
const std::vector<std::int64_t> large_cube{256, 256, 256};

[[maybe_unused]] const std::array mhd_benchmarks{perf::add("mhd/eos", time_eos)->Args(large_cube),
                                                 perf::add("mhd/cfl", time_cfl)->Args(large_cube),
                                                 perf::add("mhd/halo", time_halo)->Args(cube),
                                                 perf::add("mhd/stage", time_stage)->Args(cube),
                                                 perf::add("mhd/viscosity_x", time_viscosity<0>)->Args(cube),
                                                 perf::add("mhd/viscosity_y", time_viscosity<1>)->Args(cube),
                                                 perf::add("mhd/viscosity_z", time_viscosity<2>)->Args(cube),
                                                 perf::add("mhd/step", time_step)
                                                     ->Args(cube)
                                                     ->Args({100, 100, 100})
                                                     ->Args({1024, 1024, 1})
                                                     ->Args({17, 17, 17})
                                                     ->Args({512, 1, 1})};

}  // namespace
}  // namespace dashi::mhd
