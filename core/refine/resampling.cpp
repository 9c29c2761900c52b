#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/exec/unroll.hpp>
#include <dashi/core/refine/resampling.hpp>
#include <stdexcept>

namespace dashi {
namespace {

/// Where target cell n starts to read, in halves of a source cell. An odd number takes the second set of weights.
constexpr Index start_in_halves(const Resampling& resampling, Index n) {
  if (resampling.kind == Resampling::Kind::keep) return 2 * n;
  return resampling.kind == Resampling::Kind::to_finer ? n + 1 - resampling.points : 4 * n + 2 - resampling.points;
}

/// For a position between the middle two of `Points` nodes. Each is one exact quotient, so they mirror exactly.
template <int Points>
Kokkos::Array<Real, Points> lagrange_weights(double fraction) {
  constexpr int node_below = (Points - 1) / 2;
  Kokkos::Array<Real, Points> weights{};
  for (int m = 0; m < Points; ++m) {
    double above = 1, below = 1;
    for (int n = 0; n < Points; ++n) {
      if (n == m) continue;
      above *= node_below + fraction - n;
      below *= m - n;
    }
    weights[m] = static_cast<Real>(above / below);
  }
  return weights;
}

/// Sums from both ends towards the middle, which a reflection leaves unchanged.
template <class T, std::size_t Points, class Load>
KOKKOS_FORCEINLINE_FUNCTION T weighted_sum(const Kokkos::Array<Real, Points>& weights, const Load& at) {
  constexpr int last = static_cast<int>(Points) - 1;
  if constexpr (last == 0) {
    return at(0);
  } else {
    T low = T(weights[0]) * at(0);
    T high = T(weights[last]) * at(last);
    unroll<last / 2>([&](int m) DASHI_INLINE {
      low = fma(T(weights[m + 1]), at(m + 1), low);
      high = fma(T(weights[last - 1 - m]), at(last - 1 - m), high);
    });
    return low + high;
  }
}

template <int Points>
struct PassKernel {
  using Weights = Kokkos::Array<Real, Points>;
  const Real* from;
  Real* to;
  Kokkos::Array<Index, 4> source_stride, target_stride;
  int axis;
  Index length, variables;
  /// Target n reads from (halves_a_cell * n + phase) / 2 on.
  Index halves_a_cell, phase;
  Weights even_weights, odd_weights;

  /// A CPU thread takes the rows of all variables at (j, k), and a GPU thread one value of them.
  KOKKOS_FUNCTION void operator()(Index item, Index j, Index k) const {
    const Index halves = halves_a_cell * (axis == 1 ? j : k) + phase;
    const Real* source =
        from + (axis == 1 ? halves / 2 : j) * source_stride[1] + (axis == 2 ? halves / 2 : k) * source_stride[2];
    Real* target = to + j * target_stride[1] + k * target_stride[2];
    const Index first = on_gpu ? item % length : 0;
    const Index last = on_gpu ? first + 1 : length;
    const Index first_variable = on_gpu ? item / length : 0;
    const Index last_variable = on_gpu ? first_variable + 1 : variables;
    const Weights weights = halves % 2 == 0 ? even_weights : odd_weights;
    for (Index v = first_variable; v < last_variable; ++v) {
      const Real* row = source + v * source_stride[3];
      Real* result = target + v * target_stride[3];
      if (axis == 0 && Points > 1) {
        along_row(row, result, first, last);
      } else {
        across_rows(weights, row, axis == 1 ? source_stride[1] : source_stride[2], result, first, last);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void across_rows(const Weights& weights, const Real* row, Index stride,
                                                      Real* result, Index first, Index last) {
    for (Index i = first; i < last; i += pack_width) {
      const Pack sum = weighted_sum<Pack>(weights, [&](int m) DASHI_INLINE { return load_pack(row + m * stride + i); });
      store_pack(result + i, sum, static_cast<int>(min(last - i, Index{pack_width})));
    }
  }

  /// Plain loops: compilers vectorise their interleaved loads and stores, for which packs have no operation.
  KOKKOS_FORCEINLINE_FUNCTION void along_row(const Real* __restrict__ row, Real* __restrict__ result, Index first,
                                             Index last) const {
    const Weights on_even = even_weights, on_odd = odd_weights;
    const auto sum = [row](const Weights& weights, Index start) DASHI_INLINE {
      return weighted_sum<Real>(weights, [&](int m) DASHI_INLINE { return row[start + m]; });
    };
    if (halves_a_cell > 1) {
      for (Index i = first; i < last; ++i) result[i] = sum(on_even, 2 * i);
      return;
    }
    const Index shift = phase;
    const Index first_pair = (first + shift + 1) / 2, last_pair = (last + shift) / 2;
    if ((first + shift) % 2 == 1) result[first] = sum(on_odd, first_pair - 1);
    for (Index pair = first_pair; pair < last_pair; ++pair) {
      result[2 * pair - shift] = sum(on_even, pair);
      result[2 * pair + 1 - shift] = sum(on_odd, pair);
    }
    if ((last + shift) % 2 == 1) result[last - 1] = sum(on_even, last_pair);
  }
};

template <int Points>
void run_pass(const Exec& exec, const Pass& pass, const Real* from, Real* to) {
  const Index start = start_in_halves(pass.resampling, pass.targets.lo[pass.axis]);
  PassKernel<Points> kernel{from + pass.source.offset,
                            to + pass.target.offset,
                            pass.source.stride,
                            pass.target.stride,
                            pass.axis,
                            pass.targets.extent(0),
                            pass.variables,
                            start_in_halves(pass.resampling, 1) - start_in_halves(pass.resampling, 0),
                            start % 2 == 0 ? 0 : 1,
                            lagrange_weights<Points>(pass.resampling.kind == Resampling::Kind::to_finer ? 0.25 : 0.5),
                            lagrange_weights<Points>(0.75)};
  // Where the variables' rows lie end to end they are one long row, however thin the box.
  if (pass.axis > 0 && pass.source.stride[3] == kernel.length && pass.target.stride[3] == kernel.length) {
    kernel.length *= std::exchange(kernel.variables, 1);
  }
  const Index values = kernel.length * kernel.variables;
  constexpr Index values_worth_a_thread = 8192;
  const Box items{{0, 0, 0}, {on_gpu ? values : 1, pass.targets.extent(1), pass.targets.extent(2)}};
  for_each("dashi::refine::resample", exec, items, kernel, {.min_elems = ceil_div(values_worth_a_thread, values)});
}

}  // namespace

Box Resampling::sources(const Box& targets, int axis) const {
  if (kind == Resampling::Kind::keep) return targets;
  // A shift rounds down, also below zero.
  return targets.with_range(axis, start_in_halves(*this, targets.lo[axis]) >> 1,
                            (start_in_halves(*this, targets.hi[axis] - 1) >> 1) + points);
}

void Pass::run(const Exec& exec, const Real* from, Real* to) const {
  if (resampling.kind == Resampling::Kind::keep) return run_pass<1>(exec, *this, from, to);
  unroll<most_interpolation_points / 2>([&](auto n) {
    constexpr int points = 2 * (decltype(n)::value + 1);
    if (resampling.points == points) run_pass<points>(exec, *this, from, to);
  });
}

}  // namespace dashi
