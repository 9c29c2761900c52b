// Random numbers that belong to a cell, so that no split, thread count or back end changes them.
#pragma once

#include <dashi/core/exec/types.hpp>

namespace dashi {

/// Uniform in [-1, 1). `cell` is a Geometry::flat_index; `stream` tells apart several numbers of one cell.
KOKKOS_INLINE_FUNCTION double cell_noise(std::uint64_t seed, Index cell, int stream) {
  // Each input goes through one round of the SplitMix64 generator (Steele, Lea and Flood 2014).
  const auto mix = [](std::uint64_t bits) {
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  };
  const std::uint64_t bits =
      mix(mix(mix(seed) ^ static_cast<std::uint64_t>(cell)) ^ static_cast<std::uint64_t>(stream));
  return static_cast<double>(bits >> 11U) * 0x1p-52 - 1;
}

}  // namespace dashi
