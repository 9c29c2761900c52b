#include <dashi/core/run/memory.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

std::vector<std::string> grid_overrides(const Index3& cells, const Index3& parts) {
  std::vector<std::string> overrides{"io.enabled=false", "time.tend=1"};
  for (int axis = 0; axis < 3; ++axis) {
    overrides.push_back(fmt::format("grid.{}_size={}", "ijk"[axis], cells[axis]));
    if (parts[axis] > 0) overrides.push_back(fmt::format("mpi.{}_procs={}", axis_names[axis], parts[axis]));
  }
  return overrides;
}

}  // namespace

Simulation::Simulation(const Application& application, const std::string& keys, const Communicator& comm,
                       const Index3& cells, const Index3& parts)
    : setup(make_setup(application, {"{" + keys + "}"}, grid_overrides(cells, parts), comm)) {
  const double reals = application.reals_per_cell(setup.config) * static_cast<double>(setup.levels.size()) *
                       static_cast<double>(setup.grid.block.all().cell_count());
  if (!on_gpu) require_host_memory(comm, reals * sizeof(Real), "its cells");
  solver = make_initial_solver(application, setup);
}

void Simulation::step() const {
  const double dt = solver->time_step();
  solver->step({0, dt, dt});
}

Workload work_on_cells(const std::function<void()>& run, Index cells, Index reals, Index flops, Limit limit) {
  return {.run = run,
          .bytes = cells * reals * Index{sizeof(Real)},
          .flops = cells * flops,
          .cells = cells,
          .limit = reals > 0 ? limit : Limit::none};
}

std::string name_with(const std::string& stem, const Index3& cells) {
  return fmt::format("{}/{}/{}/{}", stem, cells[0], cells[1], cells[2]);
}

}  // namespace dashi::perf
