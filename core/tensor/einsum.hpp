// Products and contractions in index notation, unrolled at compile time.
#pragma once

#include <dashi/core/exec/pack.hpp>
#include <dashi/core/tensor/einsum_plan.hpp>

namespace dashi {
namespace detail {

/// The text of a formula, as a template argument.
template <std::size_t Length>
struct FormulaText {
  char text[Length]{};
  constexpr FormulaText(const char (&literal)[Length]) { std::copy_n(literal, Length, text); }
};

template <FormulaText Text, class First, class Second, bool IsProduct>
struct Contraction {
  using T = typename First::value_type;
  static constexpr IndexFormula formula{Text.text};
  static_assert(formula.well_formed,
                "einsum: each letter must appear twice in the operands, or once on each side of ->");
  static_assert(formula.operands[0].count == First::rank && formula.operands[1].count == (IsProduct ? Second::rank : 0),
                "einsum: each operand needs one letter for each of its indices");
  static constexpr auto terms = list_terms<formula.assignments(), First, Second>(formula);
  static constexpr int term_count = terms.count;

  static T result_type(std::index_sequence<>);
  template <std::size_t... Slot>
    requires(sizeof...(Slot) > 0)
  static Tensor<T, (formula.bracket[Slot] == 0 ? 1 : 2)...> result_type(std::index_sequence<Slot...>);
  using Result = decltype(result_type(std::make_index_sequence<formula.slot_count>{}));

  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION static void add_term(Result& result, const First& a, [[maybe_unused]] const Second& b) {
    constexpr Term term = terms.list[N];
    constexpr bool opens_sum = terms.opens_sum(N);
    constexpr double factor = terms.factor_after(N);
    T& sum = component(result, term.target);
    if constexpr (IsProduct && opens_sum) {
      sum = a[term.left] * b[term.right];
    } else if constexpr (IsProduct) {
      sum = fma(a[term.left], b[term.right], sum);
    } else if constexpr (opens_sum) {
      sum = a[term.left];
    } else {
      sum = sum + a[term.left];
    }
    if constexpr (factor != 1) sum = sum * T(double{factor});
  }

  template <int... N>
  KOKKOS_FORCEINLINE_FUNCTION static Result sum(const First& a, const Second& b, std::integer_sequence<int, N...>) {
    Result result;
    (add_term<N>(result, a, b), ...);
    return result;
  }
};

}  // namespace detail

/// Sums over repeated letters: einsum<"ij,j->i">(A, v) is A_ij v^j, and einsum<"i,i">(u, v) is a scalar.
/// Brackets make two indices of the result a symmetric pair:
///   (ij)  symmetrises, as on paper: T_(ij) = (T_ij + T_ji) / 2;
///   {ij}  is for a result known to be symmetric, and computes only i <= j.
template <detail::FormulaText Formula, class First, class Second>
KOKKOS_FORCEINLINE_FUNCTION auto einsum(const First& a, const Second& b) {
  using Plan = detail::Contraction<Formula, First, Second, true>;
  return Plan::sum(a, b, std::make_integer_sequence<int, Plan::term_count>{});
}

/// Transposes, symmetrises or traces one tensor: einsum<"ij->ji">(M), einsum<"ij->(ij)">(M), einsum<"ii">(M).
template <detail::FormulaText Formula, class Operand>
KOKKOS_FORCEINLINE_FUNCTION auto einsum(const Operand& a) {
  using Plan = detail::Contraction<Formula, Operand, Operand, false>;
  return Plan::sum(a, a, std::make_integer_sequence<int, Plan::term_count>{});
}

}  // namespace dashi
