#include <fmt/format.h>

#include <dashi/core/exec/error.hpp>
#include <dashi/core/grid/decomposition.hpp>
#include <dashi/core/grid/geometry.hpp>
#include <optional>

namespace dashi {
namespace {

bool is_thick_enough(Index cells, Index parts, Index thinnest) {
  return parts == 1 || cells / parts >= std::max<Index>(thinnest, 1);
}

/// The area of all cuts. One across the rows counts many times: it shortens them, and its halo is a cache line a cell.
double cut_cost(const Index3& cells, const Index3& parts) {
  const int lane_axis = first_active_axis(cells);
  const Kokkos::Array<double, 3> weight_after_lane_axis{16, 1.01, 1};
  double cost = 0;
  for (int axis = lane_axis; axis < 3; ++axis) {
    cost += weight_after_lane_axis[axis - lane_axis] * static_cast<double>(parts[axis] - 1) /
            static_cast<double>(cells[axis]);
  }
  return cost;
}

[[noreturn]] void refuse_split(const Index3& cells, int ranks, Index thinnest, const Index3& wanted) {
  std::string fixed;
  Index product = 1;
  bool all_fixed = true;
  for (int axis = 0; axis < 3; ++axis) {
    all_fixed = all_fixed && wanted[axis] > 0;
    if (wanted[axis] <= 0) continue;
    const std::string setting = fmt::format("mpi.{}_procs = {}", axis_names[axis], wanted[axis]);
    if (!is_thick_enough(cells[axis], wanted[axis], thinnest)) {
      throw InputError(fmt::format("{} leaves a rank {} of the {} cells along {}, and the halo needs {}", setting,
                                   cells[axis] / wanted[axis], cells[axis], axis_names[axis], thinnest));
    }
    fixed += (fixed.empty() ? "" : ", ") + setting;
    product = std::min<Index>(product * wanted[axis], Index{ranks} + 1);
  }
  if (ranks % product != 0 || all_fixed) {
    throw InputError(fmt::format("{} cannot be met on {} rank(s): change the rank count, or leave the split to Dashi",
                                 fixed, ranks));
  }
  throw InputError(
      fmt::format("{} x {} x {} cells cannot be split over {} ranks{} so that each is at least {} cells "
                  "thick, as the halo needs: use fewer ranks",
                  cells[0], cells[1], cells[2], ranks, fixed.empty() ? "" : " with " + fixed, thinnest));
}

}  // namespace

Index Decomposition::part_of_cell(int axis, Index cell) const {
  const Index thin = cells[axis] / parts[axis];
  const Index thick_parts = cells[axis] % parts[axis];
  return cell < thick_parts * (thin + 1) ? cell / (thin + 1) : (cell - thick_parts) / thin;
}

Box Decomposition::box_of_rank(int rank) const {
  const Index3 part = part_of_rank(rank);
  Box box = box_of_size(cells);
  for (int axis = 0; axis < 3; ++axis) {
    box = box.with_range(axis, first_cell(axis, part[axis]), first_cell(axis, part[axis] + 1));
  }
  return box;
}

Decomposition choose_decomposition(const Index3& cells, int ranks, Index thinnest, const Index3& wanted) {
  const auto allowed = [&](int axis, Index parts) {
    return (wanted[axis] <= 0 || wanted[axis] == parts) && is_thick_enough(cells[axis], parts, thinnest);
  };
  std::optional<Index3> best;
  for (Index x = 1; x <= ranks; ++x) {
    if (ranks % x != 0 || !allowed(0, x)) continue;
    for (Index y = 1; y <= ranks / x; ++y) {
      const Index3 parts{x, y, ranks / x / y};
      if (ranks / x % y != 0 || !allowed(1, y) || !allowed(2, parts[2])) continue;
      if (!best || cut_cost(cells, parts) < cut_cost(cells, *best)) best = parts;
    }
  }
  if (!best) refuse_split(cells, ranks, thinnest, wanted);
  return {cells, *best};
}

}  // namespace dashi
