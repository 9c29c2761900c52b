// The output folder: who may write in it, and what may be deleted from it. For use on one rank.
#pragma once

#include <dashi/core/io/config.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/series.hpp>
#include <dashi/core/run/console.hpp>

namespace dashi {

class ResultsFolder {
 public:
  /// Touches nothing.
  explicit ResultsFolder(const Config& config);

  const std::filesystem::path& path() const { return path_; }
  Series snapshots() const { return {path_, "snapshot"}; }

  /// The snapshots that the run may resume from, oldest first. Throws InputError if the folder holds results that the
  /// config says neither to continue nor to overwrite.
  std::vector<std::int64_t> inspect() const;

  /// Creates the folder and locks it for as long as this object lives, then inspects it. Throws InputError.
  std::vector<std::int64_t> claim(Console& console);

  /// Makes way for a run from step 0.
  void clear(Console& console) const;

  /// The config as it is saved. Running it again must not delete the results, so io.overwrite is false.
  std::string saved_config() const;
  /// Writes resolved.yaml, unless that is the very file that the config came from.
  void save_config() const;

 private:
  /// What Dashi has written here, but for dumps and the saved config.
  std::vector<std::filesystem::path> results() const;

  const Config& config_;
  std::filesystem::path path_;
  std::optional<File> lock_;
};

}  // namespace dashi
