// Turns an equation of state and a source term into kernels.
#pragma once

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/grid.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <dashi/physics/eos/ideal_gas.hpp>
#include <dashi/physics/mhd/kernels.hpp>
#include <memory>

namespace dashi::mhd {
namespace detail {

// A pass is a Stage, a ViscosityPass or a Reading. It has a policy, a tuning and Registers, and pass(p, j, k, sink)
// calls sink(Site, Primitive<Pack>) with each new state that it finds.

struct Reading {
  using Registers = AnyGpuRegisters;
  static constexpr Tuning tuning{};
  Box box;
  ConstFields state;

  Policy policy(const Exec& exec) const { return pack_policy(exec, box, {var::count, 0}); }

  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index p, Index j, Index k, const Sink& sink) const {
    const Site here = pack_at(box, p, j, k);
    const auto at = cursor_at(state, here);
    at.prefetch_ahead<var::count>();
    sink(here, load_primitive(at));
  }
};

struct Store {
  Fields result;
  bool streams;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& here, const Primitive<Pack>& q) const {
    const auto target = cursor_at(result, here);
    if (streams) {
      target.stream_all(as_array(q));
    } else {
      target.prefetch_ahead<var::count>();
      store_primitive(target, q);
    }
  }
};

struct Discard {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& /*here*/, const Primitive<Pack>& /*q*/) const {}
};

template <class Pass>
void run_pass(const char* label, const Exec& exec, const Pass& pass, const Store& sink) {
  for_each(
      label, pass.policy(exec), KOKKOS_LAMBDA(Index p, Index j, Index k) { pass(p, j, k, sink); }, Pass::tuning,
      typename Pass::Registers());
}

template <class Pass, class Sink, class Eos>
Real run_pass(const char* label, const Exec& exec, const Pass& pass, const Sink& sink, const Block& block,
              const Eos& eos, const SpeedProbe& probe) {
  const auto body = KOKKOS_LAMBDA(Index p, Index j, Index k, Max<Real> & largest) {
    pass(p, j, k, [&](const Site& here, const Primitive<Pack>& q) DASHI_INLINE {
      sink(here, q);
      Pack speed = signal_speed(q, eos, probe.weights);
      if (probe.speed.data() != nullptr) {
        cursor_at(probe.speed, here).template prefetch_ahead<1>();
        store(probe.speed, here, speed);
      }
      if (probe.excluded_radius >= 0) {
        const Vector<Pack> x = block.position(here);
        speed = select(dot(x, x) > Pack(probe.excluded_radius * probe.excluded_radius), speed, Real(0) * speed);
      }
      largest.add(max_of_lanes(here.inside_or(infinite_if_unphysical(speed, q), 0), largest.best));
    });
  };
  return reduce<Max<Real>>(label, pass.policy(exec), body, Pass::tuning, typename Pass::Registers()).value_or(0);
}

template <class Eos, class Source>
class KernelsFor final : public Kernels {
 public:
  KernelsFor(const Grid& grid, const Eos& eos, const Source& source)
      : exec_(grid.exec), block_(grid.block), eos_(eos), source_(source) {}

  void stage(const Box& box, const StageInput& input, const Fields& result) const override {
    run_pass("dashi::mhd::stage", exec_, Stage(exec_, block_, box, eos_, source_, input),
             store_to(result, input.start));
  }
  Real stage(const Box& box, const StageInput& input, const Fields& result, const SpeedProbe& probe) const override {
    return run_pass("dashi::mhd::last_stage", exec_, Stage(exec_, block_, box, eos_, source_, input),
                    store_to(result, input.start), block_, eos_, probe);
  }
  void viscosity(const Box& box, const ViscosityInput& input, const Fields& result) const override {
    with_viscosity_pass(box, input, [&](const auto& pass) {
      run_pass("dashi::mhd::viscosity", exec_, pass, store_to(result, input.state));
    });
  }
  Real viscosity(const Box& box, const ViscosityInput& input, const Fields& result,
                 const SpeedProbe& probe) const override {
    return with_viscosity_pass(box, input, [&](const auto& pass) {
      return run_pass("dashi::mhd::last_viscosity", exec_, pass, store_to(result, input.state), block_, eos_, probe);
    });
  }
  Real largest_speed(const Box& box, const ConstFields& state, const SpeedProbe& probe) const override {
    return run_pass("dashi::mhd::largest_speed", exec_, Reading{box, state}, Discard{}, block_, eos_, probe);
  }

 private:
  /// A result that overwrites the pass's own input is in cache already.
  Store store_to(const Fields& result, const ConstFields& input) const {
    return {result, result.data() != input.data() && outgrows_cache(exec_, result)};
  }

  template <class Use>
  auto with_viscosity_pass(const Box& box, const ViscosityInput& input, const Use& use) const {
    return input.axis == box.lane_axis ? use(ViscosityPass<true>(block_.geometry, box, input))
                                       : use(ViscosityPass<false>(block_.geometry, box, input));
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
