// HDF5 lays a file out on rank 0, and each rank then writes its own rows straight to their place. No failure can leave
// a rank waiting inside a library, and the file is ordinary HDF5.
#include <fmt/ranges.h>

#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/io/checksum.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/host_copy.hpp>
#include <dashi/core/io/snapshot.hpp>
#include <numeric>

namespace dashi {
namespace {

namespace fs = std::filesystem;

/// One variable on a box of global cells, contiguous in the file.
struct Array {
  std::string dataset;
  Box cells;
  int variable;
  /// Ghosts of all variables share a dataset, with the variable as its slowest index.
  bool is_ghosts = false;
};

Shape shape_of(const Box& box) { return {box.extent(2), box.extent(1), box.extent(0)}; }

std::vector<Array> interior_arrays(const std::vector<Variable>& variables, const Selection& selection,
                                   std::size_t level) {
  std::vector<Array> arrays;
  arrays.reserve(selection.variables.size());
  for (const int variable : selection.variables)
    arrays.push_back({level_prefix(level) + variables[variable].name, selection.cells, variable});
  return arrays;
}

/// The interior, then the ghosts that hold state. The slabs of an axis include the edges that they share with earlier
/// axes.
std::vector<Array> checkpoint_arrays(const Grid& grid, const std::vector<Variable>& variables, std::size_t level) {
  std::vector<Array> arrays = interior_arrays(variables, select_all(grid, variables), level);
  // A finer level takes its ghosts from the coarser one.
  if (level > 0) return arrays;
  Box covered = grid.geometry.cells();
  for (int axis = 0; axis < 3; ++axis) {
    const Index width = grid.block.interior.lo[axis];
    for (int side = 0; side < 2; ++side) {
      if (width == 0 || !ghosts_hold_state(grid.boundaries[axis][side])) continue;
      const Index first = side == 0 ? -width : grid.geometry.size[axis];
      const std::string dataset = fmt::format("restart/ghosts_{}_{}", axis_names[axis], side == 0 ? "low" : "high");
      for (int variable = 0; variable < std::ssize(variables); ++variable) {
        arrays.push_back({dataset, covered.with_range(axis, first, first + width), variable, true});
      }
      covered = covered.with_range(axis, std::min(covered.lo[axis], first), std::max(covered.hi[axis], first + width));
    }
  }
  return arrays;
}

Box share_of(const Array& array, const Grid& grid) {
  return intersection(array.cells, owned_cells(grid).shifted(grid.block.origin));
}

/// Calls visit(first value, stride, length, flat index in the array) for this rank's rows, in the file's order.
template <class Visit>
void for_each_row(const Array& array, const Grid& grid, const HostCopy& state, const Visit& visit) {
  const Box mine = share_of(array, grid);
  if (mine.empty()) return;
  const int axis = first_active_axis(array.cells.extents());
  const Box starts = mine.with_range(axis, mine.lo[axis], mine.lo[axis] + 1);
  const Geometry whole{array.cells.extents()};
  const Index3& origin = grid.block.origin;
  const Index3& corner = array.cells.lo;
  const Index i = starts.lo[0];
  for (Index k = starts.lo[2]; k < starts.hi[2]; ++k) {
    for (Index j = starts.lo[1]; j < starts.hi[1]; ++j) {
      visit(&state({i - origin[0], j - origin[1], k - origin[2]}, array.variable), state.stride(axis),
            mine.extent(axis), whole.flat_index({i - corner[0], j - corner[1], k - corner[2]}));
    }
  }
}

/// Gathers rows into pieces that stay in cache while they are summed and written.
template <class Stored>
Checksum write_array(const File& file, Index offset, const Array& array, const Grid& grid, const HostCopy& state) {
  constexpr Index piece_bytes = 1 << 19;
  constexpr Index flush_bytes = 1 << 21;
  constexpr auto value_bytes = static_cast<Index>(sizeof(Stored));
  const Index capacity = std::min(piece_bytes / value_bytes, share_of(array, grid).cell_count());
  std::vector<Stored> piece(capacity);
  Checksum checksum;
  Index first = 0, filled = 0, unflushed = 0;
  const auto write_piece = [&] {
    const std::span<const Stored> values(piece.data(), filled);
    checksum.add(values, first);
    file.write_at(offset + first * value_bytes, std::as_bytes(values));
    first += filled;
    unflushed += filled * value_bytes;
    filled = 0;
    if (unflushed < flush_bytes) return;
    file.start_flush(offset + first * value_bytes - unflushed, unflushed);
    unflushed = 0;
  };
  for_each_row(array, grid, state, [&](const Real* row, Index stride, Index length, Index flat) {
    if (flat != first + filled) {
      write_piece();
      first = flat;
      unflushed = 0;
    }
    for (Index done = 0; done < length;) {
      const Index count = std::min(length - done, capacity - filled);
      for (Index n = 0; n < count; ++n) piece[filled + n] = static_cast<Stored>(row[(done + n) * stride]);
      done += count;
      filled += count;
      if (filled == capacity) write_piece();
    }
  });
  write_piece();
  return checksum;
}

/// The ranks along each edge through the first cell write that axis.
void write_centres(const File& file, Index offset, int axis, const Box& cells, const Grid& grid) {
  const Box mine = intersection(cells, grid.block.global_interior());
  const int second = (axis + 1) % 3, third = (axis + 2) % 3;
  if (mine.empty() || mine.lo[second] != cells.lo[second] || mine.lo[third] != cells.lo[third]) return;
  std::vector<double> centres(mine.extent(axis));
  for (Index n = 0; n < mine.extent(axis); ++n) centres[n] = grid.geometry.centre(axis, mine.lo[axis] + n);
  file.write_at(offset + (mine.lo[axis] - cells.lo[axis]) * Index{sizeof(double)}, std::as_bytes(std::span(centres)));
}

/// What a file holds of one level.
struct Part {
  const LevelState& level;
  std::string prefix;
  std::vector<Array> arrays;
  Selection selection;
  /// Of the arrays, then of x, y and z, then of the checksums.
  std::vector<Index> offsets{};

