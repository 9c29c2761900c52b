#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/hdf5_file.hpp>
#include <dashi/core/io/series.hpp>
#include <dashi/core/io/snapshot_header.hpp>
#include <optional>

namespace dashi {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view index_head = R"(<?xml version="1.0"?>
<Xdmf Version="2.0">
<Domain>
<Grid Name="series" GridType="Collection" CollectionType="Temporal">
)";
constexpr std::string_view index_tail = "</Grid>\n</Domain>\n</Xdmf>\n";

/// XDMF counts a mesh in nodes, and lists sizes, origin and spacing as z, y, x.
std::string mesh_and_values(const Hdf5File& file, const std::string& prefix) {
  const std::string group = "/" + prefix;
  const std::vector<double> origin = file.reals(group, "origin", 3), spacing = file.reals(group, "spacing", 3);
  const Shape cells{file.shape(group + "z").at(0), file.shape(group + "y").at(0), file.shape(group + "x").at(0)};
  std::string text = fmt::format(R"(    <Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
    <Geometry GeometryType="ORIGIN_DXDYDZ">
      <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
      <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
    </Geometry>
)",
                                 cells[0] + 1, cells[1] + 1, cells[2] + 1, origin[2], origin[1], origin[0], spacing[2],
                                 spacing[1], spacing[0]);
  for (const std::string& name : file.names()) {
    // Users may add datasets of their own to a file.
    const std::string dataset = group + name;
    if (name == "restart" || name.starts_with("level_") || name.find_first_of("<>&\":") != std::string::npos ||
        !file.has(dataset) || file.shape(dataset) != cells) {
      continue;
    }
    text += fmt::format(R"(    <Attribute Name="{}" AttributeType="Scalar" Center="Cell">
      <DataItem Format="HDF" NumberType="Float" Precision="{}" Dimensions="{} {} {}">{}:{}</DataItem>
    </Attribute>
)",
                        name, file.holds_float32(dataset) ? 4 : 8, cells[0], cells[1], cells[2],
                        file.path().filename().string(), dataset);
  }
  return text;
}

/// A uniform grid, or a collection with one for each level.
std::string index_entry(const fs::path& path) {
  const Hdf5File file(path, Hdf5File::Mode::read);
  const bool is_refined = has_level(file, 1);
  std::string entry =
      fmt::format("  <Grid Name=\"{}\" {}>\n    <Time Value=\"{}\"/>\n", path.stem().string(),
                  is_refined ? R"(GridType="Collection" CollectionType="Spatial")" : R"(GridType="Uniform")",
                  file.real("/", "time"));
  if (!is_refined) entry += mesh_and_values(file, "");
  for (std::size_t level = 0; is_refined && has_level(file, level); ++level) {
    entry += fmt::format("   <Grid Name=\"level_{}\" GridType=\"Uniform\">\n{}   </Grid>\n", level,
                         mesh_and_values(file, level_prefix(level)));
  }
  return entry + "  </Grid>\n";
}

std::optional<std::string> entry_if_readable(const fs::path& path) try {
  return index_entry(path);
} catch (const RunError&) {
  return std::nullopt;
}

}  // namespace

fs::path Series::file(std::int64_t number) const { return folder_ / fmt::format("{}.{:08}.h5", stem_, number); }

std::vector<std::int64_t> Series::numbers() const {
  std::vector<std::int64_t> found;
  if (!fs::is_directory(folder_)) return found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(stem_ + ".")) continue;
    std::int64_t number = -1;
    std::from_chars(name.data() + stem_.size() + 1, name.data() + name.size(), number);
    if (number >= 0 && file(number).filename() == name) found.push_back(number);
  }
  std::ranges::sort(found);
  return found;
}

std::int64_t Series::rewind_to(std::int64_t step) const {
  for (std::vector<std::int64_t> left = numbers(); !left.empty(); left.pop_back()) {
    const fs::path path = file(left.back());
    try {
      const Hdf5File newest(path, Hdf5File::Mode::read);
      if (newest.integer("/", "step") <= step) return left.back() + newest.integer("/", "scheduled");
      fs::remove(path);
    } catch (const RunError&) {
      set_aside(path, ".damaged");
    }
  }
  return 0;
}

void Series::rebuild_index() {
  std::string text(index_head);
  newest_ = -1;
  for (const std::int64_t number : numbers()) {
    const std::optional<std::string> entry = entry_if_readable(file(number));
    if (!entry) continue;
    newest_ = number;
    entry_start_ = std::ssize(text);
    text += *entry;
  }
  entry_end_ = std::ssize(text);
  write_whole(index_file(), text += index_tail);
}

void Series::add_to_index(std::int64_t number) {
  if (entry_end_ == 0 || !fs::exists(index_file())) return rebuild_index();
  const std::string entry = index_entry(file(number));
  if (number != newest_) entry_start_ = entry_end_;
  newest_ = number;
  entry_end_ = entry_start_ + std::ssize(entry);
  const File index(index_file());
  index.write_at(entry_start_, entry + std::string(index_tail));
  index.resize(entry_end_ + std::ssize(index_tail));
}

}  // namespace dashi
