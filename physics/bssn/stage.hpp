// The kernels of one Runge-Kutta stage. They work on any box of any block, whose fields come from make_fields.
#pragma once

#include <dashi/core/grid/geometry.hpp>
#include <dashi/physics/bssn/runge_kutta.hpp>

namespace dashi::bssn {

/// Advances the cells of `box` by the BSSN equations. The source needs stencil_ghosts(order) filled ghost layers,
/// edges included.
void advance_interior(const Exec& exec, const Block& block, const Box& box, const Parameters& parameters,
                      const Stage& stage);

/// Ghost cells beyond one radiative face, or beyond the two or three that meet at an edge or a corner.
struct RadiativeZone {
  Box box;
  /// Along each axis: -1 below the domain, +1 above it, 0 within its range.
  Kokkos::Array<int, 3> side;
};

/// The block's zones. Where a radiative face meets a fixed one, the ghosts beyond both are fixed.
std::vector<RadiativeZone> radiative_zones(const Block& block, const Boundaries& boundaries);

/// Advances a zone by d_t f = -v (x^i d_i f + f - f0) / r. The source's other ghosts must be filled.
void advance_radiative(const Exec& exec, const Block& block, const RadiativeZone& zone, const Gauge& gauge,
                       const Stage& stage);

}  // namespace dashi::bssn
