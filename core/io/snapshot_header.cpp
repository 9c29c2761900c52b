#include <fmt/format.h>

#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/snapshot_header.hpp>

namespace dashi {

void write_header(Hdf5File& file, const SnapshotHeader& header, bool is_checkpoint) {
  file.set_integer("/", "format_version", snapshot_format_version);
  file.set_real("/", "time", header.moment.time);
  file.set_integer("/", "step", header.moment.step);
  file.set_integer("/", "scheduled", header.scheduled ? 1 : 0);
  file.set_text("/", "config", header.config);
  if (!is_checkpoint) return;
  file.add_group("restart");
  file.set_real("restart", "previous_time", header.moment.previous_time);
  file.set_real("restart", "dt", header.moment.dt);
  file.set_real("restart", "longest_dt", header.moment.longest_dt);
  file.set_bytes("restart", "program", header.program);
  file.set_bytes("restart", "config", header.config);
  if (header.memory.empty()) return;
  file.add_group("restart/memory");
  file.set_integer("restart/memory", "count", std::ssize(header.memory));
  file.set_reals("restart/memory", "values", header.memory);
}

SnapshotHeader read_checkpoint_header(const Hdf5File& file) {
  if (const std::int64_t version = file.integer("/", "format_version"); version != snapshot_format_version) {
    throw InputError(fmt::format("{}: its format_version is {}, and this program reads version {}",
                                 file.path().string(), version, snapshot_format_version));
  }
  if (!file.has("restart")) throw RunError(file.path().string() + ": not a checkpoint: it has no group restart");
  return {{file.integer("/", "step"), file.real("/", "time"), file.real("restart", "previous_time"),
           file.real("restart", "dt"), file.real("restart", "longest_dt")},
          file.integer("/", "scheduled") != 0,
          file.bytes("restart", "program"),
          file.bytes("restart", "config"),
          file.has("restart/memory") ? file.reals("restart/memory", "values", file.integer("restart/memory", "count"))
                                     : std::vector<double>{}};
}

}  // namespace dashi
