// The config's refinement section.
#pragma once

#include <dashi/core/io/config.hpp>
#include <dashi/core/refine/hierarchy.hpp>

namespace dashi {

void add_refinement_keys(Schema& keys);

/// `domain` and the levels of refinement.levels. `parts` is as for make_grid. Throws InputError, on every rank alike.
Hierarchy hierarchy_of(const Config& config, const Grid& domain, const Index3& parts);

}  // namespace dashi
