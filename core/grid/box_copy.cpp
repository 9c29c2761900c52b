#include <algorithm>
#include <bit>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/grid/box_copy.hpp>

namespace dashi {
namespace {

using Sheet = BoxCopies::Sheet;

struct PlacedSheet {
  /// How far through the fields the sheet lies, whatever its variable.
  Index place;
  Sheet sheet;
};

/// Cuts one variable of a copy into sheets of similar size, whose rows run along the first thick axis.
void append_sheets(const BoxCopy& copy, Index variable, Real sign, std::vector<PlacedSheet>& sheets) {
  std::array<int, 3> axes{0, 1, 2};
  std::ranges::stable_partition(axes, [&](int axis) { return copy.extent[axis] > 1; });
  const int along = axes[0], across = axes[1], through = axes[2];
  constexpr Index sheet_values = on_gpu ? 256 : 2048;
  const Index length = std::min(copy.extent[along], sheet_values);
  const Index rows = sheet_values / length;
  for (Index k = 0; k < copy.extent[through]; ++k) {
    for (Index j = 0; j < copy.extent[across]; j += rows) {
      for (Index i = 0; i < copy.extent[along]; i += length) {
        const auto start = [&](const BoxAddress& box) {
          return box.offset + i * box.stride[along] + j * box.stride[across] + k * box.stride[through] +
                 variable * box.stride[3];
        };
        const Sheet sheet{start(copy.source),
                          copy.source.stride[across],
                          copy.source.stride[along],
                          start(copy.target),
                          copy.target.stride[across],
                          copy.target.stride[along],
                          static_cast<int>(std::min(rows, copy.extent[across] - j)),
                          static_cast<int>(std::min(length, copy.extent[along] - i)),
                          sign};
        // Of the two ends, the one in the fields has the longer stride: a message buffer holds only the halo.
        const BoxAddress& end = std::abs(copy.source.stride[2]) > copy.target.stride[2] ? copy.source : copy.target;
        sheets.push_back({(start(end) - variable * end.stride[3]) / std::abs(end.stride[2]), sheet});
      }
    }
  }
}

/// A CPU thread copies a sheet alone. On a GPU a block of threads shares it.
constexpr int sheet_workers = on_gpu ? gpu_block : 1;

KOKKOS_INLINE_FUNCTION void copy_sheet(const Sheet sheet, int worker, const Real* source, Real* target) {
  const int column_workers = Kokkos::min(
      int{sheet_workers}, static_cast<int>(Kokkos::bit_ceil(static_cast<unsigned>(on_gpu ? sheet.length : 1))));
  const int row_workers = sheet_workers / column_workers;
  const bool is_contiguous = sheet.source_stride == 1 && sheet.target_stride == 1;
  constexpr int long_row = 8;
  for (int row = worker / column_workers; row < sheet.rows; row += row_workers) {
    const Real* from = source + sheet.source + row * sheet.source_row_stride;
    Real* to = target + sheet.target + row * sheet.target_row_stride;
    if (is_contiguous && sheet.length >= long_row) {
      for (int i = worker % column_workers; i < sheet.length; i += column_workers) to[i] = sheet.sign * from[i];
    } else {
      // Each short row is a cache miss or two, which only explicit prefetches overlap.
      constexpr int rows_ahead = 12;
      prefetch(from + rows_ahead * sheet.source_row_stride);
      prefetch(to + rows_ahead * sheet.target_row_stride);
      for (int i = worker % column_workers; i < sheet.length; i += column_workers) {
        to[i * sheet.target_stride] = sheet.sign * from[i * sheet.source_stride];
      }
    }
  }
}

}  // namespace

BoxCopies::BoxCopies(const Exec& exec, const std::vector<BoxCopy>& copies, const std::vector<Parity>& parities) {
  std::vector<PlacedSheet> placed;
  for (std::size_t variable = 0; variable < parities.size(); ++variable) {
    for (const BoxCopy& copy : copies) {
      const bool flips = std::popcount(static_cast<unsigned>(parities[variable] & copy.reflections)) % 2 == 1;
      append_sheets(copy, static_cast<Index>(variable), flips ? -1 : 1, placed);
      values_ += copy.extent[0] * copy.extent[1] * copy.extent[2];
    }
  }
  // Plane by plane: each thread then copies within its own slab, and opposite faces share their cache lines.
  std::ranges::stable_sort(placed, {}, &PlacedSheet::place);
  std::vector<Sheet> sheets;
  std::ranges::transform(placed, std::back_inserter(sheets), &PlacedSheet::sheet);
  sheets_ =
      decltype(sheets_)(Kokkos::view_alloc(exec, "dashi::halo::sheets", Kokkos::WithoutInitializing), sheets.size());
  Kokkos::deep_copy(sheets_, Kokkos::View<const Sheet*, Kokkos::HostSpace>(sheets.data(), sheets.size()));
}

void BoxCopies::run(const Exec& exec, const char* label, const Real* source, Real* target) const {
  if (values_ == 0) return;
  const Sheet* sheets = sheets_.data();
  const Index count = static_cast<Index>(sheets_.size()) * sheet_workers;
  constexpr Index values_worth_a_thread = 4096;
  for_each(label, exec, count,
           KOKKOS_LAMBDA(Index n) {
             copy_sheet(sheets[n / sheet_workers], static_cast<int>(n % sheet_workers), source, target);
           },
           {.min_elems = ceil_div(count * values_worth_a_thread, values_)});
}

}  // namespace dashi
