#include <KokkosBlas1_update.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <dashi/core/solve/algebra.hpp>

namespace dashi::elliptic {

void multiply(const Exec& exec, const SparseMatrix& matrix, const Column& x, const Column& y) {
  using Crs = KokkosSparse::CrsMatrix<double, int, Kokkos::Device<Exec, Memory>, void, int>;
  const Crs crs("dashi::elliptic::matrix", matrix.row_count(), matrix.column_count, matrix.values.extent_int(0),
                matrix.values, matrix.row_starts, matrix.columns);
  // A vendor's library, or several GPU threads to a row, might add the terms in an order that depends on the split.
  KokkosSparse::SPMVHandle<Exec, Crs, Column, Column> handle(KokkosSparse::SPMV_NATIVE);
  handle.vector_length = 1;
  KokkosSparse::spmv(exec, &handle, "N", 1.0, crs, Column(x, Kokkos::pair{0, matrix.column_count}), 0.0,
                     Column(y, Kokkos::pair{0, matrix.row_count()}));
}

void update(const Exec& exec, double a, const Column& x, double b, const Column& y, double c, const Column& z) {
  KokkosBlas::update(exec, a, x, b, y, c, z);
}

}  // namespace dashi::elliptic
