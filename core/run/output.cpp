#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/grid/profile.hpp>
#include <dashi/core/io/collectively.hpp>
#include <dashi/core/io/miso/miso.hpp>
#include <dashi/core/run/output.hpp>

namespace dashi {
namespace {

/// A row costs about as much as a step, so the history stays within a few per cent of a run.
constexpr std::int64_t default_history_steps = 50;

/// Numbers are written with the fewest digits that read back to the same bits.
struct Rows {
  std::vector<std::string> columns;
  std::string text;
};

Rows history_row(Solver& solver, const Moment& now) {
  Rows row{{"step", "time", "dt"}, fmt::format("{},{},{}", now.step, now.time, now.dt)};
  for (Diagnostic& diagnostic : solver.diagnostics()) {
    row.columns.push_back(std::move(diagnostic.name));
    row.text += fmt::format(",{}", diagnostic.value);
  }
  row.text += '\n';
  return row;
}

Rows profile_rows(const Grid& grid, const std::vector<Variable>& variables, const Fields& state, int axis,
                  const Moment& now) {
  const std::vector<std::vector<double>> means = mean_profiles(grid, state, axis);
  Rows rows{{"step", "time", axis_names[axis]}, {}};
  if (grid.comm.rank() != 0) return rows;
  for (const Variable& variable : variables) rows.columns.push_back(variable.name);
  for (Index cell = 0; cell < grid.geometry.size[axis]; ++cell) {
    rows.text += fmt::format("{},{},{}", now.step, now.time, grid.geometry.centre(axis, cell));
    for (const std::vector<double>& mean : means) rows.text += fmt::format(",{}", mean[cell]);
    rows.text += '\n';
  }
  return rows;
}

}  // namespace

Output::Output(const Application& application, const Setup& setup, Solver& solver, const ResultsFolder& folder)
    : application_(application),
      setup_(setup),
      grid_(setup.grid),
      solver_(solver),
      folder_(folder),
      yaml_(folder.saved_config()),
      writes_miso_(setup.config.text("io.format") == "miso"),
      snapshots_{
          folder.snapshots(), {0, setup.config.has("time.dt_output") ? setup.config.real("time.dt_output") : 0}, {}} {
  const Config& config = setup.config;
  const Cadence& with_snapshots = snapshots_.cadence;
  for (const Config& extract : config.records("io.extracts")) {
    extracts_.push_back({Series(folder.path(), "extract." + extract.text("name")),
                         cadence_of(extract, "", with_snapshots), selections_of(extract, application, setup.levels)});
  }
  tables_.emplace_back("history.csv", cadence_of(config, "io.history.", {default_history_steps, with_snapshots.dt}));
  for (int axis = 0; axis < 3; ++axis) {
    if (std::ranges::count(config.texts("io.profile.axis"), axis_names[axis]) == 0) continue;
    tables_.emplace_back(fmt::format("profile_{}.csv", axis_names[axis]),
                         cadence_of(config, "io.profile.", with_snapshots), axis);
  }
}

void Output::begin_afresh(Console& console) {
  on_first_rank(grid_.comm, [&] {
    folder_.clear(console);
    folder_.save_config();
    for (Table& table : tables_) table.file.emplace(folder_.path() / table.name, -1);
    solver_tables_.emplace(folder_.path(), -1);
  });
  TableRows initial{"initial", {}, {{}}};
  for (const auto& [name, value] : solver_.initial_figures()) {
    initial.columns.push_back(name);
    initial.rows[0].push_back(value);
  }
  if (!initial.columns.empty()) append({}, {initial});
}

void Output::begin_from(const Checkpoint& checkpoint, bool goes_further) {
  const Moment& now = checkpoint.header.moment;
  snapshots_.next_number = checkpoint.number + (checkpoint.header.scheduled ? 1 : 0);
  newest_snapshot_ = snapshots_.series.file(checkpoint.number);
  on_first_rank(grid_.comm, [&] {
    snapshots_.series.rebuild_index();
    if (!goes_further) return;
    folder_.save_config();
    for (Table& table : tables_)
      table.file.emplace(folder_.path() / table.name, now.step - (table.cadence.is_due(now) ? 0 : 1));
    solver_tables_.emplace(folder_.path(), now.step);
    for (Files& extract : extracts_) {
      extract.next_number = extract.series.rewind_to(now.step);
      extract.series.rebuild_index();
    }
  });
  for (Files& extract : extracts_) broadcast("dashi::run::share_extract_number", grid_.comm, extract.next_number);
  // The run may have ended between the checkpoint and its copy.
  copy_to_miso(checkpoint.number, now);
}

void Output::append(const Moment& now, const std::vector<TableRows>& tables) {
  // Only rank 0 need have rows, so every rank must go by the number of tables.
  if (tables.empty()) return;
  on_first_rank(grid_.comm, [&] {
    for (const TableRows& table : tables) solver_tables_->append(now.step, table);
  });
}

bool Output::is_due(const Moment& now) const {
  const auto due = [&](const auto& output) { return output.cadence.is_due(now); };
  return due(snapshots_) || std::ranges::any_of(tables_, due) || std::ranges::any_of(extracts_, due);
}

bool Output::write(const Moment& now, Extra extra) {
  for (Table& table : tables_) {
    if (extra == Extra::everything || table.cadence.is_due(now)) write_rows(table, now);
  }
  for (Files& extract : extracts_) {
    if (extra == Extra::everything || extract.cadence.is_due(now)) write_extract(extract, now);
  }
  if (extra == Extra::none && !snapshots_.cadence.is_due(now)) return false;
  write_snapshot(now);
  return true;
}

void Output::write_rows(Table& table, const Moment& now) {
  const Rows rows = table.axis ? profile_rows(grid_, application_.variables, solver_.state(), *table.axis, now)
                               : history_row(solver_, now);
  on_first_rank(grid_.comm, [&] { table.file->append(rows.columns, rows.text); });
}

void Output::write_extract(Files& extract, const Moment& now) {
  const std::int64_t number = extract.next_number++;
  write_selection(extract.series.file(number), header_at(now, extract.cadence.is_due(now)), application_.variables,
                  states_of(setup_, solver_), extract.selections);
  on_first_rank(grid_.comm, [&] { extract.series.add_to_index(number); });
}

void Output::write_snapshot(const Moment& now) {
  on_first_rank(grid_.comm, [&] {
    for (const Table& table : tables_) table.file->flush();
    solver_tables_->flush();
  });
  const bool scheduled = snapshots_.cadence.is_due(now);
  const std::int64_t number = snapshots_.next_number;
  if (scheduled) ++snapshots_.next_number;
  newest_snapshot_ = snapshots_.series.file(number);
  write_checkpoint(newest_snapshot_, header_at(now, scheduled), application_.variables, states_of(setup_, solver_));
  on_first_rank(grid_.comm, [&] { snapshots_.series.add_to_index(number); });
  copy_to_miso(number, now);
}

void Output::copy_to_miso(std::int64_t number, const Moment& now) {
  if (!writes_miso_) return;
  miso::write_snapshot(folder_.path(), yaml_, {number, now.time, now.step}, grid_, application_.variables,
                       solver_.state());
}

std::filesystem::path Output::dump(const Moment& now) {
  std::string name;
  on_first_rank(grid_.comm, [&] { name = unused_name(Series(folder_.path(), "dump").file(now.step)).string(); });
  broadcast("dashi::run::share_dump_name", grid_.comm, name);
  std::vector<Selection> everything;
  for (const Grid& grid : setup_.levels) everything.push_back(select_all(grid, application_.variables));
  write_selection(name, header_at(now, false), application_.variables, states_of(setup_, solver_), everything);
  return name;
}

}  // namespace dashi
