#include <dashi/physics/bssn/variables.hpp>

namespace dashi::bssn {
namespace {

std::vector<Variable> list_variables() {
  const std::string axes = "xyz";
  std::vector<Variable> list;
  const auto add_vector = [&](const std::string& name) {
    for (int i = 0; i < 3; ++i) list.push_back({name + '_' + axes[i], parity_of(i)});
  };
  const auto add_symmetric = [&](const std::string& name) {
    for (int i = 0; i < 3; ++i) {
      for (int j = i; j < 3; ++j) list.push_back({name + '_' + axes[i] + axes[j], parity_of(i, j)});
    }
  };
  list.push_back({"W"});
  add_symmetric("gt");
  list.push_back({"K"});
  add_symmetric("At");
  add_vector("Gt");
  list.push_back({"alpha"});
  add_vector("beta");
  add_vector("B");
  return list;
}

}  // namespace

const std::vector<Variable>& variables() {
  static const std::vector<Variable> list = list_variables();
  return list;
}

}  // namespace dashi::bssn
