// Whatever its kind, a collective begins as the same MPI call: an all-reduce of one Envelope. Ranks that disagree
// therefore still meet, and find out. Small data rides in the envelope; the rest follows once all have agreed.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/traffic.hpp>
#include <map>

namespace dashi {
namespace detail {

enum class Kind : std::uint8_t { barrier, broadcast, reduce, all_reduce };

const char* name_of(Kind kind) {
  constexpr std::array names{"barrier", "broadcast", "reduction", "all-reduce"};
  return names[static_cast<std::size_t>(kind)];
}

/// What one rank called.
struct Call {
  std::size_t label_hash, type_hash, bytes;
  int root;
  int rank;
  Kind kind;
  /// The start of the label, for the error message.
  std::array<char, 95> label;

  bool matches(const Call& other) const {
    return label_hash == other.label_hash && type_hash == other.type_hash && bytes == other.bytes &&
           root == other.root && kind == other.kind;
  }
};

struct Envelope {
  /// The call of the lowest rank, and that of the lowest rank that differs from it, if any does.
  Call call, other_call;
  /// Room for a reproducible sum and a few more numbers.
  std::array<std::byte, 640> data;

  bool agrees() const { return call.matches(other_call); }
  bool carries_data() const { return call.bytes <= data.size(); }
};

/// A reducer as MPI knows it.
struct Operation {
  std::size_t bytes;
  MPI_User_function* join;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op op = MPI_OP_NULL;

  Operation(std::size_t item_bytes, MPI_User_function* function) : bytes(item_bytes), join(function) {
    MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type);
    MPI_Type_commit(&type);
    // Declared non-commutative, so that MPI joins in rank order and every rank gets the same bits.
    MPI_Op_create(join, 0, &op);
  }
};

namespace {

const Operation& operation_for(std::size_t item_bytes, MPI_User_function* join) {
  static std::map<MPI_User_function*, Operation> operations;
  return operations.try_emplace(join, item_bytes, join).first->second;
}

/// The reducer of this rank's reduction in flight that matches `call`; null if there is none.
const Operation* operation_in_flight(const Call& call);

std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

void join_envelopes(void* earlier_bytes, void* later_bytes, int* /*count*/, MPI_Datatype* /*type*/) {
  Envelope earlier;
  Envelope later;
  std::memcpy(&earlier, earlier_bytes, sizeof earlier);
  std::memcpy(&later, later_bytes, sizeof later);
  const Call& call = earlier.call;
  if (earlier.agrees()) earlier.other_call = call.matches(later.call) ? later.other_call : later.call;
  if (earlier.agrees() && earlier.carries_data()) {
    if (call.kind == Kind::broadcast && call.root < later.call.rank) later.data = earlier.data;
    // If this rank called something else, the final envelope will show it.
    if (const Operation* operation = operation_in_flight(call)) {
      auto count = static_cast<int>(call.bytes / operation->bytes);
      operation->join(earlier.data.data(), later.data.data(), &count, nullptr);
    }
  }
  later.call = earlier.call;
  later.other_call = earlier.other_call;
  std::memcpy(later_bytes, &later, sizeof later);
}

std::string describe(const Call& call) {
  const char* preposition = call.kind == Kind::broadcast ? "from" : "to";
  return fmt::format("rank {} called {} '{}'", call.rank, name_of(call.kind), call.label.data()) +
         (call.kind == Kind::barrier ? "" : fmt::format(" of {} bytes", call.bytes)) +
         (call.root < 0 ? "" : fmt::format(" {} rank {}", preposition, call.root));
}

std::string describe_mismatch(const Envelope& envelope) {
  const auto& [call, other, data] = envelope;
  const bool types_differ = call.label_hash == other.label_hash && call.type_hash != other.type_hash;
  return fmt::format("the ranks called different collectives: {}, but {}{}", describe(call), describe(other),
                     types_differ ? ", with another type" : "");
}

}  // namespace

struct Collective {
  enum class Stage : std::uint8_t { agreeing, moving_data, done };

