// Collectives that bring something from every rank. Their cost grows with the ranks: for set-up and reports, not steps.
#pragma once

#include <dashi/core/comm/collectives.hpp>
#include <numeric>

namespace dashi {

/// Each rank's std::string or std::vector, in rank order, on rank 0; nothing on the others. Collective.
template <class Sequence>
  requires std::is_trivially_copyable_v<typename Sequence::value_type>
[[nodiscard]] std::vector<Sequence> gather(std::string_view label, const Communicator& comm, const Sequence& mine) {
  constexpr int item_bytes = sizeof(typename Sequence::value_type);
  barrier(label, comm);
  const int bytes = static_cast<int>(mine.size()) * item_bytes;
  std::vector<int> lengths(comm.rank() == 0 ? comm.size() : 0);
  MPI_Gather(&bytes, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, comm.native());
  std::vector<int> starts(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  std::vector<typename Sequence::value_type> items(starts.back() / item_bytes);
  MPI_Gatherv(mine.data(), bytes, MPI_BYTE, items.data(), lengths.data(), starts.data(), MPI_BYTE, 0, comm.native());
  std::vector<Sequence> all;
  all.reserve(lengths.size());
  for (std::size_t rank = 0; rank < lengths.size(); ++rank)
    all.emplace_back(items.begin() + starts[rank] / item_bytes, items.begin() + starts[rank + 1] / item_bytes);
  return all;
}

/// Hands item n of `for_each_rank` to rank n, and returns what each rank had for this one. MPI needs only log(ranks)
/// messages a rank for that. Collective.
[[nodiscard]] inline std::vector<std::uint64_t> swap_counts(std::string_view label, const Communicator& comm,
                                                            const std::vector<std::uint64_t>& for_each_rank) {
  barrier(label, comm);
  std::vector<std::uint64_t> from_each_rank(comm.size());
  MPI_Alltoall(for_each_rank.data(), 1, MPI_UINT64_T, from_each_rank.data(), 1, MPI_UINT64_T, comm.native());
  return from_each_rank;
}

}  // namespace dashi
