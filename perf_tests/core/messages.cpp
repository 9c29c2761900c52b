// What messages and collectives cost. Each rank's partner is half the job away, so on several nodes all messages cross
// the network at once, as halos do.
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/halo.hpp>
#include <dashi/core/reduce/extrema.hpp>
#include <support/benchmarks.hpp>

namespace dashi::perf {
namespace {

/// A checked all-reduce, as a solver makes for its time step.
Workload small_all_reduce(const Job& job, int calls) {
  const auto run = [comm = job.world, calls] {
    for (int call = 0; call < calls; ++call)
      benchmark::DoNotOptimize(all_reduce("dashi::perf::step", comm, MinLoc<>{1, call}));
  };
  return {.run = run, .calls = calls};
}

/// One message each way, with two faces of edge x edge cells. Packing, unpacking and a GPU's staging are timed too.
Workload halo_message(const Job& job, Index edge, int calls) {
  const int pairs = job.world.size() / 2;
  const bool has_partner = job.world.rank() < 2 * pairs;
  const Communicator pair = job.world.split(has_partner ? job.world.rank() % pairs : pairs);
  if (!has_partner) return {.calls = calls};
  constexpr std::array periodic{Rule::periodic, Rule::periodic};
  const Grid grid = make_grid(pair, {{edge, edge, 4}}, {periodic, periodic, periodic}, 1, {1, 1, 2});
  const Fields fields = make_fields(grid, "dashi::perf::faces", 1);
  const auto halo = std::make_shared<HaloExchange>(grid, fields, std::vector<Variable>{{"u"}}, faces_along(2, 1));
  const auto run = [=] {
    for (int call = 0; call < calls; ++call) halo->fill(fields);
  };
  const auto bytes = static_cast<double>(2 * edge * edge * Index{sizeof(Real)});
  return {.run = run, .calls = calls, .figures = [=] { return Figures{{"message_bytes", bytes}}; }};
}

}  // namespace

void add_messages(Suite& suite) {
  if (suite.job().world.size() == 1) return;
  const int calls = suite.job().sizes.name == std::string("tiny") ? 4 : 100;
  suite.add_across_groups("all_reduce", [=](const Job& job) { return small_all_reduce(job, calls); });
  suite.add_across_groups("message/short", [=](const Job& job) { return halo_message(job, 2, calls); });
  suite.add_across_groups("message/long", [](const Job& job) { return halo_message(job, 2 * job.sizes.mhd_edge, 4); });
}

}  // namespace dashi::perf
