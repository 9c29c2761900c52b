#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <dashi/core/io/schema.hpp>
#include <stdexcept>

namespace dashi {

Key& Key::required() {
  is_required = true;
  return *this;
}

Key& Key::above(double bound) {
  low = bound;
  low_excluded = true;
  return *this;
}

Key& Key::at_least(double bound) {
  low = bound;
  low_excluded = false;
  return *this;
}

Key& Key::below(double bound) {
  high = bound;
  high_excluded = true;
  return *this;
}

Key& Key::at_most(double bound) {
  high = bound;
  high_excluded = false;
  return *this;
}

Key& Key::one_of(std::vector<std::string> values) {
  choices = std::move(values);
  return *this;
}

Key& Key::list(int fewest, int most) {
  is_list = true;
  fewest_items = fewest;
  most_items = most;
  return *this;
}

Key& Key::frozen() {
  is_frozen = true;
  return *this;
}

Key& Key::only_for(std::string problem_name) {
  problem = std::move(problem_name);
  return *this;
}

Key& Schema::add(std::string path, Key::Type type, std::string help) {
  if (std::ranges::count(keys_, path, &Key::path) > 0) throw std::logic_error("the key " + path + " is declared twice");
  Key& key = keys_.emplace_back();
  key.path = std::move(path);
  key.type = type;
  key.help = std::move(help);
  return key;
}

Key& Schema::boolean(std::string path, std::string help) {
  return add(std::move(path), Key::Type::boolean, std::move(help));
}
Key& Schema::integer(std::string path, std::string help) {
  return add(std::move(path), Key::Type::integer, std::move(help));
}
Key& Schema::real(std::string path, std::string help) { return add(std::move(path), Key::Type::real, std::move(help)); }
Key& Schema::text(std::string path, std::string help) { return add(std::move(path), Key::Type::text, std::move(help)); }
Key& Schema::path(std::string path, std::string help) { return add(std::move(path), Key::Type::path, std::move(help)); }
Key& Schema::formula(std::string path, std::string help) {
  return add(std::move(path), Key::Type::formula, std::move(help));
}

Key& Schema::duration(std::string path, std::string help) {
  return add(std::move(path), Key::Type::duration, std::move(help));
}

Key& Schema::records(std::string path, std::string help, Schema fields) {
  Key& key = add(std::move(path), Key::Type::records, std::move(help)).list();
  key.fields = std::make_shared<const Schema>(std::move(fields));
  return key;
}

void Schema::problem(std::string name, std::string help, Defaults defaults) {
  if (problems_.empty())
    text("problem", "A built-in set-up; not needed if initial.file or formulas give the state").frozen();
  at("problem").choices.push_back(name);
  problems_.push_back({std::move(name), std::move(help), std::move(defaults)});
}

void Schema::include(const Schema& other) {
  for (const ProblemChoice& choice : other.problems_) problem(choice.name, choice.help, choice.defaults);
  for (const Key& key : other.keys_) {
    if (key.path != "problem" || other.problems_.empty()) add(key.path, key.type, key.help) = key;
  }
}

const Key* Schema::find(const std::string& path) const {
  auto key = std::ranges::find(keys_, path, &Key::path);
  if (key == keys_.end()) key = std::ranges::find(keys_, path.substr(0, path.rfind('.') + 1) + "*", &Key::path);
  return key == keys_.end() ? nullptr : &*key;
}

Key& Schema::at(const std::string& path) {
  const auto key = std::ranges::find(keys_, path, &Key::path);
  if (key == keys_.end()) throw std::logic_error("the key " + path + " is not declared");
  return *key;
}

namespace {

std::string describe_item(const Key& key) {
  if (!key.choices.empty()) return fmt::format("one of {}", fmt::join(key.choices, ", "));
  static const std::vector<std::string> names{"true or false", "integer",  "real",    "text",
                                              "path",          "duration", "formula", "map"};
  const std::string& name = names[static_cast<std::size_t>(key.type)];
  if (std::isfinite(key.low) && std::isfinite(key.high)) {
    return fmt::format("{} in {}{}, {}{}", name, key.low_excluded ? '(' : '[', key.low, key.high,
                       key.high_excluded ? ')' : ']');
  }
  if (std::isfinite(key.low)) return fmt::format("{} {} {}", name, key.low_excluded ? ">" : ">=", key.low);
  if (std::isfinite(key.high)) return fmt::format("{} {} {}", name, key.high_excluded ? "<" : "<=", key.high);
  return name;
}

struct Row {
  std::string path, values, fallback, help;
};

void add_rows(const Schema& schema, const std::string& prefix, std::vector<Row>& rows) {
  for (const Key& key : schema.keys()) {
    std::string help = key.help + ".";
    if (!key.problem.empty()) help += " For problem " + key.problem + ".";
    if (key.is_frozen) help += " Fixed on resume.";
    rows.push_back(
        {prefix + key.path, describe_values(key), key.is_required ? "required" : key.default_yaml.value_or(""), help});
    if (key.fields) add_rows(*key.fields, prefix + key.path + "[].", rows);
  }
}

std::string describe_defaults(const Defaults& defaults) {
  std::string text;
  for (const auto& [key, value] : defaults) text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
  return text;
}

std::string table_cell(const std::string& text, bool as_code = false) {
  std::string cell;
  for (const char letter : text) {
    if (letter == '|' || (!as_code && (letter == '*' || letter == '<'))) cell += '\\';
    cell += letter;
  }
  return as_code && !cell.empty() ? "`" + cell + "`" : cell;
}

}  // namespace

std::string describe_values(const Key& key) {
  if (!key.is_list) return describe_item(key);
  if (key.fewest_items == key.most_items) return fmt::format("list of {}, each {}", key.most_items, describe_item(key));
  return fmt::format("list of {} to {}, each {}", key.fewest_items, key.most_items, describe_item(key));
}

std::string as_help(const Schema& schema) {
  std::vector<Row> rows;
  add_rows(schema, "", rows);
  std::string text = "Keys:\n";
  for (const Row& row : rows) {
    text += fmt::format("  {}  ({}{}{})\n      {}\n", row.path, row.values,
                        row.fallback.empty() ? "" : (row.fallback == "required" ? "; " : "; default "), row.fallback,
                        row.help);
  }
  if (!schema.problems().empty()) text += "\nProblems:\n";
  for (const ProblemChoice& problem : schema.problems()) {
    text += fmt::format("  {}\n      {}.\n", problem.name, problem.help);
    if (!problem.defaults.empty()) text += "      Defaults: " + describe_defaults(problem.defaults) + "\n";
  }
  return text;
}

std::string as_markdown(const Schema& schema) {
  std::vector<Row> rows;
  add_rows(schema, "", rows);
  std::string text = "| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
  for (const Row& row : rows) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", row.path, table_cell(row.values),
                        table_cell(row.fallback, row.fallback != "required"), table_cell(row.help));
  }
  if (!schema.problems().empty()) text += "\n| Problem | Set-up | Its own defaults |\n|---|---|---|\n";
  for (const ProblemChoice& problem : schema.problems()) {
    text += fmt::format("| `{}` | {}. | {} |\n", problem.name, table_cell(problem.help),
                        table_cell(describe_defaults(problem.defaults), true));
  }
  return text;
}

}  // namespace dashi
