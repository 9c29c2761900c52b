// Exact spacetimes as BSSN variables, and a kernel that puts one on a grid.
//
// A spacetime is a function object from a Point to a State<double>.
#pragma once

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/grid.hpp>
#include <dashi/physics/bssn/psi4.hpp>

namespace dashi::bssn {

/// The variables for a physical metric, its derivatives, the extrinsic curvature and a lapse, with no shift.
KOKKOS_INLINE_FUNCTION State<double> from_adm(const Symmetric<double>& gamma,
                                              const Gradient<Symmetric<double>>& d_gamma, const Symmetric<double>& K_dd,
                                              double alpha) {
  const Symmetric<double> gamma_uu = inverse(gamma);
  State<double> u = flat_space<double>();
  u.W = Kokkos::pow(determinant(gamma), -1.0 / 6);
  u.g = u.W * u.W * gamma;
  u.K = trace(K_dd, gamma_uu);
  u.A = u.W * u.W * trace_free(K_dd, gamma, gamma_uu);
  const Vector<double> d_log_det = einsum<"ij,kij->k">(gamma_uu, d_gamma);
  u.Gamma = Connection<double>(u.g, u.W * u.W * (d_gamma - einsum<"k,ij->k{ij}">(d_log_det, gamma) / 3)).C_u;
  u.alpha = alpha;
  return u;
}

/// The profile b = amplitude sin(k.x - |k| t) of a plane wave.
struct PlaneWave {
  double amplitude;
  Vector<double> k;
  double time = 0;

  struct Profile {
    double b, dt_b;
    Vector<double> db;
  };

  KOKKOS_FUNCTION Profile profile(const Point& x) const {
    const double frequency = sqrt(einsum<"i,i">(k, k));
    const double phase = einsum<"i,i">(k, Vector<double>{x}) - frequency * time;
    const double slope = amplitude * Kokkos::cos(phase);
    return {amplitude * Kokkos::sin(phase), -frequency * slope, slope * k};
  }
};

/// Flat space in wavy coordinates: gamma_ij = delta_ij - b n_i n_j and alpha^2 = 1 - b. Exact under harmonic slicing.
struct GaugeWave : PlaneWave {
  KOKKOS_FUNCTION State<double> operator()(const Point& x) const {
    const Profile wave = profile(x);
    const Symmetric<double> nn = einsum<"i,j->{ij}">(k, k) / einsum<"i,i">(k, k);
    const double alpha = sqrt(1 - wave.b);
    return from_adm(identity<double>() - wave.b * nn, -1 * einsum<"k,ij->k{ij}">(wave.db, nn),
                    wave.dt_b / (2 * alpha) * nn, alpha);
  }
};

/// A gravitational wave to first order in b. Along x it has gamma_yy = 1 + b and gamma_zz = 1 - b.
struct LinearWave : PlaneWave {
  KOKKOS_FUNCTION State<double> operator()(const Point& x) const {
    const Profile wave = profile(x);
    const Triad<double> e = orthonormalised(spherical_directions(k), identity<double>());
    const Symmetric<double> plus = einsum<"i,j->{ij}">(e.phi, e.phi) - einsum<"i,j->{ij}">(e.theta, e.theta);
    return from_adm(identity<double>() + wave.b * plus, einsum<"k,ij->k{ij}">(wave.db, plus), -wave.dt_b / 2 * plus, 1);
  }
};

struct Puncture {
  /// The bare mass.
  double mass;
  Point position;
  Vector<double> momentum{}, spin{};
};

/// Black holes at rest: W = (1 + sum of m / 2r)^-2 on a flat conformal metric, with the pre-collapsed lapse alpha = W.
struct BrillLindquist {
  Kokkos::View<const Puncture*, Memory> punctures;

  /// On a puncture this is infinite, and W is 0.
  KOKKOS_FUNCTION double conformal_factor(const Point& x) const {
    double psi = 1;
    for (int n = 0; n < punctures.extent_int(0); ++n) {
      const Vector<double> offset = Vector<double>{x} - Vector<double>{punctures(n).position};
      psi += punctures(n).mass / (2 * sqrt(einsum<"i,i">(offset, offset)));
    }
    return psi;
  }

  KOKKOS_FUNCTION State<double> operator()(const Point& x) const {
    const double psi = conformal_factor(x);
    State<double> u = flat_space<double>();
    u.W = u.alpha = 1 / (psi * psi);
    return u;
  }
};

/// Sets every cell of `state`, ghosts included.
template <class Spacetime>
void fill_state(const Grid& grid, const Fields& state, const Spacetime& spacetime) {
  const Block block = grid.block;
  for_each(
      "dashi::bssn::initial_data", grid.exec, block.all(), KOKKOS_LAMBDA(Index i, Index j, Index k) {
        Values<double> values;
        store_state(values, spacetime(block.position(Index3{i, j, k})));
        for (int n = 0; n < var::count; ++n) state(i, j, k, n) = static_cast<Real>(values.of[n]);
      });
}

}  // namespace dashi::bssn
