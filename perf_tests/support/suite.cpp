#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/collectively.hpp>
#include <support/benchmarks.hpp>
#include <support/timing.hpp>

namespace dashi::perf {
namespace {

/// A size may be refused by some groups only, and all ranks must then throw.
Workload prepare_everywhere(const Job& job, const std::string& name, const Prepare& prepare) {
  Workload work;
  std::string refusal;
  try {
    work = prepare(job);
  } catch (const InputError& error) {
    refusal = error.what();
  }
  collectively(job.world, [&] {
    if (!refusal.empty()) throw InputError(name + ": " + refusal);
  });
  return work;
}

}  // namespace

void Suite::insert(const Entry& entry) {
  if (std::ranges::find(entries_, entry.name, &Entry::name) == entries_.end()) entries_.push_back(entry);
}

void Suite::register_rounds(int rounds, bool with_extras) {
  int turn = 0;
  for (int round = 0; round < rounds; ++round) {
    for (const Entry& entry : entries_) {
      if (!entry.by_default && !with_extras) continue;
      const auto function = [this, &entry, turn = turn++](benchmark::State& state) { run(state, entry, turn); };
      auto* registered = benchmark::RegisterBenchmark(entry.name, function)->Unit(benchmark::kMillisecond);
      // All ranks then see the same times, and so choose the same number of iterations.
      if (job_.world.size() > 1) registered->UseManualTime();
    }
  }
}

double Suite::bandwidth(Limit limit) {
  if (!bandwidths_.contains(limit))
    bandwidths_[limit] = bandwidth_of(job_, limit == Limit::read ? read_stream(job_) : triad_stream(job_));
  return bandwidths_[limit];
}

void Suite::run(benchmark::State& state, const Entry& entry, int turn) {
  if (turn != turn_of_work_) {
    work_.reset();
    try {
      work_ = prepare_everywhere(job_, entry.name, entry.prepare);
    } catch (const InputError& refusal) {
      refusals_.insert(refusal.what());
      return state.SkipWithError(refusal.what());
    }
    turn_of_work_ = turn;
    seconds_of(job_, *work_);
  }
  measure(state, job_, *work_, entry.by_group);
  if (work_->limit == Limit::none) return;
  const double share = state.counters["bytes_per_second"] / bandwidth(work_->limit);
  state.counters[work_->limit == Limit::read ? "of_read_bandwidth" : "of_triad_bandwidth"] = share;
}

}  // namespace dashi::perf
