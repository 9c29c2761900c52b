// The 24 evolved variables of BSSN.
#pragma once

#include <dashi/core/grid/boundary.hpp>
#include <vector>

namespace dashi::bssn {

/// Where each scalar or tensor starts among the stored variables.
namespace var {
inline constexpr int W = 0, g = 1, K = 7, A = 8, Gamma = 14, alpha = 17, beta = 18, B = 21;
inline constexpr int count = 24;
}  // namespace var

/// Their names and parities: W, gt_xx ... gt_zz, K, At_xx ... At_zz, Gt_x ..., alpha, beta_x ..., B_x ...
const std::vector<Variable>& variables();

}  // namespace dashi::bssn
