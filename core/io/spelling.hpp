// Values and names as people type them.
#pragma once

#include <dashi/core/io/schema.hpp>
#include <string_view>

namespace dashi {

/// The one spelling of a value of `key`, which reads back to the same bits here and in any YAML 1.1 or 1.2 parser.
/// Throws InputError, with the cause alone, if the text has the wrong type or is out of range.
std::string canonical_value(const Key& key, const std::string& text);

/// The double that a canonical value stands for.
double real_of(const std::string& canonical);

/// The candidate that `name` is most likely a slip for. There must be one.
std::string nearest_name(const std::string& name, const std::vector<std::string>& candidates);

/// A user's text, shortened and with invisible characters spelled out, for a message.
std::string quoted_excerpt(std::string_view text);

}  // namespace dashi
