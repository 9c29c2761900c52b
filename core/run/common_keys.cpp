#include <dashi/core/run/common_keys.hpp>
#include <dashi/core/run/level_keys.hpp>

namespace dashi {
namespace {

constexpr std::array<std::pair<char, char>, 3> axes{{{'x', 'i'}, {'y', 'j'}, {'z', 'k'}}};

void add_grid_keys(Schema& keys, const std::vector<Rule>& rules) {
  for (const auto& [axis, index] : axes) {
    keys.integer(fmt::format("grid.{}_size", index), fmt::format("Cells along {}; 1 makes the axis inactive", axis))
        .at_least(1)
        .at_most(1e9)
        .defaults_to(1)
        .frozen();
  }
  for (const auto& [axis, index] : axes) {
    keys.real(fmt::format("grid.{}_min", axis), "Low face of the box").defaults_to(0).frozen();
    keys.real(fmt::format("grid.{}_max", axis), "High face of the box").defaults_to(1).frozen();
  }
  keys.integer("grid.margin", "MISO's ghost layers: at least the solver's own, and more change nothing")
      .at_least(0)
      .at_most(64);
  for (const auto& [axis, index] : axes) {
    keys.boolean(fmt::format("domain.periodic.{}", axis),
                 fmt::format("Whether the axis wraps; by default, unless boundary.{} has a value", axis))
        .frozen();
  }
  std::vector<std::string> names;
  names.reserve(rules.size());
  for (const Rule rule : rules) names.push_back(name_of(rule));
  for (const auto& [axis, index] : axes) {
    keys.text(fmt::format("boundary.{}", axis), "One rule, or a [low, high] pair, for an axis that is not periodic")
        .one_of(names)
        .list(1, 2)
        .frozen();
  }
  for (const auto& [axis, index] : axes) {
    keys.integer(fmt::format("mpi.{}_procs", axis), fmt::format("Ranks along {}; chosen if left out", axis))
        .at_least(1)
        .at_most(1e6);
  }
  keys.duration("mpi.wait_warning", "How long a rank waits for the others before it says what it is waiting in")
      .above(0);
}

void add_time_keys(Schema& keys) {
  keys.real("time.tend", "Stop at this time; needed unless time.max_steps is given").above(0);
  keys.real("time.dt_output", "Time between snapshots; without it, only the first and last are written").above(0);
  keys.integer("time.max_steps", "Stop after this many steps in total; 0 writes just the initial snapshot").at_least(0);
  keys.duration("time.max_wall", "Stop with a checkpoint before this much wall time: 90, 30m, 12h, 11:50:00").above(0);
  keys.real("time.min_dt", "Fail if the time step falls below this; by default, a millionth of the longest so far")
      .at_least(0);
}

void add_cadence(Schema& keys, const std::string& prefix, const std::string& what, const std::string& fallback) {
  keys.integer(prefix + "steps", "Steps between " + what).at_least(1);
  keys.real(prefix + "dt", fmt::format("Time between {}. With neither key: {}", what, fallback)).above(0);
}

Schema extract_keys() {
  Schema keys;
  keys.text("name", "Names the files, extract.NAME.NNNNNNNN.h5: letters, digits, _ and -").required();
  for (const auto& [axis, index] : axes) {
    keys.real(std::string(1, axis), fmt::format("Keep only the plane of cells that holds this {}", axis));
  }
  keys.text("variables", "Which variables; all by default").list(1);
  keys.text("precision", "Of the stored values").one_of({"float", "double"}).defaults_to("float");
  add_cadence(keys, "", "files", "time.dt_output");
  return keys;
}

void add_output_keys(Schema& keys) {
  keys.boolean("io.enabled", "With false, nothing is written and nothing is resumed").defaults_to(true);
  keys.path("io.save_dir", "The output folder").defaults_to("data");
  keys.boolean("io.continue", "Resume from the newest whole snapshot in the folder, if there is one")
      .defaults_to(false);
  keys.boolean("io.overwrite", "Delete the results in the folder and start afresh").defaults_to(false);
  keys.text("io.format", "With miso, each snapshot is also written in MISO's format")
      .one_of({"hdf5", "miso"})
      .defaults_to("hdf5");
  keys.duration("io.checkpoint_wall", "Write a checkpoint when this much wall time has passed since the last snapshot")
      .above(0)
      .defaults_to("1h");
  keys.duration("io.progress", "Wall time between progress lines in a log").above(0).defaults_to(10);
  add_cadence(keys, "io.history.", "rows of history.csv", "every 50 steps and every time.dt_output");
  keys.text("io.profile.axis", "Write each variable's mean over the other two axes to profile_AXIS.csv")
      .one_of({"x", "y", "z"})
      .list(0, 3);
  add_cadence(keys, "io.profile.", "profiles", "time.dt_output");
  keys.records("io.extracts", "Small files, written often: slices, chosen variables, single precision", extract_keys())
      .list(0, 64);
}

void add_miso_keys(Schema& keys) {
  for (const std::string kind : {"time", "mpi", "mhd"}) {
    keys.text("io." + kind + "_save_dir", "A subfolder of MISO's format").defaults_to(kind + "/").frozen();
  }
  keys.integer("io.n_output_digits", "Width of the numbers in MISO's file names")
      .at_least(1)
      .at_most(18)
      .defaults_to(8)
      .frozen();
  keys.text("io.rt_save_dir", "Accepted from MISO's configs, and not used");
  keys.text("data_type.Endian", "Accepted from MISO's configs, and not used").one_of({"little", "big"});
  keys.boolean("physics.mhd", "Accepted from MISO's configs, and not used");
  keys.boolean("physics.rt", "Accepted from MISO's configs; there is no radiative transfer").one_of({"false"});
}

}  // namespace

const std::string& name_of(Rule rule) {
  static const std::vector<std::string> names{"periodic", "mirror", "reflect", "fixed", "radiative", "custom"};
  return names.at(static_cast<std::size_t>(rule));
}

Schema common_keys(const std::vector<Variable>& variables, const std::vector<Rule>& rules) {
  Schema keys;
  add_grid_keys(keys, rules);
  add_refinement_keys(keys);
  add_time_keys(keys);
  keys.path("initial.file", "Start from this HDF5 file's variables at time 0, or carry on from a MISO output folder");
  for (const Variable& variable : variables) {
    keys.formula("initial." + variable.name, "Initial values, in place of the problem's or the file's");
  }
  keys.formula("constants.*", "A name for formulas to use; it may depend on position and on other constants");
  add_output_keys(keys);
  add_miso_keys(keys);
  return keys;
}

}  // namespace dashi
