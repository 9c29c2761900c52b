// Which cell each ghost is a copy of. Index arithmetic only: no data and no messages.
#pragma once

#include <dashi/core/grid/boundary.hpp>
#include <dashi/core/grid/decomposition.hpp>
#include <vector>

namespace dashi {

/// The ghosts that a kernel needs.
struct HaloShape {
  /// Layers along each axis; ignored where the axis is inactive.
  Index3 width{};
  /// Edges and corners too, as mixed derivatives need.
  bool corners = false;
};

/// A box of ghosts and the cells that it copies, in global indices.
struct Transfer {
  Box target;
  int source_rank = 0;
  /// The cell that target.lo copies.
  Index3 source_start{};
  /// 1, or -1 along an axis that is mirrored.
  Index3 source_step{1, 1, 1};
  /// The axes across which odd variables change sign.
  Parity reflections = even;
};

/// The transfers that fill the ghosts of `rank`. Periodic wraps and mirror images are followed all the way to a cell
/// that some rank owns, so no transfer reads another's result and they can run in any order.
std::vector<Transfer> transfers_into(int rank, const Decomposition& decomposition, const Boundaries& boundaries,
                                     const HaloShape& shape);

/// The same for any box of global cells, wherever it lies. Beyond a face whose ghosts hold state, a cell is its own
/// source, on the rank at that face.
std::vector<Transfer> transfers_into(const Box& cells, const Decomposition& decomposition,
                                     const Boundaries& boundaries);

/// The ranks, `rank` included and in order, whose ghosts may copy cells of `rank`.
std::vector<int> ranks_within_reach(int rank, const Decomposition& decomposition, const HaloShape& shape);

}  // namespace dashi
