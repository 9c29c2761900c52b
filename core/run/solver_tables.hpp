// The files table.NAME.csv, which hold what Solver::take_rows gives. For use on one rank.
#pragma once

#include <dashi/core/io/step_table.hpp>
#include <dashi/core/run/table_rows.hpp>
#include <map>

namespace dashi {

class SolverTables {
 public:
  /// Drops the rows after `last_step` from the tables in the folder.
  SolverTables(std::filesystem::path folder, std::int64_t last_step);

  void append(std::int64_t step, const TableRows& table);
  void flush() const;

 private:
  std::filesystem::path folder_;
  std::map<std::filesystem::path, StepTable> files_;
};

}  // namespace dashi
