// Turns an index formula such as "il,ljk->i{jk}" into a list of products, at compile time.
#pragma once

#include <algorithm>
#include <array>
#include <dashi/core/tensor/tensor.hpp>
#include <string_view>
#include <tuple>

namespace dashi::detail {

/// A parsed formula. Letters are numbered in order of appearance.
struct IndexFormula {
  static constexpr int most_indices = 8;
  struct Indices {
    int count = 0;
    std::array<int, most_indices> letter{};
  };

  std::array<Indices, 2> operands{};
  Indices result{};
  int letter_count = 0;
  /// For each slot of the result, its opening bracket, or 0 for a single index.
  std::array<char, most_indices> bracket{};
  int slot_count = 0;
  bool well_formed = true;

  constexpr IndexFormula(const char* text) {
    const std::string_view formula(text);
    // Not find(): under GCC's undefined-behaviour sanitizer, its test for a null pointer is no constant.
    std::size_t arrow = 0;
    while (arrow < formula.size() && formula[arrow] != '-') ++arrow;
    well_formed = arrow == formula.size() || formula.at(arrow + 1) == '>';
    const std::string_view output = formula.substr(std::min(arrow + 2, formula.size()));
    std::array<int, 26> number{};
    std::array<int, 26> uses{};
    const auto append = [&](Indices& indices, char letter) {
      if (uses.at(letter - 'a')++ == 0) number[letter - 'a'] = letter_count++;
      indices.letter.at(indices.count++) = number[letter - 'a'];
    };
    int operand = 0;
    for (const char symbol : formula.substr(0, arrow)) {
      if (symbol == ',') {
        ++operand;
      } else {
        append(operands.at(operand), symbol);
      }
    }
    const int operand_letters = letter_count;
    for (std::size_t at = 0; at < output.size(); ++at) {
      if (output[at] == '(' || output[at] == '{') {
        bracket[slot_count] = output[at];
        append(result, output.at(++at));
        append(result, output.at(++at));
        well_formed = output.at(++at) == (bracket[slot_count] == '(' ? ')' : '}') && well_formed;
      } else {
        append(result, output[at]);
      }
      ++slot_count;
    }
    for (const int count : uses) well_formed = well_formed && (count == 0 || count == 2);
    well_formed = well_formed && letter_count == operand_letters;
  }

  /// How many ways there are to give each letter a value.
  constexpr int assignments() const {
    int count = 1;
    for (int letter = 0; letter < letter_count; ++letter) count *= 3;
    return count;
  }
};

/// weight * first[left] * second[right] is a term of result[target].
struct Term {
  int target = 0, left = 0, right = 0;
  double weight = 1;
};

template <int Capacity>
struct Terms {
  std::array<Term, Capacity> list{};
  int count = 0;

  /// Symmetry makes many products equal; each is kept once, with a larger weight.
  constexpr void add(const Term& term) {
    for (int n = 0; n < count; ++n) {
      Term& known = list[n];
      if (known.target == term.target && known.left == term.left && known.right == term.right) {
        known.weight += term.weight;
        return;
      }
    }
    list[count++] = term;
  }

  constexpr bool opens_sum(int n) const { return n == 0 || list[n - 1].target != list[n].target; }

  /// Weights are applied as in Horner's rule: this is the factor on the running sum once term n is in it.
  constexpr double factor_after(int n) const {
    return n + 1 == count || opens_sum(n + 1) ? list[n].weight : list[n].weight / list[n + 1].weight;
  }
};

/// The values of `indices` in one assignment, whose digits in base 3 belong to the letters.
constexpr std::array<int, IndexFormula::most_indices> values_of(const IndexFormula::Indices& indices, int assignment) {
  std::array<int, IndexFormula::most_indices> values{};
  for (int n = 0; n < indices.count; ++n) {
    int digits = assignment;
    for (int letter = 0; letter < indices.letter[n]; ++letter) digits /= 3;
    values[n] = digits % 3;
  }
  return values;
}

/// The terms of the formula, grouped by the component that they add to. With one operand, Second is not used.
template <int Capacity, class First, class Second>
constexpr Terms<Capacity> list_terms(const IndexFormula& formula) {
  Terms<Capacity> terms;
  for (int assignment = 0; assignment < Capacity; ++assignment) {
    Term term{0, First::position(values_of(formula.operands[0], assignment).data()),
              Second::position(values_of(formula.operands[1], assignment).data())};
    const auto index = values_of(formula.result, assignment);
    for (int slot = 0, at = 0; slot < formula.slot_count; ++slot) {
      const char bracket = formula.bracket[slot];
      const int i = index[at++];
      const int j = bracket == 0 ? i : index[at++];
      term.target = bracket == 0 ? 3 * term.target + i : 6 * term.target + pair_index(i, j);
      if (i != j) term.weight *= bracket == '(' ? 0.5 : (i < j ? 1 : 0);
    }
    if (term.weight != 0) terms.add(term);
  }
  std::sort(terms.list.begin(), terms.list.begin() + terms.count, [](const Term& a, const Term& b) {
    return std::tie(a.target, b.weight, a.left, a.right) < std::tie(b.target, a.weight, b.left, b.right);
  });
  return terms;
}

}  // namespace dashi::detail
