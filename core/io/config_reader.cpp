#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <dashi/core/io/config_reader.hpp>
#include <dashi/core/io/spelling.hpp>
#include <sstream>

namespace dashi {
namespace {

constexpr int deepest_nesting = 16;
constexpr std::size_t most_keys = 1024;

/// Refuses what YAML::Load would let pass: a second document, which it drops, and deep nesting.
class StructureCheck : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser yields empty documents without end at a stray comma.
    if (++documents_ > 8) throw YAML::ParserException(mark, "stray text");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t, const std::string&) override {
    enter(mark, 0);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {
    enter(mark, 1);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {
    enter(mark, 1);
  }
  void OnSequenceEnd() override { --depth_; }
  void OnMapEnd() override { --depth_; }

 private:
  void enter(const YAML::Mark& mark, int levels) {
    if (documents_ > 1) {
      throw YAML::ParserException(
          mark, "a second document starts here; look for '---' or a line indented less than the first");
    }
    depth_ += levels;
    if (depth_ > deepest_nesting)
      throw YAML::ParserException(mark, fmt::format("nested more than {} levels deep", deepest_nesting));
  }

  int documents_ = 0, depth_ = 0;
};

/// Refuses a tab that indents a key. On a blank line or before a comment one means nothing, but yaml-cpp trips on it.
std::string without_leading_tabs(std::string yaml, const std::filesystem::path& file) {
  int line = 1;
  bool in_indent = true, has_tab = false;
  for (char& letter : yaml) {
    if (letter == '\n') {
      ++line;
      in_indent = true;
      has_tab = false;
    } else if (in_indent && letter == '\t') {
      has_tab = true;
      letter = ' ';
    } else if (in_indent && letter != ' ' && letter != '\r' && letter != '\0') {
      in_indent = false;
      if (!has_tab || letter == '#') continue;
      throw InputError(fmt::format("{}:{}: a tab is used to indent; YAML needs spaces", file.string(), line));
    }
  }
  return yaml;
}

/// YAML's own messages are terse, and the cause is often a character that cannot be seen.
std::string describe_line(const std::string& yaml, int index) {
  std::istringstream lines(yaml);
  std::string line;
  for (int n = 0; n <= index && std::getline(lines, line); ++n) continue;
  std::string text = line.empty() ? "" : ", at " + quoted_excerpt(line);
  if (const std::size_t at = yaml.find("\xC2\xA0"); at != std::string::npos) {
    text += fmt::format("; line {} has a no-break space", std::ranges::count(yaml.substr(0, at), '\n') + 1);
  }
  return text;
}

YAML::Node load_checked(const std::string& yaml) {
  // yaml-cpp misses an unclosed quote if the text ends in a line break. UTF-16, which has zero bytes, is left as it is.
  std::istringstream stream(yaml.find('\0') == std::string::npos ? yaml + "\n#" : yaml);
  YAML::Parser parser(stream);
  StructureCheck check;
  while (parser.HandleNextDocument(check)) continue;
  return YAML::Load(yaml);
}

bool is_section(const Schema& schema, const std::string& path) {
  return path.empty() ||
         std::ranges::any_of(schema.keys(), [&](const Key& key) { return key.path.starts_with(path + "."); });
}

/// Every key and section.
std::vector<std::string> valid_paths(const Schema& schema, bool sections) {
  std::vector<std::string> paths;
  for (const Key& key : schema.keys()) {
    for (std::size_t dot = key.path.find('.'); sections && dot != std::string::npos;
         dot = key.path.find('.', dot + 1)) {
      paths.push_back(key.path.substr(0, dot));
    }
    paths.push_back(key.path);
  }
  return paths;
}

const char* kind_of(const YAML::Node& node) {
  return node.IsMap() ? "a map" : (node.IsSequence() ? "a list" : "nothing");
}

}  // namespace

YAML::Node node_at(const YAML::Node& tree, const std::string& path) {
  const std::size_t dot = path.find('.');
  if (!tree.IsMap() || !tree[path.substr(0, dot)]) return {};
  return dot == std::string::npos ? tree[path] : node_at(tree[path.substr(0, dot)], path.substr(dot + 1));
}

YAML::Node parse_yaml(const ConfigText& text) {
  std::string yaml = text.yaml;
  if (yaml.find('\n') == std::string::npos) std::ranges::replace(yaml, '\r', '\n');
  try {
    return load_checked(without_leading_tabs(yaml, text.file));
  } catch (const YAML::Exception& error) {
    const int line = std::min(error.mark.line, static_cast<int>(std::ranges::count(yaml, '\n')));
    std::string cause = error.msg == YAML::ErrorMsg::EOF_IN_SCALAR ? "a quote is never closed" : error.msg;
    if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
      cause =
          "an unexpected ':' (on this line and the one before, check the indentation, that a space follows each "
          "key's colon, and that a value with ': ' in it is quoted)";
    }
    throw InputError(fmt::format("{}:{}: not valid as a config: {}{}", text.file.string(), line + 1, cause,
                                 describe_line(yaml, line)));
  }
}

