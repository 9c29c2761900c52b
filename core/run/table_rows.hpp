// Tables that a solver fills at its own pace.
#pragma once

#include <string>
#include <vector>

namespace dashi {

/// New rows for table.NAME.csv. The time loop puts its step before each, and drops those after a checkpoint on
/// resuming.
struct TableRows {
  /// Letters, digits, '.', '_' and '-'.
  std::string name;
  std::vector<std::string> columns;
  /// Only those of rank 0 are written.
  std::vector<std::vector<double>> rows;
};

}  // namespace dashi
