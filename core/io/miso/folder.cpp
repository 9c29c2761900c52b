#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstring>
#include <dashi/core/io/config_reader.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/miso/folder.hpp>
#include <fstream>
#include <set>
#include <sstream>

namespace dashi::miso {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature =
    "# Written by Dashi for pymiso. Its mpi section describes the files, not the run.";
constexpr std::int64_t widest_margin = 64;

std::string size_key(int axis) { return fmt::format("{}_size", "ijk"[axis]); }
std::string axis_key(int axis, std::string_view name) { return fmt::format("{}_{}", "xyz"[axis], name); }

/// A config as MISO saves it. Keys that Dashi has no use for are ignored, as MISO ignores them.
class SavedConfig {
 public:
  explicit SavedConfig(const ConfigText& text) : file_(text.file.string()), root_(parse_yaml(text)) {}

  bool has(const std::string& key) const { return !node_at(root_, key).IsNull(); }

  template <class T>
  T get(const std::string& key) const {
    T value{};
    if (!has(key)) refuse(key, "is missing; MISO writes it into every output folder");
    if (!YAML::convert<T>::decode(node_at(root_, key), value)) refuse(key, "has a value of the wrong type");
    return value;
  }

  std::int64_t integer(const std::string& key, std::int64_t low, std::int64_t high) const {
    const auto value = get<std::int64_t>(key);
    if (value < low || value > high) refuse(key, fmt::format("is {}, outside {} to {}", value, low, high));
    return value;
  }

  Paths paths(const fs::path& folder) const {
    Paths paths{folder};
    if (has("io.time_save_dir")) paths.time_dir = get<std::string>("io.time_save_dir");
    if (has("io.mpi_save_dir")) paths.mpi_dir = get<std::string>("io.mpi_save_dir");
    if (has("io.mhd_save_dir")) paths.mhd_dir = get<std::string>("io.mhd_save_dir");
    if (has("io.n_output_digits")) paths.digits = static_cast<int>(integer("io.n_output_digits", 0, 64));
    return paths;
  }

  [[noreturn]] void refuse(const std::string& key, const std::string& cause) const {
    const std::string line = has(key) ? fmt::format(":{}", node_at(root_, key).Mark().line + 1) : "";
    throw InputError(fmt::format("{}{}: {} {}", file_, line, key, cause));
  }

 private:
  std::string file_;
  YAML::Node root_;
};

/// For a folder that may hold anything: the default places, unless a readable config names others.
Paths likely_paths(const fs::path& folder) {
  try {
    return SavedConfig(read_config_file(Paths{folder}.config())).paths(folder);
  } catch (const InputError&) {
    return {folder};
  }
}

std::ifstream open_text(const fs::path& file) {
  std::ifstream stream(file);
  if (!stream) throw InputError(fmt::format("{}: cannot read it: {}", file.string(), std::strerror(errno)));
  return stream;
}

bool is_signed(const fs::path& config) {
  std::string start(signature.size(), '\0');
  std::ifstream(config).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == signature;
}

/// Deletes PREFIX<digits and dots>SUFFIX.
void remove_numbered(const fs::path& folder, std::string_view prefix, std::string_view suffix) {
  if (!fs::is_directory(folder)) return;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    const std::string stem = file.stem().string();
    if (file.extension() == suffix && stem.starts_with(prefix) &&
        stem.find_first_not_of("0123456789.", prefix.size()) == std::string::npos) {
      fs::remove(file);
    }
  }
}

/// pymiso parses YAML 1.1, where 1e-05 is text and 1.0e-05 a number.
void spell_reals_with_points(YAML::Node node) {
  for (auto item : node) spell_reals_with_points(node.IsMap() ? item.second : static_cast<YAML::Node>(item));
  double value = 0;
  if (!node.IsScalar() || !YAML::convert<double>::decode(node, value)) return;
  std::string text = node.Scalar();
  const std::size_t mark = text.find_first_of(".e");
  if (mark != std::string::npos && text[mark] == 'e') node = text.insert(mark, ".0");
}

}  // namespace

fs::path Paths::stamp(std::int64_t number) const {
  return folder / time_dir / fmt::format("time.{:0{}}.txt", number, digits);
}

fs::path Paths::block(std::int64_t number, std::int64_t rank) const {
  return folder / mhd_dir / fmt::format("mhd.{:0{}}.{:0{}}.bin", number, digits, rank, digits);
}

bool holds_output(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(likely_paths(folder).newest_number(), unreadable);
}

bool holds_foreign_config(const fs::path& folder) {
  const fs::path config = Paths{folder}.config();
  std::error_code unreadable;
  return fs::exists(config, unreadable) && !is_signed(config) && !holds_output(folder);
}

void remove_output(const fs::path& folder) {
  if (!holds_output(folder)) return;
  const Paths paths = likely_paths(folder);
  remove_numbered(folder / paths.mhd_dir, "mhd.", ".bin");
  remove_numbered(folder / paths.time_dir, "time.", ".txt");
  for (const fs::path& file : {paths.grid(), paths.rank_table(), paths.newest_number(), paths.config()})
    fs::remove(file);
}

