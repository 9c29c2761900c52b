// Spin-weighted spherical harmonics, and a quadrature on the sphere that keeps them orthonormal.
#pragma once

#include <complex>
#include <vector>

namespace dashi::bssn {

/// The orthonormal harmonic of spin weight -2, for l >= 2 and |m| <= l. Y_22 = sqrt(5 / 64 pi) (1 + cos theta)^2
/// exp(2 i phi), as in the Einstein Toolkit.
std::complex<double> spin_weighted_harmonic(int l, int m, double theta, double phi);

struct SphereNode {
  double theta, phi;
  /// Its share of the solid angle 4 pi.
  double weight;
};

/// Gauss-Legendre in cos theta, on `rings` rings of 2 `rings` even steps in phi. Exact for a product of two harmonics
/// with l < rings. No node lies on a pole.
std::vector<SphereNode> sphere_quadrature(int rings);

}  // namespace dashi::bssn
