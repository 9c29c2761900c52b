// Walks YAML along a schema and stores its values in a Config. Not for use outside core/io.
#pragma once

#include <yaml-cpp/yaml.h>

#include <dashi/core/io/config.hpp>

namespace dashi {

/// The one document in `text`. Throws InputError for bad syntax, tabs used to indent, and deep nesting.
YAML::Node parse_yaml(const ConfigText& text);

/// The node at a dotted path; null if there is none.
YAML::Node node_at(const YAML::Node& tree, const std::string& path);

/// Only keys of the schema are followed, so aliases cannot multiply the work.
class ConfigReader {
 public:
  /// `place` names the source in messages; for a file, lines are added. Relative paths start from `folder`.
  ConfigReader(Config& config, Source source, std::string place, std::filesystem::path folder);

  /// Reads `node` as the value of a key or section; an empty path is the whole config.
  void read(const std::string& path, const YAML::Node& node, const YAML::Mark& mark = YAML::Mark::null_mark());
  /// Reads "key=value".
  void read_override(const std::string& argument);

  /// Gives defaults to the keys without a value, and refuses a required one that is missing.
  static void complete(Config& config, const std::filesystem::path& folder);

  /// Every value of `config`, in the schema's order.
  static YAML::Node tree_of(const Config& config);
  static YAML::Node node_of(const Key& key, const Config::Value& value);

 private:
  void read_section(const std::string& path, const YAML::Node& node, const YAML::Mark& mark);
  void read_value(const Key& key, const std::string& path, const YAML::Node& node, const YAML::Mark& mark);
  std::string read_item(const Key& key, const std::string& path, const YAML::Node& node, const YAML::Mark& mark) const;
  Config read_record(const Key& key, const std::string& path, const YAML::Node& node) const;

  std::string place_of(const YAML::Mark& mark) const;
  [[noreturn]] void refuse(const std::string& path, const YAML::Mark& mark, const std::string& cause) const;
  [[noreturn]] void refuse_unknown(const std::string& path, const YAML::Node& node, const YAML::Mark& mark) const;

  Config& config_;
  Source source_;
  std::string place_;
  std::filesystem::path folder_;
  /// The line on which each key or section was first met.
  std::map<std::string, int> seen_;
};

}  // namespace dashi
