#include <algorithm>
#include <cmath>
#include <dashi/core/comm/gather.hpp>
#include <dashi/core/comm/messages.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/solve/transfer.hpp>
#include <utility>

namespace dashi::elliptic {
namespace {

template <class T>
Kokkos::View<T*, Memory> uploaded(const std::string& label, const std::vector<T>& items) {
  const Kokkos::View<T*, Memory> view(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), items.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

template <class Visit>
void visit_on_host(const Box& box, const Visit& visit) {
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index i = box.lo[0]; i < box.hi[0]; ++i) visit(Index3{i, j, k});
    }
  }
}

void run_copies(const Exec& exec, const Kokkos::View<Gather::Copy*, Memory>& copies, const Column& source,
                const Column& target) {
  for_each(
      "dashi::elliptic::gather", exec, copies,
      KOKKOS_LAMBDA(Index n) { target(copies(n).to) = copies(n).factor * source(copies(n).from); });
}

void place_box(const Exec& exec, const Layout& from, const Column& source, const Layout& to, const Column& target) {
  for_each(
      "dashi::elliptic::place", exec, from.box, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const Index3 cell{i, j, k};
        target(to(cell)) = source(from(cell));
      });
}

using CellsByRank = std::vector<std::vector<Index3>>;

/// Sends each rank the cells asked of it, and returns those that each asks of this one.
CellsByRank swap_requests(const Communicator& comm, const CellsByRank& asked) {
  std::vector<std::uint64_t> sent(comm.size());
  std::ranges::transform(asked, sent.begin(), std::ranges::size);
  const std::vector<std::uint64_t> received = swap_counts("dashi::elliptic::plan", comm, sent);
  Messages messages(comm, "dashi::elliptic::plan");
  CellsByRank owed(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    owed[rank].resize(received[rank]);
    if (received[rank] > 0) messages.receive(std::as_writable_bytes(std::span(owed[rank])), rank);
    if (sent[rank] > 0) messages.send(std::as_bytes(std::span(asked[rank])), rank);
  }
  messages.wait();
  return owed;
}

/// A stencil along one axis of a box. The taps count places in `cells`, which lists every cell that they read.
struct AxisPlan {
  std::vector<Index> cells;
  std::vector<std::vector<Tap>> rows;

  AxisPlan(const Box& box, int axis, const Stencil& stencil) {
    for (Index cell = box.lo[axis]; cell < box.hi[axis]; ++cell) {
      for (const Tap& tap : rows.emplace_back(stencil(axis, cell))) cells.push_back(tap.cell);
    }
    std::ranges::sort(cells);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    for (std::vector<Tap>& row : rows) {
      for (Tap& tap : row) tap.cell = std::ranges::lower_bound(cells, tap.cell) - cells.begin();
    }
  }
};
using BoxPlan = std::array<AxisPlan, 3>;

/// The shape of a box's values once `passes` axes have been turned from source cells to target cells.
Box shape_after(const BoxPlan& plan, int passes) {
  Box box;
  for (int axis = 0; axis < 3; ++axis)
    box.hi[axis] = axis < passes ? std::ssize(plan[axis].rows) : std::ssize(plan[axis].cells);
  return box;
}

/// The matrix of one pass, for all boxes end to end.
SparseMatrix assemble_pass(const std::vector<BoxPlan>& plans, int axis) {
  std::size_t rows = 0;
  std::size_t widest = 0;
  for (const BoxPlan& plan : plans) {
    rows += shape_after(plan, axis + 1).cell_count();
    for (const std::vector<Tap>& row : plan[axis].rows) widest = std::max(widest, row.size());
  }
  std::vector<int> row_starts{0};
  std::vector<int> columns;
  std::vector<double> values;
  row_starts.reserve(rows + 1);
  columns.reserve(rows * widest);
  values.reserve(rows * widest);
  Layout input;
  for (const BoxPlan& plan : plans) {
    input = {shape_after(plan, axis), input.end()};
    visit_on_host(shape_after(plan, axis + 1), [&](Index3 cell) {
      const std::vector<Tap>& row = plan[axis].rows[std::exchange(cell[axis], 0)];
      const Index first = input(cell);
      const Index stride = input.strides()[axis];
      for (const Tap& tap : row) {
        columns.push_back(static_cast<int>(first + tap.cell * stride));
        values.push_back(tap.weight);
      }
      row_starts.push_back(static_cast<int>(columns.size()));
    });
  }
  return {uploaded("dashi::elliptic::row_starts", row_starts), uploaded("dashi::elliptic::columns", columns),
          uploaded("dashi::elliptic::weights", values), static_cast<int>(input.end())};
}

