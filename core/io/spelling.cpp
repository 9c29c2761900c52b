#include <algorithm>
#include <charconv>
#include <cmath>
#include <dashi/core/exec/error.hpp>
#include <dashi/core/io/spelling.hpp>
#include <map>
#include <numeric>

namespace dashi {
namespace {

constexpr std::size_t longest_excerpt = 80;

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

/// Always decimal, whatever the leading zeros.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Fortran's 1.d-3 too.
std::optional<double> parse_real(const std::string& text) {
  std::string plain = lower_case(text);
  std::ranges::replace(plain, 'd', 'e');
  const std::optional<double> value = parse_number<double>(plain);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// 1e6 and 64.0 too, where a double holds them exactly.
std::optional<std::int64_t> parse_integer(const std::string& text) {
  if (const auto value = parse_number<std::int64_t>(text)) return value;
  const std::optional<double> value = parse_real(text);
  if (!value || *value != std::floor(*value) || std::abs(*value) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

/// [days-]hours:minutes:seconds. Two fields are refused: batch systems disagree on what they mean.
std::optional<double> parse_clock(std::string_view text) {
  double seconds = 0;
  for (const auto& [separator, unit] : {std::pair{'-', 86400.0}, {':', 3600.0}, {':', 60.0}}) {
    const std::size_t end = text.find(separator);
    if (end == std::string_view::npos && separator == '-') continue;
    const auto count = parse_number<unsigned>(text.substr(0, end));
    if (end == std::string_view::npos || !count) return std::nullopt;
    seconds += unit * *count;
    text.remove_prefix(end + 1);
  }
  const auto rest = parse_number<unsigned>(text);
  return rest ? std::optional(seconds + *rest) : std::nullopt;
}

std::optional<double> parse_duration(const std::string& text) {
  if (text.find(':') != std::string::npos) return parse_clock(text);
  static const std::map<std::string, double> units{{"", 1},     {"s", 1},    {"m", 60},
                                                   {"min", 60}, {"h", 3600}, {"d", 86400}};
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const auto unit = units.find(lower_case(text.substr(std::min(text.find_first_not_of(' ', digits), text.size()))));
  const std::optional<double> count = parse_real(text.substr(0, digits));
  if (unit == units.end() || !count || !std::isfinite(*count * unit->second)) return std::nullopt;
  return *count * unit->second;
}

/// YAML 1.1 takes 1e-05 for a string, so there is always a decimal point.
std::string spell_real(double value) {
  std::string text = fmt::format("{}", value);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::optional<std::string> spell_boolean(const std::string& text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return "true";
  if (word == "false" || word == "no" || word == "off" || word == "0") return "false";
  return std::nullopt;
}

bool in_range(const Key& key, double value) {
  return (key.low_excluded ? value > key.low : value >= key.low) &&
         (key.high_excluded ? value < key.high : value <= key.high);
}

std::optional<std::string> spell(const Key& key, const std::string& text) {
  switch (key.type) {
    case Key::Type::boolean:
      return spell_boolean(text);
    case Key::Type::integer: {
      const auto value = parse_integer(text);
      return value && in_range(key, static_cast<double>(*value)) ? std::optional(std::to_string(*value)) : std::nullopt;
    }
    case Key::Type::real:
    case Key::Type::duration: {
      const auto value = key.type == Key::Type::real ? parse_real(text) : parse_duration(text);
      return value && in_range(key, *value) ? std::optional(spell_real(*value)) : std::nullopt;
    }
    default:
      return text.empty() || text.find('\0') != std::string::npos ? std::nullopt : std::optional(text);
  }
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t n = 1; n < row.size(); ++n) {
      const std::size_t substitution = diagonal + (letter == b[n - 1] ? 0 : 1);
      diagonal = std::exchange(row[n], std::min({substitution, row[n] + 1, row[n - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('.') + 1); }

}  // namespace

std::string canonical_value(const Key& key, const std::string& text) {
  const std::optional<std::string> value = spell(key, text);
  if (value && (key.choices.empty() || std::ranges::count(key.choices, *value) > 0)) return *value;
  std::string hint;
  if (key.type == Key::Type::text && !key.choices.empty()) hint = "; the nearest is " + nearest_name(text, key.choices);
  if (key.type == Key::Type::duration) hint = ", such as 90, 30m, 12h or 11:50:00";
  if (key.type == Key::Type::real && text.find(',') != std::string::npos)
    hint = "; write a decimal point, and no commas";
  throw InputError(fmt::format("{} is not valid: expected {}{}", quoted_excerpt(text), describe_values(key), hint));
}

double real_of(const std::string& canonical) { return parse_number<double>(canonical).value(); }

std::string nearest_name(const std::string& name, const std::vector<std::string>& candidates) {
  const std::string typed = lower_case(name.substr(0, longest_excerpt));
  return *std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    const std::string valid = lower_case(candidate);
    const std::size_t edits = edit_distance(typed, valid);
    // An abbreviation, or the right name in the wrong section, counts as between one slip and two.
    const bool is_akin = (typed.size() > 3 && valid.starts_with(typed)) || last_part(typed) == last_part(valid);
    return std::pair(is_akin ? std::min<std::size_t>(2 * edits, 3) : 2 * edits, edits);
  });
}

std::string quoted_excerpt(std::string_view text) {
  return fmt::format("{:?}{}", text.substr(0, longest_excerpt), text.size() > longest_excerpt ? "..." : "");
}

}  // namespace dashi
