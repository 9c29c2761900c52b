// MHD as a program: its keys, and how they become a solver.
#pragma once

#include <dashi/core/run/application.hpp>
#include <dashi/physics/mhd/solver.hpp>

namespace dashi::mhd {

/// dashi-mhd: an ideal gas, the built-in problems, and sources from formulas.
Application application();

/// Only the variables and the keys of the scheme. Add a name, keys and make_solver for a program of your own.
Application bare_application();

Scheme read_scheme(const Config& config);

}  // namespace dashi::mhd
