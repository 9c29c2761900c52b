#include <fmt/ranges.h>

#include <dashi/core/run/solver_tables.hpp>
#include <stdexcept>

namespace dashi {

SolverTables::SolverTables(std::filesystem::path folder, std::int64_t last_step) : folder_(std::move(folder)) {
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder_)) {
    if (path.stem().string().starts_with("table.") && path.extension() == ".csv") {
      files_.try_emplace(path, path, last_step);
    }
  }
}

void SolverTables::append(std::int64_t step, const TableRows& table) {
  if (table.rows.empty()) return;
  std::vector<std::string> columns{"step"};
  columns.insert(columns.end(), table.columns.begin(), table.columns.end());
  std::string text;
  for (const std::vector<double>& row : table.rows) {
    if (row.size() != table.columns.size()) throw std::logic_error("a row of " + table.name + " has the wrong length");
    text += fmt::format("{},{}\n", step, fmt::join(row, ","));
  }
  const std::filesystem::path path = folder_ / fmt::format("table.{}.csv", table.name);
  files_.try_emplace(path, path, -1).first->second.append(columns, text);
}

void SolverTables::flush() const {
  for (const auto& [path, file] : files_) file.flush();
}

}  // namespace dashi
