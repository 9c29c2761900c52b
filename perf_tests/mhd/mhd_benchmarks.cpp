// The parts of an MHD step and the whole, on a periodic Orszag-Tang vortex.
#include <dashi/physics/mhd/application.hpp>
#include <dashi/physics/mhd/make_kernels.hpp>
#include <support/arrays.hpp>
#include <support/benchmarks.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

constexpr Index mhd_variables = mhd::var::count;

// Flops for a cell, counted in the point functions. A fused multiply-add is two, a division or a square root one, and
// a minimum or a comparison none.
constexpr Index flux_flops = 47, speed_flops = 28;
/// To conserved variables and back.
constexpr Index conversion_flops = 39;
/// One slope and one face for each variable.
constexpr Index viscosity_flops = 15 * mhd_variables + 6 + conversion_flops;
constexpr Index stage_flops(Index axes) {
  // A CPU remembers the fluxes that a GPU evaluates again.
  return axes * ((on_gpu ? 4 : 1) * flux_flops + 6 * mhd_variables) + conversion_flops + mhd_variables + 1;
}

/// A solver, and what its single kernels need.
struct Vortex : Simulation {
  const Grid& grid = setup.grid;
  const Box box = grid.block.interior;
  const std::unique_ptr<mhd::Kernels> kernels = mhd::make_kernels(grid, IdealGas{}, mhd::Sources{});
  const Fields state = solver->state();
  const double dt = solver->time_step();

  Vortex(const Communicator& comm, const Index3& size, const Index3& parts)
      : Simulation(mhd::application(), "problem: orszag_tang, orszag_tang: {z_amplitude: 0.2}", comm, size, parts) {}

  Fields copy_of_state() const {
    const Fields copy = make_fields(grid, "dashi::perf::state", mhd_variables);
    copy_fields(grid.exec, copy, state);
    return copy;
  }
};

std::shared_ptr<const Vortex> make_vortex(const Job& job) {
  return std::make_shared<Vortex>(job.group, cube(job.sizes.mhd_edge), Index3{});
}

/// On fields of its own, because three of a solver's might fit in a cache.
Workload mhd_eos(const Job& job) {
  const Exec exec;
  const Box box = box_with_about(job.array_length<Real>() / 3);
  const Fields fields = make_fields(exec, "dashi::perf::gas", box, 3);
  const Field ro = field_of(fields, 0), ei = field_of(fields, 1), pressure = field_of(fields, 2);
  const IdealGas eos;
  const auto kernel = KOKKOS_LAMBDA(Index p, Index j, Index k) {
    const Site here = pack_at(box, p, j, k);
    store(pressure, here, eos.pressure(load(ro, here), load(ei, here)));
  };
  return work_on_cells([=] { Kokkos::parallel_for("dashi::perf::pressure", pack_policy(exec, box, {2, 0}), kernel); },
                       box.cell_count(), 3, 2);
}

Workload mhd_cfl(const Job& job) {
  const auto vortex = make_vortex(job);
  return work_on_cells([=] { vortex->kernels->largest_speed(vortex->box, vortex->state, {}); }, vortex->cells(),
                       mhd_variables, speed_flops, Limit::read);
}

Workload mhd_halo(const Job& job) {
  const auto vortex = make_vortex(job);
  const auto halo = std::make_shared<HaloExchange>(vortex->grid, vortex->state, mhd::variables(), faces(mhd::reach));
  Index ghosts = 0;
  for (int axis = 0; axis < 3; ++axis) ghosts += vortex->box.with_range(axis, 0, 2 * mhd::reach).cell_count();
  return work_on_cells([=] { halo->fill(vortex->state); }, ghosts, 2 * mhd_variables, 0);
}

Workload mhd_stage(const Job& job) {
  const auto vortex = make_vortex(job);
  const mhd::StageInput input{vortex->state, vortex->copy_of_state(), vortex->dt / 2, 1, 1};
  const Fields result = vortex->copy_of_state();
  return work_on_cells([=] { vortex->kernels->stage(vortex->box, input, result); }, vortex->cells(), 3 * mhd_variables,
                       stage_flops(3));
}

Workload mhd_viscosity(const Job& job, int axis) {
  const auto vortex = make_vortex(job);
  const Field speed = make_field(vortex->grid.exec, "dashi::perf::speed", vortex->box);
  vortex->kernels->largest_speed(vortex->grid.block.all(), vortex->state, {.speed = speed});
  const mhd::ViscosityInput input{vortex->state, speed, axis, vortex->dt, {}};
  const Fields result = vortex->copy_of_state();
  return work_on_cells([=] { vortex->kernels->viscosity(vortex->box, input, result); }, vortex->cells(),
                       2 * mhd_variables + 1, viscosity_flops);
}

Workload mhd_diagnostics(const Job& job) {
  const auto vortex = make_vortex(job);
  return work_on_cells([=] { vortex->solver->diagnostics(); }, vortex->cells(), mhd_variables - 1, 0, Limit::read);
}

}  // namespace

Workload mhd_step(const Communicator& comm, const Index3& cells, const Index3& parts) {
  const auto vortex = std::make_shared<const Vortex>(comm, cells, parts);
  Index axes = 0;
  for (int axis = 0; axis < 3; ++axis) axes += cells[axis] > 1 ? 1 : 0;
  // The first stage reads one state and the others two; the last also writes the diffusion speed.
  const Index reals = (2 + 3 * 3) * mhd_variables + 1 + axes * (2 * mhd_variables + 1);
  return work_on_cells([=] { vortex->step(); }, vortex->cells(), reals,
                       4 * stage_flops(axes) + axes * viscosity_flops + 2 * speed_flops);
}

void add_mhd(Suite& suite) {
  const Index3 usual = cube(suite.job().sizes.mhd_edge);
  const auto step_on = [](const Index3& cells) { return [=](const Job& job) { return mhd_step(job.group, cells); }; };
  suite.add("mhd/eos", mhd_eos);
  suite.add(name_with("mhd/cfl", usual), mhd_cfl);
  suite.add(name_with("mhd/halo", usual), mhd_halo);
  suite.add(name_with("mhd/stage", usual), mhd_stage);
  for (int axis = 0; axis < 3; ++axis) {
    suite.add(name_with(std::string("mhd/viscosity_") + axis_names[axis], usual),
              [=](const Job& job) { return mhd_viscosity(job, axis); });
  }
  suite.add(name_with("mhd/diagnostics", usual), mhd_diagnostics);
  suite.add(name_with("mhd/step", usual), step_on(usual));
  for (const Index3& cells : {cube(128), cube(100), Index3{1024, 1024, 1}, cube(17), Index3{512, 1, 1}})
    suite.add_extra(name_with("mhd/step", cells), step_on(cells));
}

}  // namespace dashi::perf
