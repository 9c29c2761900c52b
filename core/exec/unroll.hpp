// Loops whose index is a compile-time constant, so that small arrays stay in registers.
#pragma once

#include <Kokkos_Macros.hpp>
#include <type_traits>
#include <utility>

/// Goes after a lambda's parameters. In a large kernel GCC otherwise stops inlining, and packs then pass through
/// memory.
#define DASHI_INLINE __attribute__((always_inline))

/// Goes before a long loop that indexes a small array. A GPU would otherwise move the array from registers to memory.
#ifdef __CUDA_ARCH__
#define DASHI_UNROLL_ON_GPU _Pragma("unroll")
#else
#define DASHI_UNROLL_ON_GPU
#endif

/// Goes before a loop whose body is long. Unrolled, it would overflow the instruction cache.
#if defined(__CUDA_ARCH__)
#define DASHI_KEEP_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define DASHI_KEEP_ROLLED
#else
#define DASHI_KEEP_ROLLED _Pragma("GCC unroll 1")
#endif

namespace dashi {

namespace detail {
template <class Body, int... N>
KOKKOS_FORCEINLINE_FUNCTION constexpr void unroll(const Body& body, std::integer_sequence<int, N...> /*indices*/) {
  (body(std::integral_constant<int, N>{}), ...);
}
}  // namespace detail

/// Calls body(0), ..., body(Count - 1), each with a std::integral_constant.
template <int Count, class Body>
KOKKOS_FORCEINLINE_FUNCTION constexpr void unroll(const Body& body) {
  detail::unroll(body, std::make_integer_sequence<int, Count>{});
}

}  // namespace dashi