ConfigReader::ConfigReader(Config& config, Source source, std::string place, std::filesystem::path folder)
    : config_(config), source_(source), place_(std::move(place)), folder_(std::move(folder)) {}

std::string ConfigReader::place_of(const YAML::Mark& mark) const {
  return source_ == Source::file && !mark.is_null() ? fmt::format("{}:{}", place_, mark.line + 1) : place_;
}

void ConfigReader::refuse(const std::string& path, const YAML::Mark& mark, const std::string& cause) const {
  const std::string name = config_.prefix_ + path;
  throw InputError(
      fmt::format("{}: {}{}{}", place_of(mark), name, name.empty() || name.ends_with('.') ? "" : ": ", cause));
}

void ConfigReader::refuse_unknown(const std::string& path, const YAML::Node& node, const YAML::Mark& mark) const {
  const std::string nearest = nearest_name(path, valid_paths(*config_.schema_, node.IsMap() || node.IsNull()));
  throw InputError(fmt::format("{}: unknown key {}; the nearest valid key is {}{}", place_of(mark),
                               quoted_excerpt(config_.prefix_ + path), config_.prefix_, nearest));
}

void ConfigReader::read(const std::string& path, const YAML::Node& node, const YAML::Mark& mark) {
  if (const auto [first, is_new] = seen_.emplace(path, mark.line + 1); !is_new) {
    refuse(path, mark, fmt::format("repeated; it is first given on line {}", first->second));
  }
  if (seen_.size() > most_keys) refuse(path, mark, fmt::format("a config holds at most {} keys", most_keys));
  if (const Key* key = config_.schema_->find(path)) return read_value(*key, path, node, mark);
  if (!is_section(*config_.schema_, path)) refuse_unknown(path, node, mark);
  read_section(path, node, mark);
}

void ConfigReader::read_section(const std::string& path, const YAML::Node& node, const YAML::Mark& mark) {
  if (node.IsNull()) return;
  if (!node.IsMap()) {
    refuse(path, mark.is_null() ? node.Mark() : mark,
           fmt::format("expected lines of 'key: value', with a space after the colon, but found {}",
                       node.IsScalar() ? quoted_excerpt(node.Scalar()) : kind_of(node)));
  }
  for (const auto& entry : node) {
    const std::string& name = entry.first.Scalar();
    if (name.empty()) refuse(path, entry.first.Mark(), "a key must be a name");
    read(path.empty() ? name : fmt::format("{}.{}", path, name), entry.second, entry.first.Mark());
  }
}

void ConfigReader::read_value(const Key& key, const std::string& path, const YAML::Node& node, const YAML::Mark& mark) {
  if (node.IsNull() && source_ != Source::file) {
    config_.values_.erase(path);
    return;
  }
  Config::Value value{{}, {}, source_, place_of(mark)};
  const bool bracketed = key.is_list && node.IsSequence();
  const auto count = static_cast<int>(bracketed ? node.size() : 1);
  if (count < key.fewest_items || count > key.most_items) {
    refuse(path, mark, fmt::format("expected {}, but found {} item(s)", describe_values(key), count));
  }
  for (const YAML::Node& item : bracketed ? std::vector<YAML::Node>(node.begin(), node.end()) : std::vector{node}) {
    if (!key.fields) {
      value.items.push_back(read_item(key, path, item, bracketed ? item.Mark() : mark));
    } else if (!node.IsNull()) {
      value.records.push_back(read_record(key, fmt::format("{}[{}]", path, value.records.size()), item));
    }
  }
  config_.values_[path] = std::move(value);
}

