// Finds and names the first cell at which a state has gone wrong.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <optional>
#include <string>
#include <vector>

namespace dashi {

struct BadValue {
  /// Geometry::flat_index of the cell; the largest Index if all is well.
  Index cell = INT64_MAX;
  int variable = 0;
  double value = 0;

  static constexpr bool exact = true;
  bool found() const { return cell != BadValue{}.cell; }
  /// As a reducer, it keeps the first.
  KOKKOS_FUNCTION void join(const BadValue& other) {
    if (other.cell < cell || (other.cell == cell && other.variable < variable)) *this = other;
  }
};

/// The first value in this rank's interior that is not finite, or that belongs to one of the variables `positive` and
/// is not positive. A pass of its own: call it once a cheaper check has raised a doubt.
BadValue first_bad_value(const Grid& grid, const ConstFields& fields, const std::vector<int>& positive = {});

/// Collective: names the variable, value, cell and position of the first of all ranks' findings, whatever the split.
std::optional<std::string> describe_first(const Grid& grid, const std::vector<Variable>& variables,
                                          const BadValue& mine);

}  // namespace dashi
