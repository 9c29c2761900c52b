// Reductions against the read bandwidth.
#include <dashi/core/exec/field.hpp>
#include <dashi/core/grid/profile.hpp>
#include <dashi/core/reduce/segmented.hpp>
#include <random>
#include <support/arrays.hpp>
#include <support/benchmarks.hpp>
#include <support/simulation.hpp>

namespace dashi::perf {
namespace {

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
Workload segment_sums(const Segments& segments, const Values& values) {
  const auto sums = make_array(segments.count, 0.0F);
  return {.run = [=] { reduce_segments<Sum<float>>("dashi::perf::segments", Exec(), segments, values, sums); },
          .bytes = (segments.last() + segments.count) * Index{sizeof(float)},
          .flops = segments.last(),
          .limit = Limit::read};
}

EqualSegments segments_of_length(const Job& job, Index length) {
  return {ceil_div(job.array_length<float>(), length), length};
}

Workload equal_segments(const Job& job, Index length) {
  const EqualSegments segments = segments_of_length(job, length);
  return segment_sums(segments, make_noise<float>(segments.last()));
}

Workload fused_squares(const Job& job, Index length) {
  const EqualSegments segments = segments_of_length(job, length);
  const auto values = make_noise<float>(segments.last());
  Workload work = segment_sums(segments, KOKKOS_LAMBDA(Index n) { return values(n) * values(n); });
  work.flops *= 2;
  return work;
}

Workload matrix_columns(const Job& job, Index length) {
  const EqualSegments segments = segments_of_length(job, length);
  const auto values = make_noise<float>(segments.last());
  const Kokkos::View<float**, Kokkos::LayoutRight, Memory> matrix(values.data(), segments.length, segments.count);
  Workload work = segment_sums(columns_of(matrix), matrix);
  // The matrix does not own its values.
  work.run = [values, sum = work.run] { sum(); };
  return work;
}

/// Lengths from 0 to `longest`, each factor of two about as likely as the next.
Workload uneven_segments(const Job& job, double longest) {
  const Index count = job.array_length<float>();
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(0, std::log(longest));
  std::vector<Index> starts{0};
  while (starts.back() < count)
    starts.push_back(std::min(starts.back() + static_cast<Index>(std::expm1(exponent(random))), count));
  const Kokkos::View<Index*, Memory> offsets("dashi::perf::offsets", starts.size());
  Kokkos::deep_copy(offsets, Kokkos::View<Index*, Kokkos::HostSpace>(starts.data(), starts.size()));
  Workload work = segment_sums(segments_at(Exec(), offsets), make_noise<float>(count));
  work.bytes += std::ssize(starts) * Index{sizeof(Index)};
  const double mean_length = static_cast<double>(count) / static_cast<double>(starts.size());
  work.figures = [=] { return Figures{{"mean_length", mean_length}}; };
  return work;
}

template <class R, class T, int Binades = 1>
Workload whole_array(const Job& job) {
  const Index count = job.array_length<T>();
  const auto values = make_noise<T>(count);
  for_each(
      "dashi::perf::spread", Exec(), Binades > 1 ? count : 0,
      KOKKOS_LAMBDA(Index n) { values(n) *= Kokkos::exp2(static_cast<T>(Binades) * noise<T>(-n) / 2); });
  const auto run = [=] {
    R result = reduce_values<R>("dashi::perf::values", Exec(), values);
    benchmark::DoNotOptimize(result);
  };
  return {.run = run, .bytes = count * Index{sizeof(T)}, .limit = Limit::read};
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

/// Its fields take about as many bytes as the arrays.
Grid large_grid(const Job& job) {
  const Index cells = job.sizes.array_bytes / field_count / Index{sizeof(Real)};
  return make_grid(job.group, {box_with_about(cells).extents()}, {}, 2);
}

/// A solver's diagnostics: a total of each variable, a norm and a located maximum, in one pass.
Workload field_totals(const Job& job) {
  using Totals = ArrayOf<ReproducibleSum, field_count + 1>;
  const Grid grid = large_grid(job);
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
  const auto run = [=] {
    auto result =
        reduce<Totals, MaxLoc<Real>>("dashi::perf::totals", grid.exec, packs_of(grid.block.interior), add_pack);
    benchmark::DoNotOptimize(result);
  };
  return work_on_cells(run, grid.block.interior.cell_count(), field_count, 0, Limit::read);
}

Workload profiles(const Job& job, int axis) {
  const Grid grid = large_grid(job);
  const Fields fields = make_noisy_fields(grid);
  return work_on_cells([=] { mean_profiles(grid, fields, axis); }, grid.block.interior.cell_count(), field_count, 0,
                       Limit::read);
}

}  // namespace

void add_reductions(Suite& suite) {
  const auto add_lengths = [&](const char* stem, Workload (*prepare)(const Job&, Index), Index usual,
                               std::initializer_list<Index> others) {
    const auto of_length = [&](Index length) { return [=](const Job& job) { return prepare(job, length); }; };
    suite.add(fmt::format("{}/{}", stem, usual), of_length(usual));
    for (const Index length : others) suite.add_extra(fmt::format("{}/{}", stem, length), of_length(length));
  };
  add_lengths("segmented_sum", equal_segments, 1024, {16, 1 << 24, 5, 100});
  suite.add("segmented_sum/uneven", [](const Job& job) { return uneven_segments(job, 4096); });
  suite.add_extra("segmented_sum/uneven_short", [](const Job& job) { return uneven_segments(job, 128); });
  add_lengths("segmented_squares", fused_squares, 16, {1000});
  add_lengths("column_sum", matrix_columns, 1000, {16, 1 << 24});
  suite.add("reproducible_sum/double", whole_array<ReproducibleSum, double>);
  suite.add_extra("reproducible_sum/600_binades", whole_array<ReproducibleSum, double, 600>);
  suite.add_extra("reproducible_sum/float", whole_array<ReproducibleSum, float>);
  suite.add("moments/double", whole_array<Moments, double>);
  suite.add_extra("moments/float", whole_array<Moments, float>);
  suite.add("field_totals", field_totals);
  suite.add_extra("profile/0", [](const Job& job) { return profiles(job, 0); });
  suite.add("profile/2", [](const Job& job) { return profiles(job, 2); });
}

}  // namespace dashi::perf
