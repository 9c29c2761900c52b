// A solver set up from a config, as a program would do it.
#pragma once

#include <dashi/core/run/application.hpp>
#include <support/workload.hpp>

namespace dashi::perf {

struct Simulation {
  /// `keys` is the inside of a YAML map. A positive entry of `parts` fixes the split. Throws InputError if the grid
  /// cannot be split, or does not fit in memory.
  Simulation(const Application& application, const std::string& keys, const Communicator& comm, const Index3& cells,
             const Index3& parts = {});

  /// Takes the longest stable step.
  void step() const;
  /// Of this rank on one level.
  Index cells() const { return setup.grid.block.interior.cell_count(); }

  Setup setup;
  std::unique_ptr<Solver> solver;
};

/// `run`, for which each of `cells` moves `reals` and takes `flops`.
Workload work_on_cells(const std::function<void()>& run, Index cells, Index reals, Index flops,
                       Limit limit = Limit::triad);

/// "mhd/step/128/128/128".
std::string name_with(const std::string& stem, const Index3& cells);

constexpr Index3 cube(Index edge) { return {edge, edge, edge}; }

}  // namespace dashi::perf
