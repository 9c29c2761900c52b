// The one time loop.
#pragma once

#include <dashi/core/run/failure.hpp>
#include <dashi/core/run/output.hpp>
#include <dashi/core/run/timing.hpp>

namespace dashi {

/// Throws InputError unless the config says when to stop.
void require_end(const Config& config);

class TimeLoop {
 public:
  /// `output` is null if nothing is written. `launched` is the clock_seconds at which the program started.
  TimeLoop(const Setup& setup, Solver& solver, Output* output, Console& console, double launched);

  /// Each takes a started solver to the end or to a stop, and prints the closing table.
  ExitStatus run_afresh(const Moment& start);
  /// `read_seconds` is how long the checkpoint took to read.
  ExitStatus run_from(const Checkpoint& checkpoint, double read_seconds);

 private:
  bool is_finished() const { return now_.time >= end_time_ || now_.step >= last_step_; }
  /// Asks the solver for the next step. If the state is unphysical or the step has collapsed, dumps and throws.
  void check_state();
  [[noreturn]] void fail(const std::string& cause);
  void take_step();
  /// What signals and the wall clock call for, on any rank.
  struct Requests {
    int signal = 0;
    bool out_of_time = false, checkpoint_due = false;

    void join(const Requests& other);
    bool stop() const { return signal != 0 || out_of_time; }
  };
  Requests agree_on_requests(double clock) const;
  void write(bool checkpoint);
  void report_end(const Requests& requests);
  void show_progress(double clock);
  ExitStatus evolve();

  const Setup& setup_;
  Solver& solver_;
  Output* output_;
  Console& console_;
  double end_time_, max_wall_, checkpoint_interval_, progress_interval_;
  std::int64_t last_step_;
  std::optional<double> min_dt_;

  Moment now_;
  double allowed_dt_ = 0;
  Timing timing_;
  double launched_;
  /// For keeping within time.max_wall.
  double slowest_step_ = 0, slowest_write_ = 0;
  /// Where and when this process took its first step, and when it last showed progress and wrote a snapshot.
  Moment first_;
  double first_clock_ = 0, shown_clock_ = 0, saved_clock_ = 0;
};

}  // namespace dashi