/// The mesh's cells and all their images.
Box cells_and_images(const Mesh& mesh) {
  constexpr Index far = 1 << 18;
  Box box = mesh.geometry.cells();
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.beyond[axis][0] != Beyond::coarser_level) box.lo[axis] -= far;
    if (mesh.beyond[axis][1] != Beyond::coarser_level) box.hi[axis] += far;
  }
  return box;
}

Gather::Wish wish_for_image(const Mesh& mesh, const Index3& cell, Index to, const Point& centre) {
  Gather::Wish wish{cell, to};
  Point near{};
  Point far{};
  bool falls_off = false;
  for (int axis = 0; axis < 3; ++axis) {
    const Tap image = mesh.image(axis, cell[axis]);
    wish.cell[axis] = image.cell;
    wish.factor *= image.weight;
    const bool is_outside = image.cell != cell[axis] && mesh.beyond[axis][cell[axis] < 0 ? 0 : 1] == Beyond::fall_off;
    near[axis] = mesh.geometry.centre(axis, image.cell) - centre[axis];
    far[axis] = is_outside ? mesh.geometry.centre(axis, cell[axis]) - centre[axis] : near[axis];
    falls_off = falls_off || is_outside;
  }
  if (falls_off) wish.factor *= std::hypot(near[0], near[1], near[2]) / std::hypot(far[0], far[1], far[2]);
  return wish;
}

}  // namespace

Gather::Gather(const Grid& home, const Mesh& source, const std::vector<Wish>& wishes)
    : exec_(home.exec), comm_(home.comm) {
  const Decomposition& split = source.decomposition;
  std::vector<Copy> local;
  local.reserve(wishes.size());
  CellsByRank asked(comm_.size());
  std::vector<std::vector<Copy>> arriving(comm_.size());
  for (const auto& [cell, to, factor] : wishes) {
    if (source.interior.contains(cell)) {
      local.push_back({static_cast<int>(source.layout(cell)), static_cast<int>(to), factor});
      continue;
    }
    const int owner =
        split.rank_of({split.part_of_cell(0, cell[0]), split.part_of_cell(1, cell[1]), split.part_of_cell(2, cell[2])});
    asked[owner].push_back(cell);
    arriving[owner].push_back({0, static_cast<int>(to), factor});
  }
  const CellsByRank owed = swap_requests(comm_, asked);

  std::vector<Copy> packs;
  std::vector<Copy> unpacks;
  for (int rank = 0; rank < comm_.size(); ++rank) {
    if (!owed[rank].empty()) outgoing_.messages.emplace_back(rank, owed[rank].size());
    if (!asked[rank].empty()) incoming_.messages.emplace_back(rank, asked[rank].size());
    for (const Index3& cell : owed[rank]) {
      packs.push_back({static_cast<int>(source.layout(cell)), static_cast<int>(packs.size()), 1});
    }
    for (const Copy& copy : arriving[rank]) unpacks.push_back({static_cast<int>(unpacks.size()), copy.to, copy.factor});
  }
  local_ = uploaded("dashi::elliptic::local_copies", local);
  outgoing_.copies = uploaded("dashi::elliptic::packs", packs);
  incoming_.copies = uploaded("dashi::elliptic::unpacks", unpacks);
  outgoing_.buffer = Column("dashi::elliptic::outgoing", packs.size());
  incoming_.buffer = Column("dashi::elliptic::incoming", unpacks.size());
}

