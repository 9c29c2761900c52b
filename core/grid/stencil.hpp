// Derivatives, upwind advection and Kreiss-Oliger dissipation, of a scalar or a whole tensor.
#pragma once

#include <dashi/core/grid/geometry.hpp>
#include <dashi/core/grid/stencil_weights.hpp>
#include <dashi/core/tensor/tensor_field.hpp>

namespace dashi {

/// The ghost layers that advection and dissipation need. Derivatives need one fewer; mixed ones also need edge ghosts.
KOKKOS_FORCEINLINE_FUNCTION constexpr int stencil_ghosts(int order) { return order / 2 + 1; }

/// 1 / h along each axis, and 0 along an inactive one.
using InverseSpacing = Kokkos::Array<Real, 3>;

inline InverseSpacing inverse_spacing(const Geometry& geometry) {
  InverseSpacing inverse{};
  for (int axis = 0; axis < 3; ++axis) {
    if (geometry.active(axis)) inverse[axis] = static_cast<Real>(1 / geometry.spacing(axis));
  }
  return inverse;
}

/// The values within Reach cells along one axis, folded about the centre so that several stencils can share the sums.
template <int Reach>
struct Line {
  /// f(n) - f(-n) for n = 1 to Reach.
  Kokkos::Array<Pack, Reach> odd;
  /// f(0), then f(n) + f(-n).
  Kokkos::Array<Pack, Reach + 1> even;

  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION explicit Line(const Values& value_at) {
    even[0] = value_at(0);
    unroll<Reach>([&](int n) DASHI_INLINE {
      const Pack ahead = value_at(n + 1);
      const Pack behind = value_at(-n - 1);
      odd[n] = ahead - behind;
      even[n + 1] = ahead + behind;
    });
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Line(const Cursor<T>& f, int axis)
      : Line([&](int n) DASHI_INLINE { return f.shifted(axis, n).load(); }) {}
};

/// The factors on a line's odd and even stencils that give advection and dissipation along its axis.
struct Wind {
  Pack odd, even;
};

/// `AllActive` promises a three-dimensional grid, which takes the tests for inactive axes out of a hot loop.
template <int Order, bool AllActive = false>
struct Stencil {
  using Table = StencilWeights<Order>;
  static constexpr int order = Order;
  static constexpr int radius = Order / 2;

