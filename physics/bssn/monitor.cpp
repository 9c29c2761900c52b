#include <algorithm>
#include <bit>
#include <cmath>
#include <dashi/physics/bssn/monitor.hpp>
#include <dashi/physics/bssn/sphere.hpp>
#include <dashi/physics/bssn/variables.hpp>

namespace dashi::bssn {
namespace {

/// The longest time between samples, in cells of the level sampled. Waves need twice the grid's own resolution; a
/// puncture is slow, and the shift around it pulls a stray track back.
constexpr double cells_between_waves = 0.5, cells_between_positions = 4;

bool is_due(const Levels& levels, int level, Index step, double cells_between) {
  const double dt = levels.time_step_of(level);
  const double steps = cells_between * levels.grids()[level].geometry.smallest_spacing() / dt;
  const auto interval = std::bit_floor(static_cast<std::uint64_t>(std::clamp(steps + 1e-6, 1.0, 1e6)));
  return step % static_cast<Index>(interval) == 0;
}

/// The finest level for which holds(grid, margin), or -1. The margin keeps stencils off interpolated ghosts.
template <class Holds>
int finest_level(const Hierarchy& grids, const Holds& holds) {
  int level = static_cast<int>(grids.size()) - 1;
  for (; level >= 0; --level) {
    const Index3& ghosts = grids[level].block.interior.lo;
    if (holds(grids[level], level == 0 ? 0 : std::max({ghosts[0], ghosts[1], ghosts[2]}))) break;
  }
  return level;
}

struct Track {
  static constexpr std::size_t numbers = 7;
  double time = 0;
  Point position{}, velocity{};

  std::vector<double> row() const {
    return {time, position[0], position[1], position[2], velocity[0], velocity[1], velocity[2]};
  }
  static Track from_row(const double* row) { return {row[0], {row[1], row[2], row[3]}, {row[4], row[5], row[6]}}; }

  /// -1 once it has left the domain.
  int level(const Hierarchy& grids) const {
    return finest_level(grids, [&](const Grid& grid, Index margin) { return reaches(grid, position, margin); });
  }

  /// The trapezoidal rule. It predicts with the old velocity, and corrects twice: once leaves five times the error.
  void advance(const Grid& grid, const ConstFields& state, double to) {
    const double dt = to - std::exchange(time, to);
    for (int axis = 0; axis < 3; ++axis) position[axis] += dt * velocity[axis];
    for (int correction = 0; correction < 2 && reaches(grid, position); ++correction) {
      const std::vector<double> shift = Interpolator(grid, {&position, 1}).values(state, variables(), var::beta, 3);
      for (int axis = 0; axis < 3; ++axis) {
        const double earlier = std::exchange(velocity[axis], 0 - shift[axis]);
        position[axis] += dt / 2 * (velocity[axis] - earlier);
      }
    }
  }
};

class Monitor final : public Observer {
 public:
  Monitor(std::vector<double> radii, const std::vector<Point>& punctures) : radii_(std::move(radii)) {
    for (const Point& position : punctures) tracks_.push_back({0, position, {}});
  }

  void start(Levels& levels, bool resumed) override {
    const Hierarchy& grids = levels.grids();
    for (const double radius : radii_) {
      const int level =
          finest_level(grids, [&](const Grid& grid, Index margin) { return Sphere::fits(grid, radius, margin); });
      spheres_.push_back({Sphere(grids.at(level), radius), level});
      std::vector<std::string> columns = Sphere::columns();
      columns.insert(columns.begin(), "time");
      tables_.push_back({fmt::format("waves_r{}", radius), columns, {}});
    }
    for (std::size_t n = 0; n < tracks_.size(); ++n) {
      tables_.push_back({fmt::format("puncture_{}", n), {"time", "x", "y", "z", "v_x", "v_y", "v_z"}, {}});
    }
    if (resumed || tables_.empty()) return;
    levels.fill_ghosts(0);
    for (std::size_t n = 0; n < spheres_.size(); ++n) measure(levels, n, 0);
    for (std::size_t n = 0; n < tracks_.size(); ++n) {
      if (const int level = tracks_[n].level(grids); level >= 0) follow(levels, n, level, 0);
    }
  }

  void after_step(Levels& levels, int level, double time, Index step) override {
    bool is_filled = false;
    const auto fill_halo = [&] {
      if (!std::exchange(is_filled, true)) levels.fill_halo(level);
    };
    for (std::size_t n = 0; n < spheres_.size(); ++n) {
      if (spheres_[n].level != level || !is_due(levels, level, step, cells_between_waves)) continue;
      fill_halo();
      measure(levels, n, time);
    }
    if (!is_due(levels, level, step, cells_between_positions)) return;
    for (std::size_t n = 0; n < tracks_.size(); ++n) {
      // A track that has just left a finer level has been at this time already.
      const bool is_behind = time - tracks_[n].time > 1e-6 * levels.time_step_of(level);
      if (!is_behind || tracks_[n].level(levels.grids()) != level) continue;
      fill_halo();
      follow(levels, n, level, time);
    }
  }

  std::vector<TableRows> take_rows() override {
    std::vector<TableRows> taken;
    taken.reserve(tables_.size());
    for (TableRows& table : tables_) taken.push_back({table.name, table.columns, std::exchange(table.rows, {})});
    return taken;
  }

  std::vector<double> memory() const override {
    std::vector<double> numbers;
    for (const Track& track : tracks_) std::ranges::copy(track.row(), std::back_inserter(numbers));
    return numbers;
  }

  void restore(const std::vector<double>& numbers) override {
    tracks_.clear();
    for (std::size_t at = 0; at + Track::numbers <= numbers.size(); at += Track::numbers) {
      tracks_.push_back(Track::from_row(&numbers[at]));
    }
  }

 private:
  void measure(const Levels& levels, std::size_t sphere, double time) {
    std::vector<double> row = spheres_[sphere].sphere.measure(levels.state_of(spheres_[sphere].level));
    row.insert(row.begin(), time);
    tables_[sphere].rows.push_back(std::move(row));
  }

  void follow(const Levels& levels, std::size_t track, int level, double time) {
    tracks_[track].advance(levels.grids()[level], levels.state_of(level), time);
    tables_[spheres_.size() + track].rows.push_back(tracks_[track].row());
  }

  struct SphereOnLevel {
    Sphere sphere;
    int level;
  };
  std::vector<double> radii_;
  std::vector<SphereOnLevel> spheres_;
  std::vector<Track> tracks_;
  /// Those of the spheres, then those of the tracks.
  std::vector<TableRows> tables_;
};

}  // namespace

std::unique_ptr<Observer> make_monitor(std::vector<double> radii, const std::vector<Point>& punctures) {
  return std::make_unique<Monitor>(std::move(radii), punctures);
}

void check_radii(const Config& config, const std::string& key, const Grid& grid) {
  const std::vector<double> radii = config.reals(key);
  for (const double radius : radii) {
    if (std::ranges::count(radii, radius) > 1) config.refuse(key, fmt::format("{} is listed twice", radius));
    for (int axis = 0; axis < 3; ++axis) {
      if (grid.geometry.active(axis)) continue;
      config.refuse(key, fmt::format("a sphere needs three dimensions, and {} has one cell", axis_names[axis]));
    }
    if (!Sphere::fits(grid, radius, 0)) {
      config.refuse(key, fmt::format("the sphere of radius {} about the origin does not fit in the domain and its "
                                     "mirror images",
                                     radius));
    }
  }
}

}  // namespace dashi::bssn
