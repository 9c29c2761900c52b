#include <algorithm>
#include <cmath>
#include <dashi/physics/bssn/harmonics.hpp>
#include <numbers>

namespace dashi::bssn {
namespace {

double factorial(int n) { return std::tgamma(n + 1); }

double legendre_slope(unsigned degree, double x) {
  return degree * (x * std::legendre(degree, x) - std::legendre(degree - 1, x)) / (x * x - 1);
}

}  // namespace

std::complex<double> spin_weighted_harmonic(int l, int m, double theta, double phi) {
  // Wigner's sum for d^l_m2(theta).
  double sum = 0;
  for (int k = std::max(0, m - 2); k <= std::min(l + m, l - 2); ++k) {
    const int sines = 2 * k + 2 - m;
    sum += (k % 2 == 0 ? 1 : -1) * std::pow(std::cos(theta / 2), 2 * l - sines) * std::pow(std::sin(theta / 2), sines) /
           (factorial(l + m - k) * factorial(l - 2 - k) * factorial(k) * factorial(k + 2 - m));
  }
  const double factorials = factorial(l + m) * factorial(l - m) * factorial(l + 2) * factorial(l - 2);
  return std::sqrt((2 * l + 1) * factorials / (4 * std::numbers::pi)) * sum * std::polar(1.0, m * phi);
}

std::vector<SphereNode> sphere_quadrature(int rings) {
  const double step = std::numbers::pi / rings;
  std::vector<SphereNode> nodes;
  for (int ring = 0; ring < rings; ++ring) {
    // Newton's method doubles the digits of a guess that has two.
    double x = std::cos(std::numbers::pi * (ring + 0.75) / (rings + 0.5));
    for (int iteration = 0; iteration < 6; ++iteration) x -= std::legendre(rings, x) / legendre_slope(rings, x);
    const double weight = 2 / ((1 - x * x) * std::pow(legendre_slope(rings, x), 2));
    for (int n = 0; n < 2 * rings; ++n) nodes.push_back({std::acos(x), (n + 0.5) * step, weight * step});
  }
  return nodes;
}

}  // namespace dashi::bssn
