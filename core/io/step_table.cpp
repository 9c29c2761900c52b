#include <charconv>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/step_table.hpp>
#include <fstream>

namespace dashi {
namespace {

std::string header_line(const std::vector<std::string>& columns) {
  std::string line;
  for (const std::string& name : columns) {
    const char* quote = name.find_first_of(",\" ") == std::string::npos ? "" : "\"";
    line += line.empty() ? "" : ",";
    line += quote;
    for (const char letter : name) line.append(letter == '"' ? 2 : 1, letter == '\n' ? ' ' : letter);
    line += quote;
  }
  return line + "\n";
}

}  // namespace

StepTable::StepTable(std::filesystem::path path, std::int64_t last_step) : path_(std::move(path)) {
  if (!std::filesystem::exists(path_)) return;
  std::ifstream stream(path_, std::ios::binary);
  // A line that reaches the end of the file has no line break: it was cut short.
  for (std::string line; std::getline(stream, line) && !stream.eof(); size_ += std::ssize(line) + 1) {
    if (size_ == 0) header_ = line + "\n";
    std::int64_t step = -1;
    std::from_chars(line.data(), line.data() + line.size(), step);
    if (step > last_step) break;
  }
  if (!stream.is_open() || stream.bad()) throw RunError(path_.string() + ": cannot read");
  file_.emplace(path_);
  file_->resize(size_);
}

void StepTable::append(const std::vector<std::string>& columns, const std::string& rows) {
  const std::string header = header_line(columns);
  if (size_ > 0 && header != header_) {
    file_.reset();
    set_aside(path_, ".earlier");
    size_ = 0;
  }
  if (!file_) file_.emplace(path_);
  const std::string text = size_ == 0 ? header + rows : rows;
  file_->write_at(size_, text);
  header_ = header;
  size_ += std::ssize(text);
}

void StepTable::flush() const {
  if (file_) file_->flush();
}

}  // namespace dashi
