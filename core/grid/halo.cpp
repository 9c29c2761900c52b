#include <dashi/core/grid/halo.hpp>
#include <map>
#include <stdexcept>

namespace dashi {
namespace {

using TransfersByRank = std::map<int, std::vector<Transfer>>;

BoxAddress address_in(const Fields& fields, const Block& block, const Index3& global_start, const Index3& step) {
  BoxAddress address;
  for (int axis = 0; axis < 3; ++axis) {
    const auto stride = static_cast<Index>(fields.stride(axis));
    address.offset += (global_start[axis] - block.origin[axis]) * stride;
    address.stride[axis] = step[axis] * stride;
  }
  address.stride[3] = static_cast<Index>(fields.stride(3));
  return address;
}

/// A transfer as a copy within one rank's fields; for a message, one end is then replaced by its buffer.
BoxCopy copy_within(const Fields& fields, const Block& block, const Transfer& transfer) {
  return {transfer.target.extents(), address_in(fields, block, transfer.source_start, transfer.source_step),
          address_in(fields, block, transfer.target.lo, {1, 1, 1}), transfer.reflections};
}

/// The interior less the cells whose stencils reach the ghosts that `incoming` fills.
Box cells_clear_of(const TransfersByRank& incoming, const Block& block, const HaloShape& shape) {
  const Box& interior = block.interior;
  Box core = interior;
  for (const auto& [rank, transfers] : incoming) {
    for (const Transfer& transfer : transfers) {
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
  }
  return core;
}

}  // namespace

HaloExchange::HaloExchange(const Grid& grid, const Fields& like, const std::vector<Variable>& variables,
                           const HaloShape& shape, Staging staging)
    : exec_(grid.exec), in_flight_(grid.comm), layout_(like.layout()) {
  const Block& block = grid.block;
  if (variables.size() != like.extent(3))
    throw std::invalid_argument("HaloExchange: one Variable is needed for each field");
  for (int axis = 0; axis < 3; ++axis) {
    if (static_cast<Index>(like.extent(axis)) != block.all().extent(axis)) {
      throw std::invalid_argument("HaloExchange: the fields are not on this grid");
    }
    if (grid.geometry.active(axis) && shape.width[axis] > block.interior.lo[axis]) {
      throw std::invalid_argument("HaloExchange: the halo is wider than the grid's ghost layers");
    }
  }
  std::vector<Parity> parities;
  std::ranges::transform(variables, std::back_inserter(parities), &Variable::parity);

  // Both ends of a message list the same transfers in the same order, so the plan itself needs no message.
  const int me = grid.comm.rank();
  std::vector<BoxCopy> local;
  TransfersByRank incoming;
  TransfersByRank outgoing;
  for (const int rank : ranks_within_reach(me, grid.decomposition, shape)) {
    for (const Transfer& transfer : transfers_into(rank, grid.decomposition, grid.boundaries, shape)) {
      if (rank == me && transfer.source_rank == me) {
        local.push_back(copy_within(like, block, transfer));
      } else if (rank == me) {
        incoming[transfer.source_rank].push_back(transfer);
      } else if (transfer.source_rank == me) {
        outgoing[rank].push_back(transfer);
      }
    }
  }
  local_ = BoxCopies(exec_, local, parities);

  const bool staged = staging == Staging::through_host || (on_gpu && !mpi_takes_device_memory());
  const auto plan_traffic = [&](const TransfersByRank& by_rank, BoxAddress BoxCopy::* buffer_end, const char* label) {
    Traffic traffic;
    std::vector<BoxCopy> copies;
    Index length = 0;
    for (const auto& [rank, transfers] : by_rank) {
      const Index first = length;
      for (const Transfer& transfer : transfers) {
        BoxCopy& copy = copies.emplace_back(copy_within(like, block, transfer));
        const Index3& n = copy.extent;
        copy.*buffer_end = {length, {1, n[0], n[0] * n[1], n[0] * n[1] * n[2]}};
        // The sender has already changed the signs.
        if (buffer_end == &BoxCopy::source) copy.reflections = even;
        length += transfer.target.cell_count() * std::ssize(variables);
      }
      traffic.messages.push_back({rank, first, length - first});
    }
    traffic.copies = BoxCopies(exec_, copies, parities);
    traffic.buffer = decltype(traffic.buffer)(Kokkos::view_alloc(exec_, std::string(label)), length);
    if (staged) traffic.staged = decltype(traffic.staged)(label, length);
    return traffic;
  };
  outgoing_ = plan_traffic(outgoing, &BoxCopy::target, "dashi::halo::outgoing");
  incoming_ = plan_traffic(incoming, &BoxCopy::source, "dashi::halo::incoming");

  core_ = cells_clear_of(incoming, block, shape);
  shell_ = difference(block.interior, core_);
}

std::span<Real> HaloExchange::Traffic::span_for_mpi(const Message& message) const {
  return {(staged.is_allocated() ? staged.data() : buffer.data()) + message.first,
          static_cast<std::size_t>(message.count)};
}

void HaloExchange::check_layout(const Fields& fields) const {
  for (int dimension = 0; dimension < 4; ++dimension) {
    if (fields.extent(dimension) != layout_.dimension[dimension] ||
        fields.stride(dimension) != layout_.stride[dimension]) {
      throw std::invalid_argument("HaloExchange: these fields differ in layout from those that it was made for");
    }
  }
}

void HaloExchange::start(const Fields& fields) {
  check_layout(fields);
  if (!outgoing_.messages.empty() || !incoming_.messages.empty()) {
    outgoing_.copies.run(exec_, "dashi::halo::pack", fields.data(), outgoing_.buffer.data());
    if (outgoing_.staged.is_allocated()) Kokkos::deep_copy(exec_, outgoing_.staged, outgoing_.buffer);
    // MPI does not see the queue: packing, and the last exchange's unpacking, must be over.
    exec_.fence("dashi::halo::packed");
    for (const auto& message : incoming_.messages) {
      in_flight_.receive(std::as_writable_bytes(incoming_.span_for_mpi(message)), message.rank);
    }
    for (const auto& message : outgoing_.messages) {
      in_flight_.send(std::as_bytes(outgoing_.span_for_mpi(message)), message.rank);
    }
  }
  local_.run(exec_, "dashi::halo::copy", fields.data(), fields.data());
}

void HaloExchange::finish(const Fields& fields) {
  if (outgoing_.messages.empty() && incoming_.messages.empty()) return;
  check_layout(fields);
  const Kokkos::Timer timer;
  in_flight_.wait();
  seconds_waited_ += timer.seconds();
  if (incoming_.staged.is_allocated()) Kokkos::deep_copy(exec_, incoming_.buffer, incoming_.staged);
  incoming_.copies.run(exec_, "dashi::halo::unpack", incoming_.buffer.data(), fields.data());
}

}  // namespace dashi
