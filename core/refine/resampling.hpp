// Lagrange interpolation along one axis of a box. Three of these make a transfer between levels.
#pragma once

#include <dashi/core/exec/box.hpp>
#include <dashi/core/grid/box_copy.hpp>

namespace dashi {

inline constexpr int most_interpolation_points = 10;

/// Maps the cells of one axis onto those of another grid. Indices count from a face that the two grids share.
struct Resampling {
  enum class Kind : std::uint8_t { keep, to_finer, to_coarser };
  Kind kind = Kind::keep;
  /// How many cells each value is interpolated through: 2, 4, 6, 8 or 10, half of them on either side.
  int points = 2;

  /// The cells that are read for those of `targets` along `axis`.
  Box sources(const Box& targets, int axis) const;
};

/// One Resampling of every variable on a box. Each value comes from the same operations wherever it lies in the box,
/// and its mirror image from their mirror image.
struct Pass {
  Resampling resampling;
  int axis = 0;
  Box targets;
  Index variables = 1;
  /// Of the first cells of resampling.sources(targets, axis) and of `targets`. Rows along x are contiguous.
  BoxAddress source, target;

  /// May load, and discard, up to a pack beyond the end of a row of `from`.
  void run(const Exec& exec, const Real* from, Real* to) const;
};

}  // namespace dashi
