// The number types and the back end that this build chose.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <dashi/build_options.hpp>

namespace dashi {

/// The type of field values. Time and sums of many terms are double in every build.
using Real = DASHI_REAL;
using Index = std::int64_t;
using Index3 = Kokkos::Array<Index, 3>;

#if defined(DASHI_BACKEND_CUDA)
using Exec = Kokkos::Cuda;
#elif defined(DASHI_BACKEND_OPENMP)
using Exec = Kokkos::OpenMP;
#else
using Exec = Kokkos::Serial;
#endif
using Memory = Exec::memory_space;

inline constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

inline constexpr int cache_line_bytes = 64;

/// Threads in a GPU block. So few can each have the 255 registers that a large stencil needs.
inline constexpr int gpu_block = 128;

/// a / b rounded up, for a >= 0 and b > 0.
KOKKOS_FORCEINLINE_FUNCTION constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

KOKKOS_FORCEINLINE_FUNCTION constexpr Index round_up(Index a, Index multiple) {
  return ceil_div(a, multiple) * multiple;
}

}  // namespace dashi
