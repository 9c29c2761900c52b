#include <algorithm>
#include <dashi/core/grid/box_exchange.hpp>

namespace dashi {

BoxExchange::BoxExchange(const Exec& exec, const Communicator& comm, const std::string& label, const ExchangePlan& plan,
                         const std::vector<Variable>& variables, bool through_host)
    : exec_(exec),
      pack_label_(label + "::pack"),
      copy_label_(label + "::copy"),
      unpack_label_(label + "::unpack"),
      in_flight_(comm, label + "::exchange") {
  std::vector<Parity> parities;
  std::ranges::transform(variables, std::back_inserter(parities), &Variable::parity);
  local_ = BoxCopies(exec_, plan.local, parities);

  const bool staged = through_host || (on_gpu && !mpi_takes_device_memory());
  const auto plan_traffic = [&](const auto& by_rank, BoxAddress BoxCopy::* buffer_end, const std::string& name) {
    Traffic traffic;
    std::vector<BoxCopy> copies;
    Index length = 0;
    for (const auto& [rank, boxes] : by_rank) {
      const Index first = length;
      for (const BoxCopy& box : boxes) {
        BoxCopy& copy = copies.emplace_back(box);
        const Index3& n = copy.extent;
        copy.*buffer_end = {length, {1, n[0], n[0] * n[1], n[0] * n[1] * n[2]}};
        // The sender has already changed the signs.
        if (buffer_end == &BoxCopy::source) copy.reflections = even;
        length += n[0] * n[1] * n[2] * std::ssize(variables);
      }
      traffic.messages.push_back({rank, first, length - first});
    }
    traffic.copies = BoxCopies(exec_, copies, parities);
    traffic.buffer = decltype(traffic.buffer)(Kokkos::view_alloc(exec_, name), length);
    if (staged) traffic.staged = decltype(traffic.staged)(name, length);
    return traffic;
  };
  outgoing_ = plan_traffic(plan.outgoing, &BoxCopy::target, label + "::outgoing");
  incoming_ = plan_traffic(plan.incoming, &BoxCopy::source, label + "::incoming");
}

std::span<Real> BoxExchange::Traffic::span_for_mpi(const Message& message) const {
  return {(staged.is_allocated() ? staged.data() : buffer.data()) + message.first,
          static_cast<std::size_t>(message.count)};
}

void BoxExchange::start(const Real* source, Real* target) {
  if (!outgoing_.messages.empty() || !incoming_.messages.empty()) {
    outgoing_.copies.run(exec_, pack_label_.c_str(), source, outgoing_.buffer.data());
    if (outgoing_.staged.is_allocated()) Kokkos::deep_copy(exec_, outgoing_.staged, outgoing_.buffer);
    // MPI does not see the queue: packing, and the last exchange's unpacking, must be over.
    exec_.fence(pack_label_);
    for (const auto& message : incoming_.messages) {
      in_flight_.receive(std::as_writable_bytes(incoming_.span_for_mpi(message)), message.rank);
    }
    for (const auto& message : outgoing_.messages) {
      in_flight_.send(std::as_bytes(outgoing_.span_for_mpi(message)), message.rank);
    }
  }
  local_.run(exec_, copy_label_.c_str(), source, target);
}

void BoxExchange::finish(Real* target) {
  if (outgoing_.messages.empty() && incoming_.messages.empty()) return;
  const Kokkos::Timer timer;
  in_flight_.wait();
  seconds_waited_ += timer.seconds();
  if (incoming_.staged.is_allocated()) Kokkos::deep_copy(exec_, incoming_.buffer, incoming_.staged);
  incoming_.copies.run(exec_, unpack_label_.c_str(), incoming_.buffer.data(), target);
}

}  // namespace dashi
