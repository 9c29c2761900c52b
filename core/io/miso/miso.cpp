#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/io/file.hpp>
#include <dashi/core/io/host_copy.hpp>
#include <dashi/core/io/miso/miso.hpp>
#include <fstream>
#include <optional>

namespace dashi::miso {
namespace {

namespace fs = std::filesystem;

/// A block file holds the size of a real, then these arrays, ghosts included, with z varying fastest.
constexpr std::array<std::string_view, 9> stored_names{"ro", "vx", "vy", "vz", "bx", "by", "bz", "ei", "ph"};
using RealSize = std::uint32_t;
constexpr Index header_bytes = sizeof(RealSize);
constexpr int stored_count = stored_names.size();

/// Files vary fastest in z and fields in x. Transposing this many planes at a time uses whole cache lines of both.
constexpr Index planes_at_a_time = 16;

/// Where a cell lies among those of a box, in the files' order.
Index file_index(const Box& box, Index i, Index j, Index k) {
  return ((i - box.lo[0]) * box.extent(1) + (j - box.lo[1])) * box.extent(2) + (k - box.lo[2]);
}

template <class Visit>
void for_each_cell(const Box& box, const Visit& visit) {
  for (Index first = box.lo[0]; first < box.hi[0]; first += planes_at_a_time) {
    const Index last = std::min(first + planes_at_a_time, box.hi[0]);
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
        for (Index i = first; i < last; ++i) visit(i, j, k);
      }
    }
  }
}

void require_stored_variables(const std::vector<Variable>& variables, const std::string& place) {
  if (std::ranges::equal(variables, stored_names, {}, &Variable::name)) return;
  throw InputError(fmt::format("{}: MISO's format holds {}, and this program has other variables", place,
                               fmt::join(stored_names, " ")));
}

/// One block of one snapshot. Its reals may have either size and either byte order.
class BlockFile {
 public:
  /// `stored` is in global indices.
  BlockFile(fs::path path, const Box& stored, std::endian byte_order)
      : path_(std::move(path)), stream_(path_, std::ios::binary), stored_(stored), byte_order_(byte_order) {
    if (!stream_) fail(fmt::format("cannot read it: {}", std::strerror(errno)));
    std::array<char, header_bytes> header{};
    read_at(0, header);
    real_bytes_ = decode<RealSize>(header.data());
    if (real_bytes_ != 4 && real_bytes_ != 8) {
      fail(
          fmt::format("it gives {} as the size of a real, so it is damaged or data_type.Endian is wrong", real_bytes_));
    }
    const Index expected = header_bytes + real_bytes_ * stored_count * stored.cell_count();
    if (const auto found = static_cast<Index>(fs::file_size(path_)); found != expected) {
      fail(fmt::format("it has {} bytes where config.yaml implies {}, so it is {}", found, expected,
                       found < expected ? "truncated, or from another grid or split" : "from another grid or split"));
    }
  }

  void copy_out(const Box& cells, int variable, const Index3& origin, const HostCopy& target) {
    for (Index first = cells.lo[0]; first < cells.hi[0]; first += planes_at_a_time) {
      const Box batch = cells.with_range(0, first, std::min(first + planes_at_a_time, cells.hi[0]));
      const Box rows = batch.with_range(2, stored_.lo[2], stored_.hi[2]);
      buffer_.resize(rows.cell_count() * real_bytes_);
      const Index plane_bytes = rows.extent(1) * rows.extent(2) * real_bytes_;
      for (Index i = rows.lo[0]; i < rows.hi[0]; ++i) {
        const Index index = variable * stored_.cell_count() + file_index(stored_, i, rows.lo[1], rows.lo[2]);
        read_at(header_bytes + index * real_bytes_, std::span(buffer_).subspan((i - first) * plane_bytes, plane_bytes));
      }
      for_each_cell(batch, [&](Index i, Index j, Index k) {
        const char* bytes = buffer_.data() + file_index(rows, i, j, k) * real_bytes_;
        target({i - origin[0], j - origin[1], k - origin[2]}, variable) =
            static_cast<Real>(real_bytes_ == 4 ? decode<float>(bytes) : decode<double>(bytes));
      });
    }
  }

 private:
  template <class T>
  T decode(const char* source) const {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), source, sizeof(T));
    if (byte_order_ != std::endian::native) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  void read_at(Index offset, std::span<char> bytes) {
    // Seeking empties the stream's buffer, which on a 1-D grid would cost a system call for each cell.
    if (const Index gap = offset - position_; gap < 0 || gap > BUFSIZ) {
      stream_.seekg(offset);
    } else if (gap > 0) {
      stream_.ignore(gap);
    }
    const auto count = static_cast<Index>(bytes.size());
    if (!stream_.read(bytes.data(), count)) fail("it is truncated or unreadable");
    position_ = offset + count;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(path_.string() + ": " + cause); }

  fs::path path_;
  std::ifstream stream_;
  Box stored_;
  std::endian byte_order_;
  Index real_bytes_ = 0, position_ = 0;
  std::vector<char> buffer_;
};

