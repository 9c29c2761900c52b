// Everything that a run writes, and when. Every call is collective.
#pragma once

#include <dashi/core/io/step_table.hpp>
#include <dashi/core/run/initial_state.hpp>
#include <dashi/core/run/results_folder.hpp>
#include <dashi/core/run/setup.hpp>
#include <dashi/core/run/solver_tables.hpp>

namespace dashi {

/// What is written beyond the outputs that are due.
enum class Extra : std::uint8_t {
  none,
  checkpoint,
  /// A last entry of every kind.
  everything,
};

class Output {
 public:
  /// Touches nothing until a begin is called.
  Output(const Application& application, const Setup& setup, Solver& solver, const ResultsFolder& folder);

  void begin_afresh(Console& console);
  /// Drops what was written after the checkpoint, and its closing entries if the run now goes further.
  void begin_from(const Checkpoint& checkpoint, bool goes_further);

  /// Adds what the solver has measured up to `now` to its tables.
  void append(const Moment& now, const std::vector<TableRows>& tables);

  bool is_due(const Moment& now) const;
  /// Writes the snapshot last: once it is there, so is everything else up to its step.
  /// Returns whether there was one.
  bool write(const Moment& now, Extra extra);
  /// Writes a state that cannot be evolved, under a name that no run resumes from.
  std::filesystem::path dump(const Moment& now);

  const std::filesystem::path& newest_snapshot() const { return newest_snapshot_; }

 private:
  /// A series of HDF5 files. Only rank 0 keeps the index.
  struct Files {
    Series series;
    Cadence cadence;
    /// Of each level.
    std::vector<Selection> selections;
    std::int64_t next_number = 0;
  };
  /// Only rank 0 opens the table.
  struct Table {
    Table(std::string file_name, const Cadence& when, std::optional<int> along = {})
        : name(std::move(file_name)), cadence(when), axis(along) {}

    std::string name;
    Cadence cadence;
    /// That of a profile; none for the history.
    std::optional<int> axis;
    std::optional<StepTable> file;
  };

  void write_rows(Table& table, const Moment& now);
  void write_extract(Files& extract, const Moment& now);
  void write_snapshot(const Moment& now);
  void copy_to_miso(std::int64_t number, const Moment& now);
  SnapshotHeader header_at(const Moment& now, bool scheduled) const {
    return {now, scheduled, application_.name, yaml_, solver_.memory()};
  }

  const Application& application_;
  const Setup& setup_;
  const Grid& grid_;
  Solver& solver_;
  const ResultsFolder& folder_;
  std::string yaml_;
  bool writes_miso_;
  Files snapshots_;
  std::vector<Files> extracts_;
  std::deque<Table> tables_;
  std::optional<SolverTables> solver_tables_;
  std::filesystem::path newest_snapshot_;
};

}  // namespace dashi