  KOKKOS_FORCEINLINE_FUNCTION explicit Stencil(const InverseSpacing& inverse_h) : inverse_h_(inverse_h) {
    unroll<3>([&](int axis) DASHI_INLINE {
      if (inverse_h[axis] != 0) active_axes_ |= 1U << axis;
      first_scale_[axis] = Pack(Table::First::scale * inverse_h[axis]);
      second_scale_[axis] = Pack(Table::Second::scale * inverse_h[axis] * inverse_h[axis]);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION bool active(int axis) const { return AllActive || (active_axes_ >> axis & 1U) != 0; }

  // Whole scalars (X = Pack) and tensors, whose first component is at the cursor. Inactive axes read nothing.

  template <class X = Pack, class T>
  KOKKOS_INLINE_FUNCTION Gradient<X> gradient(const Cursor<T>& f) const {
    return stack<Gradient<X>, X>(f, [&](const Cursor<T>& one) DASHI_INLINE {
      return Vector<Pack>::generate([&](int axis) DASHI_INLINE { return first(one, axis); });
    });
  }

  template <class X = Pack, class T>
  KOKKOS_INLINE_FUNCTION Hessian<X> hessian(const Cursor<T>& f) const {
    return stack<Hessian<X>, X>(f, [&](const Cursor<T>& one) DASHI_INLINE {
      return Symmetric<Pack>{
          {second(one, 0), mixed(one, 0, 1), mixed(one, 0, 2), second(one, 1), mixed(one, 1, 2), second(one, 2)}};
    });
  }

  /// v^k d_k X, leaning one cell towards +v: upwind for d_t X = v^k d_k X.
  template <class X = Pack, class T>
  KOKKOS_INLINE_FUNCTION X advection(const Cursor<T>& f, const Vector<Pack>& v) const {
    return transport<X>(f, v, 0);
  }

  /// Kreiss-Oliger dissipation: the shortest wave along an axis decays at the rate sigma / h.
  template <class X = Pack, class T>
  KOKKOS_INLINE_FUNCTION X dissipation(const Cursor<T>& f, Real sigma) const {
    return transport<X>(f, Vector<Pack>::zero(), sigma);
  }

  /// Advection plus dissipation, for the price of one.
  template <class X = Pack, class T>
  KOKKOS_INLINE_FUNCTION X transport(const Cursor<T>& f, const Vector<Pack>& v, Real sigma) const {
    X result;
    DASHI_KEEP_ROLLED
    for (int n = 0; n < component_count<X>; ++n) {
      Pack sum(Real(0));
      unroll<3>([&](int axis) DASHI_INLINE {
        if (active(axis)) sum = add_transport(sum, Line<radius + 1>(f.variable(n), axis), wind(v[axis], sigma, axis));
      });
      component(result, n) = sum;
    }
    return result;
  }

  // One derivative of one variable.

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Pack first(const Cursor<T>& f, int axis) const {
    return active(axis) ? first(Line<radius>(f, axis), axis) : Pack(Real(0));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Pack second(const Cursor<T>& f, int axis) const {
    return active(axis) ? second(Line<radius>(f, axis), axis) : Pack(Real(0));
  }

  /// d_a d_b f for two different axes.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Pack mixed(const Cursor<T>& f, int a, int b) const {
    if (!active(a) || !active(b)) return Pack(Real(0));
    return first(Line<radius>([&](int n) DASHI_INLINE { return first(Line<radius>(f.shifted(a, n), b), b); }), a);
  }

  // The same from a line that is already loaded, for kernels that want several stencils of one variable.

  template <int Reach>
    requires(Reach >= radius)
  KOKKOS_FORCEINLINE_FUNCTION Pack first(const Line<Reach>& line, int axis) const {
    return Table::First::sum(line.odd.data()) * first_scale_[axis];
  }

  template <int Reach>
    requires(Reach >= radius)
  KOKKOS_FORCEINLINE_FUNCTION Pack second(const Line<Reach>& line, int axis) const {
    return Table::Second::sum(line.even.data()) * second_scale_[axis];
  }

  /// Upwinding is the odd stencil plus |v| times the dissipation stencil, so it needs no branch.
  KOKKOS_FORCEINLINE_FUNCTION Wind wind(const Pack& v, Real sigma, int axis) const {
    const Real inverse = inverse_h_[axis];
    return {v * Pack(Table::Upwind::scale * inverse),
            fma(abs(v), Pack(Table::upwind_damping * inverse), Pack(sigma * Table::Damping::scale * inverse))};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Pack add_transport(const Pack& sum, const Line<radius + 1>& line, const Wind& by) {
    return fma(by.odd, Table::Upwind::sum(line.odd.data()), fma(by.even, Table::Damping::sum(line.even.data()), sum));
  }

 private:
  /// The derivatives of each component of X, as one tensor.
  template <class Result, class X, class T, class Derivatives>
  KOKKOS_FORCEINLINE_FUNCTION static Result stack(const Cursor<T>& f, const Derivatives& derivatives_of) {
    constexpr int count = component_count<X>;
    Result result;
    DASHI_KEEP_ROLLED
    for (int n = 0; n < count; ++n) {
      const auto derivatives = derivatives_of(f.variable(n));
      unroll<Result::size / count>([&](int k) DASHI_INLINE { result[k * count + n] = derivatives[k]; });
    }
    return result;
  }

  Kokkos::Array<Pack, 3> first_scale_, second_scale_;
  InverseSpacing inverse_h_;
  unsigned active_axes_ = 0;
};

/// Calls body(Stencil<order>) for an order of 4, 6 or 8 that is known only at run time. Used inside a kernel, it lets
/// what follows the derivatives be compiled once for all orders.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void with_stencil(int order, const InverseSpacing& inverse_h, const Body& body) {
  if (order == 4) {
    body(Stencil<4>(inverse_h));
  } else if (order == 6) {
    body(Stencil<6>(inverse_h));
  } else {
    body(Stencil<8>(inverse_h));
  }
}

}  // namespace dashi
