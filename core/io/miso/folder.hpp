// The layout of a MISO output folder, and its text files. Nothing here is collective.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace dashi::miso {

/// Which snapshot of a run this is.
struct Stamp {
  std::int64_t number = 0;
  double time = 0;
  std::int64_t step = 0;
};

/// Whether `folder` holds snapshots in MISO's format, whoever wrote them.
bool holds_output(const std::filesystem::path& folder);

/// Deletes the files that make up that output, and nothing else.
void remove_output(const std::filesystem::path& folder);

/// Whether writing into `folder` would replace a config.yaml that is not part of such output.
bool holds_foreign_config(const std::filesystem::path& folder);

/// Where the files lie.
struct Paths {
  std::filesystem::path folder;
  std::string time_dir = "time/", mpi_dir = "mpi/", mhd_dir = "mhd/";
  int digits = 8;

  std::filesystem::path config() const { return folder / "config.yaml"; }
  std::filesystem::path grid() const { return folder / "grid.bin"; }
  std::filesystem::path rank_table() const { return folder / mpi_dir / "coords.csv"; }
  std::filesystem::path newest_number() const { return folder / time_dir / "n_output.txt"; }
  std::filesystem::path stamp(std::int64_t number) const;
  std::filesystem::path block(std::int64_t number, std::int64_t rank) const;
};

using Triple = std::array<std::int64_t, 3>;

/// A grid cut into equal blocks, with one file for each block of each snapshot.
struct Layout {
  Paths paths;
  Triple cells{1, 1, 1};
  std::array<double, 3> min{}, max{};
  Triple parts{1, 1, 1};
  /// Ghost layers around each block, on axes with more than one cell.
  std::int64_t margin = 0;
  std::endian byte_order = std::endian::native;
};

/// These three throw InputError, naming the file at fault.
Layout read_layout(const std::filesystem::path& folder);
/// Each rank's place among the blocks.
std::vector<Triple> read_rank_table(const Layout& layout);
Stamp read_newest_stamp(const Paths& paths);

/// The places that a run's resolved config asks for.
Paths paths_in_config(const std::filesystem::path& folder, const std::string& config);

/// Makes the subfolders, config.yaml and the rank table of a grid in one block. config.yaml also carries the rest of
/// `config`, for scripts that read the run's parameters.
void write_layout(const Layout& layout, const std::string& config);

/// Makes this snapshot the newest, so its block must be written first.
void write_stamp(const Paths& paths, const Stamp& stamp);

}  // namespace dashi::miso