void require_same_grid(const Layout& layout, const Geometry& geometry) {
  const auto refuse = [&](const std::string& key, auto there, auto here) {
    throw InputError(
        fmt::format("{}: grid.{} is {} there, but {} in this run", layout.paths.config().string(), key, there, here));
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (layout.cells[axis] != geometry.size[axis]) {
      refuse(fmt::format("{}_size", "ijk"[axis]), layout.cells[axis], geometry.size[axis]);
    }
    const auto require_face = [&](const char* face, double there, double here) {
      if (!geometry.active(axis) || std::abs(there - here) < 0.01 * geometry.spacing(axis)) return;
      refuse(fmt::format("{}_{}", "xyz"[axis], face), there, here);
    };
    require_face("min", layout.min[axis], geometry.min[axis]);
    require_face("max", layout.max[axis], geometry.max[axis]);
  }
}

Index3 margins(const Layout& layout) {
  Index3 width{};
  for (int axis = 0; axis < 3; ++axis) width[axis] = layout.cells[axis] > 1 ? layout.margin : 0;
  return width;
}

/// Regroups the ranks' blocks into slabs, each of which is one stretch of the file for each variable.
class Slabs {
 public:
  Slabs(const Grid& grid, const Index3& margin)
      : grid_(grid), margin_(margin), outgoing_(grid.comm.size()), incoming_(grid.comm.size()) {
    slabs_.cells = stored().extents();
    slabs_.parts[first_active_axis(grid.geometry.size)] = grid.comm.size();
  }

  Box stored() const { return grid_.geometry.cells().grown(margin_); }
  Box slab_of(int rank) const { return slabs_.box_of_rank(rank).shifted(stored().lo); }

  /// This rank's slab of one variable, valid until the next call. Collective.
  std::span<const Real> gather(const HostCopy& fields, int variable) {
    const int me = grid_.comm.rank();
    const Box slab = slab_of(me);
    Messages messages(grid_.comm, "dashi::miso::gather_slab");
    for (int rank = 0; rank < grid_.comm.size(); ++rank) {
      if (rank == me) continue;
      incoming_[rank].resize(intersection(share_of(rank), slab).cell_count());
      if (!incoming_[rank].empty()) messages.receive(std::as_writable_bytes(std::span(incoming_[rank])), rank);
      const Box part = intersection(share_of(me), slab_of(rank));
      if (part.empty()) continue;
      transpose(fields, variable, part, part, outgoing_[rank]);
      messages.send(std::as_bytes(std::span(outgoing_[rank])), rank);
    }
    transpose(fields, variable, intersection(share_of(me), slab), slab, values_);
    messages.wait();

    for (int rank = 0; rank < grid_.comm.size(); ++rank) {
      if (incoming_[rank].empty()) continue;
      const Box part = intersection(share_of(rank), slab);
      for_each_cell(part.with_range(2, part.lo[2], part.lo[2] + 1), [&](Index i, Index j, Index k) {
        std::copy_n(&incoming_[rank][file_index(part, i, j, k)], part.extent(2), &values_[file_index(slab, i, j, k)]);
      });
    }
    return values_;
  }

 private:
  /// A rank's cells, and the ghosts beyond them at the faces of the domain.
  Box share_of(int rank) const {
    Box share = grid_.decomposition.box_of_rank(rank);
    for (int axis = 0; axis < 3; ++axis) {
      if (share.lo[axis] == 0) share.lo[axis] -= margin_[axis];
      if (share.hi[axis] == grid_.geometry.size[axis]) share.hi[axis] += margin_[axis];
    }
    return share;
  }

  /// Copies `part` into `values`, which covers `whole` in the files' order. Edge and corner ghosts stay zero: the
  /// format gives them no meaning, and what they hold depends on the split.
  void transpose(const HostCopy& fields, int variable, const Box& part, const Box& whole,
                 std::vector<Real>& values) const {
    values.resize(whole.cell_count());
    const Index3& size = grid_.geometry.size;
    const Index3& origin = grid_.block.origin;
    for_each_cell(part, [&](Index i, Index j, Index k) {
      if ((i < 0 || i >= size[0]) + (j < 0 || j >= size[1]) + (k < 0 || k >= size[2]) > 1) return;
      values[file_index(whole, i, j, k)] = fields({i - origin[0], j - origin[1], k - origin[2]}, variable);
    });
  }

  const Grid& grid_;
  Index3 margin_;
  Decomposition slabs_;
  std::vector<std::vector<Real>> outgoing_, incoming_;
  std::vector<Real> values_;
};

