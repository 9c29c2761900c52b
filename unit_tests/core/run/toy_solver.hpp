// Two diffusing variables, with a time step that depends on the state and faults that a config can switch on.
#pragma once

#include <csignal>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/io/host_copy.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <dashi/core/run/application.hpp>

namespace dashi::toy {

inline const std::vector<Variable> variables{{"u"}, {"w", parity_of(0)}};

template <class Visit>
void for_cells(const Box& box, const Visit& visit) {
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index i = box.lo[0]; i < box.hi[0]; ++i) visit(Index3{i, j, k});
    }
  }
}

class Diffusion : public Solver {
 public:
  Diffusion(const Config& config, const Grid& grid)
      : config_(config),
        grid_(grid),
        now_(make_fields(grid, "dashi::toy::now", 2, Interleave::by_row)),
        next_(make_fields(grid, "dashi::toy::next", 2, Interleave::by_row)),
        halo_(grid, now_, variables, faces_and_corners(2)) {
    if (strikes("allocation") && is_last_rank()) throw std::bad_alloc();
  }

  Fields state() override { return now_; }

  void set_initial_state() override {
    const HostCopy now(now_);
    for_cells(grid_.block.all(), [&](const Index3& cell) {
      const Point at = grid_.block.position(cell);
      now(cell, 0) = static_cast<Real>(3 + std::sin(7 * at[0] + 3 * at[1] + at[2]));
      now(cell, 1) = static_cast<Real>(at[0] + 10 * at[1] + 100 * at[2]);
    });
    now.copy_back();
  }

  void start(bool /*resumed*/) override {}

  double time_step() override {
    const double least = diagnostics().front().value;
    if (!(least > 0)) throw UnphysicalState(fmt::format("u is {}", least));
    return strikes("collapse") ? 1e-12 : 0.004 * least;
  }

  /// Ghosts that hold state drift, so a resume that lost them would show.
  void step(const Step& step) override {
    if (strikes("before_halo") && is_last_rank()) throw std::runtime_error("the toy broke");
    halo_.fill(now_);
    const HostCopy now(now_), next(next_);
    const auto dt = static_cast<Real>(step.dt);
    for_cells(owned_cells(grid_), [&](const Index3& cell) {
      for (int n = 0; n < 2; ++n)
        next(cell, n) = now(cell, n) + dt * (grid_.block.interior.contains(cell) ? spread(now, cell, n) : 1);
    });
    ++steps_;
    for (const double share : {0.5, 1.0}) rows_.push_back({step.time + share * step.dt, path_ += share * step.dt});
    if (strikes("nan") && is_last_rank()) next(grid_.block.interior.lo) = NAN;
    next.copy_back();
    std::swap(now_, next_);
    if (strikes("signal") && is_last_rank()) std::raise(static_cast<int>(config_.integer("fault.signal")));
    if (strikes("exception") && is_last_rank()) throw std::runtime_error("the toy broke");
  }

  std::vector<Diagnostic> diagnostics() override {
    Min<double> least;
    const HostCopy now(now_);
    for_cells(grid_.block.interior, [&](const Index3& cell) { least.add(now(cell)); });
    return {{"least \"u\", anywhere", all_reduce("dashi::toy::least", grid_.comm, least).value()}};
  }

  /// The running sum is in no field, so a resume that lost the memory would show.
  std::vector<TableRows> take_rows() override { return {{"path", {"time", "path"}, std::exchange(rows_, {})}}; }
  std::vector<double> memory() const override { return {path_}; }
  void restore(const std::vector<double>& memory) override { path_ = memory.at(0); }

 private:
  /// Reaches along the diagonals, so edge and corner ghosts count too.
  Real spread(const HostCopy& now, const Index3& cell, int n) const {
    const Index3& reach = grid_.block.interior.lo;
    Real sum = 0;
    for (const Index side : {-1, 1}) {
      sum += now({cell[0] + side * reach[0], cell[1] + side * reach[1], cell[2] + side * reach[2]}, n) - now(cell, n);
    }
    return sum;
  }

  bool strikes(const char* kind) const {
    return config_.text("fault.kind") == kind && steps_ == config_.integer("fault.step");
  }
  bool is_last_rank() const { return grid_.comm.rank() == grid_.comm.size() - 1; }

  const Config& config_;
  const Grid& grid_;
  Fields now_, next_;
  HaloExchange halo_;
  int steps_ = 0;
  double path_ = 0;
  std::vector<std::vector<double>> rows_;
};

inline Application application() {
  Application toy;
  toy.name = "toy";
  toy.variables = variables;
  toy.schema.problem("wave", "A wave");
  toy.schema.problem("walled", "A wave between walls", {{"boundary.y", "reflect"}});
  toy.schema.text("fault.kind", "What goes wrong").defaults_to("none");
  toy.schema.integer("fault.step", "After how many of this process's steps").defaults_to(0);
  toy.schema.integer("fault.signal", "Which signal").defaults_to(SIGTERM);
  toy.ghosts = [](const Config&) { return 2; };
  toy.reals_per_cell = [](const Config&) { return 4.0; };
  toy.make_solver = [](const Config& config, const Grid& grid) { return std::make_unique<Diffusion>(config, grid); };
  return toy;
}

}  // namespace dashi::toy
