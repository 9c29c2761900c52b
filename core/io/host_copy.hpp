// The values of fields where the host can reach them.
#pragma once

#include <dashi/core/exec/field.hpp>

namespace dashi {

/// On a CPU this is the fields' own memory. Strided Views cannot be copied to or from a device, so their span is.
class HostCopy {
 public:
  /// Takes a Field or Fields.
  template <class View>
  explicit HostCopy(const View& view) {
    for (unsigned axis = 0; axis < View::rank(); ++axis) stride_[axis] = static_cast<Index>(view.stride(axis));
    original_ = Flat(view.data(), span_of(view));
    Kokkos::fence("dashi::io::host_copy");
    copy_ = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), original_);
  }

  Real& operator()(const Index3& cell, int variable = 0) const {
    return copy_.data()[cell[0] * stride_[0] + cell[1] * stride_[1] + cell[2] * stride_[2] + variable * stride_[3]];
  }
  Index stride(int axis) const { return stride_[axis]; }

  /// Makes changes reach the fields.
  void copy_back() const { Kokkos::deep_copy(original_, copy_); }

 private:
  using Flat = Kokkos::View<Real*, Kokkos::LayoutLeft, Memory>;
  Flat original_;
  Kokkos::View<Real*, Kokkos::LayoutLeft, Kokkos::HostSpace> copy_;
  Kokkos::Array<Index, 4> stride_{};
};

}  // namespace dashi
