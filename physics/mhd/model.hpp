// What sets one MHD problem apart from another.
#pragma once

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/grid.hpp>
#include <dashi/physics/mhd/kernels.hpp>
#include <functional>
#include <memory>

namespace dashi::mhd {

using FieldsRoutine = std::function<void(const Fields& state)>;

struct Model {
  /// make_kernels(grid, eos, source)
  std::unique_ptr<Kernels> kernels;
  /// See initial_state. May be empty if a file or formulas give the state.
  FieldsRoutine set_initial_state{};
  /// If set, runs on the initial state and after every stage and pass, before any halo is exchanged. It must fill the
  /// ghosts of the faces whose rule is `custom`, and may change the interior.
  FieldsRoutine boundary_routine{};
  /// Cells this close to the origin do not limit the time step; negative for none.
  Real excluded_radius = -1;
};

/// Sets every cell of the block, ghosts included, to state_at(Point position, Index flat_index), a Primitive<double>.
template <class StateAt>
void set_state(const Grid& grid, const Fields& state, const StateAt& state_at) {
  const Block block = grid.block;
  for_each(
      "dashi::mhd::initial_state", grid.exec, block.all(), KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index3 cell{i, j, k};
        const auto values =
            as_array(state_at(block.position(cell), block.geometry.flat_index(block.global_cell(cell))));
        for (int n = 0; n < var::count; ++n) state(i, j, k, n) = static_cast<Real>(values[n]);
      });
}

/// The same, to be done later.
template <class StateAt>
FieldsRoutine initial_state(const Grid& grid, const StateAt& state_at) {
  return [grid, state_at](const Fields& state) { set_state(grid, state, state_at); };
}

}  // namespace dashi::mhd
