// The parts of a set-up that the rest of core/run needs.
#pragma once

#include <dashi/core/io/snapshot.hpp>
#include <dashi/core/run/application.hpp>
#include <dashi/core/run/cadence.hpp>

namespace dashi {

/// The common keys and the application's own.
Schema schema_of(const Application& application);

/// The keys PREFIXsteps and PREFIXdt; `fallback` if neither is there.
Cadence cadence_of(const Config& config, const std::string& prefix, const Cadence& fallback);

/// What one record of io.extracts keeps.
Selection selection_of(const Config& extract, const Application& application, const Grid& grid);

}  // namespace dashi
