// Fields on the host, for tests that set and inspect single cells.
#pragma once

#include <dashi/core/exec/field.hpp>

namespace dashi::test {

/// Unlike HostCopy, a separate copy on a CPU too, so that it keeps the values from before a kernel.
class HostFields {
 public:
  explicit HostFields(const Fields& fields)
      : fields_(fields),
        span_(fields.data(), span_of(fields)),
        copy_(Kokkos::view_alloc("dashi::test::host_fields", Kokkos::WithoutInitializing), span_of(fields)) {
    Kokkos::deep_copy(copy_, span_);
  }

  Real& operator()(const Index3& cell, int variable = 0) const {
    return copy_(cell[0] * fields_.stride(0) + cell[1] * fields_.stride(1) + cell[2] * fields_.stride(2) +
                 variable * fields_.stride(3));
  }

  void write_back() const { Kokkos::deep_copy(span_, copy_); }

 private:
  Fields fields_;
  Kokkos::View<Real*, Memory> span_;
  Kokkos::View<Real*, Kokkos::HostSpace> copy_;
};

inline std::vector<Index3> cells_of(const Box& box) {
  std::vector<Index3> cells;
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index i = box.lo[0]; i < box.hi[0]; ++i) cells.push_back({i, j, k});
    }
  }
  return cells;
}

}  // namespace dashi::test
