// The keys that every program has.
#pragma once

#include <dashi/core/grid/boundary.hpp>
#include <dashi/core/io/schema.hpp>

namespace dashi {

/// As in configs.
const std::string& name_of(Rule rule);

/// `variables` each get a key initial.<variable>, and `rules` are what boundary.x, .y and .z may name.
Schema common_keys(const std::vector<Variable>& variables, const std::vector<Rule>& rules);

}  // namespace dashi