Layout read_layout(const fs::path& folder) {
  const fs::path file = Paths{folder}.config();
  if (std::error_code error; !fs::exists(file, error) && !error) {
    throw InputError(
        fmt::format("{} has no config.yaml, so it is not a MISO output folder. To start from one of "
                    "Dashi's snapshots, name that file",
                    folder.string()));
  }
  const SavedConfig config(read_config_file(file));
  Layout layout{config.paths(folder)};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string procs = "mpi." + axis_key(axis, "procs");
    layout.cells[axis] = config.integer("grid." + size_key(axis), 1, INT32_MAX);
    layout.min[axis] = config.get<double>("grid." + axis_key(axis, "min"));
    layout.max[axis] = config.get<double>("grid." + axis_key(axis, "max"));
    layout.parts[axis] = config.integer(procs, 1, layout.cells[axis]);
    if (layout.cells[axis] % layout.parts[axis] != 0) config.refuse(procs, "does not divide grid." + size_key(axis));
  }
  layout.margin = config.integer("grid.margin", 0, widest_margin);
  const auto order = config.get<std::string>("data_type.Endian");
  if (order != "little" && order != "big") config.refuse("data_type.Endian", "must be little or big");
  layout.byte_order = order == "little" ? std::endian::little : std::endian::big;
  return layout;
}

std::vector<Triple> read_rank_table(const Layout& layout) {
  const fs::path file = layout.paths.rank_table();
  const Triple& parts = layout.parts;
  std::ifstream stream = open_text(file);
  std::string line;
  std::getline(stream, line);
  std::vector<Triple> places;
  std::set<Triple> seen;
  for (std::int64_t rank = 0; rank < parts[0] * parts[1] * parts[2]; ++rank) {
    if (!std::getline(stream, line)) line.clear();
    std::ranges::replace(line, ',', ' ');
    std::int64_t listed = -1;
    Triple place{};
    bool valid = (std::istringstream(line) >> listed >> place[0] >> place[1] >> place[2]) && listed == rank;
    for (int axis = 0; axis < 3; ++axis) valid = valid && place[axis] >= 0 && place[axis] < parts[axis];
    if (!valid || !seen.insert(place).second) {
      throw InputError(
          fmt::format("{}:{}: expected rank {} and a block of its own in the {} x {} x {} split of config.yaml",
                      file.string(), rank + 2, rank, parts[0], parts[1], parts[2]));
    }
    places.push_back(place);
  }
  return places;
}

Stamp read_newest_stamp(const Paths& paths) {
  std::int64_t newest = -1;
  if (!(open_text(paths.newest_number()) >> newest) || newest < 0) {
    throw InputError(fmt::format("{}: expected the number of the newest snapshot", paths.newest_number().string()));
  }
  Stamp stamp;
  if (!(open_text(paths.stamp(newest)) >> stamp.time >> stamp.number >> stamp.step) || stamp.number != newest ||
      stamp.time < 0 || stamp.step < 0) {
    throw InputError(fmt::format("{}: expected three lines: the time, the number {} and the step count",
                                 paths.stamp(newest).string(), newest));
  }
  return stamp;
}

Paths paths_in_config(const fs::path& folder, const std::string& config) { return SavedConfig({config}).paths(folder); }

void write_layout(const Layout& layout, const std::string& config) {
  const Paths& paths = layout.paths;
  YAML::Node root = YAML::Load(config);
  // pymiso turns every key of these sections into an attribute, so they hold MISO's keys alone.
  YAML::Node grid, mpi, time(YAML::NodeType::Map);
  for (int axis = 0; axis < 3; ++axis) {
    grid[size_key(axis)] = layout.cells[axis];
    grid[axis_key(axis, "min")] = fmt::format("{}", layout.min[axis]);
    grid[axis_key(axis, "max")] = fmt::format("{}", layout.max[axis]);
    mpi[axis_key(axis, "procs")] = 1;
  }
  grid["margin"] = layout.margin;
  for (const char* key : {"tend", "dt_output"}) {
    if (root["time"][key]) time[key] = root["time"][key];
  }
  root["grid"] = grid;
  root["mpi"] = mpi;
  root["time"] = time;
  root["io"]["time_save_dir"] = paths.time_dir;
  root["io"]["mpi_save_dir"] = paths.mpi_dir;
  root["io"]["mhd_save_dir"] = paths.mhd_dir;
  root["io"]["n_output_digits"] = paths.digits;
  root["data_type"]["Endian"] = layout.byte_order == std::endian::little ? "little" : "big";
  if (!root["mhd"]) root["mhd"] = YAML::Node(YAML::NodeType::Map);
  spell_reals_with_points(root);

  for (const std::string& name : {paths.time_dir, paths.mpi_dir, paths.mhd_dir})
    fs::create_directories(paths.folder / name);
  write_whole(paths.config(), fmt::format("{}\n{}\n", signature, YAML::Dump(root)));
  write_whole(paths.rank_table(), "rank,x,y,z\n0,0,0,0\n");
}

void write_stamp(const Paths& paths, const Stamp& stamp) {
  write_whole(paths.stamp(stamp.number), fmt::format("{}\n{}\n{}\n", stamp.time, stamp.number, stamp.step));
  write_whole(paths.newest_number(), fmt::format("{}\n", stamp.number));
}

}  // namespace dashi::miso