void Gather::run(const Column& source, const Column& target) const {
  if (outgoing_.messages.empty() && incoming_.messages.empty()) return run_copies(exec_, local_, source, target);
  run_copies(exec_, outgoing_.copies, source, outgoing_.buffer);
  // On a CPU these are the buffers themselves.
  const auto sent = Kokkos::create_mirror_view(outgoing_.buffer);
  const auto received = Kokkos::create_mirror_view(incoming_.buffer);
  Kokkos::deep_copy(sent, outgoing_.buffer);
  Messages messages(comm_, "dashi::elliptic::gather");
  for (double* next = received.data(); const auto& [rank, length] : incoming_.messages) {
    messages.receive(std::as_writable_bytes(std::span(next, length)), rank);
    next += length;
  }
  for (const double* next = sent.data(); const auto& [rank, length] : outgoing_.messages) {
    messages.send(std::as_bytes(std::span(next, length)), rank);
    next += length;
  }
  run_copies(exec_, local_, source, target);
  messages.wait();
  Kokkos::deep_copy(incoming_.buffer, received);
  run_copies(exec_, incoming_.copies, incoming_.buffer, target);
}

Resample::Resample(const Grid& home, const Mesh& source, const Layout& target, std::vector<Box> boxes,
                   const Stencil& stencil)
    : exec_(home.exec), target_(target), boxes_(std::move(boxes)) {
  std::erase_if(boxes_, [](const Box& box) { return box.empty(); });
  std::vector<BoxPlan> plans;
  std::vector<Gather::Wish> wishes;
  for (const Box& box : boxes_) {
    plans.push_back({AxisPlan(box, 0, stencil), AxisPlan(box, 1, stencil), AxisPlan(box, 2, stencil)});
    const BoxPlan& plan = plans.back();
    wishes.reserve(wishes.size() + shape_after(plan, 0).cell_count());
    for (const Index k : plan[2].cells) {
      for (const Index j : plan[1].cells) {
        for (const Index i : plan[0].cells) wishes.push_back({{i, j, k}, std::ssize(wishes)});
      }
    }
  }
  gather_.emplace(home, source, wishes);
  for (int axis = 0; axis < 3; ++axis) passes_[axis] = assemble_pass(plans, axis);
  buffers_ = {Column("dashi::elliptic::resample", std::max(passes_[0].column_count, passes_[1].row_count())),
              Column("dashi::elliptic::resample", std::max(passes_[0].row_count(), passes_[2].row_count()))};
}

void Resample::run(const Column& source, const Column& target) const {
  gather_->run(source, buffers_[0]);
  if (boxes_.empty()) return;
  for (int axis = 0; axis < 3; ++axis) multiply(exec_, passes_[axis], buffers_[axis % 2], buffers_[1 - axis % 2]);
  Layout packed;
  for (const Box& box : boxes_) {
    packed = {box, packed.end()};
    place_box(exec_, packed, buffers_[1], target_, target);
  }
}

Gather gather_images(const Grid& home, const Mesh& mesh, const Layout& target, const std::vector<Box>& boxes,
                     const Point& centre) {
  std::vector<Gather::Wish> wishes;
  for (const Box& box : boxes) {
    visit_on_host(intersection(box, cells_and_images(mesh)),
                  [&](const Index3& cell) { wishes.push_back(wish_for_image(mesh, cell, target(cell), centre)); });
  }
  return {home, mesh, wishes};
}

std::vector<Box> parts_on_coarser_level(const Mesh& mesh, const std::vector<Box>& boxes) {
  std::vector<Box> parts;
  for (const Box& box : boxes) std::ranges::copy(difference(box, cells_and_images(mesh)), std::back_inserter(parts));
  return parts;
}

Stencil interpolating(const Mesh& source, const Geometry& target, Index points) {
  return [=](int axis, Index cell) { return source.interpolation(axis, target.centre(axis, cell), points); };
}

}  // namespace dashi::elliptic
