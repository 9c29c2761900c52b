// What is measured on a coordinate sphere about the origin: the modes of Psi4, and the ADM surface integrals.
#pragma once

#include <complex>
#include <dashi/core/grid/interpolation.hpp>
#include <string>

namespace dashi::bssn {

/// The state and its derivatives are interpolated to the sphere, and Psi4 is formed there. No field of Psi4 is
/// needed, whose triad would be singular on the z axis.
class Sphere {
 public:
  static constexpr int highest_l = 4;

  /// Whether the grid, with its images, holds the whole sphere `margin` cells inside its faces.
  static bool fits(const Grid& grid, double radius, Index margin);
  /// adm_mass, adm_p_x ..., adm_j_x ..., then re_l2_m-2, im_l2_m-2 ... im_l4_m4 for the modes of r Psi4.
  static std::vector<std::string> columns();

  Sphere(const Grid& grid, double radius);

  /// One value for each column, the same on every rank and for any split. The state's halo must be filled.
  std::vector<double> measure(const ConstFields& state) const;

 private:
  double radius_;
  std::vector<Point> points_;
  Interpolator interpolator_;
  /// The solid angle of each point.
  std::vector<double> weights_;
  /// For each mode, the conjugate harmonic at each point.
  std::vector<std::vector<std::complex<double>>> harmonics_;
};

}  // namespace dashi::bssn
