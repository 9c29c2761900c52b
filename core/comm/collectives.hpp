// Operations that every rank of a group calls, in the same order. Each carries its label, kind, type and size to the
// other ranks; if any differ, all ranks throw CollectiveMismatch.
#pragma once

#include <cstring>
#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/comm/waiting.hpp>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/reduce/reducer.hpp>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <typeinfo>
#include <vector>

namespace dashi {

struct CollectiveMismatch : RunError {
  using RunError::RunError;
};

namespace detail {

/// A reducer without its type.
struct Joiner {
  const std::type_info* type;
  std::size_t bytes;
  MPI_User_function* join;
};

/// MPI's convention: `later` becomes earlier.join(later), in buffers of any alignment.
template <class R>
void join_bytes(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
  for (std::size_t at = 0; at < static_cast<std::size_t>(*count) * sizeof(R); at += sizeof(R)) {
    R first;
    R second;
    std::memcpy(&first, static_cast<std::byte*>(earlier) + at, sizeof(R));
    std::memcpy(&second, static_cast<std::byte*>(later) + at, sizeof(R));
    first.join(second);
    std::memcpy(static_cast<std::byte*>(later) + at, &first, sizeof(R));
  }
}

/// What a reduction takes: one reducer, or a vector of them that is reduced item by item.
template <class T>
struct Items {
  using type = T;
  static std::span<T> of(T& one) { return {&one, 1}; }
};
template <class R>
struct Items<std::vector<R>> {
  using type = R;
  static std::span<R> of(std::vector<R>& many) { return many; }
};

struct Collective;

/// Reduces `data` in place, to rank `root` or to all. `owner` keeps it alive meanwhile. Null on a single rank.
std::shared_ptr<Collective> start_reduction(std::string_view label, const Communicator& comm, std::optional<int> root,
                                            const Joiner& joiner, std::span<std::byte> data,
                                            std::shared_ptr<void> owner);
bool has_finished(const Collective& collective);
/// Throws CollectiveMismatch.
void finish(const Collective& collective);
/// Moves every collective in flight along. Any loop that waits for another rank must call this.
void advance_collectives();
/// Waits until every rank has come to the end of the program.
void finish_all_collectives();

void broadcast_bytes(std::string_view label, const Communicator& comm, const std::type_info& type,
                     std::span<std::byte> data, int root);

}  // namespace detail

template <class T>
concept Reducible = Reducer<typename detail::Items<T>::type>;

/// The result of a reduction in flight. Futures may be collected in any order, or dropped.
template <Reducible T>
class Future {
 public:
  Future(std::string_view label, const Communicator& comm, T partial, std::optional<int> root)
      : value_(std::make_shared<T>(std::move(partial))) {
    using R = typename detail::Items<T>::type;
    collective_ = detail::start_reduction(label, comm, root, {&typeid(R), sizeof(R), &detail::join_bytes<R>},
                                          std::as_writable_bytes(detail::Items<T>::of(*value_)), value_);
  }

  /// Whether get() would return at once. Calling it during long work also keeps the messages moving.
  bool ready() const { return !collective_ || detail::has_finished(*collective_); }

  T get() const {
    if (collective_) detail::finish(*collective_);
    return *value_;
  }

 private:
  std::shared_ptr<T> value_;
  std::shared_ptr<detail::Collective> collective_;
};

/// Starts to join every rank's `partial`, which is a reducer or a std::vector of reducers.
template <Reducible T>
[[nodiscard]] Future<T> start_all_reduce(std::string_view label, const Communicator& comm, T partial) {
  return {label, comm, std::move(partial), std::nullopt};
}

template <Reducible T>
[[nodiscard]] T all_reduce(std::string_view label, const Communicator& comm, T partial) {
  if (comm.size() == 1) return partial;
  return start_all_reduce(label, comm, std::move(partial)).get();
}

/// The same, with a result on rank `root` alone.
template <Reducible T>
[[nodiscard]] std::optional<T> reduce_to(std::string_view label, const Communicator& comm, T partial, int root = 0) {
  T result = Future<T>(label, comm, std::move(partial), root).get();
  if (comm.rank() != root) return std::nullopt;
  return result;
}

void barrier(std::string_view label, const Communicator& comm);

/// Overwrites `value` with that of rank `root`. For Views, see broadcast_view.hpp.
template <class T>
  requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::ranges::borrowed_range<T>)
void broadcast(std::string_view label, const Communicator& comm, T& value, int root = 0) {
  detail::broadcast_bytes(label, comm, typeid(T), std::as_writable_bytes(std::span<T>(&value, 1)), root);
}

/// A std::string, such as the text of a configuration, or a std::vector. It takes the root's length.
template <class Sequence>
  requires requires(Sequence sequence) {
    sequence.resize(0);
    requires std::is_trivially_copyable_v<std::remove_pointer_t<decltype(sequence.data())>>;
  }
void broadcast(std::string_view label, const Communicator& comm, Sequence& sequence, int root = 0) {
  std::size_t length = sequence.size();
  broadcast(label, comm, length, root);
  sequence.resize(length);
  detail::broadcast_bytes(label, comm, typeid(Sequence), std::as_writable_bytes(std::span(sequence)), root);
}

}  // namespace dashi
