// When a kind of output is due.
#pragma once

#include <cmath>
#include <dashi/core/io/snapshot_header.hpp>

namespace dashi {

/// Due at the start, every `steps` steps, and after each step that reaches a multiple of `dt`; 0 turns either off.
/// It keeps no state, so a resumed run agrees with an unbroken one, and the cadence may change between the two.
struct Cadence {
  std::int64_t steps = 0;
  double dt = 0;

  bool is_due(const Moment& now) const {
    if (now.step == 0 || (steps > 0 && now.step % steps == 0)) return true;
    return dt > 0 && (now.time - now.previous_time >= 2 * dt ||
                      multiples_reached(now.time) > multiples_reached(now.previous_time));
  }

 private:
  /// The largest n with n * dt <= time as computed, which the rounded quotient can miss by one.
  double multiples_reached(double time) const {
    const double n = std::floor(time / dt);
    if (n * dt > time) return n - 1;
    return (n + 1) * dt <= time ? n + 1 : n;
  }
};

}  // namespace dashi
