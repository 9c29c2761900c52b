// Broadcast of a View's contents.
#pragma once

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/exec/types.hpp>

namespace dashi {

/// Overwrites the elements of `view`, of any layout and memory space, with those on rank `root`. Every rank must have
/// allocated the same extents.
template <class View>
  requires Kokkos::is_view_v<View>
void broadcast(std::string_view label, const Communicator& comm, const View& view, int root = 0) {
  // The extents are part of the label, so that ranks with different shapes are told.
  std::string full_label(label);
  for (std::size_t n = 0; n < View::rank(); ++n) full_label += "[" + std::to_string(view.extent(n)) + "]";
  const auto send = [&](const auto& contiguous) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), contiguous);
    Kokkos::fence("dashi::comm::broadcast");
    detail::broadcast_bytes(full_label, comm, typeid(View), std::as_writable_bytes(std::span(host.data(), host.size())),
                            root);
    Kokkos::deep_copy(contiguous, host);
  };
  if constexpr (!std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
    if (view.span_is_contiguous()) return send(view);
  }
  Kokkos::LayoutLeft layout;
  for (std::size_t n = 0; n < View::rank(); ++n) layout.dimension[n] = view.extent(n);
  const Kokkos::View<typename View::data_type, Kokkos::LayoutLeft, typename View::memory_space> packed(
      Kokkos::view_alloc("dashi::comm::packed", Kokkos::WithoutInitializing), layout);
  Kokkos::deep_copy(packed, view);
  send(packed);
  Kokkos::deep_copy(view, packed);
}

}  // namespace dashi
