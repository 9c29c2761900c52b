// A checksum that ranks can compute in parts, whatever the split.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

namespace dashi {

/// The sum, modulo 2^64, of a hash of each value's bits and position. The hash is one-to-one in the bits, so a change
/// to any one value always shows. A reducer; part of the snapshot format.
struct Checksum {
  std::uint64_t sum = 0;

  /// `first` is the flat index of values[0] in its array.
  template <class T>
  void add(std::span<const T> values, std::int64_t first) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    std::uint64_t salt = static_cast<std::uint64_t>(first) * odd;
    std::uint64_t total = 0;
    for (const T value : values) {
      salt += odd;
      std::uint64_t hash = std::bit_cast<Bits>(value) ^ salt;
      hash = (hash ^ (hash >> 32U)) * odd;
      total += hash ^ (hash >> 32U);
    }
    sum += total;
  }

  void join(const Checksum& other) { sum += other.sum; }
};

}  // namespace dashi
