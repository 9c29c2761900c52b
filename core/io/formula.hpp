// Formulas of position from the config, evaluated on the host by muParser.
#pragma once

#include <dashi/core/io/config.hpp>

namespace dashi {

/// May use x, y, z, pi and the names under `constants`, which are formulas themselves, in any order.
/// One object serves one thread.
class Formula {
 public:
  /// Throws InputError, naming the key at fault, for bad syntax, unknown names and circular constants.
  Formula(const Config& config, const std::string& key);
  ~Formula();
  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;

  double operator()(double x, double y, double z);

 private:
  class Terms;
  std::unique_ptr<Terms> terms_;
};

}  // namespace dashi
