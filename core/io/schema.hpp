// The keys that a program accepts: their types, ranges, defaults and help.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace dashi {

class Schema;

/// Dotted keys and their values, each written as YAML.
using Defaults = std::vector<std::pair<std::string, std::string>>;

/// One key. Unless it has a default or is required, it may be left out: ask Config::has.
struct Key {
  enum class Type : std::uint8_t { boolean, integer, real, text, path, duration, formula, records };

  /// A number or a bool, or else YAML text such as "mirror" or "[0, 0, 1]".
  template <class T>
  Key& defaults_to(const T& value) {
    default_yaml = fmt::format("{}", value);
    return *this;
  }
  Key& required();
  Key& above(double bound);
  Key& at_least(double bound);
  Key& below(double bound);
  Key& at_most(double bound);
  Key& one_of(std::vector<std::string> values);
  /// A list of such values. Where one item is enough, the brackets may be left out.
  Key& list(int fewest = 0, int most = 1024);
  /// May not change when a run is resumed.
  Key& frozen();
  /// Belongs to this problem alone. Under another it has no value, and giving one draws a warning.
  Key& only_for(std::string problem_name);

  /// Dotted. "section.*" stands for any name in that section.
  std::string path;
  Type type = Type::text;
  std::string help;
  std::optional<std::string> default_yaml;
  bool is_required = false, is_frozen = false, is_list = false;
  double low = -std::numeric_limits<double>::infinity(), high = std::numeric_limits<double>::infinity();
  bool low_excluded = false, high_excluded = false;
  std::vector<std::string> choices;
  int fewest_items = 1, most_items = 1;
  std::string problem;
  /// The keys of each record.
  std::shared_ptr<const Schema> fields;
};

/// A built-in set-up: a value of the key `problem`.
struct ProblemChoice {
  std::string name;
  std::string help;
  /// These replace the keys' own defaults.
  Defaults defaults;
};

///     schema.real("mhd.cfl_number", "Courant number").above(0).defaults_to(0.5);
///     schema.real("blast.centre", "Where the blast starts").list(3, 3).defaults_to("[0, 0, 0]").only_for("blast");
///     schema.problem("blast", "A hot sphere", {{"eos.gm", "1.4"}, {"boundary.x", "reflect"}});
class Schema {
 public:
  Key& boolean(std::string path, std::string help);
  Key& integer(std::string path, std::string help);
  /// Always finite.
  Key& real(std::string path, std::string help);
  Key& text(std::string path, std::string help);
  /// Made absolute: from the config's folder, or from the working directory if given on the command line.
  Key& path(std::string path, std::string help);
  /// Seconds, also written as 90s, 30m, 12h, 2d or [d-]h:mm:ss. Read it with Config::real.
  Key& duration(std::string path, std::string help);
  /// An expression in x, y, z and the names under `constants`.
  Key& formula(std::string path, std::string help);
  /// A list of maps, each with the keys of `fields`.
  Key& records(std::string path, std::string help, Schema fields);

  /// Also declares the key `problem`.
  void problem(std::string name, std::string help, Defaults defaults = {});

  /// Appends the keys and problems of `other`.
  void include(const Schema& other);

  const std::deque<Key>& keys() const { return keys_; }
  const std::vector<ProblemChoice>& problems() const { return problems_; }
  /// Null if there is no such key.
  const Key* find(const std::string& path) const;
  /// For changing a key that is already declared.
  Key& at(const std::string& path);

 private:
  Key& add(std::string path, Key::Type type, std::string help);

  std::deque<Key> keys_;
  std::vector<ProblemChoice> problems_;
};

/// The values that a key takes, such as "real > 0" or "list of 3 integers".
std::string describe_values(const Key& key);

/// Every key and problem, for --help.
std::string as_help(const Schema& schema);
/// The same as tables.
std::string as_markdown(const Schema& schema);

}  // namespace dashi
