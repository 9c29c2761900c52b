#include <bit>
#include <dashi/core/exec/tiles.hpp>
#include <limits>

namespace dashi::detail {

DeviceTiles::DeviceTiles(const Policy& policy) {
  Index3 extent{};
  for (int axis = 0; axis < 3; ++axis) {
    lo_[axis] = policy.m_lower[axis];
    hi_[axis] = policy.m_upper[axis];
    extent[axis] = hi_[axis] - lo_[axis];
    if (extent[axis] <= 0) return;
  }
  const Index3 tile = device_tile(extent);
  Index3 count{ceil_div(extent[0], tile[0]), ceil_div(extent[1], tile[1]), ceil_div(extent[2], tile[2])};
  // The planes of a band that a stencil spans then take about 15 MB, with two dozen variables in double precision.
  constexpr Index band_cells = 12288;
  constexpr Index fewest_rows = 16;
  const Index bands = std::min(ceil_div(extent[1], std::max(fewest_rows, band_cells / extent[0])), count[1]);
  count[1] = ceil_div(count[1], bands);
  if (count[0] * count[1] * count[2] * bands > std::numeric_limits<int>::max()) {
    throw std::length_error("dashi: a loop over a policy has more tiles than a GPU can launch");
  }
  bands_ = static_cast<unsigned>(bands);
  for (int axis = 0; axis < 3; ++axis) {
    count_[axis] = static_cast<unsigned>(count[axis]);
    width_bits_[axis] = std::countr_zero(static_cast<unsigned>(tile[axis]));
  }
}

}  // namespace dashi::detail
