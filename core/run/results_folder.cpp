#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <dashi/core/io/miso/folder.hpp>
#include <dashi/core/run/results_folder.hpp>
#include <fstream>

namespace dashi {
namespace {

namespace fs = std::filesystem;

/// In rising order. '#' in a pattern stands for eight digits.
std::vector<fs::path> files_like(const fs::path& folder, std::vector<std::string> patterns) {
  for (std::string& pattern : patterns) {
    const std::size_t at = pattern.find('#');
    if (at != std::string::npos) pattern.replace(at, 1, "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]");
  }
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), entry.path().filename().c_str(), 0) == 0;
    };
    if (std::ranges::any_of(patterns, matches)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// More than the header and the row of step 0, which a run killed before its first snapshot leaves.
bool has_later_rows(const fs::path& history) {
  std::ifstream stream(history);
  std::string line;
  return std::getline(stream, line) && std::getline(stream, line) && std::getline(stream, line);
}

}  // namespace

ResultsFolder::ResultsFolder(const Config& config) : config_(config), path_(config.text("io.save_dir")) {}

std::vector<fs::path> ResultsFolder::results() const {
  return files_like(path_, {"snapshot.#.h5", "snapshot.xdmf", "history.csv", "profile_[xyz].csv", "table.*.csv",
                            "extract.*.#.h5", "extract.*.xdmf"});
}

std::vector<std::int64_t> ResultsFolder::inspect() const try {
  const std::vector<fs::path> found = results();
  if (config_.boolean("io.overwrite")) {
    const fs::path input = config_.has("initial.file") ? config_.text("initial.file") : "";
    if (std::ranges::any_of(found,
                            [&](const fs::path& file) { return fs::exists(input) && fs::equivalent(file, input); }) ||
        (fs::is_directory(input) && fs::exists(path_) && fs::equivalent(input, path_))) {
      config_.refuse("io.overwrite", "would delete initial.file, " + input.string() + ": choose another io.save_dir");
    }
    return {};
  }
  std::vector<std::int64_t> numbers = snapshots().numbers();
  if (numbers.empty() && miso::holds_output(path_)) {
    config_.refuse("io.save_dir",
                   fmt::format("{0} holds MISO's results. To carry on from them, add initial.file={0} and choose "
                               "another io.save_dir; io.overwrite=true would delete them",
                               path_.string()));
  }
  if (config_.boolean("io.continue")) return numbers;
  if (found.empty()) return {};
  config_.refuse(
      "io.save_dir",
      fmt::format("{} already holds results, such as {}. Add io.continue=true to resume, io.overwrite=true to "
                  "delete them and start afresh, or choose another io.save_dir",
                  path_.string(), found.back().filename().string()));
} catch (const fs::filesystem_error& error) {
  config_.refuse("io.save_dir", fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
}

std::vector<std::int64_t> ResultsFolder::claim(Console& console) {
  const fs::path lock_file = path_ / ".lock";
  std::error_code error;
  // Someone else's folder is refused without a trace.
  if (!fs::exists(lock_file, error)) inspect();
  fs::create_directories(path_, error);
  if (error || access(path_.c_str(), W_OK | X_OK) != 0) {
    config_.refuse("io.save_dir", fmt::format("cannot write in {}: {}", path_.string(),
                                              error ? error.message() : std::strerror(errno)));
  }
  try {
    lock_.emplace(lock_file);
  } catch (const RunError& failure) {
    config_.refuse("io.save_dir", failure.what());
  }
  const File::Lock lock = lock_->try_lock();
  if (lock == File::Lock::held_by_another) {
    config_.refuse(
        "io.save_dir",
        path_.string() + " is locked: another run is writing there. Wait for it, or choose another io.save_dir");
  }
  if (lock == File::Lock::unsupported)
    console.warn(path_.string() + ": this file system has no locks; start only one run there");
  std::vector<std::int64_t> numbers = inspect();
  for (const fs::path& file : files_like(path_, {".*.h5.partial", ".*.xdmf.partial"})) fs::remove(file);
  return numbers;
}

void ResultsFolder::clear(Console& console) const {
  const bool overwrite = config_.boolean("io.overwrite");
  const bool keep = !overwrite && has_later_rows(path_ / "history.csv");
  if (keep)
    console.warn(path_.string() +
                 " holds results but no snapshot: they are renamed to *.earlier, and the run starts afresh");
  if (overwrite && miso::holds_output(path_)) miso::remove_output(path_);
  for (const fs::path& file : results()) {
    if (keep) set_aside(file, ".earlier");
    fs::remove(file);
  }
  if (!overwrite) return;
  for (const fs::path& file : files_like(path_, {"dump.#.h5", "dump.#.[0-9]*.h5"})) fs::remove(file);
}

std::string ResultsFolder::saved_config() const {
  Config saved = config_;
  saved.set("io.overwrite", "false");
  return saved.yaml();
}

void ResultsFolder::save_config() const {
  const fs::path file = path_ / "resolved.yaml";
  std::error_code absent;
  if (!fs::equivalent(file, config_.file(), absent)) write_whole(file, saved_config());
}

}  // namespace dashi
