// Reductions against the read bandwidth, and the cost of a collective. Sizes are totals over all ranks.
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/exec/field.hpp>
#include <dashi/core/grid/profile.hpp>
#include <dashi/core/reduce/segmented.hpp>
#include <random>
#include <support/measure.hpp>

namespace dashi::perf {
namespace {

using benchmark::State;

/// 1 GiB over all ranks.
template <class T>
Index value_count() {
  return (Index{1} << 30U) / Index{sizeof(T)} / Communicator::world().size();
}

/// Scattered over (-1, 1) with every digit in use, as a reproducible sum's speed depends on the data.
template <class T>
KOKKOS_FUNCTION T noise(Index n) {
  const std::uint64_t bits = static_cast<std::uint64_t>(n) * 0x9e3779b97f4a7c15U;
  return static_cast<T>(static_cast<double>(static_cast<Index>((bits ^ bits >> 29U) * 0xbf58476d1ce4e5b9U)) * 0x1p-63);
}

template <class T>
Kokkos::View<T*, Memory> make_noise(Index count) {
  const auto values = make_array(count, T(0));
  for_each("dashi::perf::noise", Exec(), count, KOKKOS_LAMBDA(Index n) { values(n) = noise<T>(n); });
  return values;
}

template <class Segments, class Values>
void time_segments(State& state, const Segments& segments, const Values& values, Index other_bytes = 0) {
  const auto sums = make_array(segments.count, 0.0F);
  const Index bytes = (segments.last() + segments.count) * Index{sizeof(float)} + other_bytes;
  measure_traffic(state, bytes, Limit::read,
                  [&] { reduce_segments<Sum<float>>("dashi::perf::segments", Exec(), segments, values, sums); });
}

EqualSegments segments_of_length(Index length) { return {ceil_div(value_count<float>(), length), length}; }

void equal_segments(State& state) {
  const EqualSegments segments = segments_of_length(state.range(0));
  time_segments(state, segments, make_noise<float>(segments.last()));
}

void fused_squares(State& state) {
  const EqualSegments segments = segments_of_length(state.range(0));
  const auto values = make_noise<float>(segments.last());
  time_segments(state, segments, KOKKOS_LAMBDA(Index n) { return values(n) * values(n); });
}

void matrix_columns(State& state) {
  const EqualSegments segments = segments_of_length(state.range(0));
  const auto values = make_noise<float>(segments.last());
  const Kokkos::View<float**, Kokkos::LayoutRight, Memory> matrix(values.data(), segments.length, segments.count);
  time_segments(state, columns_of(matrix), matrix);
}

/// Lengths from 0 to `longest`, each factor of two about as likely as the next.
void uneven_segments(State& state, double longest) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(0, std::log(longest));
  std::vector<Index> starts{0};
  while (starts.back() < value_count<float>()) {
    starts.push_back(std::min(starts.back() + static_cast<Index>(std::expm1(exponent(random))), value_count<float>()));
  }
  const Kokkos::View<Index*, Memory> offsets("dashi::perf::offsets", starts.size());
  Kokkos::deep_copy(offsets, Kokkos::View<Index*, Kokkos::HostSpace>(starts.data(), starts.size()));
  state.counters["mean_length"] = static_cast<double>(starts.back()) / static_cast<double>(starts.size());
  time_segments(state, segments_at(Exec(), offsets), make_noise<float>(starts.back()),
                std::ssize(starts) * Index{sizeof(Index)});
}

template <class R, class T, int Binades = 1>
void whole_array(State& state) {
  const auto values = make_noise<T>(value_count<T>());
  for_each(
      "dashi::perf::spread", Exec(), Binades > 1 ? values.size() : 0,
      KOKKOS_LAMBDA(Index n) { values(n) *= Kokkos::exp2(static_cast<T>(Binades) * noise<T>(-n) / 2); });
  measure_traffic(state, value_count<T>() * Index{sizeof(T)}, Limit::read, [&] {
    R result = reduce_values<R>("dashi::perf::values", Exec(), values);
    benchmark::DoNotOptimize(result);
  });
}

constexpr int field_count = 4;

Fields make_noisy_fields(const Grid& grid) {
  const Fields fields = make_fields(grid, "dashi::perf::fields", field_count);
  for_each(
      "dashi::perf::noise", grid.exec, fields, KOKKOS_LAMBDA(Index i, Index j, Index k, Index variable) {
        fields(i, j, k, variable) = noise<Real>(i + 512 * (j + 512 * (k + 512 * variable)));
      });
  return fields;
}

Grid large_grid() { return make_grid(Communicator::world(), {{300, 300, 300}}, {}, 2); }

Index interior_bytes(const Grid& grid) { return grid.block.interior.cell_count() * field_count * Index{sizeof(Real)}; }

/// A solver's diagnostics: a total of each variable, a norm and a located maximum, in one pass.
void field_totals(State& state) {
  using Totals = ArrayOf<ReproducibleSum, field_count + 1>;
  const Grid grid = large_grid();
  const Fields fields = make_noisy_fields(grid);
  const Geometry geometry = grid.geometry;
  const auto add_pack = KOKKOS_LAMBDA(const Site& here, Lanes<Totals>& totals, Lanes<MaxLoc<Real>>& peak) {
    const auto cell = cursor_at(fields, here);
    cell.prefetch_ahead<field_count>();
    Pack square(Real(0));
    for (int variable = 0; variable < field_count; ++variable) {
      totals[variable].add(cell.load(variable), here.lanes);
      square += cell.load(variable) * cell.load(variable);
    }
    totals[field_count].add(square, here.lanes);
    peak.add(square, here.lanes, geometry.flat_index(here.cell));
  };
  measure_traffic(state, interior_bytes(grid), Limit::read, [&] {
    auto result =
        reduce<Totals, MaxLoc<Real>>("dashi::perf::totals", grid.exec, packs_of(grid.block.interior), add_pack);
    benchmark::DoNotOptimize(result);
  });
}

void profiles(State& state) {
  const Grid grid = large_grid();
  const Fields fields = make_noisy_fields(grid);
  measure_traffic(state, interior_bytes(grid), Limit::read,
                  [&] { mean_profiles(grid, fields, static_cast<int>(state.range(0))); });
}

/// A checked all-reduce, as a solver makes for its time step.
void small_all_reduce(State& state) {
  constexpr int calls = 1000;
  const Communicator comm = Communicator::world();
  const double seconds = measure(state, [&] {
    for (int call = 0; call < calls; ++call)
      benchmark::DoNotOptimize(all_reduce("dashi::perf::step", comm, MinLoc<>{1, call}));
  });
  state.counters["ns_per_call"] = 1e9 * seconds / calls;
}

const std::array reduction_benchmarks{
    add("segmented_sum", equal_segments)->Arg(16)->Arg(1024)->Arg(1 << 24)->Arg(5)->Arg(100),
    add("segmented_sum/uneven", [](State& state) { uneven_segments(state, 4096); }),
    add("segmented_sum/uneven_short", [](State& state) { uneven_segments(state, 128); }),
    add("segmented_squares", fused_squares)->Arg(16)->Arg(1000),
    add("column_sum", matrix_columns)->Arg(16)->Arg(1000)->Arg(1 << 24),
    add("reproducible_sum/double", whole_array<ReproducibleSum, double>),
    add("reproducible_sum/600_binades", whole_array<ReproducibleSum, double, 600>),
    add("reproducible_sum/float", whole_array<ReproducibleSum, float>),
    add("moments/double", whole_array<Moments, double>),
    add("moments/float", whole_array<Moments, float>),
    add("field_totals", field_totals),
    add("profile", profiles)->Arg(0)->Arg(2),
    add("all_reduce", small_all_reduce)};

}  // namespace
}  // namespace dashi::perf
