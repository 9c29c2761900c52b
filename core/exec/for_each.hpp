// Parallel loops that take a Tuning. On a CPU, a small one runs inline and starts no threads.
#pragma once

#include <dashi/core/exec/indices.hpp>

namespace dashi {
namespace detail {

template <class Space, class Body>
struct VisitOne {
  Space indices;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index number) const { indices.visit(number, body); }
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

/// Kokkos::parallel_for(label, policy, body), tile by tile, with a Tuning. On a GPU the policy's tile is the block.
template <class Body>
void for_each(std::string_view label, const Policy& policy, const Body& body,
              [[maybe_unused]] const Tuning& tuning = {}) {
  if constexpr (on_gpu) {
    Kokkos::parallel_for(std::string(label), policy, body);
  } else {
    detail::Indices<3> tiles{};
    Index iterations = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const Index extent = policy.m_upper[axis] - policy.m_lower[axis];
      tiles.extent[axis] = ceil_div(extent, policy.m_tile[axis]);
      iterations *= extent;
    }
    const auto run_tile = [&](Index tile_i, Index tile_j, Index tile_k) {
      const auto range = [&](int axis, Index tile) {
        const Index first = policy.m_lower[axis] + tile * policy.m_tile[axis];
        return std::pair{first, std::min<Index>(first + policy.m_tile[axis], policy.m_upper[axis])};
      };
      const auto [i_first, i_last] = range(0, tile_i);
      const auto [j_first, j_last] = range(1, tile_j);
      const auto [k_first, k_last] = range(2, tile_k);
      for (Index k = k_first; k < k_last; ++k) {
        for (Index j = j_first; j < j_last; ++j) {
          for (Index i = i_first; i < i_last; ++i) body(i, j, k);
        }
      }
    };
    const Index tasks = detail::task_count(policy.space(), iterations, tuning, detail::min_packs);
    detail::share_out(label, policy.space(), tiles.size(), tasks, tuning.schedule,
                      [&](Index first, Index last) { tiles.walk(first, last, run_tile); });
  }
}

}  // namespace dashi
