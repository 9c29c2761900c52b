// Finds and names the first cell at which a state has gone wrong.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace dashi {

struct BadValue {
  /// Geometry::flat_index of the cell; the largest Index if all is well.
  Index cell = std::numeric_limits<Index>::max();
  int variable = 0;
  double value = 0;

  bool found() const { return cell != std::numeric_limits<Index>::max(); }
};

/// The first value in this rank's interior that is not finite, or that belongs to one of the variables `positive` and
/// is not positive. A pass of its own: call it once a cheaper check has raised a doubt.
BadValue first_bad_value(const Grid& grid, const ConstFields& fields, const std::vector<int>& positive = {});

/// Collective: names the variable, value, cell and position of the first of all ranks' findings, whatever the split.
std::optional<std::string> describe_first(const Grid& grid, const std::vector<Variable>& variables, const BadValue& mine);

}  // namespace dashi
