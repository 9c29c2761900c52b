// The columns that MHD adds to the history file.
#pragma once

#include <dashi/core/run/solver.hpp>

namespace dashi::mhd {

/// Totals, extrema and div B of a state whose face ghosts are filled. Collective; no split changes a bit of the result.
std::vector<Diagnostic> measure(const Grid& grid, const ConstFields& state);

}  // namespace dashi::mhd
