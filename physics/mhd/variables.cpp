#include <dashi/physics/mhd/variables.hpp>

namespace dashi::mhd {

const std::vector<Variable>& variables() {
  static const std::vector<Variable> list{{"ro"},
                                          {"vx", parity_of(0)},
                                          {"vy", parity_of(1)},
                                          {"vz", parity_of(2)},
                                          {"bx", parity_of(0)},
                                          {"by", parity_of(1)},
                                          {"bz", parity_of(2)},
                                          {"ei"},
                                          {"ph"}};
  return list;
}

}  // namespace dashi::mhd