std::string ConfigReader::read_item(const Key& key, const std::string& path, const YAML::Node& node,
                                    const YAML::Mark& mark) const {
  if (!node.IsScalar())
    refuse(path, mark, fmt::format("expected {}, but found {}", describe_values(key), kind_of(node)));
  std::string text;
  try {
    text = canonical_value(key, node.Scalar());
  } catch (const InputError& error) {
    refuse(path, mark, error.what());
  }
  if (key.type != Key::Type::path) return text;
  // No shell has seen a path in a file, and not every shell expands one after '='.
  const char* home = std::getenv("HOME");
  if (text.starts_with("~/") && home != nullptr) text.replace(0, 1, home);
  const std::filesystem::path whole = std::filesystem::absolute(folder_ / text);
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(whole, error);
  return (error ? whole : real).string();
}

Config ConfigReader::read_record(const Key& key, const std::string& path, const YAML::Node& node) const {
  if (!node.IsMap()) refuse(path, node.Mark(), "expected a map of keys and values");
  Config record;
  record.schema_ = key.fields;
  record.place_ = place_of(node.Mark());
  record.prefix_ = config_.prefix_ + path + ".";
  ConfigReader(record, source_, place_, folder_).read("", node, node.Mark());
  complete(record, folder_);
  return record;
}

void ConfigReader::read_override(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos || equals == 0)
    refuse("", {}, quoted_excerpt(argument) + " is not of the form key=value");
  const std::string path = argument.substr(0, equals);
  const std::string text = argument.substr(equals + 1);
  const Key* key = config_.schema_->find(path);
  // Text is taken as it stands: YAML would read meaning into the '#' of a path or the ':' of a formula.
  if (text.empty() || (key != nullptr && !key->is_list && text != "~" && text != "null"))
    return read(path, YAML::Node(text));
  try {
    read(path, load_checked(text));
  } catch (const YAML::Exception& error) {
    refuse(path, {}, fmt::format("{} is not valid YAML: {}", quoted_excerpt(text), error.msg));
  }
}

void ConfigReader::complete(Config& config, const std::filesystem::path& folder) {
  const std::string problem = config.problem();
  const auto fill = [&](const std::string& path, const std::string& yaml, Source source, const std::string& origin) {
    if (config.has(path)) return;
    ConfigReader(config, source, fmt::format("{} ({})", config.place_, origin), folder).read(path, YAML::Load(yaml));
  };
  for (const ProblemChoice& choice : config.schema_->problems()) {
    if (choice.name != problem) continue;
    for (const auto& [path, yaml] : choice.defaults) fill(path, yaml, Source::problem, "default of problem " + problem);
  }
  for (const Key& key : config.schema_->keys()) {
    if (!key.problem.empty() && key.problem != problem) {
      if (config.has(key.path)) config.warn(key.path, "ignored: it belongs to problem " + key.problem);
      config.values_.erase(key.path);
      continue;
    }
    if (key.default_yaml) fill(key.path, *key.default_yaml, Source::schema, "default");
    if (key.is_required && !config.has(key.path)) config.refuse(key.path, "missing; expected " + describe_values(key));
  }
}

YAML::Node ConfigReader::node_of(const Key& key, const Config::Value& value) {
  if (!key.is_list) return YAML::Node(value.items.front());
  YAML::Node list(YAML::NodeType::Sequence);
  for (const std::string& item : value.items) list.push_back(item);
  for (const Config& record : value.records) list.push_back(tree_of(record));
  if (value.records.empty()) list.SetStyle(YAML::EmitterStyle::Flow);
  return list;
}

YAML::Node ConfigReader::tree_of(const Config& config) {
  YAML::Node tree(YAML::NodeType::Map);
  for (const Key& key : config.schema_->keys()) {
    for (const std::string& path : config.paths_of(key)) {
      YAML::Node node = tree;
      std::istringstream parts(path);
      for (std::string part; std::getline(parts, part, '.');) node.reset(node[part]);
      node = node_of(key, config.values_.at(path));
    }
  }
  return tree;
}

}  // namespace dashi
