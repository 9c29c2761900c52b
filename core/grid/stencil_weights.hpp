// Finite-difference weights of orders 4, 6 and 8, for unit spacing.
#pragma once

#include <dashi/core/exec/pack.hpp>

namespace dashi {

/// Whole-number weights over a common divisor. The divisor is left to the caller, who merges it with the spacing.
template <int Divisor, int Nearest, int... Others>
struct Weights {
  static constexpr Real scale = Real(1) / Divisor;

  /// The sum of weight n times terms[n], from the far end, where the weights are small.
  KOKKOS_FORCEINLINE_FUNCTION static Pack sum(const Pack* terms) {
    if constexpr (sizeof...(Others) == 0) {
      return Pack(Real(Nearest)) * terms[0];
    } else {
      return fma(Pack(Real(Nearest)), terms[0], Weights<Divisor, Others...>::sum(terms + 1));
    }
  }
};

/// Odd stencils weigh f(n) - f(-n) for n = 1, 2, ...; even ones weigh f(0), then f(n) + f(-n).
///   First        odd    the centred first derivative
///   Second       even   the centred second derivative
///   Upwind       odd    the odd part of the first derivative that is off centre by one cell
///   Damping      even   the difference of order + 2, signed to damp; its divisor is Kreiss and Oliger's 2^(order + 2)
/// The even part of the off-centre derivative is upwind_damping times the sum of Damping.
template <int Order>
struct StencilWeights;

template <>
struct StencilWeights<4> {
  using First = Weights<12, 8, -1>;
  using Second = Weights<12, -30, 16, -1>;
  using Upwind = Weights<24, 21, -6, 1>;
  using Damping = Weights<64, -20, 15, -6, 1>;
  static constexpr Real upwind_damping = Real(1) / 24;
};

template <>
struct StencilWeights<6> {
  using First = Weights<60, 45, -9, 1>;
  using Second = Weights<180, -490, 270, -27, 2>;
  using Upwind = Weights<120, 104, -32, 8, -1>;
  using Damping = Weights<256, -70, 56, -28, 8, -1>;
  static constexpr Real upwind_damping = Real(1) / 120;
};

template <>
struct StencilWeights<8> {
  using First = Weights<840, 672, -168, 32, -3>;
  using Second = Weights<5040, -14350, 8064, -1008, 128, -9>;
  using Upwind = Weights<1680, 1470, -480, 145, -30, 3>;
  using Damping = Weights<1024, -252, 210, -120, 45, -10, 1>;
  static constexpr Real upwind_damping = Real(1) / 560;
};

}  // namespace dashi
