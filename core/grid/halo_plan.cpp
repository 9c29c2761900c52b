#include <algorithm>
#include <dashi/core/grid/halo_plan.hpp>
#include <set>

namespace dashi {
namespace {

/// Consecutive cells along one axis that copy consecutive cells of one part.
struct Run {
  Index first = 0;
  Index count = 1;
  Index source = 0;
  Index step = 1;
  Index source_part = 0;
  bool reflected = false;
  /// Whether these cells are copies along this axis, rather than the rank's own.
  bool copied = true;
  bool ghost = true;
};

/// Follows one ghost through the boundary rules, as often as a grid thinner than its halo requires.
Run trace_ghost(Index cell, int axis, const Decomposition& decomposition, const std::array<Rule, 2>& rules) {
  const Index size = decomposition.cells[axis];
  Run run{.first = cell, .source = cell};
  while (run.source < 0 || run.source >= size) {
    const bool low = run.source < 0;
    const Rule rule = rules[low ? 0 : 1];
    if (ghosts_hold_state(rule)) break;
    if (rule == Rule::periodic) {
      run.source += low ? size : -size;
    } else {
      run.source = (low ? 0 : 2 * size) - 1 - run.source;
      run.step = -run.step;
      run.reflected = run.reflected != (rule == Rule::reflect);
    }
  }
  run.source_part = decomposition.part_of_cell(axis, std::clamp<Index>(run.source, 0, size - 1));
  return run;
}

bool continues(const Run& run, const Run& next) {
  return next.first == run.first + run.count && next.source == run.source + run.count * run.step &&
         next.step == run.step && next.source_part == run.source_part && next.reflected == run.reflected &&
         next.copied == run.copied;
}

/// The part's own cells, then its ghosts on both sides.
std::vector<Run> runs_along(int axis, Index part, const Decomposition& decomposition, const std::array<Rule, 2>& rules,
                            Index width) {
  const Index lo = decomposition.first_cell(axis, part);
  const Index hi = decomposition.first_cell(axis, part + 1);
  std::vector<Run> runs{
      {.first = lo, .count = hi - lo, .source = lo, .source_part = part, .copied = false, .ghost = false}};
  if (decomposition.cells[axis] == 1) return runs;
  for (const Index side_start : {lo - width, hi}) {
    for (Index cell = side_start; cell < side_start + width; ++cell) {
      Run run = trace_ghost(cell, axis, decomposition, rules);
      run.copied = run.source != cell || run.source_part != part;
      if (cell > side_start && continues(runs.back(), run)) {
        ++runs.back().count;
      } else {
        runs.push_back(run);
      }
    }
  }
  return runs;
}

Transfer combine(const std::array<Run, 3>& runs, const Decomposition& decomposition) {
  Transfer transfer{.target = box_of_size(decomposition.cells)};
  Index3 source_part{};
  for (int axis = 0; axis < 3; ++axis) {
    const Run& run = runs[axis];
    transfer.target = transfer.target.with_range(axis, run.first, run.first + run.count);
    transfer.source_start[axis] = run.source;
    transfer.source_step[axis] = run.step;
    if (run.reflected) transfer.reflections |= parity_of(axis);
    source_part[axis] = run.source_part;
  }
  transfer.source_rank = decomposition.rank_of(source_part);
  return transfer;
}

}  // namespace

std::vector<Transfer> transfers_into(int rank, const Decomposition& decomposition, const Boundaries& boundaries,
                                     const HaloShape& shape) {
  const Index3 part = decomposition.part_of_rank(rank);
  const auto along = [&](int axis) {
    return runs_along(axis, part[axis], decomposition, boundaries[axis], shape.width[axis]);
  };
  std::vector<Transfer> transfers;
  for (const Run& z : along(2)) {
    for (const Run& y : along(1)) {
      for (const Run& x : along(0)) {
        const std::array<Run, 3> runs{x, y, z};
        const bool on_a_face = std::ranges::count_if(runs, &Run::ghost) == 1;
        if (std::ranges::any_of(runs, &Run::copied) && (on_a_face || shape.corners)) {
          transfers.push_back(combine(runs, decomposition));
        }
      }
    }
  }
  return transfers;
}

std::vector<Transfer> transfers_into(const Box& cells, const Decomposition& decomposition,
                                     const Boundaries& boundaries) {
  std::array<std::vector<Run>, 3> runs;
  for (int axis = 0; axis < 3; ++axis) {
    for (Index cell = cells.lo[axis]; cell < cells.hi[axis]; ++cell) {
      const Run run = trace_ghost(cell, axis, decomposition, boundaries[axis]);
      if (!runs[axis].empty() && continues(runs[axis].back(), run)) {
        ++runs[axis].back().count;
      } else {
        runs[axis].push_back(run);
      }
    }
  }
  std::vector<Transfer> transfers;
  for (const Run& z : runs[2]) {
    for (const Run& y : runs[1]) {
      for (const Run& x : runs[0]) transfers.push_back(combine({x, y, z}, decomposition));
    }
  }
  return transfers;
}

std::vector<int> ranks_within_reach(int rank, const Decomposition& decomposition, const HaloShape& shape) {
  const Index3 part = decomposition.part_of_rank(rank);
  std::array<std::set<Index>, 3> near;
  for (int axis = 0; axis < 3; ++axis) {
    const Index parts = decomposition.parts[axis];
    const Index reach = std::min(parts, ceil_div(shape.width[axis], decomposition.cells[axis] / parts));
    for (Index step = -reach; step <= reach; ++step) near[axis].insert((part[axis] + step + parts) % parts);
  }
  std::vector<int> ranks;
  for (const Index z : near[2]) {
    for (const Index y : near[1]) {
      for (const Index x : near[0]) ranks.push_back(decomposition.rank_of({x, y, z}));
    }
  }
  return ranks;
}

}  // namespace dashi
