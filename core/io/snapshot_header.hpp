// What a snapshot says about itself. docs/output.md describes the format.
#pragma once

#include <dashi/core/io/hdf5_file.hpp>

namespace dashi {

inline constexpr std::int64_t snapshot_format_version = 1;

/// What the names of a level's objects start with: nothing for level 0, then "level_1/", "level_2/", ...
inline std::string level_prefix(std::size_t level) { return level == 0 ? "" : "level_" + std::to_string(level) + "/"; }

inline bool has_level(const Hdf5File& file, std::size_t level) {
  return level == 0 || file.has("level_" + std::to_string(level));
}

/// How far a run has come: all that the time loop itself remembers.
struct Moment {
  std::int64_t step = 0;
  double time = 0;
  /// The time before the last step.
  double previous_time = 0;
  /// The length of the last step, and the longest that the solver has allowed so far.
  double dt = 0, longest_dt = 0;
};

struct SnapshotHeader {
  Moment moment;
  /// False if it was written only because the run ended; the next scheduled one then takes its number.
  bool scheduled = true;
  std::string program;
  /// The resolved YAML.
  std::string config;
  /// What the solver remembers beside its state.
  std::vector<double> memory{};
};

/// Writes the root's attributes; for a checkpoint, also the group `restart` with its own.
void write_header(Hdf5File& file, const SnapshotHeader& header, bool is_checkpoint);

/// Throws InputError if the format is newer than this program, and RunError if the file is damaged or no checkpoint.
SnapshotHeader read_checkpoint_header(const Hdf5File& file);

}  // namespace dashi
