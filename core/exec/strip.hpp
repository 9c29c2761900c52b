// Strips: a few consecutive packs along one axis, done by one thread so that they share what lies between them, such as
// the flux through a common face.
#pragma once

#include <dashi/core/exec/field.hpp>

namespace dashi {

/// Packs in a strip. A GPU has neither the registers for more nor the need.
inline constexpr int strip_length = on_gpu ? 1 : 4;

/// The strips that cover a box. `AlongLanes` says that the axis is the box's lane axis.
template <bool AlongLanes>
struct Strips {
  Box box;
  int axis;

  /// Cells from one pack of a strip to the next.
  static constexpr Index pitch = AlongLanes ? pack_width : 1;

  /// The body takes (Index p, Index j, Index k) and passes them to `visit`.
  Policy policy(const Exec& exec, const Footprint& footprint) const {
    return pack_policy(
        exec,
        box.with_range(axis, box.lo[axis], box.lo[axis] + pitch * ceil_div(box.extent(axis), pitch * strip_length)),
        footprint);
  }

  /// Calls body(length, first site), with a std::integral_constant: once for a whole strip, or for each pack of one
  /// that the box cuts short.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index p, Index j, Index k, const Body& body) const {
    const auto pack = [&](Index n) {
      if constexpr (AlongLanes)
        return pack_at(box, p * strip_length + n, j, k);
      else
        return pack_at(box, p, axis == 1 ? box.lo[1] + (j - box.lo[1]) * strip_length + n : j,
                       axis == 2 ? box.lo[2] + (k - box.lo[2]) * strip_length + n : k);
    };
    const Site first = pack(0);
    const Index cells_left =
        axis == 0 ? box.hi[0] - first.cell[0] : (axis == 1 ? box.hi[1] - first.cell[1] : box.hi[2] - first.cell[2]);
    if (strip_length == 1 || cells_left >= strip_length * pitch) {
      body(std::integral_constant<int, strip_length>(), first);
    } else {
      for (Index n = 0; n * pitch < cells_left; ++n) body(std::integral_constant<int, 1>(), pack(n));
    }
  }

  /// Asks for one variable's cells that later strips will be the first to read, given that stencils extend `reach`
  /// cells beyond a strip.
  template <int Length>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_following(const Cursor<const Real>& at, const Site& first,
                                                      int reach) const {
    constexpr Index page = 4096 / sizeof(Real);
    const bool rows_share_pages = !AlongLanes && axis == 1 && at.stride[1] < page;
    unroll<Length>([&](int n) DASHI_INLINE {
      if (rows_share_pages) {
        // The next strip's rows in the order of memory: several streams in one page defeat the CPU's own prefetcher.
        prefetch(at.shifted(1, Length + reach).cell + (first.cell[0] - box.lo[0]) * (Length - 1) + n * pack_width);
      } else {
        at.shifted(axis, AlongLanes ? (n + Length) * pitch : n + reach).template prefetch_ahead<1>();
      }
    });
  }

  /// Given a quantity at each pack of a strip, its values one cell further along than pack n. Across lanes that is
  /// simply item n + 1. Along them, the last item's own last lane is unspecified.
  template <std::size_t Count>
  KOKKOS_FORCEINLINE_FUNCTION static Pack one_cell_on(const Kokkos::Array<Pack, Count>& items, int n) {
    if constexpr (pitch == 1)
      return items[n + 1];
    else
      return one_lane_on(items[n], items[n + 1 < int{Count} ? n + 1 : n]);
  }
};

}  // namespace dashi
