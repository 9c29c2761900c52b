#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/reduce/reduce.hpp>
#include <dashi/core/solve/composite.hpp>
#include <ranges>

namespace dashi::elliptic {
namespace {

std::vector<Box> face_ghosts(const Mesh& mesh) {
  std::vector<Box> boxes;
  for (int axis = 0; axis < 3; ++axis) {
    boxes.push_back(mesh.interior.with_range(axis, mesh.layout.box.lo[axis], mesh.interior.lo[axis]));
    boxes.push_back(mesh.interior.with_range(axis, mesh.interior.hi[axis], mesh.layout.box.hi[axis]));
  }
  return boxes;
}

/// The sum over all leaves of term(index, cell volume).
template <class Term>
double sum_over_leaves(const Composite& grid, const Term& term) {
  ReproducibleSum total;
  for (std::size_t m = grid.first_level(); m < grid.meshes().size(); ++m) {
    const Layout layout = grid.meshes()[m].layout;
    const double volume = grid.meshes()[m].geometry.cell_volume();
    for (const Box& box : grid.leaves(m)) {
      total.join(reduce<ReproducibleSum>(
          "dashi::elliptic::sum", grid.home().exec, box,
          KOKKOS_LAMBDA(Index i, Index j, Index k, ReproducibleSum & sum) {
            sum.add(term(layout({i, j, k}), volume));
          }));
    }
  }
  return all_reduce("dashi::elliptic::sum", grid.home().comm, total).value();
}

struct ProductOfColumns {
  Column a, b;
  KOKKOS_FUNCTION double operator()(Index n, double /*volume*/) const { return a(n) * b(n); }
};

struct TimesVolume {
  Column a;
  KOKKOS_FUNCTION double operator()(Index n, double volume) const { return a(n) * volume; }
};

}  // namespace

Composite::Composite(const Hierarchy& levels, const Point& centre)
    : home_(levels.at(0)), meshes_(make_meshes(levels)), first_level_(meshes_.size() - levels.size()) {
  for (const Mesh& mesh : meshes_)
    images_.push_back(gather_images(home_, mesh, mesh.layout, face_ghosts(mesh), centre));
  for (std::size_t m = first_level_ + 1; m < meshes_.size(); ++m) {
    const Mesh& coarse = meshes_[m - 1];
    const Mesh& fine = meshes_[m];
    to_finer_ghosts_.emplace_back(home_, coarse, fine.layout, parts_on_coarser_level(fine, face_ghosts(fine)),
                                  interpolating(coarse, fine.geometry, interpolation_points));
    to_covered_cells_.emplace_back(home_, fine, coarse.layout,
                                   std::vector{intersection(coarse.interior, coarse.covered)},
                                   interpolating(fine, coarse.geometry, interpolation_points));
  }
}

Column Composite::make_column(const std::string& name) const {
  return Column(Kokkos::view_alloc(home_.exec, "dashi::elliptic::" + name), meshes_.back().layout.end());
}

void Composite::fill_from_coarser(std::size_t mesh, const Column& u) const {
  if (mesh > first_level_) to_finer_ghosts_[mesh - first_level_ - 1].run(u, u);
}

void Composite::complete(const Column& u) const {
  for (auto& step : std::views::reverse(to_covered_cells_)) step.run(u, u);
  for (std::size_t m = first_level_; m < meshes_.size(); ++m) {
    fill_from_coarser(m, u);
    fill_images(m, u);
  }
}

double Composite::dot(const Column& a, const Column& b) const { return sum_over_leaves(*this, ProductOfColumns{a, b}); }

double Composite::integral(const Column& a) const { return sum_over_leaves(*this, TimesVolume{a}); }

}  // namespace dashi::elliptic
