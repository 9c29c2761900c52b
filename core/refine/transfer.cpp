#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/field_address.hpp>
#include <dashi/core/grid/halo_plan.hpp>
#include <dashi/core/refine/transfer.hpp>
#include <stdexcept>

namespace dashi {
namespace {

using Resamplings = std::array<Resampling, 3>;
using Passes = std::array<Pass, 3>;

Index3 negated(const Index3& n) { return {-n[0], -n[1], -n[2]}; }

/// Where the cells of a box lie in an array, with the variables' rows end to end as in Interleave::by_row.
struct CompactBox {
  Box cells;
  Index variables;
  Index offset = 0;

  Index size() const { return cells.cell_count() * variables; }
  BoxAddress at(const Index3& cell) const {
    const Index row = cells.extent(0);
    BoxAddress address{offset, {1, row * variables, row * variables * cells.extent(1), row}};
    for (int axis = 0; axis < 3; ++axis) address.offset += (cell[axis] - cells.lo[axis]) * address.stride[axis];
    return address;
  }
};

Kokkos::View<Real*, Memory> make_buffer(const Exec& exec, const std::string& label, Index size) {
  return Kokkos::View<Real*, Memory>(Kokkos::view_alloc(exec, label), size + pack_width);
}

Resamplings resamplings_between(const Grid& coarse, const Grid& fine, Resampling::Kind kind, int points) {
  if (points < 2 || points > most_interpolation_points || points % 2 != 0) {
    throw std::invalid_argument("a transfer between levels interpolates through 2, 4, 6, 8 or 10 points");
  }
  const Box covered = covered_cells(coarse, fine);
  Resamplings along;
  for (int axis = 0; axis < 3; ++axis) {
    if (fine.geometry.size[axis] != covered.extent(axis)) along[axis] = {kind, points};
  }
  return along;
}

Box sources_of(Box targets, const Resamplings& along) {
  for (int axis = 0; axis < 3; ++axis) targets = along[axis].sources(targets, axis);
  return targets;
}

Index values_from(const Pass& pass) { return pass.targets.cell_count() * pass.variables; }

/// Passes along the axes in `order`, each reading the one before from the start of an array. The caller says where the
/// first reads and the last writes.
Passes chain(Box targets, const Resamplings& along, const std::array<int, 3>& order, Index variables) {
  Passes passes;
  for (int n = 2; n >= 0; --n) {
    const int axis = order[n];
    const Box sources = along[axis].sources(targets, axis);
    passes[n] = {along[axis],
                 axis,
                 targets,
                 variables,
                 CompactBox{sources, variables}.at(sources.lo),
                 CompactBox{targets, variables}.at(targets.lo)};
    targets = sources;
  }
  return passes;
}

/// Layers along z, thin enough for what passes between the passes to stay in cache.
std::vector<Box> layers_of(const Box& box, Index values_a_cell) {
  if (box.empty()) return {};
  constexpr Index layer_values = Index{1} << 17U;
  const Index thickness =
      on_gpu ? box.extent(2) : ceil_div(layer_values, box.extent(0) * box.extent(1) * values_a_cell);
  std::vector<Box> layers;
  for (Index k = box.lo[2]; k < box.hi[2]; k += thickness) {
    layers.push_back(box.with_range(2, k, std::min(k + thickness, box.hi[2])));
  }
  return layers;
}

/// `cells`, and the ghosts beyond the faces of the grid that they touch and whose rule satisfies `wanted`.
template <class Wanted>
Box with_ghosts(Box cells, const Grid& grid, const Wanted& wanted) {
  for (int axis = 0; axis < 3; ++axis) {
    const Index ghosts = grid.block.interior.lo[axis];
    if (cells.lo[axis] == 0 && wanted(grid.boundaries[axis][0])) cells.lo[axis] -= ghosts;
    if (cells.hi[axis] == grid.geometry.size[axis] && wanted(grid.boundaries[axis][1])) cells.hi[axis] += ghosts;
  }
  return cells;
}

/// Fine cells, and the order of their passes: across a slab first, since that shrinks it.
struct Region {
  Box cells;
  std::array<int, 3> order;
};

/// The order belongs to a slab of the whole grid, so a cell's arithmetic is the same on any split.
std::vector<Region> regions_of_rank(const Grid& fine, FineCells which, int rank) {
  const auto is_prolonged = [](Rule rule) { return rule == from_coarser; };
  const Box interior = fine.geometry.cells();
  const Box share = fine.decomposition.box_of_rank(rank);
  if (which == FineCells::interior) return {{share, {2, 0, 1}}};
  std::vector<Region> regions;
  for (const Box& slab : difference(with_ghosts(interior, fine, is_prolonged), interior)) {
    const auto is_beyond = [&](int axis) { return slab.hi[axis] <= 0 || slab.lo[axis] >= interior.hi[axis]; };
    const int normal = is_beyond(2) ? 2 : (is_beyond(1) ? 1 : 0);
    const Box cells = intersection(slab, with_ghosts(share, fine, is_prolonged));
    if (!cells.empty()) regions.push_back({cells, {normal, normal == 0 ? 1 : 0, normal == 2 ? 1 : 2}});
  }
  return regions;
}

/// Adds the copies that bring the coarse cells of `patch` to `rank`.
void plan_gather(const FieldsOnGrid& coarse, const CompactBox& patch, int rank, ExchangePlan& plan) {
  const Grid& grid = coarse.grid;
  const Box owned = with_ghosts(grid.geometry.cells(), grid, ghosts_hold_state);
  for (const Transfer& transfer : transfers_into(patch.cells, grid.decomposition, grid.boundaries)) {
    Index3 source_end = transfer.source_start;
    for (int axis = 0; axis < 3; ++axis)
      source_end[axis] += (transfer.target.extent(axis) - 1) * transfer.source_step[axis];
    if (!owned.contains(transfer.source_start) || !owned.contains(source_end)) {
      throw std::invalid_argument("Prolongation: the fine grid is too near a face of the coarse one");
    }
    plan.add(
        grid.comm.rank(), transfer.source_rank, rank,
        {transfer.target.extents(), address_in(coarse.fields, grid.block, transfer.source_start, transfer.source_step),
         patch.at(transfer.target.lo), transfer.reflections});
  }
}

void require_variables(const FieldsOnGrid& on, const std::vector<Variable>& variables) {
  if (on.fields.extent(3) != variables.size() || on.grid.block.all().extents() != cell_counts(on.fields)) {
    throw std::invalid_argument("a transfer between levels needs fields on its grids, and a Variable for each");
  }
}

/// A CPU thread takes this many values at a time.
constexpr Index blend_run = on_gpu ? 1 : 512;

/// Differences keep a state that does not change exactly as it is.
template <int Terms>
void blend_states(const Exec& exec, const Real* states, Index stride, const Blend& blend, Index count, Real* result) {
  Kokkos::Array<Real, Blend::size()> weights{};
  for (int n = 0; n < Terms; ++n) weights[n] = static_cast<Real>(blend[n]);
  for_each("dashi::refine::blend", exec, ceil_div(count, blend_run),
           KOKKOS_LAMBDA(Index run) {
             const Index last = min(count, (run + 1) * blend_run);
             for (Index i = run * blend_run; i < last; i += pack_width) {
               const Pack start = load_pack(states + i);
               Pack change(Real(0));
               for (int n = 0; n < Terms; ++n) {
                 change = fma(Pack(weights[n]), load_pack(states + (n + 1) * stride + i) - start, change);
               }
               store_pack(result + i, start + change);
             }
           },
           {.min_elems = 16});
}

}  // namespace

Prolongation::Prolongation(const FieldsOnGrid& coarse, const FieldsOnGrid& fine, const std::vector<Variable>& variables,
                           int points, FineCells cells, int kept_states)
    : exec_(fine.grid.exec), coarse_layout_(coarse.fields.layout()), fine_layout_(fine.fields.layout()) {
  require_variables(coarse, variables);
  require_variables(fine, variables);
  const Resamplings along = resamplings_between(coarse.grid, fine.grid, Resampling::Kind::to_finer, points);
  const Index3 corner = covered_cells(coarse.grid, fine.grid).lo;
  const Index count = std::ssize(variables);
  ExchangePlan plan;
  Index patches_size = 0, first_size = 0, second_size = 0, kept_size = 0;
  for (int rank = 0; rank < fine.grid.comm.size(); ++rank) {
    Index offset = 0;
    for (const Region& region : regions_of_rank(fine.grid, cells, rank)) {
      const CompactBox patch{sources_of(region.cells, along).shifted(corner), count, offset};
      offset += patch.size();
      plan_gather(coarse, patch, rank, plan);
      if (rank != fine.grid.comm.rank()) continue;
      patches_size = offset;
      for (const Box& box : region.order[0] == 2 ? layers_of(region.cells, count) : std::vector{region.cells}) {
        Passes passes = chain(box, along, region.order, count);
        passes[0].source = patch.at(sources_of(box, along).shifted(corner).lo);
        passes[2].target = address_in(fine.fields, fine.grid.block, box.lo);
        pieces_.push_back({passes, kept_size, values_from(passes[1])});
        first_size = std::max(first_size, values_from(passes[0]));
        second_size = std::max(second_size, values_from(passes[1]));
        kept_size += round_up(values_from(passes[1]), pack_width);
      }
    }
  }
  gather_.emplace(exec_, fine.grid.comm, "dashi::prolongation", plan, variables);
  patches_ = make_buffer(exec_, "dashi::prolongation::patches", patches_size);
  first_ = make_buffer(exec_, "dashi::prolongation::first_pass", first_size);
  second_ = make_buffer(exec_, "dashi::prolongation::second_pass", second_size);
  kept_ = decltype(kept_)(Kokkos::view_alloc(exec_, "dashi::prolongation::kept"), kept_states, kept_size + pack_width);
}

void Prolongation::gather(const ConstFields& coarse) {
  require_layout(coarse, coarse_layout_, "Prolongation");
  gather_->start(coarse.data(), patches_.data());
  gather_->finish(patches_.data());
}

void Prolongation::apply(const ConstFields& coarse, const Fields& fine) {
  require_layout(fine, fine_layout_, "Prolongation");
  gather(coarse);
  for (const Piece& piece : pieces_) {
    piece.passes[0].run(exec_, patches_.data(), first_.data());
    piece.passes[1].run(exec_, first_.data(), second_.data());
    piece.passes[2].run(exec_, second_.data(), fine.data());
  }
}

void Prolongation::keep(int state, const ConstFields& coarse) {
  if (state < 0 || state >= kept_.extent_int(0)) throw std::out_of_range("Prolongation: no room for this state");
  gather(coarse);
  for (const Piece& piece : pieces_) {
    piece.passes[0].run(exec_, patches_.data(), first_.data());
    piece.passes[1].run(exec_, first_.data(), kept_.data() + state * kept_.stride(0) + piece.kept_offset);
  }
}

void Prolongation::blend(const Blend& weights, const Fields& fine) const {
  require_layout(fine, fine_layout_, "Prolongation");
  int terms = Blend::size();
  while (terms > 0 && weights[terms - 1] == 0) --terms;
  if (terms >= kept_.extent_int(0)) throw std::out_of_range("Prolongation: the blend needs more states than are kept");
  const std::array blends{&blend_states<1>, &blend_states<2>, &blend_states<3>, &blend_states<4>};
  for (const Piece& piece : pieces_) {
    const Real* states = kept_.data() + piece.kept_offset;
    if (terms > 0) {
      blends[terms - 1](exec_, states, static_cast<Index>(kept_.stride(0)), weights, piece.kept_size, second_.data());
    }
    piece.passes[2].run(exec_, terms > 0 ? second_.data() : states, fine.data());
  }
}

Restriction::Restriction(const FieldsOnGrid& coarse, const FieldsOnGrid& fine, const std::vector<Variable>& variables,
                         int points)
    : exec_(fine.grid.exec), coarse_layout_(coarse.fields.layout()), fine_layout_(fine.fields.layout()) {
  require_variables(coarse, variables);
  require_variables(fine, variables);
  const Resamplings along = resamplings_between(coarse.grid, fine.grid, Resampling::Kind::to_coarser, points);
  const Box covered = covered_cells(coarse.grid, fine.grid);
  const auto is_halved = [&](int axis) { return along[axis].kind != Resampling::Kind::keep; };
  for (int axis = 0; axis < 3; ++axis) {
    if (is_halved(axis) && fine.grid.block.interior.lo[axis] < points / 2) {
      throw std::invalid_argument("Restriction: too few ghost layers");
    }
  }
  // A coarse cell is computed by the rank that has its first fine cell, so only results travel.
  const Index count = std::ssize(variables);
  const auto results_of = [&](int rank) {
    Box box = fine.grid.decomposition.box_of_rank(rank);
    for (int axis = 0; axis < 3; ++axis) {
      if (is_halved(axis)) box = box.with_range(axis, ceil_div(box.lo[axis], 2), ceil_div(box.hi[axis], 2));
    }
    return CompactBox{box.shifted(covered.lo), count};
  };
  const int me = fine.grid.comm.rank();
  ExchangePlan plan;
  const auto plan_copy = [&](int from, int to) {
    const Box box = intersection(results_of(from).cells, coarse.grid.decomposition.box_of_rank(to));
    if (box.empty()) return;
    plan.add(me, from, to,
             {box.extents(), results_of(from).at(box.lo), address_in(coarse.fields, coarse.grid.block, box.lo)});
  };
  for (int rank = 0; rank < fine.grid.comm.size(); ++rank) {
    plan_copy(me, rank);
    if (rank != me) plan_copy(rank, me);
  }
  const CompactBox results = results_of(me);
  Index first_size = 0, second_size = 0;
  for (const Box& layer : layers_of(results.cells, 4 * count)) {
    const Box box = layer.shifted(negated(covered.lo));
    Passes& passes = pieces_.emplace_back(chain(box, along, {2, 1, 0}, count));
    passes[0].source = address_in(fine.fields, fine.grid.block, sources_of(box, along).lo);
    passes[2].target = results.at(layer.lo);
    first_size = std::max(first_size, values_from(passes[0]));
    second_size = std::max(second_size, values_from(passes[1]));
  }
  scatter_.emplace(exec_, fine.grid.comm, "dashi::restriction", plan, variables);
  first_ = make_buffer(exec_, "dashi::restriction::first_pass", first_size);
  second_ = make_buffer(exec_, "dashi::restriction::second_pass", second_size);
  results_ = make_buffer(exec_, "dashi::restriction::results", results.size());
}

void Restriction::apply(const ConstFields& fine, const Fields& coarse) {
  require_layout(fine, fine_layout_, "Restriction");
  require_layout(coarse, coarse_layout_, "Restriction");
  for (const Passes& passes : pieces_) {
    passes[0].run(exec_, fine.data(), first_.data());
    passes[1].run(exec_, first_.data(), second_.data());
    passes[2].run(exec_, second_.data(), results_.data());
  }
  scatter_->start(results_.data(), coarse.data());
  scatter_->finish(coarse.data());
}

}  // namespace dashi