  Communicator comm;
  std::span<std::byte> data;
  std::shared_ptr<void> owner;
  /// Null unless this is a reduction.
  const Operation* operation;
  Envelope sent{};
  Envelope received{};
  Stage stage = Stage::agreeing;
  std::vector<MPI_Request> requests{};
};

namespace {

using Stage = Collective::Stage;

/// In the order in which they were started.
std::vector<std::shared_ptr<Collective>> in_flight;
/// A mismatch in a dropped future must still end the run, unless the program has been told of one.
std::string first_mismatch;
bool has_thrown_mismatch = false;

const Operation* operation_in_flight(const Call& call) {
  const auto own = std::ranges::find_if(in_flight, [&](const auto& other) { return other->sent.call.matches(call); });
  return own == in_flight.end() ? nullptr : (*own)->operation;
}

void start_moving_data(Collective& collective) {
  const Call& call = collective.sent.call;
  MPI_Comm channel = collective.comm.channels().payloads;
  const Operation* operation = collective.operation;
  // MPI counts in int, so long data travels in pieces.
  const std::size_t item_bytes = operation != nullptr ? operation->bytes : 1;
  const std::size_t piece_bytes = (std::size_t{1} << 30U) / item_bytes * item_bytes;
  for (std::size_t done = 0; done < call.bytes; done += piece_bytes) {
    void* piece = &collective.data[done];
    const auto count = static_cast<int>(std::min(piece_bytes, call.bytes - done) / item_bytes);
    MPI_Request* request = &collective.requests.emplace_back();
    if (operation == nullptr) {
      MPI_Ibcast(piece, count, MPI_BYTE, call.root, channel, request);
    } else if (call.kind == Kind::all_reduce) {
      MPI_Iallreduce(MPI_IN_PLACE, piece, count, operation->type, operation->op, channel, request);
    } else {
      const bool is_root = call.root == call.rank;
      MPI_Ireduce(is_root ? MPI_IN_PLACE : piece, is_root ? piece : nullptr, count, operation->type, operation->op,
                  call.root, channel, request);
    }
  }
}

void advance(Collective& collective) {
  int arrived = 0;
  MPI_Testall(static_cast<int>(collective.requests.size()), collective.requests.data(), &arrived, MPI_STATUSES_IGNORE);
  if (arrived == 0) return;
  const Envelope& received = collective.received;
  if (!received.agrees()) {
    if (first_mismatch.empty()) first_mismatch = describe_mismatch(received);
  } else if (received.carries_data()) {
    std::copy_n(received.data.begin(), collective.data.size(), collective.data.begin());
  } else if (collective.stage == Stage::agreeing) {
    start_moving_data(collective);
    collective.stage = Stage::moving_data;
    return;
  }
  collective.stage = Stage::done;
}

std::shared_ptr<Collective> start(std::string_view label, const Communicator& comm, Kind kind, std::optional<int> root,
                                  std::size_t type_hash, std::span<std::byte> data, std::shared_ptr<void> owner = {},
                                  const Operation* operation = nullptr) {
  if (root && (*root < 0 || *root >= comm.size())) {
    throw std::out_of_range(
        fmt::format("{} '{}': there is no rank {} among {}", name_of(kind), label, *root, comm.size()));
  }
  if (comm.size() == 1) return nullptr;
  ++sent_traffic().collectives;
  static const Operation envelopes(sizeof(Envelope), &join_envelopes);
  auto collective = std::make_shared<Collective>(Collective{comm, data, std::move(owner), operation});
  Envelope& sent = collective->sent;
  sent.call = {hash_of(label), type_hash, data.size(), root.value_or(-1), comm.rank(), kind, {}};
  label.copy(sent.call.label.data(), sent.call.label.size() - 1);
  sent.other_call = sent.call;
  if (sent.carries_data()) std::ranges::copy(data, sent.data.begin());
  in_flight.push_back(collective);
  MPI_Iallreduce(&sent, &collective->received, 1, envelopes.type, envelopes.op, comm.channels().envelopes,
                 &collective->requests.emplace_back());
  return collective;
}

void wait_for(const Collective& collective) {
  const Call& call = collective.sent.call;
  for (WaitWatch watch(name_of(call.kind), call.label.data()); !has_finished(collective);) watch.check();
}

}  // namespace

void advance_collectives() {
  // Every rank must start the data of a group's collectives in the same order, so none may overtake another.
  std::vector<MPI_Comm> held_up;
  for (const auto& collective : in_flight) {
    MPI_Comm group = collective->comm.native();
    if (std::ranges::find(held_up, group) != held_up.end()) continue;
    advance(*collective);
    if (collective->stage == Stage::agreeing && collective != in_flight.back()) held_up.push_back(group);
  }
  std::erase_if(in_flight, [](const auto& collective) { return collective->stage == Stage::done; });
}

bool has_finished(const Collective& collective) {
  if (collective.stage != Stage::done) advance_collectives();
  return collective.stage == Stage::done;
}

void finish(const Collective& collective) {
  wait_for(collective);
  if (collective.received.agrees()) return;
  has_thrown_mismatch = true;
  throw CollectiveMismatch(describe_mismatch(collective.received));
}

void finish_all_collectives() {
  // A rank that is still in another collective meets this one and throws; then it too comes here.
  while (const auto end = start("the end of the program", Communicator::world(), Kind::barrier, {}, 0, {})) {
    wait_for(*end);
    if (end->received.agrees()) break;
  }
  while (!in_flight.empty()) wait_for(*std::shared_ptr(in_flight.front()));
  int has_thrown = has_thrown_mismatch ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &has_thrown, 1, MPI_INT, MPI_LOR, Communicator::world().channels().envelopes);
  if (!first_mismatch.empty() && has_thrown == 0) abort_all_ranks("dashi: " + first_mismatch);
}

std::shared_ptr<Collective> start_reduction(std::string_view label, const Communicator& comm, std::optional<int> root,
                                            const Joiner& joiner, std::span<std::byte> data,
                                            std::shared_ptr<void> owner) {
  return start(label, comm, root ? Kind::reduce : Kind::all_reduce, root, hash_of(joiner.type->name()), data,
               std::move(owner), &operation_for(joiner.bytes, joiner.join));
}

void broadcast_bytes(std::string_view label, const Communicator& comm, const std::type_info& type,
                     std::span<std::byte> data, int root) {
  if (const auto collective = start(label, comm, Kind::broadcast, root, hash_of(type.name()), data))
    finish(*collective);
}

}  // namespace detail

void barrier(std::string_view label, const Communicator& comm) {
  if (const auto collective = detail::start(label, comm, detail::Kind::barrier, {}, 0, {})) detail::finish(*collective);
}

}  // namespace dashi
