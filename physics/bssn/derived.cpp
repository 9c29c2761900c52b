#include <fmt/format.h>

#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/exec/rows.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <dashi/physics/bssn/constraints.hpp>
#include <dashi/physics/bssn/derived.hpp>
#include <dashi/physics/bssn/psi4.hpp>
#include <stdexcept>

namespace dashi::bssn {
namespace {

/// The derivatives of an input, at an order chosen at run time.
struct Differences {
  ConstFields input;
  int order;
  InverseSpacing inverse_h;

  template <class X>
  DASHI_OUTLINED_FUNCTION Gradient<X> gradient(const Site& here, int first) const {
    Gradient<X> d;
    with_stencil(order, inverse_h, [&](const auto& stencil) DASHI_INLINE {
      d = stencil.template gradient<X>(cursor_at(input, here).variable(first));
    });
    return d;
  }

  template <class X>
  DASHI_OUTLINED_FUNCTION Hessian<X> hessian(const Site& here, int first) const {
    Hessian<X> dd;
    with_stencil(order, inverse_h, [&](const auto& stencil) DASHI_INLINE {
      dd = stencil.template hessian<X>(cursor_at(input, here).variable(first));
    });
    return dd;
  }
};

/// What the constraints and Psi4 both start from. Neither needs the derivatives of the lapse or the shift.
struct Slice {
  State<Pack> u;
  FirstDerivatives<Pack> d;
  Gradient<Symmetric<Pack>> dA;
  Connection<Pack> c;
  Symmetric<Pack> P;
};

DASHI_OUTLINED_FUNCTION Slice slice_at(const Differences& of, const Site& here) {
  const State<Pack> u = load_state(cursor_at(of.input, here));
  const FirstDerivatives<Pack> d{.W = of.gradient<Pack>(here, var::W),
                                 .K = of.gradient<Pack>(here, var::K),
                                 .alpha = {},
                                 .g = of.gradient<Symmetric<Pack>>(here, var::g),
                                 .Gamma = of.gradient<Vector<Pack>>(here, var::Gamma),
                                 .beta = {}};
  const SecondDerivatives<Pack> dd{
      .W = of.hessian<Pack>(here, var::W), .alpha = {}, .g = of.hessian<Symmetric<Pack>>(here, var::g), .beta = {}};
  const Connection<Pack> c(u.g, d.g);
  return {u, d, of.gradient<Symmetric<Pack>>(here, var::A), c, scaled_ricci(u, d, dd, c)};
}

/// Refuses what would make a kernel read or write out of bounds.
Differences checked_differences(const Block& block, int order, const ConstFields& input, int inputs,
                                const Fields& result, int results) {
  if (order != 4 && order != 6 && order != 8) {
    throw std::invalid_argument(fmt::format("bssn: the order is {}; it must be 4, 6 or 8", order));
  }
  if (input.extent_int(3) < inputs || result.extent_int(3) < results) {
    throw std::invalid_argument(
        fmt::format("bssn: this kernel reads {} variables and writes {}, but was given {} and {}", inputs, results,
                    input.extent(3), result.extent(3)));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Index cells = block.all().extent(axis);
    if (input.extent_int(axis) != cells || result.extent_int(axis) != cells) {
      throw std::invalid_argument("bssn: the fields are not on this block");
    }
    if (block.geometry.active(axis) && block.interior.lo[axis] < order / 2) {
      throw std::invalid_argument(fmt::format("bssn: order {} needs {} ghost layers", order, order / 2));
    }
  }
  return {input, order, inverse_spacing(block.geometry)};
}

constexpr Tuning heavy{.min_elems = 32};

}  // namespace

void compute_christoffel(const Exec& exec, const Block& block, int order, const ConstFields& metric,
                         const Fields& result) {
  const Differences of = checked_differences(block, order, metric, 6, result, 18);
  const Box box = block.interior;
  const auto body = KOKKOS_LAMBDA(Index p, Index j, Index k) {
    const Site here = pack_at(box, p, j, k);
    const Connection<Pack> c(load_tensor<Symmetric<Pack>>(cursor_at(metric, here)),
                             of.gradient<Symmetric<Pack>>(here, 0));
    store_tensor(cursor_at(result, here), 0, c.C_udd);
  };
  for_each("dashi::bssn::christoffel", pack_policy(exec, box, {6, order / 2}), body, heavy);
}

void compute_ricci(const Exec& exec, const Block& block, int order, const ConstFields& metric, const Fields& result) {
  const Differences of = checked_differences(block, order, metric, 6, result, 6);
  const Box box = block.interior;
  const auto body = KOKKOS_LAMBDA(Index p, Index j, Index k) {
    const Site here = pack_at(box, p, j, k);
    const auto g = load_tensor<Symmetric<Pack>>(cursor_at(metric, here));
    store_tensor(cursor_at(result, here), 0,
                 ricci(g, of.gradient<Symmetric<Pack>>(here, 0), of.hessian<Symmetric<Pack>>(here, 0)));
  };
  for_each("dashi::bssn::ricci", pack_policy(exec, box, {6, order / 2}), body, heavy);
}

void compute_constraints(const Exec& exec, const Block& block, int order, const ConstFields& state,
                         const Fields& result) {
  const Differences of = checked_differences(block, order, state, var::count, result, constraint::count);
  const Box box = block.interior;
  const auto body = KOKKOS_LAMBDA(Index p, Index j, Index k) {
    const Site here = pack_at(box, p, j, k);
    const Slice s = slice_at(of, here);
    const auto out = cursor_at(result, here);
    out.store(constraint::hamiltonian, hamiltonian_constraint(s.u, s.c, s.P));
    store_tensor(out, constraint::momentum, momentum_constraint(s.u, s.d, s.dA, s.c));
    store_tensor(out, constraint::connection, connection_constraint(s.u, s.c));
  };
  for_each("dashi::bssn::constraints", pack_policy(exec, box, {var::count, order / 2}), body, heavy);
}

void compute_psi4(const Exec& exec, const Block& block, int order, const ConstFields& state, const Point& centre,
                  const Fields& result) {
  const Differences of = checked_differences(block, order, state, var::count, result, 2);
  const auto body = KOKKOS_LAMBDA(Index p, Index j, Index k) {
    const Site here = pack_at(block.interior, p, j, k);
    const Slice s = slice_at(of, here);
    const auto x = block.position(here);
    const Vector<Pack> offset{{x[0] - Pack(centre[0]), x[1] - Pack(centre[1]), x[2] - Pack(centre[2])}};
    const Psi4<Pack> value = psi4(weyl_tensor(s.u, s.d, s.dA, s.P), spherical_directions(offset));
    store(result, here, 0, value.real);
    store(result, here, 1, value.imaginary);
  };
  for_each("dashi::bssn::psi4", pack_policy(exec, block.interior, {var::count, order / 2}), body, heavy);
}

}  // namespace dashi::bssn
