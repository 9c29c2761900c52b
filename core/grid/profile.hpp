// Averages over planes of a grid.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <vector>

namespace dashi {

/// The mean of each variable over the two axes other than `axis`, as [variable][global cell along the axis]. Every rank
/// must call it, and every rank gets the whole; its bits do not depend on the split or the threads.
std::vector<std::vector<double>> mean_profiles(const Grid& grid, const ConstFields& fields, int axis);

}  // namespace dashi
