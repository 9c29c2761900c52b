// The tiles of a Policy, in the order in which each kind of processor should visit them.
#pragma once

#include <dashi/core/exec/indices.hpp>
#include <dashi/core/exec/unroll.hpp>

namespace dashi {

/// Caps the registers of a GPU thread, so that more threads run at once and hide the wait for memory. A kernel that
/// needs more keeps the rest in memory.
template <int Registers>
struct GpuRegisters {
  static_assert(Registers >= 32 && Registers <= 255);
  static constexpr int registers_of_multiprocessor = 65536;
  using Teams =
      Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<gpu_block, registers_of_multiprocessor / (gpu_block * Registers)>>;
};

/// Leaves the choice to the compiler.
struct AnyGpuRegisters {
  using Teams = detail::Teams;
};

namespace detail {

/// For a CPU: a thread runs whole tiles.
class HostTiles {
 public:
  explicit HostTiles(const Policy& policy) : policy_(policy) {
    for (int axis = 0; axis < 3; ++axis) {
      const Index extent = policy.m_upper[axis] - policy.m_lower[axis];
      tiles_.extent[axis] = ceil_div(extent, policy.m_tile[axis]);
      iterations_ *= extent;
    }
  }

  Index size() const { return tiles_.size(); }
  Index task_count(const Tuning& tuning) const {
    return detail::task_count(policy_.space(), iterations_, tuning, min_packs);
  }

  /// Calls body(i, j, k, extra...) throughout the tiles from `first` to `last`.
  template <class Body, class... Extra>
  [[gnu::always_inline]] void walk(Index first, Index last, const Body& body, Extra&... extra) const {
    tiles_.walk(first, last, [&](Index tile_i, Index tile_j, Index tile_k) DASHI_INLINE {
      const auto [i_first, i_last] = range(0, tile_i);
      const auto [j_first, j_last] = range(1, tile_j);
      const auto [k_first, k_last] = range(2, tile_k);
      for (Index k = k_first; k < k_last; ++k) {
        for (Index j = j_first; j < j_last; ++j) {
          for (Index i = i_first; i < i_last; ++i) body(i, j, k, extra...);
        }
      }
    });
  }

 private:
  std::pair<Index, Index> range(int axis, Index tile) const {
    const Index first = policy_.m_lower[axis] + tile * policy_.m_tile[axis];
    return {first, std::min<Index>(first + policy_.m_tile[axis], policy_.m_upper[axis])};
  }

  const Policy& policy_;
  Indices<3> tiles_{};
  Index iterations_ = 1;
};

/// For a GPU: a block of threads takes one tile. Blocks sweep a band of rows through all planes before the next band,
/// because the planes that a stencil spans would not stay in the L2 cache whole.
class DeviceTiles {
 public:
  explicit DeviceTiles(const Policy& policy);

  int size() const { return static_cast<int>(count_[0] * count_[1] * count_[2] * bands_); }
  int block_size() const { return 1 << (width_bits_[0] + width_bits_[1] + width_bits_[2]); }

  /// Calls body(i, j, k, extra...) for one thread of one tile, unless that lies beyond the range.
  template <class Body, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION void visit(unsigned tile, unsigned thread, const Body& body, Extra&... extra) const {
    Kokkos::Array<unsigned, 3> place{};
    dashi::unroll<3>([&](int axis) DASHI_INLINE {
      place[axis] = tile % count_[axis];
      tile /= count_[axis];
    });
    place[1] += tile * count_[1];
    Index3 at = lo_;
    dashi::unroll<3>([&](int axis) DASHI_INLINE {
      at[axis] += Index{place[axis]} << width_bits_[axis] | (thread & ((1U << width_bits_[axis]) - 1));
      thread >>= width_bits_[axis];
    });
    if (at[0] < hi_[0] && at[1] < hi_[1] && at[2] < hi_[2]) body(at[0], at[1], at[2], extra...);
  }

 private:
  Index3 lo_{}, hi_{};
  /// The tiles of one band along each axis.
  Kokkos::Array<unsigned, 3> count_{};
  unsigned bands_ = 0;
  /// A tile's extents are powers of two.
  Kokkos::Array<unsigned, 3> width_bits_{};
};

}  // namespace detail
}  // namespace dashi
