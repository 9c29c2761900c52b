// The choices that a BSSN run makes: the config's bssn section.
#pragma once

#include <cstdint>

namespace dashi::bssn {

enum class Slicing : std::uint8_t { one_plus_log, harmonic };

/// Under `zero`, beta and B are not evolved.
enum class Shift : std::uint8_t { gamma_driver, zero };

struct Gauge {
  Slicing slicing = Slicing::one_plus_log;
  Shift shift = Shift::gamma_driver;
  /// The Gamma driver's damping rate.
  double eta = 2;
};

struct Parameters {
  /// Of the finite differences: 4, 6 or 8.
  int order = 4;
  /// dt over the smallest spacing.
  double cfl_number = 0.25;
  /// Kreiss and Oliger's sigma.
  double dissipation = 0.3;
  Gauge gauge;
};

}  // namespace dashi::bssn
