// Black holes with momentum and spin, as punctures (Bowen and York 1980; Brandt and Bruegmann 1997).
//
// The metric is psi^4 delta_ij, with psi = 1 + sum of m / 2r + u, and K_ij = A_ij / psi^2. The momentum constraint
// holds exactly, and the Hamiltonian constraint is Laplacian(u) = -A_ij A_ij / (8 psi^7).
#pragma once

#include <dashi/core/run/solver.hpp>
#include <dashi/core/solve/elliptic.hpp>
#include <dashi/physics/bssn/spacetimes.hpp>

namespace dashi::bssn {

/// Whether any has momentum or spin. If none has, u = 0.
bool needs_solving(const std::vector<Puncture>& punctures);

/// Sets every cell of each level's state, coarsest first, and returns the masses, the momenta and the solver's figures.
/// `punctures` includes the images in reflecting faces. Beyond any other face u falls off from the centre of mass.
std::vector<Diagnostic> set_bowen_york(const std::vector<Puncture>& punctures, elliptic::Options options,
                                       const Hierarchy& levels, const std::vector<Fields>& states);

/// The domain together with its images in reflecting faces, of which an axis has at most one.
Geometry unfolded(const Grid& grid);

}  // namespace dashi::bssn
