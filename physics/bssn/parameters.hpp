// The choices that a BSSN run makes: the config's bssn section.
#pragma once

#include <cstdint>
#include <limits>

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

/// The cells that count as outside the black holes, in the constraints' norms.
struct Outside {
  /// A settled hole's lapse is 0.38 at its horizon, and lower with spin.
  double min_lapse = 0.3;
  /// About the origin. It can keep the outer boundary's errors out.
  double radius = std::numeric_limits<double>::infinity();
};

struct Parameters {
  /// Of the finite differences: 4, 6 or 8.
  int order = 4;
  /// dt over the smallest spacing.
  double cfl_number = 0.25;
  /// Kreiss and Oliger's sigma.
  double dissipation = 0.3;
  Gauge gauge;
  Outside outside{};
};

}  // namespace dashi::bssn
