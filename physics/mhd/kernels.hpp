// The kernels of a step, behind an interface, so that the solver is compiled once for every EOS and source.
#pragma once

#include <dashi/physics/mhd/speeds.hpp>
#include <dashi/physics/mhd/stage.hpp>
#include <dashi/physics/mhd/viscosity_pass.hpp>

namespace dashi::mhd {

/// A signal speed to evaluate from a state while it is in registers.
struct SpeedProbe {
  SpeedWeights weights{};
  /// Receives the speed of each cell, unless it is empty.
  Field speed{};
  /// Cells no farther than this from the origin are left out of the maximum; negative for none.
  Real excluded_radius = -1;
};

/// Each works on one box of one block. Those with a probe return the largest speed there, or infinity if the state
/// there is unphysical.
class Kernels {
 public:
  virtual ~Kernels() = default;
  virtual void stage(const Box& box, const StageInput& input, const Fields& result) const = 0;
  virtual Real stage(const Box& box, const StageInput& input, const Fields& result, const SpeedProbe& probe) const = 0;
  virtual void viscosity(const Box& box, const ViscosityInput& input, const Fields& result) const = 0;
  virtual Real viscosity(const Box& box, const ViscosityInput& input, const Fields& result,
                         const SpeedProbe& probe) const = 0;
  virtual Real largest_speed(const Box& box, const ConstFields& state, const SpeedProbe& probe) const = 0;
};

}  // namespace dashi::mhd
