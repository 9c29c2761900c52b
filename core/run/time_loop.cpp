#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/run/stop_signals.hpp>
#include <dashi/core/run/time_loop.hpp>

namespace dashi {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// A step this much shorter than the longest so far has collapsed.
constexpr double collapse_ratio = 1e-6;
/// What is left after a step, as a share of it, below which it is only the rounding of the summed time.
constexpr double sliver = 1e-9;
constexpr double bar_interval = 0.2;

double real_or(const Config& config, const char* key, double fallback) {
  return config.has(key) ? config.real(key) : fallback;
}

}  // namespace

void require_end(const Config& config) {
  if (!config.has("time.tend") && !config.has("time.max_steps"))
    config.refuse("time.tend", "missing: give it, or time.max_steps");
}

TimeLoop::TimeLoop(const Setup& setup, Solver& solver, Output* output, Console& console, double launched)
    : setup_(setup),
      solver_(solver),
      output_(output),
      console_(console),
      end_time_(real_or(setup.config, "time.tend", never)),
      max_wall_(real_or(setup.config, "time.max_wall", never)),
      checkpoint_interval_(setup.config.real("io.checkpoint_wall")),
      progress_interval_(console.is_terminal() ? bar_interval : setup.config.real("io.progress")),
      last_step_(setup.config.has("time.max_steps") ? setup.config.integer("time.max_steps")
                                                    : std::numeric_limits<std::int64_t>::max()),
      launched_(launched) {
  if (setup.config.has("time.min_dt")) min_dt_ = setup.config.real("time.min_dt");
}

ExitStatus TimeLoop::run_afresh(const Moment& start) {
  now_ = start;
  if (now_.time >= end_time_)
    console_.warn(fmt::format("no step is taken: the initial state's time, {}, has reached time.tend", now_.time));
  // First, so that a bad initial state neither replaces results nor becomes a checkpoint.
  check_state();
  if (output_ != nullptr) output_->begin_afresh(console_);
  timing_.setup = clock_seconds() - launched_;
  write(false);
  return evolve();
}

ExitStatus TimeLoop::run_from(const Checkpoint& checkpoint, double read_seconds) {
  now_ = checkpoint.header.moment;
  // Until a write has been timed. Reading may have come from a cache.
  slowest_write_ = 3 * read_seconds;
  check_state();
  output_->begin_from(checkpoint, !is_finished());
  console_.say(
      fmt::format("Resumed from {} at step {}, t = {}", output_->newest_snapshot().string(), now_.step, now_.time));
  timing_.setup = clock_seconds() - launched_;
  return evolve();
}

void TimeLoop::fail(const std::string& cause) {
  std::string message = fmt::format("at step {}, t = {:g}: {}", now_.step, now_.time, cause);
  try {
    if (output_ != nullptr) message += "\nThe state is in " + output_->dump(now_).string();
  } catch (const RunError& error) {
    message += fmt::format("\n{}", error.what());
  }
  throw RunError(message);
}

void TimeLoop::check_state() {
  try {
    allowed_dt_ = solver_.time_step();
  } catch (const UnphysicalState& error) {
    fail(error.what());
  }
  if (is_finished()) return;
  if (!std::isfinite(allowed_dt_) && !(allowed_dt_ > 0 && end_time_ < never))
    fail(fmt::format("the time step is {}", allowed_dt_));
  const double shortest = min_dt_.value_or(collapse_ratio * now_.longest_dt);
  if (allowed_dt_ < shortest || !(now_.time + allowed_dt_ > now_.time)) {
    fail(fmt::format("the time step has collapsed to {:g}; the longest was {:g}, and time.min_dt is {:g}", allowed_dt_,
                     now_.longest_dt, shortest));
  }
}

void TimeLoop::take_step() {
  const double left = end_time_ - now_.time;
  const bool is_last = left <= allowed_dt_ * (1 + sliver);
  const Step step{now_.time, std::min(allowed_dt_, left), allowed_dt_, now_.step};
  solver_.step(step);
  if (on_gpu) setup_.grid.exec.fence("dashi::run::time_step");
  now_ = {now_.step + 1, is_last ? end_time_ : now_.time + step.dt, now_.time, step.dt,
          std::max(now_.longest_dt, step.dt)};
}