  Index value_bytes() const { return selection.single_precision ? sizeof(float) : sizeof(double); }
};

struct Contents {
  const SnapshotHeader& header;
  bool is_checkpoint;
  std::vector<Part> parts{};

  const Communicator& comm() const { return parts.front().level.grid.comm; }
};

/// HDF5 does not recover from a failed write, so a full disk or a size limit is met here first.
void try_space(const fs::path& path, const Contents& contents) {
  std::string description(2 * contents.header.config.size() + 16 * contents.header.memory.size(), '\0');
  Index bytes = 0;
  for (const Part& part : contents.parts) {
    description.append(1024 * (part.arrays.size() + 16), '\0');
    const Index3 size = part.selection.cells.extents();
    bytes += (size[0] + size[1] + size[2]) * Index{sizeof(double)};
    for (const Array& array : part.arrays) {
      const Index values = array.cells.cell_count() * part.value_bytes();
      bytes += values + std::min<Index>(values, 4096);
    }
  }
  const File file(path);
  file.write_at(0, description);
  file.resize(bytes + std::ssize(description));
  // Removed rather than truncated: ext4 flushes a truncated file as soon as it is closed.
  fs::remove(path);
}

/// Sets the part's offsets.
void lay_out(Hdf5File& file, Part& part, bool is_checkpoint) {
  const std::string group = "/" + part.prefix;
  if (!part.prefix.empty()) file.add_group(group);
  if (!part.prefix.empty() && is_checkpoint) file.add_group(group + "restart");
  const Element element = part.selection.single_precision ? Element::float32 : Element::float64;
  std::vector<Index>& offsets = part.offsets;
  std::vector<std::string> names;
  for (const Array& array : part.arrays) {
    Shape shape = shape_of(array.cells);
    if (array.is_ghosts) shape.insert(shape.begin(), std::ssize(part.selection.variables));
    if (!array.is_ghosts) names.push_back(array.dataset.substr(part.prefix.size()));
    offsets.push_back(array.is_ghosts && array.variable > 0
                          ? offsets.back() + array.cells.cell_count() * part.value_bytes()
                          : file.reserve(array.dataset, shape, element));
  }
  const Box& cells = part.selection.cells;
  const Geometry& geometry = part.level.grid.geometry;
  std::vector<double> origin, spacing;
  for (int axis = 0; axis < 3; ++axis) {
    offsets.push_back(file.reserve(part.prefix + axis_names[axis], {cells.extent(axis)}, Element::float64));
    origin.push_back(geometry.min[axis] + static_cast<double>(cells.lo[axis]) * geometry.spacing(axis));
    spacing.push_back(geometry.spacing(axis));
  }
  if (is_checkpoint) {
    offsets.push_back(file.reserve(part.prefix + "restart/checksums", {std::ssize(part.arrays)}, Element::uint64));
  }
  file.set_text(group, "variables", fmt::format("{}", fmt::join(names, " ")));
  file.set_reals(group, "origin", origin);
  file.set_reals(group, "spacing", spacing);
}

/// Opens `file` if this rank has anything to write.
void write_part(const fs::path& path, std::optional<File>& file, Part& part, bool is_checkpoint) {
  const Grid& grid = part.level.grid;
  broadcast("dashi::io::share_layout", grid.comm, part.offsets);
  const std::size_t count = part.arrays.size();
  std::vector<Checksum> checksums(count);
  collectively(grid.comm, [&] {
    if (grid.comm.rank() != 0 && share_of(part.arrays.front(), grid).empty()) return;
    const HostCopy values(part.level.state);
    if (!file) file.emplace(path);
    const auto write = part.selection.single_precision ? &write_array<float> : &write_array<double>;
    for (std::size_t n = 0; n < count; ++n) checksums[n] = write(*file, part.offsets[n], part.arrays[n], grid, values);
    for (int axis = 0; axis < 3; ++axis)
      write_centres(*file, part.offsets[count + axis], axis, part.selection.cells, grid);
  });
  if (!is_checkpoint) return;
  checksums = all_reduce("dashi::io::join_checksums", grid.comm, checksums);
  on_first_rank(grid.comm, [&] { file->write_at(part.offsets.back(), std::as_bytes(std::span(checksums))); });
}

void write_partial(const fs::path& path, Contents& contents) {
  on_first_rank(contents.comm(), [&] {
    try_space(path, contents);
    Hdf5File file(path, Hdf5File::Mode::create);
    write_header(file, contents.header, contents.is_checkpoint);
    for (Part& part : contents.parts) lay_out(file, part, contents.is_checkpoint);
    file.close();
  });
  std::optional<File> file;
  for (Part& part : contents.parts) write_part(path, file, part, contents.is_checkpoint);
  collectively(contents.comm(), [&] {
    if (file) file->flush();
  });
}

void write_file(const fs::path& path, Contents& contents) {
  try {
    write_partial(partial_name(path), contents);
  } catch (const RunError& error) {
    std::error_code ignored;
    if (contents.comm().rank() == 0) fs::remove(partial_name(path), ignored);
    throw RunError(fmt::format("{} was not written: {}", path.string(), error.what()));
  }
  on_first_rank(contents.comm(), [&] { publish(path); });
}

/// Which of the array's axes, slowest first, its dataset has. Throws InputError if the shape is another.
std::vector<int> stored_axes(const Hdf5File& file, const Array& array, Index variables) {
  if (!array.is_ghosts && !file.has(array.dataset)) {
    throw InputError(fmt::format("{}: there is no dataset {}; it holds {}", file.path().string(), array.dataset,
                                 fmt::join(file.names(), ", ")));
  }
  const Shape stored = file.shape(array.dataset);
  Shape expected = shape_of(array.cells);
  if (array.is_ghosts) expected.insert(expected.begin(), variables);
  if (stored == expected) return {2, 1, 0};
  std::vector<int> axes;
  Shape squeezed;
  for (int axis = 2; axis >= 0; --axis) {
    if (array.cells.extent(axis) == 1) continue;
    axes.push_back(axis);
    squeezed.push_back(array.cells.extent(axis));
  }
  if (stored == squeezed && !array.is_ghosts) return axes;
  throw InputError(fmt::format(
      "{}: {} has shape {}, but {} {}", file.path().string(), array.dataset, stored,
      array.is_ghosts ? "this run's ghost layers need" : "the grid needs [k_size, j_size, i_size] =", expected));
}

template <class Stored>
Checksum read_array(const Hdf5File& file, const Array& array, const std::vector<int>& axes, const Grid& grid,
                    const HostCopy& state) {
  const Box mine = share_of(array, grid);
  if (mine.empty()) return {};
  Shape start, count;
  if (array.is_ghosts) {
    start.push_back(array.variable);
    count.push_back(1);
  }
  for (const int axis : axes) {
    start.push_back(mine.lo[axis] - array.cells.lo[axis]);
    count.push_back(mine.extent(axis));
  }
  std::vector<Stored> values(mine.cell_count());
  file.read(array.dataset, start, count, sizeof(Stored) == sizeof(float) ? Element::float32 : Element::float64,
            values.data());
  Checksum checksum;
  const Stored* next = values.data();
  for_each_row(array, grid, state, [&](Real* row, Index stride, Index length, Index flat) {
    checksum.add(std::span(next, length), flat);
    for (Index n = 0; n < length; ++n) row[n * stride] = static_cast<Real>(next[n]);
    next += length;
  });
  return checksum;
}

/// Returns the checksum of each array, over all ranks.
std::vector<Checksum> read_arrays(const fs::path& path, const std::vector<Array>& arrays, const Grid& grid,
                                  const Fields& state) {
  std::vector<Checksum> checksums;
  collectively(grid.comm, [&] {
    const Hdf5File file(path, Hdf5File::Mode::read);
    const HostCopy values(state);
    for (const Array& array : arrays) {
      const std::vector<int> axes = stored_axes(file, array, state.extent_int(3));
      const auto read = file.holds_float32(array.dataset) ? &read_array<float> : &read_array<double>;
      checksums.push_back(read(file, array, axes, grid, values));
    }
    values.copy_back();
  });
  return all_reduce("dashi::io::join_checksums", grid.comm, checksums);
}

/// The centres follow from the grid, so they need no checksum.
void check_centres(const fs::path& path, const Grid& grid, std::size_t level) {
  const Hdf5File file(path, Hdf5File::Mode::read);
  const Box mine = grid.block.global_interior();
  const Geometry& geometry = grid.geometry;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> centres(mine.extent(axis));
    const std::string dataset = level_prefix(level) + axis_names[axis];
    file.read(dataset, {mine.lo[axis]}, {mine.extent(axis)}, Element::float64, centres.data());
    const double rounding = 1e-15 * (std::abs(geometry.min[axis]) + std::abs(geometry.max[axis]));
    for (Index n = 0; n < mine.extent(axis); ++n) {
      if (std::abs(centres[n] - geometry.centre(axis, mine.lo[axis] + n)) <= rounding) continue;
      throw RunError(fmt::format("{}: corrupt: {} does not hold the cell centres", path.string(), dataset));
    }
  }
}

/// Empty if the file has none.
std::vector<std::uint64_t> stored_checksums(const fs::path& path, const Communicator& comm, std::size_t level) {
  std::vector<std::uint64_t> sums;
  on_first_rank(comm, [&] {
    const Hdf5File file(path, Hdf5File::Mode::read);
    const std::string group = level_prefix(level) + "restart", dataset = group + "/checksums";
    if (!file.has(group) || !file.has(dataset)) return;
    sums.resize(file.shape(dataset).at(0));
    file.read(dataset, {0}, {std::ssize(sums)}, Element::uint64, sums.data());
  });
  broadcast("dashi::io::share_checksums", comm, sums);
  return sums;
}

}  // namespace

