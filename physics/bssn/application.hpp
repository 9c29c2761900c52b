// dashi-bssn: its keys, its built-in problems and its solver.
#pragma once

#include <dashi/core/run/application.hpp>

namespace dashi::bssn {

Application application();

}  // namespace dashi::bssn
