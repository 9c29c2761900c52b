#include <dashi/core/exec/for_each.hpp>
#include <dashi/physics/bssn/stage.hpp>

namespace dashi::bssn {

RadiativeZones::RadiativeZones(const Block& block, const Boundaries& boundaries) {
  const Box global = block.global_interior();
  const Box all = block.all();
  std::vector<RadiativeZone> zones{{block.interior, {0, 0, 0}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!block.geometry.active(axis)) continue;
    // Each zone so far, the interior included, continues beyond this axis' faces.
    for (RadiativeZone zone : std::vector(zones)) {
      if (global.lo[axis] == 0 && boundaries[axis][0] == Rule::radiative) {
        zone.side[axis] = -1;
        zones.push_back({zone.box.with_range(axis, all.lo[axis], block.interior.lo[axis]), zone.side});
      }
      if (global.hi[axis] == block.geometry.size[axis] && boundaries[axis][1] == Rule::radiative) {
        zone.side[axis] = 1;
        zones.push_back({zone.box.with_range(axis, block.interior.hi[axis], all.hi[axis]), zone.side});
      }
    }
  }
  const int lane_axis = block.interior.lane_axis;
  for (const RadiativeZone& zone : zones) {
    const auto faces = std::count_if(zone.side.data(), zone.side.data() + 3, [](int side) { return side != 0; });
    if (!on_gpu && faces == 1 && zone.side[lane_axis] != 0) {
      row_ends[zone.side[lane_axis] < 0 ? 0 : 1] = zone;
    } else if (faces > 0) {
      others.push_back(zone);
    }
  }
}

void advance_radiative(const Exec& exec, const Block& block, const RadiativeZones& zones, const Gauge& gauge,
                       const Stage& stage) {
  for (const RadiativeZone& zone : zones.others) {
    const RadiativeRule rule(block, zone, gauge);
    // The loop moves along the face in this direction, and reads two cells across it.
    const int along = zone.side[2] == 0 && zone.side[1] != 0 ? 2 : 1;
    const int across = 3 - along;
    const auto body = KOKKOS_LAMBDA(Index p, Index j, Index k) {
      const Site here = pack_at(rule.box, p, j, k);
      prefetch_variables<var::count>(stage.source, here.shifted(along, 2));
      prefetch_variables<var::count>(stage.source, here.shifted(along, 2).shifted(across, rule.stencils[across].far));
      prefetch_for_advance(stage, here.shifted(along, 1));
      rule.advance_pack(stage, here);
    };
    for_each("dashi::bssn::radiative", pack_policy(exec, zone.box, {var::count, 1}), body, {.min_elems = 32});
  }
}

}  // namespace dashi::bssn
