#include <algorithm>
#include <dashi/core/refine/subcycling.hpp>
#include <stdexcept>

namespace dashi {

// With K the coarse rates times the step, the dense output is u(s) = y + sum of b_n(s) K_n, and 4 (K3 - K2) is the part
// of its third derivative that the fine stages 2 and 3 see with opposite signs. Everything is scaled by 3, so that all
// sums are exact and a weight that should vanish does.
Blend stage_blend(double start, double length, int stage) {
  const double s = start, h = length;
  constexpr std::array<std::array<double, 3>, 4> cubics{{{3, -4.5, 2}, {0, 3, -2}, {0, 3, -2}, {0, -1.5, 2}}};
  constexpr std::array<double, 4> stiff_part{0, -12, 12, 0};
  std::array<double, 4> of_rate{};
  for (int n = 0; n < 4; ++n) {
    const auto [c1, c2, c3] = cubics[n];
    const double u = s * (c1 + s * (c2 + s * c3));
    const double du = c1 + s * (2 * c2 + 3 * s * c3), ddu = 2 * c2 + 6 * s * c3, dddu = 6 * c3;
    const auto midpoint_rate = [&](double sign) {
      return du + h / 2 * ddu + h * h / 8 * (dddu + sign * stiff_part[n]);
    };
    const std::array<double, 4> change{0, h / 2 * du, h / 2 * midpoint_rate(-1), h * midpoint_rate(1)};
    of_rate[n] = u + change.at(stage);
  }
  // K1 = 2 (Y1 - y), K2 = 2 (Y2 - y), K3 = Y3 - y and K4 = 6 (end - y) - K1 - 2 K2 - 2 K3.
  const auto [k1, k2, k3, k4] = of_rate;
  return {2 * (k1 - k4) / 3, 2 * (k2 - 2 * k4) / 3, (k3 - 2 * k4) / 3, 2 * k4};
}

std::vector<Index> steps_of_levels(Index levels, double finest_share) {
  Index doublings = 0;
  while (doublings + 1 < levels && finest_share * static_cast<double>(Index{2} << doublings) <= 1) ++doublings;
  std::vector<Index> steps(levels, 1);
  for (Index level = levels - doublings; level < levels; ++level) steps[level] = 2 * steps[level - 1];
  return steps;
}

Subcycling::Subcycling(const Hierarchy& grids, std::vector<Level*> levels, const std::vector<Variable>& variables,
                       std::vector<Index> steps)
    : levels_(std::move(levels)), steps_(std::move(steps)) {
  if (grids.empty() || levels_.size() != grids.size() || steps_.size() != grids.size() || steps_[0] != 1) {
    throw std::invalid_argument("Subcycling: each grid needs a level and a number of steps, the first of them 1");
  }
  for (std::size_t n = 1; n < grids.size(); ++n) {
    if (steps_[n] < 1 || steps_[n] % steps_[n - 1] != 0) {
      throw std::invalid_argument("Subcycling: a level's steps do not divide those of the coarser one");
    }
    const FieldsOnGrid coarse{grids[n - 1], levels_[n - 1]->input(0)}, fine{grids[n], levels_[n]->input(0)};
    const int points = interpolation_points(grids[n]);
    links_.push_back({Prolongation(coarse, fine, variables, points, FineCells::ghosts, runge_kutta_stages + 1),
                      Restriction(coarse, fine, variables, points)});
  }
}

void Subcycling::step(double time, double dt, const AfterStep& after_step) { advance(0, 0, time, dt, after_step); }

// NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels.
void Subcycling::advance(int level, Index number, double time, double dt, const AfterStep& after_step) {
  Level& mine = *levels_[level];
  Link* const outer = level > 0 ? &links_[level - 1] : nullptr;
  Link* const inner = level < std::ssize(links_) ? &links_[level] : nullptr;
  const auto steps = static_cast<double>(steps_[level]);
  const Index in_outer_step = level > 0 ? steps_[level] / steps_[level - 1] : 1;
  const double length = 1 / static_cast<double>(in_outer_step);
  const double start = static_cast<double>(number % in_outer_step) * length;

  for (int stage = 0; stage < runge_kutta_stages; ++stage) {
    const Fields input = mine.input(stage);
    if (outer != nullptr) {
      outer->ghosts.blend(stage_blend(start, length, stage), input);
      mine.adjust_ghosts(input);
    }
    if (inner != nullptr) inner->ghosts.keep(stage, input);
    mine.run_stage(stage, dt / steps);
  }
  if (outer != nullptr) outer->progress = start + length;

  if (inner != nullptr) {
    inner->ghosts.keep(runge_kutta_stages, mine.input(0));
    const Index substeps = steps_[level + 1] / steps_[level];
    for (Index n = 0; n < substeps; ++n) advance(level + 1, number * substeps + n, time, dt, after_step);
    restrict_into(level);
    inner->progress = 0;
  }
  if (after_step) after_step(level, time + static_cast<double>(number + 1) / steps * dt, number + 1);
}

// Up to the very edge, although that reads ghosts. Were the outermost covered cells left to the coarse level, short
// waves would grow there unless dissipation held them.
void Subcycling::restrict_into(int level) {
  fill_ghosts_of(level + 1);
  links_[level].restriction.apply(levels_[level + 1]->input(0), levels_[level]->input(0));
}

void Subcycling::restrict_all() {
  for (int level = static_cast<int>(links_.size()) - 1; level >= 0; --level) restrict_into(level);
}

void Subcycling::fill_ghosts_of(int level) {
  Level& mine = *levels_[level];
  if (level > 0) {
    Link& outer = links_[level - 1];
    if (outer.progress > 0) {
      outer.ghosts.blend(stage_blend(outer.progress, 0, 0), mine.input(0));
    } else {
      outer.ghosts.apply(levels_[level - 1]->input(0), mine.input(0));
    }
    mine.adjust_ghosts(mine.input(0));
  }
  mine.fill_halo();
}

void Subcycling::fill_ghosts(int level) {
  for (int n = level; n < std::ssize(levels_); ++n) fill_ghosts_of(n);
}

double Subcycling::seconds_waited() const {
  double seconds = 0;
  for (const Link& link : links_) seconds += link.ghosts.seconds_waited() + link.restriction.seconds_waited();
  return seconds;
}

}  // namespace dashi
