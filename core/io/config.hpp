// A run's settings: read from YAML and the command line, checked against a schema, with defaults filled in.
#pragma once

#include <cstdint>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/schema.hpp>
#include <filesystem>
#include <map>

namespace dashi {

struct ConfigText {
  std::string yaml;
  /// Named in messages. Relative paths in the text start from its folder.
  std::filesystem::path file = "config";
};

/// Throws InputError if the file is unreadable or oversized.
ConfigText read_config_file(const std::filesystem::path& file);

/// Where a value came from. Later ones take precedence.
enum class Source : std::uint8_t { schema, problem, file, command_line };

/// Asking for a key that the schema lacks, or as the wrong type, throws std::logic_error. Asking for one that has no
/// value throws InputError.
class Config {
 public:
  /// Each override is "key=value". Throws InputError, naming the file, line, key and cause.
  Config(Schema schema, const ConfigText& text, const std::vector<std::string>& overrides = {});

  /// The file that it was read from.
  std::filesystem::path file() const { return place_; }

  /// Whether the key has a value, be it a default.
  bool has(const std::string& key) const;
  /// Whether the user gave it one.
  bool given(const std::string& key) const { return source(key) >= Source::file; }
  Source source(const std::string& key) const;

  bool boolean(const std::string& key) const;
  std::int64_t integer(const std::string& key) const;
  double real(const std::string& key) const;
  /// Also the value of a path or a formula.
  std::string text(const std::string& key) const;
  /// The value of `problem`; empty if there is none.
  std::string problem() const;

  /// Lists are empty where the key has no value.
  std::vector<std::int64_t> integers(const std::string& key) const;
  std::vector<double> reals(const std::string& key) const;
  std::vector<std::string> texts(const std::string& key) const;
  const std::vector<Config>& records(const std::string& key) const;
  /// The keys that have values under a "section.*", without the section.
  std::vector<std::string> names_in(const std::string& section) const;

  /// Throws InputError: "FILE:LINE: KEY: cause".
  [[noreturn]] void refuse(const std::string& key, const std::string& cause) const;
  /// The same text, for the user to read before a run that goes ahead.
  void warn(const std::string& key, const std::string& cause);
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// For values that follow from other keys. The value is YAML; "~" removes it.
  void set(const std::string& key, const std::string& yaml);

  /// Every value, as YAML that reads back to the same bits.
  std::string yaml() const;

  struct Change {
    std::string key, was, is;
  };
  /// The keys whose values differ from those in `saved`, which came from yaml().
  std::vector<Change> changes_since(const ConfigText& saved) const;
  /// Throws InputError if one of them is frozen.
  void require_frozen_keys_of(const ConfigText& saved) const;

 private:
  friend class ConfigReader;

  struct Value {
    /// In one spelling for each value.
    std::vector<std::string> items;
    std::vector<Config> records;
    Source source = Source::schema;
    /// "FILE:LINE", or the like.
    std::string place;
  };

  Config() = default;
  const Key& declared(const std::string& key) const;
  /// The paths that have values under a key: its own, or any that its "*" matches.
  std::vector<std::string> paths_of(const Key& key) const;
  const Value* find(const std::string& key, std::initializer_list<Key::Type> types) const;
  const std::string& single(const std::string& key, std::initializer_list<Key::Type> types) const;
  std::string message(const std::string& key, const std::string& cause) const;

  std::shared_ptr<const Schema> schema_;
  std::map<std::string, Value> values_;
  /// Where a missing key should have been, and what a record's keys are called in messages.
  std::string place_, prefix_;
  std::vector<std::string> warnings_;
};

}  // namespace dashi
