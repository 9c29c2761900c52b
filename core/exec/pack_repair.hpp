// With AVX-512, Kokkos 4.6 to 5.0 swap the operands of > and >= on packs of doubles; 5.2 does not. A friend operator
// cannot be replaced, so for those versions a pack is this wrapper. Include pack.hpp, not this file.
#pragma once

#include <Kokkos_Macros.hpp>
#include <type_traits>

namespace dashi::detail {

template <class Simd>
struct RepairedPack {
  using value_type = typename Simd::value_type;
  Simd simd;

  RepairedPack() = default;
  KOKKOS_FORCEINLINE_FUNCTION RepairedPack(const Simd& values) : simd(values) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  KOKKOS_FORCEINLINE_FUNCTION RepairedPack(Number value) : simd(static_cast<value_type>(value)) {}

  KOKKOS_FORCEINLINE_FUNCTION value_type operator[](int lane) const { return simd[lane]; }
  KOKKOS_FORCEINLINE_FUNCTION RepairedPack operator-() const { return -simd; }

#define DASHI_ARITHMETIC(op)                                                                                  \
  KOKKOS_FORCEINLINE_FUNCTION friend RepairedPack operator op(const RepairedPack& a, const RepairedPack& b) { \
    return a.simd op b.simd;                                                                                  \
  }                                                                                                           \
  KOKKOS_FORCEINLINE_FUNCTION RepairedPack& operator op##=(const RepairedPack & b) { return *this = *this op b; }
  DASHI_ARITHMETIC(+)
  DASHI_ARITHMETIC(-)
  DASHI_ARITHMETIC(*)
  DASHI_ARITHMETIC(/)
#undef DASHI_ARITHMETIC

  using Mask = typename Simd::mask_type;
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator==(const RepairedPack& a, const RepairedPack& b) {
    return a.simd == b.simd;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator!=(const RepairedPack& a, const RepairedPack& b) {
    return a.simd != b.simd;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator<(const RepairedPack& a, const RepairedPack& b) {
    return a.simd < b.simd;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator<=(const RepairedPack& a, const RepairedPack& b) {
    return a.simd <= b.simd;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator>(const RepairedPack& a, const RepairedPack& b) { return b < a; }
  KOKKOS_FORCEINLINE_FUNCTION friend Mask operator>=(const RepairedPack& a, const RepairedPack& b) { return b <= a; }
};

}  // namespace dashi::detail
