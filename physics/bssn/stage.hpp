// The kernels of one Runge-Kutta stage, on a block whose fields come from make_fields.
#pragma once

#include <dashi/physics/bssn/radiative.hpp>

namespace dashi::bssn {

/// A block's radiative ghosts. Where a radiative face meets a fixed one, the ghosts beyond both are fixed.
struct RadiativeZones {
  /// Those at the low and high ends of the interior's rows, or empty boxes. A pass of their own would fetch a cache
  /// line for every few values, so a CPU advances them with their rows.
  Kokkos::Array<RadiativeZone, 2> row_ends{};
  std::vector<RadiativeZone> others;

  RadiativeZones() = default;
  RadiativeZones(const Block& block, const Boundaries& boundaries);
};

/// Advances the cells of `box` by the BSSN equations, and the row ends that they touch. The source needs
/// stencil_ghosts(order) filled ghost layers around the box, edges included.
void advance_interior(const Exec& exec, const Block& block, const Box& box, const RadiativeZones& zones,
                      const Parameters& parameters, const Stage& stage);

/// Advances the other radiative zones. All ghosts of the source must be filled.
void advance_radiative(const Exec& exec, const Block& block, const RadiativeZones& zones, const Gauge& gauge,
                       const Stage& stage);

}  // namespace dashi::bssn
