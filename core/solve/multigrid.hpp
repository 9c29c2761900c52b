// An approximate inverse of -Laplacian + c on a composite grid, as a preconditioner.
#pragma once

#include <dashi/core/solve/composite.hpp>

namespace dashi::elliptic {

/// One sawtooth cycle: residuals are averaged down to a single cell, and on the way up each mesh interpolates the
/// correction from the one below and smooths it. The smoother is Chebyshev's, in which no cell waits for another.
class Multigrid {
 public:
  /// `grid` must outlive this.
  explicit Multigrid(const Composite& grid);

  /// Takes c times each mesh's scale on the leaves. Keeps `shift`, and overwrites its covered cells.
  void set_shift(const Column& shift);

  /// Both are on the leaves, and the residual is scaled like the shift.
  void cycle(const Column& residual, const Column& correction) const;

 private:
  void average_down(const Column& values) const;
  void smooth(std::size_t mesh, const Column& correction) const;

  const Composite& grid_;
  /// Between each mesh and the next.
  std::vector<Resample> down_, up_;
  Column shift_, inverse_bound_, right_side_, scratch_;
};

}  // namespace dashi::elliptic
