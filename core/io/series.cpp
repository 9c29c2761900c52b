#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/hdf5_file.hpp>
#include <dashi/core/io/series.hpp>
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
std::string index_entry(const fs::path& path) {
  const Hdf5File file(path, Hdf5File::Mode::read);
  const std::vector<double> origin = file.reals("/", "origin", 3), spacing = file.reals("/", "spacing", 3);
  const Shape cells{file.shape("z").at(0), file.shape("y").at(0), file.shape("x").at(0)};
  std::string entry = fmt::format(R"(  <Grid Name="{}" GridType="Uniform">
    <Time Value="{}"/>
    <Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
    <Geometry GeometryType="ORIGIN_DXDYDZ">
      <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
      <DataItem Format="XML" NumberType="Float" Precision="8" Dimensions="3">{} {} {}</DataItem>
    </Geometry>
)",
                                  path.stem().string(), file.real("/", "time"), cells[0] + 1, cells[1] + 1,
                                  cells[2] + 1, origin[2], origin[1], origin[0], spacing[2], spacing[1], spacing[0]);
  for (const std::string& name : file.names()) {
    // Users may add datasets of their own to a file.
    if (name == "restart" || name.find_first_of("<>&\":") != std::string::npos || file.shape(name) != cells) continue;
    entry +=
        fmt::format(R"(    <Attribute Name="{0}" AttributeType="Scalar" Center="Cell">
      <DataItem Format="HDF" NumberType="Float" Precision="{1}" Dimensions="{2} {3} {4}">{5}:/{0}</DataItem>
    </Attribute>
)",
                    name, file.holds_float32(name) ? 4 : 8, cells[0], cells[1], cells[2], path.filename().string());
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
