// Follows the punctures and measures the waves during a run.
#pragma once

#include <dashi/core/io/config.hpp>
#include <dashi/physics/bssn/observer.hpp>
#include <memory>

namespace dashi::bssn {

/// Fills a table waves_rRADIUS for each radius (see Sphere), and a table puncture_N for each of the punctures' starting
/// places, which then move by dx/dt = -beta. Each is measured on the finest level that holds it.
std::unique_ptr<Observer> make_monitor(std::vector<double> radii, const std::vector<Point>& punctures);

/// Refuses `key`, a list of radii, unless the grid holds each of those spheres.
void check_radii(const Config& config, const std::string& key, const Grid& grid);

}  // namespace dashi::bssn
