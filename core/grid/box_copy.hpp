// Many strided copies of boxes, run as one kernel.
#pragma once

#include <dashi/core/exec/types.hpp>
#include <dashi/core/grid/boundary.hpp>
#include <vector>

namespace dashi {

/// Where a box of variables lies in an array.
struct BoxAddress {
  Index offset = 0;
  /// Along x, y, z and the variables; negative along a mirrored axis.
  Kokkos::Array<Index, 4> stride{};
};

struct BoxCopy {
  Index3 extent{};
  BoxAddress source;
  BoxAddress target;
  /// Variables that are odd across an odd number of these axes change sign.
  Parity reflections = even;
};

class BoxCopies {
 public:
  BoxCopies() = default;
  /// Each copy moves one variable for each entry of `parities`.
  BoxCopies(const Exec& exec, const std::vector<BoxCopy>& copies, const std::vector<Parity>& parities);

  /// The arrays may be the same, provided that no copy reads what another writes.
  void run(const Exec& exec, const char* label, const Real* source, Real* target) const;

  /// Rows of one variable: a unit of parallel work.
  struct Sheet {
    Index source, source_row_stride, source_stride;
    Index target, target_row_stride, target_stride;
    int rows, length;
    Real sign;
  };

 private:
  Kokkos::View<Sheet*, Memory> sheets_;
  Index values_ = 0;
};

}  // namespace dashi
