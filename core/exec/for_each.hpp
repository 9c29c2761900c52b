// Parallel loops that take a Tuning. On a CPU, a small one runs inline and starts no threads.
#pragma once

#include <dashi/core/exec/tiles.hpp>

namespace dashi {
namespace detail {

template <class Space, class Body>
struct VisitOne {
  Space indices;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index number) const { indices.visit(number, body); }
};

template <class Body>
struct VisitTile {
  DeviceTiles tiles;
  Body body;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    tiles.visit(team.league_rank(), team.team_rank(), body);
  }
};

template <class Space, class Body>
void for_each_index(std::string_view label, const Exec& exec, const Space& indices, const Body& body,
                    const Tuning& tuning) {
  const Index count = indices.size();
  if constexpr (on_gpu) {
    interleave(label, exec, count, tuning, VisitOne<Space, Body>{indices, body});
  } else {
    share_out(label, exec, count, task_count(exec, count, tuning, Space::min_elems), tuning.schedule,
              [&](Index first, Index last) { indices.walk(first, last, body); });
  }
}

}  // namespace detail

/// Calls `body` once for each index of `domain`, which is any of those listed in indices.hpp.
template <class Domain, class Body>
void for_each(std::string_view label, const Exec& exec, const Domain& domain, const Body& body,
              const Tuning& tuning = {}) {
  detail::with_indices(domain,
                       [&](const auto& indices) { detail::for_each_index(label, exec, indices, body, tuning); });
}

/// Kokkos::parallel_for(label, policy, body), tile by tile. A CPU heeds the tuning, and a GPU the registers.
template <class Body, class Registers = AnyGpuRegisters>
void for_each(std::string_view label, const Policy& policy, const Body& body,
              [[maybe_unused]] const Tuning& tuning = {}, Registers /*registers*/ = {}) {
  if constexpr (on_gpu) {
    const detail::DeviceTiles tiles(policy);
    if (tiles.size() == 0) return;
    Kokkos::parallel_for(std::string(label),
                         typename Registers::Teams(policy.space(), tiles.size(), tiles.block_size()),
                         detail::VisitTile<Body>{tiles, body});
  } else {
    const detail::HostTiles tiles(policy);
    detail::share_out(label, policy.space(), tiles.size(), tiles.task_count(tuning), tuning.schedule,
                      [&](Index first, Index last) { tiles.walk(first, last, body); });
  }
}

}  // namespace dashi
