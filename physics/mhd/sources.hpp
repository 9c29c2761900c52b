// Forces and heating. Any copyable type with the functions of Sources can take its place.
#pragma once

#include <dashi/core/grid/geometry.hpp>
#include <dashi/physics/mhd/state.hpp>

namespace dashi::mhd {

template <class T>
struct Forcing {
  /// Force per unit volume.
  Vector<T> force;
  /// Energy per unit volume and time.
  T heating;
};

template <class Source>
concept SourceTerm = requires(const Source source, const Primitive<Pack> q, const Block block, const Site here) {
  { source.active() } -> std::convertible_to<bool>;
  { source(q, block, here) } -> std::convertible_to<Forcing<Pack>>;
};

/// The sum of everything that a config can ask for.
struct Sources {
  Vector<Real> uniform_acceleration{};
  /// G M of a point mass at the origin.
  Real central_mass = 0;
  /// Tabulated on the block; an empty View stands for zero.
  Vector<Field> acceleration;
  Field heating;

  KOKKOS_FORCEINLINE_FUNCTION bool active() const {
    bool any = central_mass != 0 || heating.data() != nullptr;
    for (int a = 0; a < 3; ++a) any = any || uniform_acceleration[a] != 0 || acceleration[a].data() != nullptr;
    return any;
  }

  KOKKOS_FORCEINLINE_FUNCTION Forcing<Pack> operator()(const Primitive<Pack>& q, const Block& block,
                                                       const Site& here) const {
    const auto tabulated = [&](const Field& field)
                               DASHI_INLINE { return field.data() != nullptr ? load(field, here) : Pack(Real(0)); };
    Vector<Pack> g;
    unroll<3>([&](int a) DASHI_INLINE { g[a] = uniform_acceleration[a] + tabulated(acceleration[a]); });
    if (central_mass != 0) {
      const Vector<Pack> x = block.position(here);
      const Pack r2 = dot(x, x);
      // A cell centred on the mass is pulled nowhere.
      const Pack pull = select(r2 > Pack(Real(0)), central_mass / (r2 * sqrt(r2)), r2);
      unroll<3>([&](int a) DASHI_INLINE { g[a] = g[a] - pull * x[a]; });
    }
    return {{q.ro * g[0], q.ro * g[1], q.ro * g[2]}, tabulated(heating)};
  }
};

}  // namespace dashi::mhd
