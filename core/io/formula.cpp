#include <muParser.h>

#include <algorithm>
#include <array>
#include <dashi/core/io/formula.hpp>
#include <dashi/core/io/spelling.hpp>
#include <numbers>

namespace dashi {
namespace {

constexpr std::size_t most_constants = 128;

/// muParser would take "x = 0" as an assignment, where a comparison was meant.
bool has_assignment(const std::string& text) {
  for (std::size_t n = text.find('='); n != std::string::npos; n = text.find('=', n + 1)) {
    const bool ends_comparison = n > 0 && std::string_view("<>!=").find(text[n - 1]) != std::string_view::npos;
    if (!ends_comparison && text[n + 1] != '=') return true;
  }
  return false;
}

/// On one line, and with Python's and Fortran's ** as ^.
std::string in_parser_syntax(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; }, ' ');
  for (std::size_t n = text.find("**"); n != std::string::npos; n = text.find("**", n)) text.replace(n, 2, "^ ");
  return text;
}

}  // namespace

/// A formula and the constants that it needs, each parsed once.
class Formula::Terms {
 public:
  Terms(const Config& config, const std::string& key) : config_(config), names_(config.names_in("constants")) {
    if (names_.size() > most_constants)
      config.refuse("constants", fmt::format("at most {} are allowed", most_constants));
    for (const char* name : {"x", "y", "z", "pi"}) {
      if (std::ranges::count(names_, name) > 0)
        config.refuse(fmt::format("constants.{}", name), "this name is built in");
    }
    result_ = &add(key).value;
  }

  double evaluate(double x, double y, double z) {
    position_ = {x, y, z};
    for (Term* term : varying_) term->value = term->parser.Eval();
    return *result_;
  }

 private:
  struct Term {
    mu::Parser parser;
    double value = 0;
    bool varies = false, complete = false;
  };

  Term& add(const std::string& key) {
    const auto [entry, is_new] = terms_.try_emplace(key);
    Term& term = entry->second;
    if (!is_new && !term.complete) config_.refuse(key, "is defined in terms of itself");
    if (!is_new) return term;
    const std::string text = in_parser_syntax(config_.text(key));
    if (has_assignment(text)) config_.refuse(key, "'=' is not allowed in a formula; compare with '=='");
    try {
      // muParser's own _pi has only 13 digits when it is built by GCC.
      for (const char* name : {"pi", "_pi"}) term.parser.DefineConst(name, std::numbers::pi);
      term.parser.SetExpr(text);
      const mu::varmap_type used = term.parser.GetUsedVar();
      for (const auto& variable : used) bind(key, term, variable.first);
      term.value = term.parser.Eval();
    } catch (const mu::Parser::exception_type& error) {
      config_.refuse(key,
                     fmt::format("{} is not a valid formula: {}", quoted_excerpt(text), error.GetMsg().substr(0, 200)));
    }
    if (term.parser.GetNumResults() != 1)
      config_.refuse(key, "a comma splits this formula in two; write a decimal point");
    term.complete = true;
    if (term.varies) varying_.push_back(&term);
    return term;
  }

  void bind(const std::string& key, Term& term, const std::string& name) {
    if (name == "x" || name == "y" || name == "z") {
      term.parser.DefineVar(name, &position_[name[0] - 'x']);
      term.varies = true;
    } else if (std::ranges::count(names_, name) > 0) {
      Term& constant = add("constants." + name);
      term.parser.DefineVar(name, &constant.value);
      term.varies = term.varies || constant.varies;
    } else {
      config_.refuse(key, fmt::format("unknown name {}: a formula may use x, y, z, pi and the names under constants",
                                      quoted_excerpt(name)));
    }
  }

  const Config& config_;
  std::vector<std::string> names_;
  std::array<double, 3> position_{};
  std::map<std::string, Term> terms_;
  /// Those that depend on position, each after the ones that it uses.
  std::vector<Term*> varying_;
  const double* result_ = nullptr;
};

Formula::Formula(const Config& config, const std::string& key) : terms_(std::make_unique<Terms>(config, key)) {}

Formula::~Formula() = default;

double Formula::operator()(double x, double y, double z) { return terms_->evaluate(x, y, z); }

}  // namespace dashi
