// The problem `punctures`: its keys, what it refuses, and its initial data.
#pragma once

#include <dashi/core/io/config.hpp>
#include <dashi/core/refine/hierarchy.hpp>
#include <dashi/core/run/solver.hpp>
#include <dashi/physics/bssn/spacetimes.hpp>

namespace dashi::bssn {

void declare_punctures(Schema& schema);

std::vector<Puncture> read_punctures(const Config& config);

/// Does nothing under another problem.
void check_punctures(const Config& config, const Hierarchy& levels);

/// The memory that set_punctures needs while it runs, in Reals for each cell.
double puncture_reals_per_cell(const Config& config);

/// See set_bowen_york.
std::vector<Diagnostic> set_punctures(const Config& config, const Hierarchy& levels, const std::vector<Fields>& states);

}  // namespace dashi::bssn
