// A CSV file that grows with a run, and whose rows begin with the step.
#pragma once

#include <dashi/core/io/file.hpp>
#include <optional>
#include <string>
#include <vector>

namespace dashi {

class StepTable {
 public:
  /// Keeps the whole rows of an existing file up to `last_step`, and drops what a run wrote after its checkpoint.
  StepTable(std::filesystem::path path, std::int64_t last_step);

  /// `rows` are whole lines. If the file has other columns, it is set aside and a new one begun.
  void append(const std::vector<std::string>& columns, const std::string& rows);
  void flush() const;

 private:
  std::filesystem::path path_;
  std::optional<File> file_;
  std::string header_;
  std::int64_t size_ = 0;
};

}  // namespace dashi
