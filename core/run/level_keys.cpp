#include <algorithm>
#include <cmath>
#include <dashi/core/run/level_keys.hpp>

namespace dashi {
namespace {

/// One axis of a level's box, within the level before.
struct LevelAxis {
  const Config& level;
  const Grid& parent;
  const std::string& parent_name;
  int axis;

  double face(double cell) const { return parent.geometry.min[axis] + cell * parent.geometry.spacing(axis); }

  [[noreturn]] void refuse(const std::string& cause) const {
    level.refuse("half_width", fmt::format("along {}, {}", axis_names[axis], cause));
  }

  /// In the parent's cells, rounded outwards. As doubles, which hold a box of any size.
  std::pair<double, double> wanted() const {
    const std::vector<double> widths = level.reals("half_width");
    if (widths.size() == 2) level.refuse("half_width", "give one number, or three for x, y and z");
    const double width = widths[widths.size() == 1 ? 0 : axis];
    const double centre = level.reals("centre")[axis];
    const auto cell = [&](double x) { return (x - parent.geometry.min[axis]) / parent.geometry.spacing(axis); };
    // A face that is meant to lie on a cell's face must not move a whole cell by rounding.
    constexpr double slack = 1e-6;
    return {std::floor(cell(centre - width) + slack), std::ceil(cell(centre + width) - slack)};
  }

  std::pair<Index, Index> cells() const {
    const auto [low, high] = wanted();
    const auto size = static_cast<double>(parent.geometry.size[axis]);
    const std::array<Rule, 2>& rules = parent.boundaries[axis];
    const std::string span = fmt::format("the box [{:g}, {:g}]", face(low), face(high));
    const std::string around = fmt::format("{}, [{:g}, {:g}]", parent_name, face(0), face(size));
    if (high <= low) refuse("the box is too thin to cover a cell of " + parent_name);
    if (rules[0] == Rule::periodic && high - low >= size) return {0, parent.geometry.size[axis]};
    if (high <= 0 || low >= size) refuse(fmt::format("{} lies outside {}", span, around));
    if (rules[0] == Rule::periodic && (low < 0 || high > size)) {
      refuse(fmt::format("{} crosses a periodic face of {}: keep it inside, or cover the whole axis", span, around));
    }
    const Index ghosts = parent.block.interior.lo[axis];
    const auto margin = static_cast<double>(nesting_margin(ghosts, interpolation_points(parent)));
    if ((ghosts_hold_state(rules[0]) && low < margin) || (ghosts_hold_state(rules[1]) && high > size - margin)) {
      refuse(
          fmt::format("{} must stay {} cells ({:g}) inside {}, to take its ghosts from there. Levels are listed "
                      "from the coarsest to the finest",
                      span, margin, margin * parent.geometry.spacing(axis), around));
    }
    return {static_cast<Index>(std::max(low, 0.0)), static_cast<Index>(std::min(high, size))};
  }
};

}  // namespace

void add_refinement_keys(Schema& keys) {
  Schema level;
  level.real("half_width", "From the centre to the faces: one number, or three for x, y and z")
      .above(0)
      .list(1, 3)
      .required();
  level.real("centre", "Of the box").list(3, 3).defaults_to("[0, 0, 0]");
  keys.records("refinement.levels", "Nested boxes, the largest first, each twice as fine as the one before", level)
      .list(0, 20)
      .frozen();
}

Hierarchy hierarchy_of(const Config& config, const Grid& domain, const Index3& parts) {
  Hierarchy grids{domain};
  for (const Config& level : config.records("refinement.levels")) {
    const Grid parent = grids.back();
    const std::string parent_name = grids.size() == 1 ? "the domain" : fmt::format("level {}", grids.size() - 1);
    Box cells = parent.geometry.cells();
    for (int axis = 0; axis < 3; ++axis) {
      if (!parent.geometry.active(axis)) continue;
      const auto [low, high] = LevelAxis{level, parent, parent_name, axis}.cells();
      cells = cells.with_range(axis, low, high);
    }
    try {
      grids.push_back(refined(parent, cells, parts));
    } catch (const InputError& error) {
      level.refuse("half_width", fmt::format("level {}: {}", grids.size(), error.what()));
    }
  }
  return grids;
}

}  // namespace dashi
