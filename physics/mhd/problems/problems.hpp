// The built-in set-ups.
#pragma once

#include <dashi/core/io/config.hpp>
#include <dashi/physics/mhd/model.hpp>

namespace dashi::mhd {

struct Problem {
  std::string name;
  std::string help;
  /// For keys that are not its own.
  Defaults defaults;
  /// Declares its own keys.
  void (*declare)(Schema& schema);
  /// Fills in what it needs of the model, other than the kernels, and of the sources that they will be made from.
  void (*set_up)(const Config& config, const Grid& grid, Model& model, Sources& sources);
};

/// Those that need only an initial state and gravity.
std::vector<Problem> classic_problems();
Problem magnetosphere_problem();

}  // namespace dashi::mhd
