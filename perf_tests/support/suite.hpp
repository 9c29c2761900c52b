// The list of benchmarks, and its passage through Google Benchmark.
#pragma once

#include <benchmark/benchmark.h>

#include <optional>
#include <set>
#include <support/job.hpp>
#include <support/workload.hpp>

namespace dashi::perf {

/// Allocates and fills a benchmark's data. Every rank calls it.
using Prepare = std::function<Workload(const Job&)>;

class Suite {
 public:
  explicit Suite(Job job) : job_(std::move(job)) {}

  const Job& job() const { return job_; }

  /// A benchmark that each group runs by itself. Of several with one name, the first counts.
  void add(const std::string& name, const Prepare& prepare) { insert({name, prepare, true, true}); }
  /// The same, but run only when --benchmark_filter asks for it.
  void add_extra(const std::string& name, const Prepare& prepare) { insert({name, prepare, false, true}); }
  /// A benchmark whose messages pass between groups.
  void add_across_groups(const std::string& name, const Prepare& prepare) { insert({name, prepare, true, false}); }

  /// Registers the whole list once for each round. Repetitions in a row would miss noise that drifts, and the library's
  /// own shuffle differs from rank to rank.
  void register_rounds(int rounds, bool with_extras);

  /// Why benchmarks were skipped, such as a grid that these ranks cannot split.
  const std::set<std::string>& refusals() const { return refusals_; }

 private:
  struct Entry {
    std::string name;
    Prepare prepare;
    bool by_default;
    bool by_group;
  };

  void insert(const Entry& entry);
  void run(benchmark::State& state, const Entry& entry, int turn);
  double bandwidth(Limit limit);

  Job job_;
  std::vector<Entry> entries_;
  /// Kept while the library calls one registration again and again to choose its iterations.
  std::optional<Workload> work_;
  int turn_of_work_ = -1;
  std::map<Limit, double> bandwidths_;
  std::set<std::string> refusals_;
};

}  // namespace dashi::perf
