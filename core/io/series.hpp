// Numbered files, STEM.NNNNNNNN.h5, and their XDMF index, STEM.xdmf. For use on one rank.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace dashi {

class Series {
 public:
  /// The stem is made of letters, digits, '.', '_' and '-'.
  Series(std::filesystem::path folder, std::string stem) : folder_(std::move(folder)), stem_(std::move(stem)) {}

  std::filesystem::path file(std::int64_t number) const;
  /// Those in the folder, in rising order.
  std::vector<std::int64_t> numbers() const;

  /// Removes the files that a run wrote after `step`, and returns the number that the next file takes.
  std::int64_t rewind_to(std::int64_t step) const;

  /// Writes the index afresh from the readable files in the folder.
  void rebuild_index();
  /// Indexes a file that has just been written; it may replace the newest. Takes the same time however many there are.
  void add_to_index(std::int64_t number);

 private:
  std::filesystem::path index_file() const { return folder_ / (stem_ + ".xdmf"); }

  std::filesystem::path folder_;
  std::string stem_;
  /// The newest file in the index, and where its entry starts and ends.
  std::int64_t newest_ = -1, entry_start_ = 0, entry_end_ = 0;
};

}  // namespace dashi
