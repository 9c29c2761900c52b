// A checkpoint against a plain write of the same bytes. Both are flushed to the disk that holds the working directory.
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/snapshot.hpp>
#include <support/benchmarks.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

namespace fs = std::filesystem;

class WriteRace {
 public:
  WriteRace(const Communicator& comm, const Index3& cells)
      : grid_(make_grid(comm, {cells}, {}, 2)),
        variables_{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}, {"f"}, {"g"}, {"h"}, {"i"}},
        fields_(make_fields(grid_, "dashi::perf::state", static_cast<int>(variables_.size()))),
        values_(grid_.geometry.cells().cell_count() * variables_.size() / comm.size(), Real(1.1)) {
    Kokkos::deep_copy(fields_, Real(1.1));
    on_first_rank(comm, [&] {
      if (mkdtemp(folder_.data()) == nullptr) throw InputError("cannot write in the working directory");
    });
    broadcast("dashi::perf::share_folder", comm, folder_);
  }
  ~WriteRace() {
    std::error_code ignored;
    if (grid_.comm.rank() == 0) fs::remove_all(folder_, ignored);
  }

  /// In turns, because a disk's speed drifts.
  void run() {
    plain_seconds_ += seconds_to_write("plain", [&](const fs::path& path) { write_plainly(path); });
    snapshot_seconds_ += seconds_to_write(
        "snapshot.h5", [&](const fs::path& path) { write_checkpoint(path, {}, variables_, {{grid_, fields_}}); });
    bytes_ += static_cast<double>(values_.size() * sizeof(Real) * grid_.comm.size());
  }

  Figures figures() const {
    return {{"snapshot_MB/s", bytes_ / snapshot_seconds_ / 1e6},
            {"plain_MB/s", bytes_ / plain_seconds_ / 1e6},
            {"of_plain_write", plain_seconds_ / snapshot_seconds_}};
  }

 private:
  /// Each rank writes its share with one call, from one contiguous array.
  void write_plainly(const fs::path& path) const {
    const File file(path);
    const auto bytes = std::as_bytes(std::span(values_));
    file.write_at(grid_.comm.rank() * std::ssize(bytes), bytes);
    file.flush();
  }

  /// To a new file, as a run writes.
  double seconds_to_write(const char* name, const std::function<void(const fs::path&)>& write) const {
    const Kokkos::Timer timer;
    write(fs::path(folder_) / name);
    barrier("dashi::perf::written", grid_.comm);
    const double seconds = timer.seconds();
    on_first_rank(grid_.comm, [&] { fs::remove(fs::path(folder_) / name); });
    return seconds;
  }

  Grid grid_;
  std::vector<Variable> variables_;
  Fields fields_;
  std::vector<Real> values_;
  std::string folder_ = "dashi-perf-XXXXXX";
  double plain_seconds_ = 0, snapshot_seconds_ = 0, bytes_ = 0;
};

}  // namespace

void add_snapshots(Suite& suite) {
  for (const Index3& cells : {cube(128), Index3{1, 1000, 1000}, Index3{128, 128, 1}}) {
    suite.add_extra(name_with("io/snapshot", cells), [=](const Job& job) {
      const auto race = std::make_shared<WriteRace>(job.group, cells);
      return Workload{.run = [=] { race->run(); }, .figures = [=] { return race->figures(); }};
    });
  }
}

}  // namespace dashi::perf
