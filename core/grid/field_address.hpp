// Fields as plain arrays, for plans of copies that are made once and run many times.
#pragma once

#include <dashi/core/grid/box_copy.hpp>
#include <dashi/core/grid/grid.hpp>
#include <stdexcept>

namespace dashi {

/// Of the box that starts at a global cell and runs in the directions `step`.
inline BoxAddress address_in(const ConstFields& fields, const Block& block, const Index3& global_start,
                             const Index3& step = {1, 1, 1}) {
  BoxAddress address;
  for (int axis = 0; axis < 3; ++axis) {
    const auto stride = static_cast<Index>(fields.stride(axis));
    address.offset += (global_start[axis] - block.origin[axis]) * stride;
    address.stride[axis] = step[axis] * stride;
  }
  address.stride[3] = static_cast<Index>(fields.stride(3));
  return address;
}

/// Ghosts included.
inline Index3 cell_counts(const ConstFields& fields) {
  return {fields.extent_int(0), fields.extent_int(1), fields.extent_int(2)};
}

/// Throws std::invalid_argument unless a plan that `user` made for `layout` holds for `fields`.
inline void require_layout(const ConstFields& fields, const Kokkos::LayoutStride& layout, const char* user) {
  for (int dimension = 0; dimension < 4; ++dimension) {
    if (fields.extent(dimension) != layout.dimension[dimension] ||
        fields.stride(dimension) != layout.stride[dimension]) {
      throw std::invalid_argument(std::string(user) +
                                  ": these fields differ in layout from those that it was made for");
    }
  }
}

}  // namespace dashi
