// What happens at the faces of the domain.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace dashi {

enum class Rule : std::uint8_t {
  /// Both faces of an axis, or neither.
  periodic,
  /// Every variable is even about the face.
  mirror,
  /// A component changes sign once for each of its indices that is normal to the face.
  reflect,
  /// Ghosts keep their initial values.
  fixed,
  /// Ghosts are evolved by the solver.
  radiative,
  /// Ghosts are set by the problem's own routine.
  custom,
};

/// Whether ghosts under this rule hold values of their own, rather than copies of interior cells.
constexpr bool ghosts_hold_state(Rule rule) {
  return rule == Rule::fixed || rule == Rule::radiative || rule == Rule::custom;
}

/// The rule of [axis][low or high face]. Zero-initialised, every axis is periodic.
using Boundaries = std::array<std::array<Rule, 2>, 3>;

/// Bit a is set if the variable changes sign when axis a is reflected.
using Parity = std::uint8_t;
inline constexpr Parity even = 0;

/// The parity of a component with these indices (0, 1, 2 for x, y, z).
template <class... Axes>
constexpr Parity parity_of(Axes... indices) {
  return static_cast<Parity>((0U ^ ... ^ (1U << static_cast<unsigned>(indices))));
}

struct Variable {
  /// As in snapshots and configs.
  std::string name;
  Parity parity = even;
};

}  // namespace dashi
