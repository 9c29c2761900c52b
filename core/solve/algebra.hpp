// The calls to Kokkos Kernels, whose headers are slow to compile and so are included in one file.
#pragma once

#include <dashi/core/exec/types.hpp>
#include <string>
#include <vector>

namespace dashi::elliptic {

/// Double in every build: in float, rounding would swamp the second differences of a fine grid.
using Column = Kokkos::View<double*, Memory>;

/// Compressed rows.
struct SparseMatrix {
  Kokkos::View<int*, Memory> row_starts, columns;
  Column values;
  int column_count = 0;

  int row_count() const { return row_starts.extent_int(0) - 1; }
};

/// y = A x, on the leading entries of x and y. A row's result depends on its own entries and their order alone.
void multiply(const Exec& exec, const SparseMatrix& matrix, const Column& x, const Column& y);

/// z = a x + b y + c z.
void update(const Exec& exec, double a, const Column& x, double b, const Column& y, double c, const Column& z);

/// z = a x + c z.
inline void update(const Exec& exec, double a, const Column& x, double c, const Column& z) {
  update(exec, a, x, 0, x, c, z);
}

}  // namespace dashi::elliptic
