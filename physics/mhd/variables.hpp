// The nine stored variables of MHD.
#pragma once

#include <dashi/core/grid/boundary.hpp>
#include <vector>

namespace dashi::mhd {

/// Positions in the state: density, velocity, magnetic field, internal energy per mass, and the cleaning scalar psi.
namespace var {
// Enumerators, because Kokkos 4 takes an array's index by reference, and a GPU cannot refer to a host constant.
enum : int { ro = 0, v = 1, b = 4, ei = 7, ph = 8 };  // NOLINT(performance-enum-size)
inline constexpr int count = 9;
}  // namespace var

/// How many cells a stencil reaches, and so the number of ghost layers.
inline constexpr int reach = 2;

/// Their names and parities. A reflecting face is a conducting wall: normal v and normal B vanish on it.
const std::vector<Variable>& variables();

}  // namespace dashi::mhd
