// Whole BSSN steps and the diagnostics, on punctures. A name ends in nx, ny, nz and the order.
#include <cmath>
#include <dashi/physics/bssn/application.hpp>
#include <dashi/physics/bssn/variables.hpp>
#include <support/benchmarks.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

/// The stages read 1, 2, 3 and 2 states and write 1, 1, 2 and 1; four more numbers are written and read once.
constexpr Index bssn_step_reals = 13 * bssn::var::count + 8;

/// Counted only at order 4 in 3-D; see docs/bssn.md.
Index bssn_step_flops(const Index3& cells, int order) {
  return order == 4 && std::min({cells[0], cells[1], cells[2]}) > 1 ? 4 * 3950 : 0;
}

std::shared_ptr<const Simulation> make_binary(const Communicator& comm, const Index3& cells, const Index3& parts,
                                              int order, bool periodic) {
  const std::string keys = fmt::format(
      "problem: punctures, punctures: [{{mass: 0.5, position: [0, 0, 0.5]}}, {{mass: 0.5, position: [0, 0, -0.5]}}], "
      "bssn: {{order: {0}}}, domain: {{periodic: {{x: {1}, y: {1}, z: {1}}}}}",
      order, periodic);
  return std::make_shared<Simulation>(bssn::application(), keys, comm, cells, parts);
}

Workload binary_step(const Communicator& comm, const Index3& cells, const Index3& parts, int order, bool periodic) {
  const auto binary = make_binary(comm, cells, parts, order, periodic);
  return work_on_cells([=] { binary->step(); }, binary->cells(), bssn_step_reals, bssn_step_flops(cells, order));
}

Workload bssn_diagnostics(const Job& job) {
  const auto binary = make_binary(job.group, cube(job.sizes.bssn_edge), {}, 4, false);
  // All but the gauge variables are read; seven constraints are written and read back.
  return work_on_cells([=] { binary->solver->diagnostics(); }, binary->cells(), bssn::var::beta + 2 * 7, 0);
}

/// Levels of as many cells each, on a mirror in z.
Workload refined_step(const Job& job, const Index3& cells, int order, int finer_levels) {
  const auto width = [&](int axis, int level) { return std::ldexp(static_cast<double>(cells[axis]) / 4, -level); };
  std::string levels;
  for (int level = 1; level <= finer_levels; ++level)
    levels += fmt::format("{{half_width: [{}, {}, {}]}}, ", width(0, level) / 2, width(1, level) / 2, width(2, level));
  const std::string keys = fmt::format(
      "problem: punctures, bssn: {{order: {0}}}, boundary: {{z: [reflect, radiative]}}, refinement: {{levels: [{1}]}}, "
      "grid: {{x_min: -{2}, x_max: {2}, y_min: -{3}, y_max: {3}, z_min: 0, z_max: {4}}}",
      order, levels, width(0, 0) / 2, width(1, 0) / 2, width(2, 0));
  const auto run = std::make_shared<const Simulation>(bssn::application(), keys, job.group, cells);
  Index updates = 0;
  for (int level = 0; level <= finer_levels; ++level)
    updates += run->solver->steps_of(level) * run->setup.levels[level].block.interior.cell_count();
  return work_on_cells([=] { run->step(); }, updates, bssn_step_reals, bssn_step_flops(cells, order));
}

using Adder = void (Suite::*)(const std::string&, const Prepare&);

void add_binary(Suite& suite, Adder add, const Index3& cells, int order, bool periodic) {
  (suite.*add)(fmt::format("{}/{}", name_with(periodic ? "bssn/step_periodic" : "bssn/step_radiative", cells), order),
               [=](const Job& job) { return binary_step(job.group, cells, {}, order, periodic); });
}

void add_refined(Suite& suite, Adder add, const Index3& cells, int order, int finer_levels) {
  (suite.*add)(fmt::format("{}/{}/{}", name_with("bssn/step_refined", cells), order, finer_levels),
               [=](const Job& job) { return refined_step(job, cells, order, finer_levels); });
}

}  // namespace

Workload bssn_step(const Communicator& comm, const Index3& cells, const Index3& parts) {
  return binary_step(comm, cells, parts, 4, true);
}

void add_bssn(Suite& suite) {
  const Index edge = suite.job().sizes.bssn_edge;
  const Index level_edge = std::max<Index>(24, 2 * edge / 3);
  add_binary(suite, &Suite::add, cube(edge), 4, false);
  add_refined(suite, &Suite::add, {level_edge, level_edge, level_edge / 2}, 4, 1);
  suite.add(name_with("bssn/diagnostics", cube(edge)) + "/4", bssn_diagnostics);

  constexpr Adder extra = &Suite::add_extra;
  for (const Index other : {96, 64, 150}) add_binary(suite, extra, cube(other), 4, false);
  for (const int order : {6, 8}) add_binary(suite, extra, cube(edge), order, false);
  for (const Index3& cells : {cube(edge), cube(37), Index3{700, 700, 1}, Index3{1000, 1, 1}})
    add_binary(suite, extra, cells, 4, true);
  const auto add_with_uniform = [&](const Index3& cells, int order, int finer_levels) {
    for (const int levels : {0, finer_levels}) add_refined(suite, extra, cells, order, levels);
  };
  add_with_uniform({96, 96, 48}, 4, 2);
  add_with_uniform({96, 96, 48}, 6, 2);
  add_with_uniform({96, 96, 24}, 4, 3);
  add_with_uniform({48, 48, 24}, 4, 4);
  add_with_uniform({76, 52, 34}, 4, 3);
}

}  // namespace dashi::perf
