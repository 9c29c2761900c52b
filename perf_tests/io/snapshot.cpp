// A checkpoint against a plain write of the same bytes. Both are flushed to the disk that holds the working directory.
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/snapshot.hpp>
#include <support/measure.hpp>

namespace dashi::perf {
namespace {

namespace fs = std::filesystem;

/// Each rank writes its share with one call, from one contiguous array.
void write_plainly(const fs::path& path, const std::vector<Real>& values, const Communicator& comm) {
  const File file(path);
  const auto bytes = std::as_bytes(std::span(values));
  file.write_at(comm.rank() * std::ssize(bytes), bytes);
  file.flush();
}

void snapshot(benchmark::State& state) {
  const Communicator comm = Communicator::world();
  const Grid grid = make_grid(comm, {{state.range(0), state.range(1), state.range(2)}}, {}, 2);
  std::vector<Variable> variables;
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h", "i"}) variables.push_back({name});
  const Fields fields = make_fields(grid, "dashi::perf::state", static_cast<int>(variables.size()));
  Kokkos::deep_copy(fields, Real(1.1));
  const std::vector<Real> values(grid.geometry.cells().cell_count() * variables.size() / comm.size(), Real(1.1));

  std::string folder = "dashi-perf-XXXXXX";
  if (comm.rank() == 0 && mkdtemp(folder.data()) == nullptr)
    abort_all_ranks("dashi-perf: cannot write in the working directory");
  broadcast("dashi::perf::share_folder", comm, folder);
  // In turns, because a disk's speed drifts; and to new files, as a run writes.
  const auto seconds_of = [&](const char* name, const std::function<void(const fs::path&)>& write) {
    const Kokkos::Timer timer;
    write(fs::path(folder) / name);
    barrier("dashi::perf::written", comm);
    const double seconds = timer.seconds();
    if (comm.rank() == 0) fs::remove(fs::path(folder) / name);
    barrier("dashi::perf::removed", comm);
    return seconds;
  };
  double plain = 0, ours = 0, bytes = 0;
  measure(state, [&] {
    plain += seconds_of("plain", [&](const fs::path& path) { write_plainly(path, values, comm); });
    ours += seconds_of("snapshot.h5",
                       [&](const fs::path& path) { write_checkpoint(path, {}, variables, {{grid, fields}}); });
    bytes += static_cast<double>(values.size() * sizeof(Real) * comm.size());
  });
  if (comm.rank() == 0) fs::remove(folder);
  state.counters["snapshot_MB/s"] = bytes / ours / 1e6;
  state.counters["plain_MB/s"] = bytes / plain / 1e6;
  state.counters["of_plain_write"] = plain / ours;
}

const auto* const snapshot_benchmark =
    add("io/snapshot", snapshot)->Args({128, 128, 128})->Args({1, 1000, 1000})->Args({128, 128, 1});

}  // namespace
}  // namespace dashi::perf
