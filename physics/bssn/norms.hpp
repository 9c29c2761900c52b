// Norms of the constraints, over all levels.
#pragma once

#include <dashi/physics/bssn/observer.hpp>
#include <dashi/physics/bssn/parameters.hpp>

namespace dashi::bssn {

/// Root-mean-square and largest magnitudes of H, M_i and G^i, the smallest lapse, and the root mean squares of H and
/// M_i over the cells of `outside`. Means are by coordinate volume, and each place counts once, on its finest level.
/// Vectors are measured in the grid's flat metric. Collective; overwrites the levels' scratch fields.
std::vector<Diagnostic> constraint_norms(Levels& levels, int order, const Outside& outside);

}  // namespace dashi::bssn