Selection select_all(const Grid& grid, const std::vector<Variable>& variables) {
  Selection all{grid.geometry.cells(), std::vector<int>(variables.size())};
  std::iota(all.variables.begin(), all.variables.end(), 0);
  return all;
}

void write_checkpoint(const fs::path& path, const SnapshotHeader& header, const std::vector<Variable>& variables,
                      const std::vector<LevelState>& levels) {
  Contents contents{header, true};
  for (std::size_t n = 0; n < levels.size(); ++n) {
    const Grid& grid = levels[n].grid;
    contents.parts.push_back(
        {levels[n], level_prefix(n), checkpoint_arrays(grid, variables, n), select_all(grid, variables)});
  }
  write_file(path, contents);
}

void write_selection(const fs::path& path, const SnapshotHeader& header, const std::vector<Variable>& variables,
                     const std::vector<LevelState>& levels, const std::vector<Selection>& selections) {
  Contents contents{header, false};
  for (std::size_t n = 0; n < selections.size(); ++n) {
    contents.parts.push_back(
        {levels.at(n), level_prefix(n), interior_arrays(variables, selections[n], n), selections[n]});
  }
  write_file(path, contents);
}

void read_checkpoint(const fs::path& path, const std::vector<Variable>& variables,
                     const std::vector<LevelState>& levels) {
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const Grid& grid = levels[level].grid;
    const std::vector<Array> arrays = checkpoint_arrays(grid, variables, level);
    const std::vector<Checksum> found = read_arrays(path, arrays, grid, levels[level].state);
    const std::vector<std::uint64_t> stored = stored_checksums(path, grid.comm, level);
    for (std::size_t n = 0; n < arrays.size(); ++n) {
      if (n < stored.size() && stored[n] == found[n].sum) continue;
      throw RunError(fmt::format("{}: corrupt: {} fails its checksum", path.string(), arrays[n].dataset));
    }
    collectively(grid.comm, [&] { check_centres(path, grid, level); });
  }
}

