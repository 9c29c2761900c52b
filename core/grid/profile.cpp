#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/profile.hpp>
#include <dashi/core/reduce/segmented.hpp>

namespace dashi {
namespace {

using Sums = Kokkos::View<ReproducibleSum*, Memory>;

/// Sums one variable over each plane of `box` that is normal to `axis`.
void sum_planes(const Exec& exec, const ConstFields& fields, int variable, const Box& box, int axis, const Sums& sums) {
  const int fast = axis == 0 ? 1 : 0;
  const int slow = axis == 2 ? 1 : 2;
  const Index row = box.extent(fast);
  const Index3 stride{static_cast<Index>(fields.stride(axis)), static_cast<Index>(fields.stride(fast)),
                      static_cast<Index>(fields.stride(slow))};
  const Real* corner = cursor_at(fields, {box.lo, 1, box.lane_axis}).variable(variable).cell;
  const auto cell_of_plane = KOKKOS_LAMBDA(Index plane, Index n) {
    return corner[plane * stride[0] + n % row * stride[1] + n / row * stride[2]];
  };
  const MatrixSegments<0> planes{{box.extent(axis), row * box.extent(slow)}, axis == box.lane_axis};
  reduce_segments<ReproducibleSum>("dashi::profile::sum_planes", exec, planes, cell_of_plane, sums);
}

}  // namespace

std::vector<std::vector<double>> mean_profiles(const Grid& grid, const ConstFields& fields, int axis) {
  const auto [first, last] = along(grid.block.global_interior(), axis);
  const Index length = grid.geometry.size[axis];
  const Index plane_cells = grid.geometry.cells().cell_count() / length;
  // A reproducible sum takes half a kilobyte, so a long axis goes in batches.
  const Index batch = std::min<Index>(length, 4096);
  const Sums own(Kokkos::view_alloc(grid.exec, "dashi::profile::sums", Kokkos::WithoutInitializing), batch);
  const auto own_on_host = Kokkos::create_mirror_view(Kokkos::WithoutInitializing, own);

  std::vector<std::vector<double>> profiles(fields.extent(3));
  for (int variable = 0; variable < fields.extent_int(3); ++variable) {
    for (Index start = 0; start < length; start += batch) {
      std::vector<ReproducibleSum> sums(std::min(batch, length - start));
      const Index from = std::max(first, start);
      const Index to = std::min(last, start + batch);
      if (from < to) {
        const Box part = grid.block.to_local(grid.block.global_interior().with_range(axis, from, to));
        sum_planes(grid.exec, fields, variable, part, axis, own);
        Kokkos::deep_copy(own_on_host, own);
        std::copy_n(own_on_host.data(), to - from, &sums[from - start]);
      }
      for (const ReproducibleSum& sum : all_reduce("dashi::profile::sums", grid.comm, std::move(sums))) {
        profiles[variable].push_back(sum.value() / static_cast<double>(plane_cells));
      }
    }
  }
  return profiles;
}

}  // namespace dashi
