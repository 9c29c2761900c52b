// The ideal-gas equation of state. Any copyable type with the same two functions can take its place.
#pragma once

#include <dashi/core/exec/pack.hpp>

namespace dashi {

/// Both functions take the density and the internal energy per unit mass, as Real or as Pack.
template <class Eos>
concept EquationOfState = requires(const Eos eos, const Pack value) {
  { eos.pressure(value, value) } -> std::convertible_to<Pack>;
  { eos.sound_speed(value, value) } -> std::convertible_to<Pack>;
};

struct IdealGas {
  Real gamma = Real(5) / 3;

  /// p = (gamma - 1) rho e
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T pressure(const T& ro, const T& ei) const {
    return (gamma - 1) * (ro * ei);
  }

  /// c_s = sqrt(gamma (gamma - 1) e)
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sound_speed(const T& /*ro*/, const T& ei) const {
    return sqrt(gamma * (gamma - 1) * ei);
  }
};

}  // namespace dashi
