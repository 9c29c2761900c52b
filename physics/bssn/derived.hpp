// Fields derived from a metric or from the BSSN state, by the same point functions as the evolution uses.
//
// Each kernel fills the interior of `result`, from variable 0 on. It reads order / 2 ghost layers of its input, edges
// included. Both must come from make_fields on the same block.
#pragma once

#include <dashi/core/exec/field.hpp>
#include <dashi/core/grid/geometry.hpp>

namespace dashi::bssn {

/// The 18 symbols C^i_jk of any metric, given as the six variables xx, xy, xz, yy, yz, zz.
void compute_christoffel(const Exec& exec, const Block& block, int order, const ConstFields& metric,
                         const Fields& result);

/// The six components of its Ricci tensor.
void compute_ricci(const Exec& exec, const Block& block, int order, const ConstFields& metric, const Fields& result);

/// Where compute_constraints puts H, M_i and G^i.
namespace constraint {
inline constexpr int hamiltonian = 0, momentum = 1, connection = 4;
inline constexpr int count = 7;
}  // namespace constraint

void compute_constraints(const Exec& exec, const Block& block, int order, const ConstFields& state,
                         const Fields& result);

/// The real and imaginary parts of Psi4, on the spherical triad about `centre`.
void compute_psi4(const Exec& exec, const Block& block, int order, const ConstFields& state, const Point& centre,
                  const Fields& result);

}  // namespace dashi::bssn
