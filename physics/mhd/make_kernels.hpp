// Turns an equation of state and a source term into kernels.
#pragma once

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/grid.hpp>
#include <dashi/physics/eos/ideal_gas.hpp>
#include <dashi/physics/mhd/kernels.hpp>
#include <memory>

namespace dashi::mhd {
namespace detail {

/// Stores what `update` computes at a pack, and hands it on.
template <class Update>
struct Storing {
  Update update;
  Fields result;

  Footprint footprint() const { return update.footprint(); }

  KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> operator()(const Site& here) const {
    const auto target = cursor_at(result, here);
    target.template prefetch_ahead<var::count>();
    const Primitive<Pack> q = update(here);
    store_primitive(target, q);
    return q;
  }
};

struct Loading {
  ConstFields state;

  static Footprint footprint() { return {var::count, 0}; }

  KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> operator()(const Site& here) const {
    const auto source = cursor_at(state, here);
    source.prefetch_ahead<var::count>();
    return load_primitive(source);
  }
};

template <class StateAt>
void sweep(const char* label, const Exec& exec, const Box& box, const StateAt& state_at) {
  // A pack of either kernel takes about 100 ns, so a few dozen repay a thread.
  for_each(
      label, pack_policy(exec, box, state_at.footprint()),
      KOKKOS_LAMBDA(Index p, Index j, Index k) { state_at(pack_at(box, p, j, k)); }, {.min_elems = 32});
}

template <class StateAt, class Eos>
Real sweep(const char* label, const Exec& exec, const Box& box, const StateAt& state_at, const Block& block,
           const Eos& eos, const SpeedProbe& probe) {
  Real largest = 0;
  Kokkos::parallel_reduce(
      label, pack_policy(exec, box, state_at.footprint()),
      KOKKOS_LAMBDA(Index p, Index j, Index k, Real & so_far) {
        const Site here = pack_at(box, p, j, k);
        const Primitive<Pack> q = state_at(here);
        Pack speed = signal_speed(q, eos, probe.weights);
        if (probe.speed.data() != nullptr) store(probe.speed, here, speed);
        if (probe.excluded_radius >= 0) {
          const Vector<Pack> x = block.position(here);
          speed = select(dot(x, x) > Pack(probe.excluded_radius * probe.excluded_radius), speed, Real(0) * speed);
        }
        so_far = max_of_lanes(here.inside_or(infinite_if_unphysical(speed, q), 0), so_far);
      },
      Kokkos::Max<Real>(largest));
  return largest;
}

template <class Eos, class Source>
class KernelsFor final : public Kernels {
 public:
  KernelsFor(const Grid& grid, const Eos& eos, const Source& source)
      : exec_(grid.exec), block_(grid.block), eos_(eos), source_(source) {}

  void stage(const Box& box, const StageInput& input, const Fields& result) const override {
    sweep("dashi::mhd::stage", exec_, box, stage_into(input, result));
  }
  Real stage(const Box& box, const StageInput& input, const Fields& result, const SpeedProbe& probe) const override {
    return sweep("dashi::mhd::last_stage", exec_, box, stage_into(input, result), block_, eos_, probe);
  }
  void viscosity(const Box& box, const ViscosityInput& input, const Fields& result) const override {
    sweep("dashi::mhd::viscosity", exec_, box, pass_into(input, result));
  }
  Real viscosity(const Box& box, const ViscosityInput& input, const Fields& result,
                 const SpeedProbe& probe) const override {
    return sweep("dashi::mhd::last_viscosity", exec_, box, pass_into(input, result), block_, eos_, probe);
  }
  Real largest_speed(const Box& box, const ConstFields& state, const SpeedProbe& probe) const override {
    return sweep("dashi::mhd::largest_speed", exec_, box, Loading{state}, block_, eos_, probe);
  }

 private:
  Storing<Stage<Eos, Source>> stage_into(const StageInput& input, const Fields& result) const {
    return {{block_, eos_, source_, input}, result};
  }
  Storing<ViscosityPass> pass_into(const ViscosityInput& input, const Fields& result) const {
    return {{block_.geometry, input}, result};
  }

  Exec exec_;
  Block block_;
  Eos eos_;
  Source source_;
};

}  // namespace detail

template <EquationOfState Eos, SourceTerm Source>
std::unique_ptr<Kernels> make_kernels(const Grid& grid, const Eos& eos, const Source& source) {
  return std::make_unique<detail::KernelsFor<Eos, Source>>(grid, eos, source);
}

extern template std::unique_ptr<Kernels> make_kernels(const Grid&, const IdealGas&, const Sources&);

}  // namespace dashi::mhd
