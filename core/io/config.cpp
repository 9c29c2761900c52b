#include <algorithm>
#include <cstring>
#include <dashi/core/io/config_reader.hpp>
#include <dashi/core/io/formula.hpp>
#include <dashi/core/io/spelling.hpp>
#include <fstream>

namespace dashi {
namespace {

using Type = Key::Type;

constexpr std::size_t largest_config = 1U << 20U;

std::string on_one_line(const YAML::Node& node) {
  if (node.IsNull()) return "not set";
  YAML::Node copy = YAML::Clone(node);
  copy.SetStyle(YAML::EmitterStyle::Flow);
  return YAML::Dump(copy);
}

}  // namespace

ConfigText read_config_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string yaml(largest_config + 1, '\0');
  stream.read(yaml.data(), static_cast<std::streamsize>(yaml.size()));
  if (!stream.is_open() || stream.bad()) {
    throw InputError(fmt::format("{}: cannot read the config: {}", file.string(), std::strerror(errno)));
  }
  yaml.resize(static_cast<std::size_t>(stream.gcount()));
  if (yaml.size() > largest_config) {
    throw InputError(fmt::format("{}: too large for a config: the limit is {} bytes", file.string(), largest_config));
  }
  return {yaml, file};
}

Config::Config(Schema schema, const ConfigText& text, const std::vector<std::string>& overrides)
    : schema_(std::make_shared<const Schema>(std::move(schema))), place_(text.file.string()) {
  const std::filesystem::path folder = text.file.parent_path();
  ConfigReader(*this, Source::file, place_, folder).read("", parse_yaml(text));
  for (const std::string& argument : overrides) {
    ConfigReader(*this, Source::command_line, "command line", {}).read_override(argument);
  }
  ConfigReader::complete(*this, folder);
  // A bad formula is refused now, not after the fields are allocated.
  for (const Key& key : schema_->keys()) {
    if (key.type != Type::formula || key.is_list) continue;
    for (const std::string& path : paths_of(key)) Formula(*this, path)(0, 0, 0);
  }
}

const Key& Config::declared(const std::string& key) const {
  const Key* found = schema_->find(key);
  if (found == nullptr) throw std::logic_error("the key " + prefix_ + key + " is not declared");
  return *found;
}

std::vector<std::string> Config::paths_of(const Key& key) const {
  if (!key.path.ends_with('*')) return values_.contains(key.path) ? std::vector{key.path} : std::vector<std::string>{};
  const std::string section = key.path.substr(0, key.path.size() - 1);
  std::vector<std::string> paths;
  for (auto value = values_.lower_bound(section); value != values_.end() && value->first.starts_with(section);
       ++value) {
    paths.push_back(value->first);
  }
  return paths;
}

const Config::Value* Config::find(const std::string& key, std::initializer_list<Type> types) const {
  const Type type = declared(key).type;
  if (types.size() > 0 && std::ranges::count(types, type) == 0) {
    throw std::logic_error("the key " + prefix_ + key + " is read as a type that it does not have");
  }
  const auto value = values_.find(key);
  return value == values_.end() ? nullptr : &value->second;
}

const std::string& Config::single(const std::string& key, std::initializer_list<Type> types) const {
  if (declared(key).is_list) throw std::logic_error("the key " + prefix_ + key + " is a list");
  const Value* value = find(key, types);
  if (value == nullptr) refuse(key, "missing; expected " + describe_values(declared(key)));
  return value->items.front();
}

bool Config::has(const std::string& key) const { return find(key, {}) != nullptr; }

Source Config::source(const std::string& key) const { return has(key) ? find(key, {})->source : Source::schema; }

bool Config::boolean(const std::string& key) const { return single(key, {Type::boolean}) == "true"; }

std::int64_t Config::integer(const std::string& key) const { return std::stoll(single(key, {Type::integer})); }

double Config::real(const std::string& key) const { return real_of(single(key, {Type::real, Type::duration})); }

std::string Config::text(const std::string& key) const { return single(key, {Type::text, Type::path, Type::formula}); }

std::string Config::problem() const { return values_.contains("problem") ? text("problem") : ""; }

std::vector<std::int64_t> Config::integers(const std::string& key) const {
  std::vector<std::int64_t> numbers;
  if (const Value* value = find(key, {Type::integer})) {
    for (const std::string& item : value->items) numbers.push_back(std::stoll(item));
  }
  return numbers;
}

std::vector<double> Config::reals(const std::string& key) const {
  std::vector<double> numbers;
  if (const Value* value = find(key, {Type::real})) {
    for (const std::string& item : value->items) numbers.push_back(real_of(item));
  }
  return numbers;
}

std::vector<std::string> Config::texts(const std::string& key) const {
  const Value* value = find(key, {Type::text, Type::path});
  return value != nullptr ? value->items : std::vector<std::string>{};
}

const std::vector<Config>& Config::records(const std::string& key) const {
  static const std::vector<Config> none;
  const Value* value = find(key, {Type::records});
  return value != nullptr ? value->records : none;
}

std::vector<std::string> Config::names_in(const std::string& section) const {
  const Key* key = schema_->find(section + ".*");
  std::vector<std::string> names = key != nullptr ? paths_of(*key) : std::vector<std::string>{};
  for (std::string& name : names) name.erase(0, section.size() + 1);
  return names;
}

std::string Config::message(const std::string& key, const std::string& cause) const {
  const auto value = values_.find(key);
  return fmt::format("{}: {}{}: {}", value != values_.end() ? value->second.place : place_, prefix_, key, cause);
}

void Config::refuse(const std::string& key, const std::string& cause) const { throw InputError(message(key, cause)); }

void Config::warn(const std::string& key, const std::string& cause) { warnings_.push_back(message(key, cause)); }

void Config::set(const std::string& key, const std::string& yaml) {
  const Value* old = find(key, {});
  ConfigReader(*this, Source::schema, old != nullptr ? old->place : place_, {}).read(key, YAML::Load(yaml));
}

std::string Config::yaml() const { return YAML::Dump(ConfigReader::tree_of(*this)) + "\n"; }

std::vector<Config::Change> Config::changes_since(const ConfigText& saved) const {
  const YAML::Node before = parse_yaml(saved);
  const YAML::Node now = YAML::Load(yaml());
  std::vector<Change> changes;
  for (const Key& key : schema_->keys()) {
    const std::string path = key.path.substr(0, key.path.find(".*"));
    const YAML::Node old_value = node_at(before, path);
    // A key that is newer than the snapshot is not in it, and its default is what that run did.
    if (old_value.IsNull() && has(key.path) && source(key.path) == Source::schema) continue;
    Change change{path, on_one_line(old_value), on_one_line(node_at(now, path))};
    if (change.was != change.is) changes.push_back(std::move(change));
  }
  return changes;
}

void Config::require_frozen_keys_of(const ConfigText& saved) const {
  for (const auto& [key, was, is] : changes_since(saved)) {
    const Key* declaration = schema_->find(key);
    if (declaration == nullptr || !declaration->is_frozen) continue;
    refuse(key, fmt::format("cannot change on resuming: it is {} here, but {} in {}. Restore it, or choose another "
                            "io.save_dir for a new run",
                            is, was, saved.file.string()));
  }
}

}  // namespace dashi