int count_levels(const fs::path& path, const std::vector<Grid>& levels) try {
  int count = 1;
  collectively(levels.front().comm, [&] {
    const Hdf5File file(path, Hdf5File::Mode::read);
    for (; count < std::ssize(levels) && has_level(file, count); ++count) {
      const Geometry& geometry = levels[count].geometry;
      const std::vector<double> origin = file.reals(level_prefix(count), "origin", 3);
      for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(origin[axis] - geometry.min[axis]) < 0.01 * geometry.spacing(axis)) continue;
        throw InputError(fmt::format("{}: its level {} starts at {} = {:g}, and this run's at {:g}", path.string(),
                                     count, axis_names[axis], origin[axis], geometry.min[axis]));
      }
    }
  });
  return count;
} catch (const RunError& error) {
  throw InputError(error.what());
}

std::vector<std::string> read_variables(const fs::path& path, const Grid& grid, const std::vector<Variable>& variables,
                                        const std::vector<int>& wanted, const Fields& state, int level) try {
  const std::vector<Checksum> found =
      read_arrays(path, interior_arrays(variables, {grid.geometry.cells(), wanted}, level), grid, state);
  const std::vector<std::uint64_t> stored = stored_checksums(path, grid.comm, level);
  std::vector<std::string> changed;
  for (std::size_t n = 0; n < wanted.size(); ++n) {
    if (!stored.empty() && std::ranges::count(stored, found[n].sum) == 0)
      changed.push_back(level_prefix(level) + variables[wanted[n]].name);
  }
  return changed;
} catch (const RunError& error) {
  throw InputError(error.what());
}

void check_variables(const fs::path& path, const Grid& grid, const std::vector<Variable>& variables,
                     const std::vector<int>& wanted, int level) try {
  on_first_rank(grid.comm, [&] {
    const Hdf5File file(path, Hdf5File::Mode::read);
    for (const Array& array : interior_arrays(variables, {grid.geometry.cells(), wanted}, level))
      stored_axes(file, array, 0);
  });
} catch (const RunError& error) {
  throw InputError(error.what());
}

}  // namespace dashi
