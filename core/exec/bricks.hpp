// Bricks: parts of a box that one CPU thread walks in the order of memory, so that it can evaluate a costly quantity,
// such as a flux, once at each cell and remember it for the neighbours. On a GPU a brick is one cell, and evaluating
// again is cheaper than remembering.
#pragma once

#include <dashi/core/exec/field.hpp>

namespace dashi {

/// A pack, and where it lies in its brick.
struct Place {
  Site site;
  /// Packs along the row, rows along y and planes along z from the brick's corner.
  Index3 steps{};
};

class Bricks {
 public:
  /// Longer rows are cut.
  static constexpr Index longest_row = 4096 / sizeof(Pack);

  /// `remembered` is the number of values that are kept for each cell of a layer.
  Bricks(const Exec& exec, const Box& box, int remembered);

  /// The body takes (Index p, Index j, Index k) and passes them to `visit`. Each iteration deserves a CPU thread.
  Policy policy(const Exec& exec) const;

  /// The most packs along a row, rows and planes in a brick.
  KOKKOS_FORCEINLINE_FUNCTION const Index3& size() const { return size_; }
  KOKKOS_FORCEINLINE_FUNCTION const Box& box() const { return box_; }

  /// Calls body(Place) for each pack of one brick.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index p, Index j, Index k, const Body& body) const {
    if constexpr (on_gpu) {
      body(Place{pack_at(box_, p, j, k)});
    } else {
      const Index3 first{p * size_[0], j * size_[1], k * size_[2]};
      const Index3 count{min(size_[0], packs_[0] - first[0]), min(size_[1], packs_[1] - first[1]),
                         min(size_[2], packs_[2] - first[2])};
      for (Index plane = 0; plane < count[2]; ++plane) {
        for (Index row = 0; row < count[1]; ++row) {
          for (Index pack = 0; pack < count[0]; ++pack) {
            body(Place{pack_at(box_, first[0] + pack, box_.lo[1] + first[1] + row, box_.lo[2] + first[2] + plane),
                       {pack, row, plane}});
          }
        }
      }
    }
  }

 private:
  Box box_;
  /// Of the whole box, and of a brick.
  Index3 packs_{}, size_{1, 1, 1};
};

namespace detail {
/// Aligned room for `count` packs, which the calling thread may use until it next calls this.
Real* packs_of_this_thread(Index count);
}  // namespace detail

/// `Count` values that a centred stencil needs at the two cells on each side. Make one for each brick.
template <int Count>
class Neighbours {
 public:
  using Values = Kokkos::Array<Pack, Count>;
  static constexpr int reach = 2;
  /// The argument for Bricks.
  static constexpr int remembered = 2 * reach * Count;

  KOKKOS_FORCEINLINE_FUNCTION explicit Neighbours([[maybe_unused]] const Bricks& bricks) {
    if constexpr (!on_gpu) {
      box_ = &bricks.box();
      row_packs_ = bricks.size()[0];
      line_ = detail::packs_of_this_thread(Count * line_packs + (1 + bricks.size()[1]) * row_packs_ * remembered);
    }
  }

  /// Calls use(distance, n, ahead, behind) with value n at that distance on both sides along `Axis`, the nearer first.
  /// values_at(offset) evaluates all of them that many cells along. Call it at every place of the brick, in order.
  template <int Axis, class Evaluate, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void pairs([[maybe_unused]] const Place& place, const Evaluate& values_at,
                                         const Use& use) const {
    if constexpr (on_gpu) {
      unroll<reach>([&](int nearer) DASHI_INLINE {
        const Values ahead = values_at(nearer + 1);
        const Values behind = values_at(-nearer - 1);
        unroll<Count>([&](int n) DASHI_INLINE { use(nearer + 1, n, ahead[n], behind[n]); });
      });
    } else if (Axis == 0 || Axis == place.site.lane_axis) {
      along_row<Axis>(place, values_at, use);
    } else {
      across_rows<Axis>(place, values_at, use);
    }
  }

 private:
  static constexpr Index extra_packs = ceil_div(Index{2} * reach, pack_width);
  /// With a cache line more, so that the values' lines do not share cache sets.
  static constexpr Index line_packs = Bricks::longest_row + extra_packs + ceil_div(cache_line_bytes, sizeof(Pack));

  /// Stores `count` sets of values, `Pitch` cells apart from offset -reach on. The strides count packs.
  template <Index ValueStride, Index Pitch, Index SetStride, class Evaluate>
  [[gnu::noinline]] static void fill(Real* target, Index count, const Evaluate values_at) {
    DASHI_KEEP_ROLLED
    for (Index set = 0; set < count; ++set) {
      const Values values = values_at(set * Pitch - reach);
      unroll<Count>([&](int n) DASHI_INLINE {
        store_pack(target + (set * SetStride + n * ValueStride) * pack_width, values[n]);
      });
    }
  }

  /// Evaluates the whole row first: a load across two recent stores would have to wait for both.
  template <int Axis, class Evaluate, class Use>
  [[gnu::always_inline]] void along_row(const Place& place, const Evaluate& values_at, const Use& use) const {
    if (place.steps[0] == 0) [[unlikely]] {
      const Index packs = std::min(row_packs_, ceil_div(box_->hi[Axis] - place.site.cell[Axis], pack_width));
      fill<line_packs, pack_width, 1>(line_, packs + extra_packs, values_at);
    }
    unroll<Count>([&](int n) DASHI_INLINE {
      const Real* centre = line_ + (n * line_packs + place.steps[0]) * pack_width + reach;
      unroll<reach>([&](int nearer) DASHI_INLINE {
        use(nearer + 1, n, load_pack(centre + nearer + 1), load_pack(centre - nearer - 1));
      });
    });
  }

  /// Keeps a ring of four layers, in which the one furthest ahead replaces the one furthest behind.
  template <int Axis, class Evaluate, class Use>
  [[gnu::always_inline]] void across_rows(const Place& place, const Evaluate& values_at, const Use& use) const {
    const Index ring_number = (Axis == 1 ? 0 : 1 + place.steps[1]) * row_packs_ + place.steps[0];
    Real* ring = line_ + (Count * line_packs + ring_number * remembered) * pack_width;
    const Index step = place.steps[Axis];
    const auto layer = [&](Index offset, int n)
                           DASHI_INLINE { return ring + (((step + reach + offset) & 3) * Count + n) * pack_width; };
    if (step == 0) [[unlikely]]
      fill<1, 1, Count>(ring, 2 * reach, values_at);
    const Values newest = values_at(reach);
    unroll<Count>([&](int n) DASHI_INLINE {
      use(1, n, load_pack(layer(1, n)), load_pack(layer(-1, n)));
      use(2, n, newest[n], load_pack(layer(-2, n)));
      store_pack(layer(2, n), newest[n]);
    });
  }

  const Box* box_ = nullptr;
  Index row_packs_ = 0;
  /// The values along the row, and after them the rings.
  Real* line_ = nullptr;
};

}  // namespace dashi
