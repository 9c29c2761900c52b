#include <fmt/format.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/health.hpp>
#include <dashi/core/reduce/reduce.hpp>

namespace dashi {

BadValue first_bad_value(const Grid& grid, const ConstFields& fields, const std::vector<int>& positive) {
  const Block block = grid.block;
  BadValue first;
  for (int variable = 0; variable < fields.extent_int(3); ++variable) {
    const bool must_be_positive = std::ranges::find(positive, variable) != positive.end();
    first.join(reduce<BadValue>(
        "dashi::health::first_bad_value", grid.exec, block.interior,
        KOKKOS_LAMBDA(Index i, Index j, Index k, BadValue & bad) {
          const Real value = fields(i, j, k, variable);
          if (!Kokkos::isfinite(value) || (must_be_positive && value <= 0)) {
            bad.join({block.geometry.flat_index(block.global_cell({i, j, k})), variable, value});
          }
        }));
  }
  return first;
}

std::optional<std::string> describe_first(const Grid& grid, const std::vector<Variable>& variables,
                                          const BadValue& mine) {
  const BadValue bad = all_reduce("dashi::health::first_bad_value", grid.comm, mine);
  if (!bad.found()) return std::nullopt;
  const Geometry& geometry = grid.geometry;
  const Index3 cell = geometry.cell_of_flat_index(bad.cell);
  return fmt::format("{} = {:g} is not {} in cell ({}, {}, {}) at position ({:g}, {:g}, {:g})",
                     variables[bad.variable].name, bad.value, std::isfinite(bad.value) ? "positive" : "finite", cell[0],
                     cell[1], cell[2], geometry.centre(0, cell[0]), geometry.centre(1, cell[1]),
                     geometry.centre(2, cell[2]));
}

}  // namespace dashi
