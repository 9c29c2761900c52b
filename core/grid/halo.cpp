#include <algorithm>
#include <dashi/core/grid/field_address.hpp>
#include <dashi/core/grid/halo.hpp>

namespace dashi {
namespace {

ExchangePlan plan_halo(const Grid& grid, const Fields& like, std::size_t variables, const HaloShape& shape) {
  const Block& block = grid.block;
  if (variables != like.extent(3)) throw std::invalid_argument("HaloExchange: one Variable is needed for each field");
  if (cell_counts(like) != block.all().extents()) {
    throw std::invalid_argument("HaloExchange: the fields are not on this grid");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.geometry.active(axis) && shape.width[axis] > block.interior.lo[axis]) {
      throw std::invalid_argument("HaloExchange: the halo is wider than the grid's ghost layers");
    }
  }
  ExchangePlan plan;
  for (const int rank : ranks_within_reach(grid.comm.rank(), grid.decomposition, shape)) {
    for (const Transfer& transfer : transfers_into(rank, grid.decomposition, grid.boundaries, shape)) {
      plan.add(grid.comm.rank(), transfer.source_rank, rank,
               {transfer.target.extents(), address_in(like, block, transfer.source_start, transfer.source_step),
                address_in(like, block, transfer.target.lo), transfer.reflections});
    }
  }
  return plan;
}

/// The interior less the cells whose stencils reach the ghosts that other ranks fill.
Box cells_clear_of(const Grid& grid, const HaloShape& shape) {
  const Block& block = grid.block;
  const Box& interior = block.interior;
  Box core = interior;
  for (const Transfer& transfer : transfers_into(grid.comm.rank(), grid.decomposition, grid.boundaries, shape)) {
    if (transfer.source_rank == grid.comm.rank()) continue;
    const Box ghosts = block.to_local(transfer.target);
    const auto is_low = [&](int axis) { return ghosts.lo[axis] < interior.lo[axis]; };
    const auto is_high = [&](int axis) { return ghosts.hi[axis] > interior.hi[axis]; };
    // An edge or a corner comes from another rank only where a face beside it does.
    const auto outside = std::ranges::count_if(std::array{0, 1, 2}, [&](int a) { return is_low(a) || is_high(a); });
    if (outside > 1) continue;
    for (int axis = 0; axis < 3; ++axis) {
      // Cut rows between packs, so that both parts stay aligned.
      const Index grain = axis == interior.lane_axis ? pack_width : 1;
      const Index clear = std::max<Index>(0, interior.extent(axis) - shape.width[axis]);
      if (is_low(axis)) core.lo[axis] = interior.lo[axis] + round_up(shape.width[axis], grain);
      if (is_high(axis)) core.hi[axis] = interior.lo[axis] + clear / grain * grain;
    }
  }
  return core;
}

}  // namespace

HaloExchange::HaloExchange(const Grid& grid, const Fields& like, const std::vector<Variable>& variables,
                           const HaloShape& shape, Staging staging)
    : layout_(like.layout()),
      exchange_(grid.exec, grid.comm, "dashi::halo", plan_halo(grid, like, variables.size(), shape), variables,
                staging == Staging::through_host),
      core_(cells_clear_of(grid, shape)),
      shell_(difference(grid.block.interior, core_)) {}

void HaloExchange::start(const Fields& fields) {
  require_layout(fields, layout_, "HaloExchange");
  exchange_.start(fields.data(), fields.data());
}

void HaloExchange::finish(const Fields& fields) {
  require_layout(fields, layout_, "HaloExchange");
  exchange_.finish(fields.data());
}

}  // namespace dashi