void TimeLoop::Requests::join(const Requests& other) {
  *this = {std::max(signal, other.signal), out_of_time || other.out_of_time, checkpoint_due || other.checkpoint_due};
}

TimeLoop::Requests TimeLoop::agree_on_requests(double clock) const {
  const double launch_and_exit = std::min({0.25 * max_wall_, 0.5 + 0.02 * max_wall_, 30.0});
  // Going on means this step's output, then one more step and its checkpoint.
  const double reserve = 1.5 * (slowest_step_ + 2 * slowest_write_) + launch_and_exit;
  return all_reduce("dashi::run::agree_on_requests", setup_.grid.comm,
                    Requests{StopSignals::received(), clock - launched_ + reserve >= max_wall_,
                             clock - saved_clock_ >= checkpoint_interval_});
}

void TimeLoop::write(bool checkpoint) {
  const std::vector<TableRows> rows = solver_.take_rows();
  if (output_ != nullptr) output_->append(now_, rows);
  const Extra extra = is_finished() ? Extra::everything : (checkpoint ? Extra::checkpoint : Extra::none);
  if (output_ == nullptr || (extra == Extra::none && !output_->is_due(now_))) return;
  const double start = clock_seconds();
  const bool saved = output_->write(now_, extra);
  const double end = clock_seconds();
  if (saved) saved_clock_ = end;
  timing_.output += end - start;
  slowest_write_ = std::max(slowest_write_, end - start);
}

void TimeLoop::show_progress(double clock) {
  shown_clock_ = clock;
  const auto steps = static_cast<double>(now_.step - first_.step);
  const double done_here = std::max((now_.time - first_.time) / (end_time_ - first_.time),
                                    steps / static_cast<double>(last_step_ - first_.step));
  const double cells = cells_per_step(setup_, solver_);
  console_.show({now_,
                 std::max(now_.time / end_time_, static_cast<double>(now_.step) / static_cast<double>(last_step_)),
                 cells * steps / (timing_.steps + timing_.checks), (clock - first_clock_) * (1 / done_here - 1)});
}

void TimeLoop::report_end(const Requests& requests) {
  std::string line = fmt::format("Reached {}", now_.time >= end_time_ ? "time.tend" : "time.max_steps");
  if (requests.stop())
    line = fmt::format("Stopped by {}", requests.signal != 0 ? StopSignals::name_of(requests.signal) : "time.max_wall");
  line += fmt::format(" at step {}, t = {}; ", now_.step, now_.time);
  line += output_ != nullptr ? "the last snapshot is " + output_->newest_snapshot().string() : "nothing was written";
  console_.say(requests.stop() && output_ != nullptr ? line + "\nResume with io.continue=true" : line);
  const double cells = cells_per_step(setup_, solver_);
  console_.say(closing_table(timing_, cells * static_cast<double>(now_.step - first_.step), setup_.grid.comm));
}

ExitStatus TimeLoop::evolve() {
  first_ = now_;
  first_clock_ = saved_clock_ = clock_seconds();
  // The first line comes early, so that a user soon knows how long the run will take.
  shown_clock_ = first_clock_ - std::max(0.0, progress_interval_ - 1);
  const double halo_before = solver_.halo_seconds();
  Requests requests;
  while (!is_finished() && !requests.stop()) {
    const double start = clock_seconds();
    take_step();
    const double stepped = clock_seconds();
    check_state();
    if (!is_finished()) requests = agree_on_requests(stepped);
    const double checked = clock_seconds();
    timing_.steps += stepped - start;
    timing_.checks += checked - stepped;
    slowest_step_ = std::max(slowest_step_, checked - start);
    write(requests.stop() || requests.checkpoint_due);
    if (is_finished() || checked - shown_clock_ >= progress_interval_) show_progress(checked);
  }
  timing_.halo_wait = solver_.halo_seconds() - halo_before;
  report_end(requests);
  return requests.stop() ? interrupted : finished;
}

}  // namespace dashi
