// The state of one cell or one pack, in primitive and in conserved form. Units are Gaussian.
#pragma once

#include <dashi/core/exec/field.hpp>
#include <dashi/core/exec/unroll.hpp>
#include <dashi/physics/mhd/variables.hpp>
#include <numbers>

namespace dashi::mhd {

inline constexpr Real over_4pi = static_cast<Real>(0.25 / std::numbers::pi);
inline constexpr Real over_8pi = over_4pi / 2;

template <class T>
using Vector = Kokkos::Array<T, 3>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T dot(const Vector<T>& a, const Vector<T>& b) {
  return fma(a[2], b[2], fma(a[1], b[1], a[0] * b[0]));
}

template <class T>
struct Primitive {
  T ro;
  Vector<T> v;
  Vector<T> b;
  /// Internal energy per unit mass.
  T ei;
  /// The divergence-cleaning scalar psi.
  T ph;
};

/// (rho, rho v, B, E, psi), or a flux of them. Momentum and energy stand where var:: has v and ei.
template <class T>
using Conserved = Kokkos::Array<T, var::count>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T kinetic_energy(const Primitive<T>& q) {
  return Real(0.5) * q.ro * dot(q.v, q.v);
}

/// B^2 / 8 pi, which is also the magnetic pressure.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T magnetic_energy(const Primitive<T>& q) {
  return over_8pi * dot(q.b, q.b);
}

/// E = rho e + rho v^2 / 2 + B^2 / 8 pi
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T total_energy(const Primitive<T>& q) {
  return q.ro * q.ei + (kinetic_energy(q) + magnetic_energy(q));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Conserved<T> to_conserved(const Primitive<T>& q) {
  return {q.ro, q.ro * q.v[0], q.ro * q.v[1], q.ro * q.v[2], q.b[0], q.b[1], q.b[2], total_energy(q), q.ph};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Primitive<T> to_primitive(const Conserved<T>& u) {
  const T volume = Real(1) / u[var::ro];
  Primitive<T> q{u[var::ro],
                 {u[var::v] * volume, u[var::v + 1] * volume, u[var::v + 2] * volume},
                 {u[var::b], u[var::b + 1], u[var::b + 2]},
                 u[var::ei],
                 u[var::ph]};
  q.ei = (u[var::ei] - (kinetic_energy(q) + magnetic_energy(q))) * volume;
  return q;
}

/// Builds a state from value_of(variable).
template <class T, class Values>
KOKKOS_FORCEINLINE_FUNCTION Primitive<T> gather_primitive(const Values& value_of) {
  return {value_of(var::ro),
          {value_of(var::v), value_of(var::v + 1), value_of(var::v + 2)},
          {value_of(var::b), value_of(var::b + 1), value_of(var::b + 2)},
          value_of(var::ei),
          value_of(var::ph)};
}

/// The variables in their stored order.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<T, var::count> as_array(const Primitive<T>& q) {
  return {q.ro, q.v[0], q.v[1], q.v[2], q.b[0], q.b[1], q.b[2], q.ei, q.ph};
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Primitive<Pack> load_primitive(const Cursor<Value>& at) {
  return gather_primitive<Pack>([&](int variable) DASHI_INLINE { return at.load(variable); });
}

KOKKOS_FORCEINLINE_FUNCTION void store_primitive(const Cursor<Real>& at, const Primitive<Pack>& q) {
  at.store_all(as_array(q));
}

}  // namespace dashi::mhd
