#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <dashi/physics/mhd/diagnostics.hpp>
#include <dashi/physics/mhd/flux.hpp>

namespace dashi::mhd {
namespace {

constexpr std::array total_names{"mass",   "momentum_x",     "momentum_y",     "momentum_z",
                                 "energy", "kinetic_energy", "magnetic_energy"};
constexpr int total_count = total_names.size();
using Totals = ArrayOf<ReproducibleSum, total_count>;
using Range = Several<Min<Real>, Max<Real>>;

/// With the differences that the scheme itself takes.
KOKKOS_FORCEINLINE_FUNCTION Pack divergence_of_b(const Cursor<const Real>& at, const Vector<Real>& inverse_spacing) {
  Pack divergence(Real(0));
  for (int d = 0; d < 3; ++d) {
    if (inverse_spacing[d] == 0) continue;
    const auto across = [&](Index n) DASHI_INLINE {
      return at.shifted(d, n).load(var::b + d) - at.shifted(d, -n).load(var::b + d);
    };
    divergence = divergence + inverse_spacing[d] * (near_weight * across(1) + far_weight * across(2));
  }
  return divergence;
}

}  // namespace

std::vector<Diagnostic> measure(const Grid& grid, const ConstFields& state) {
  const Geometry& geometry = grid.geometry;
  Vector<Real> inverse_spacing{};
  for (int d = 0; d < 3; ++d) inverse_spacing[d] = geometry.active(d) ? static_cast<Real>(1 / geometry.spacing(d)) : 0;

  const auto mine = reduce<Totals, Range, Range, Max<Real>, Max<Real>, ReproducibleSum>(
      "dashi::mhd::diagnostics", grid.exec, packs_of(grid.block.interior),
      KOKKOS_LAMBDA(const Site& here, Lanes<Totals>& totals, Lanes<Range>& ro, Lanes<Range>& ei, Lanes<Max<Real>>& v2,
                    Lanes<Max<Real>>& div_b, Lanes<ReproducibleSum>& div_b_squares) {
        const auto at = cursor_at(state, here);
        const Primitive<Pack> q = load_primitive(at);
        const Kokkos::Array<Pack, total_count> densities{
            q.ro, q.ro * q.v[0], q.ro * q.v[1], q.ro * q.v[2], total_energy(q), kinetic_energy(q), magnetic_energy(q)};
        for (int n = 0; n < total_count; ++n) totals[n].add(densities[n], here.lanes);
        ro.add(q.ro, here.lanes);
        ei.add(q.ei, here.lanes);
        v2.add(dot(q.v, q.v), here.lanes);
        const Pack divergence = divergence_of_b(at, inverse_spacing);
        div_b.add(abs(divergence), here.lanes);
        div_b_squares.add(divergence * divergence, here.lanes);
      });
  const auto [totals, ro, ei, v2, div_b, div_b_squares] = all_reduce("dashi::mhd::diagnostics", grid.comm, mine);

  std::vector<Diagnostic> columns;
  columns.reserve(total_count);
  for (int n = 0; n < total_count; ++n) columns.push_back({total_names[n], totals[n].value() * geometry.cell_volume()});
  const auto cells = static_cast<double>(geometry.cells().cell_count());
  columns.insert(columns.end(), {{"ro_min", ro.get<0>().value()},
                                 {"ro_max", ro.get<1>().value()},
                                 {"ei_min", ei.get<0>().value()},
                                 {"ei_max", ei.get<1>().value()},
                                 {"v_max", std::sqrt(double{v2.value()})},
                                 {"div_b_max", div_b.value()},
                                 {"div_b_rms", std::sqrt(div_b_squares.value() / cells)}});
  return columns;
}

}  // namespace dashi::mhd
