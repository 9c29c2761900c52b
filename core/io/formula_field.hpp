// Formulas of position, evaluated once into fields.
#pragma once

#include <dashi/core/grid/grid.hpp>
#include <dashi/core/io/config.hpp>

namespace dashi {

/// Sets every cell of `field`, ghosts included, from a formula key. Collective: if the formula is not finite in a cell
/// that some rank owns, every rank throws an InputError that gives the position.
void fill_from_formula(const Config& config, const std::string& key, const Grid& grid, const Field& field);

}  // namespace dashi
