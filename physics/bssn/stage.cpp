#include <dashi/core/exec/for_each.hpp>
#include <dashi/physics/bssn/stage.hpp>
#include <dashi/physics/bssn/sweep.hpp>

namespace dashi::bssn {
namespace {

constexpr int packs_in_cache_line = cache_line_bytes / sizeof(Pack);

/// The equations do not depend on the order, so they are compiled once.
DASHI_OUTLINED_FUNCTION void add_rates(const Cursor<const Real>& source, const Gauge& gauge, Work& work) {
  Values<Pack> d0;
  store_state(d0, rates(load_state(source), work.d, work.dd, gauge));
  unroll<var::count>([&](int n) DASHI_INLINE { work.rate.of[n] = work.rate.of[n] + d0.of[n]; });
  apply_shift_choice(gauge.shift, work.rate);
}

/// One kernel for each stencil: a GPU keeps more of its scratch in registers when no branch separates it from its use.
template <class Stencil>
struct StageKernel {
  Stage stage;
  Parameters parameters;
  Segments segments;
  InverseSpacing inverse_h;
  /// Segments advance along this axis, so only the row furthest ahead on it is not in cache yet.
  int marching_axis;
  /// For the ghosts at the two ends of each row; an empty box where this kernel has none to advance.
  Kokkos::Array<RadiativeRule, 2> row_ends;

  /// Calls visit(rule, site) for each pack of radiative ghosts that borders the segment.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void at_row_ends(const Segment& segment, const Visit& visit) const {
    for (int end = 0; end < 2; ++end) {
      const Box& ghosts = row_ends[end].box;
      if (ghosts.empty() || !(end == 0 ? segment.starts_row() : segment.ends_row())) continue;
      // Along the lane axis, j or k stands for the start of the box.
      const Index j = ghosts.lane_axis == 1 ? ghosts.lo[1] : segment.j;
      const Index k = ghosts.lane_axis == 2 ? ghosts.lo[2] : segment.k;
      for (Index p = 0; p * pack_width < ghosts.extent(ghosts.lane_axis); ++p) {
        visit(row_ends[end], pack_at(ghosts, p, j, k));
      }
    }
  }

  DASHI_OUTLINED_FUNCTION void apply_stencils(const Segment& segment, const Segment& next, Work* work) const {
    const Real* upcoming = cursor_at(stage.source, next.site(0)).shifted(marching_axis, Stencil::radius + 1).cell;
    const Sweep<Stencil> sweep{Stencil(inverse_h), cursor_at(stage.source, segment.site(0)), segment.packs, work,
                               upcoming};
    sweep.run(static_cast<Real>(parameters.dissipation));
  }

  KOKKOS_FUNCTION void operator()(Index s, Index j, Index k) const {
    const Segment segment = segments.at(s, j, k);
    const Segment next = on_gpu ? segment : segments.after(s, j, k);
    Work work[longest_segment];
    apply_stencils(segment, next, work);
    // Two loops, because the code of both would overflow a CPU's cache of decoded instructions.
    for (int p = 0; p < segment.packs; ++p) {
      // The equations take long enough to hide the wait for memory.
      if (p % packs_in_cache_line == 0) prefetch_for_advance(stage, segment.site(p));
      add_rates(cursor_at(stage.source, segment.site(p)), parameters.gauge, work[p]);
    }
    for (int p = 0; p < segment.packs; ++p) advance(stage, segment.site(p), work[p].rate);
    if constexpr (!on_gpu) {
      at_row_ends(segment, [&](const RadiativeRule& rule, const Site& here) { rule.advance_pack(stage, here); });
      at_row_ends(next, [&](const RadiativeRule& /*rule*/, const Site& site) {
        prefetch_for_advance(stage, site);
        // Part of a cache line cannot be streamed.
        if (stage.streams) prefetch_variables<var::count>(stage.target, site);
      });
    }
  }
};

}  // namespace

void advance_interior(const Exec& exec, const Block& block, const Box& box, const RadiativeZones& zones,
                      const Parameters& parameters, const Stage& stage) {
  const Geometry& geometry = block.geometry;
  const Segments segments(exec, box, {var::count, stencil_ghosts(parameters.order)});
  const InverseSpacing inverse_h = inverse_spacing(geometry);
  Kokkos::Array<RadiativeRule, 2> row_ends{};
  const int axis = box.lane_axis;
  if (box.lo[axis] == block.interior.lo[axis]) row_ends[0] = {block, zones.row_ends[0], parameters.gauge};
  if (box.hi[axis] == block.interior.hi[axis]) row_ends[1] = {block, zones.row_ends[1], parameters.gauge};
  const auto run = [&]<class Chosen>(std::type_identity<Chosen> /*stencil*/) {
    const StageKernel<Chosen> kernel{stage, parameters, segments, inverse_h, geometry.last_active_axis(), row_ends};
    for_each("dashi::bssn::stage", segments.policy(exec), kernel, {.min_elems = 2}, GpuRegisters<255>());
  };
  const bool is_3d = geometry.active(0) && geometry.active(1) && geometry.active(2);
  const auto run_order = [&]<int Order>(std::integral_constant<int, Order> /*order*/) {
    is_3d ? run(std::type_identity<Stencil<Order, true>>()) : run(std::type_identity<Stencil<Order>>());
  };
  if (parameters.order == 4) run_order(std::integral_constant<int, 4>());
  if (parameters.order == 6) run_order(std::integral_constant<int, 6>());
  if (parameters.order == 8) run_order(std::integral_constant<int, 8>());
}

}  // namespace dashi::bssn