/// Both kinds of binary file begin with this.
std::string header() {
  const auto bytes = std::bit_cast<std::array<char, header_bytes>>(RealSize{sizeof(Real)});
  return {bytes.begin(), bytes.end()};
}

std::string grid_file_contents(const Geometry& geometry, const Box& stored) {
  std::vector<Real> centres;
  for (int axis = 0; axis < 3; ++axis) {
    for (Index n = stored.lo[axis]; n < stored.hi[axis]; ++n)
      centres.push_back(static_cast<Real>(geometry.centre(axis, n)));
  }
  return header().append(reinterpret_cast<const char*>(centres.data()), centres.size() * sizeof(Real));
}

void write_block(const fs::path& path, Slabs& slabs, const Communicator& comm, const HostCopy& state) {
  const Box stored = slabs.stored();
  const Index3 first = slabs.slab_of(comm.rank()).lo;
  const auto offset_of = [](Index index) { return header_bytes + index * Index{sizeof(Real)}; };
  std::optional<File> file;
  on_first_rank(comm, [&] {
    file.emplace(path).write_at(0, header());
    file->resize(offset_of(stored_count * stored.cell_count()));
  });
  for (int variable = 0; variable < stored_count; ++variable) {
    const std::span<const Real> values = slabs.gather(state, variable);
    const Index offset = offset_of(variable * stored.cell_count() + file_index(stored, first[0], first[1], first[2]));
    collectively(comm, [&] {
      if (!file) file.emplace(path);
      file->write_at(offset, std::as_bytes(values));
      file->start_flush(offset, std::ssize(values) * Index{sizeof(Real)});
    });
  }
  collectively(comm, [&] { file->flush(); });
}

}  // namespace

void check_readable(const fs::path& folder, const Geometry& geometry, const std::vector<Variable>& variables) {
  require_stored_variables(variables, folder.string());
  const Layout layout = read_layout(folder);
  require_same_grid(layout, geometry);
  read_newest_stamp(layout.paths);
  read_rank_table(layout);
}

Stamp read_snapshot(const fs::path& folder, const Grid& grid, const std::vector<Variable>& variables,
                    const Fields& state) {
  on_first_rank(grid.comm, [&] { check_readable(folder, grid.geometry, variables); });
  const HostCopy host(state);
  Stamp stamp;
  collectively(grid.comm, [&] {
    const Layout layout = read_layout(folder);
    stamp = read_newest_stamp(layout.paths);
    Index rank = 0;
    for (const Triple& place : read_rank_table(layout)) {
      Box block;
      for (int axis = 0; axis < 3; ++axis) {
        const Index cells = layout.cells[axis] / layout.parts[axis];
        block = block.with_range(axis, place[axis] * cells, (place[axis] + 1) * cells);
      }
      const fs::path path = layout.paths.block(stamp.number, rank++);
      const Box wanted = intersection(block, grid.block.global_interior());
      if (wanted.empty()) continue;
      BlockFile file(path, block.grown(margins(layout)), layout.byte_order);
      for (int variable = 0; variable < stored_count; ++variable)
        file.copy_out(wanted, variable, grid.block.origin, host);
    }
  });
  host.copy_back();
  return stamp;
}

void check_writable(const fs::path& folder, const std::vector<Variable>& variables) {
  require_stored_variables(variables, "io.format");
  if (!holds_foreign_config(folder)) return;
  throw InputError(fmt::format("io.format: miso would replace {}. Rename that file, or choose another io.save_dir",
                               Paths{folder}.config().string()));
}

void write_snapshot(const fs::path& folder, const std::string& config, const Stamp& stamp, const Grid& grid,
                    const std::vector<Variable>& variables, const Fields& state) {
  require_stored_variables(variables, "io.format");
  Layout layout{paths_in_config(folder, config)};
  for (int axis = 0; axis < 3; ++axis) {
    layout.cells[axis] = grid.geometry.size[axis];
    layout.min[axis] = grid.geometry.min[axis];
    layout.max[axis] = grid.geometry.max[axis];
    layout.margin = std::max(layout.margin, grid.block.interior.lo[axis]);
  }
  // MISO applies no boundary step after loading, so the face ghosts must be current.
  HaloExchange(grid, state, variables, faces(layout.margin)).fill(state);
  Slabs slabs(grid, margins(layout));
  const fs::path block = layout.paths.block(stamp.number, 0);

  on_first_rank(grid.comm, [&] {
    write_layout(layout, config);
    write_whole(layout.paths.grid(), grid_file_contents(grid.geometry, slabs.stored()));
  });
  try {
    write_block(partial_name(block), slabs, grid.comm, HostCopy(state));
  } catch (const RunError&) {
    std::error_code ignored;
    if (grid.comm.rank() == 0) fs::remove(partial_name(block), ignored);
    throw;
  }
  on_first_rank(grid.comm, [&] {
    publish(block);
    write_stamp(layout.paths, stamp);
  });
}

}  // namespace dashi::miso
