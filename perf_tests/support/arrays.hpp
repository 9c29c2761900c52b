// Arrays for benchmarks to stream through.
#pragma once

#include <sys/mman.h>

#include <dashi/core/exec/for_each.hpp>

namespace dashi::perf {

/// `count` copies of `value`, with the pages and first touch of Dashi's fields.
template <class T>
Kokkos::View<T*, Memory> make_array(Index count, T value) {
  const Kokkos::View<T*, Memory> array(Kokkos::view_alloc("dashi::perf::array", Kokkos::WithoutInitializing), count);
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  void* start = array.data();
  std::size_t bytes = count * sizeof(T);
  if (!on_gpu && std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
  for_each("dashi::perf::fill", Exec(), count, KOKKOS_LAMBDA(Index n) { array(n) = value; });
  return array;
}

/// a = b + 3 c, on three arrays of `count` doubles.
struct Triad {
  Index count;
  Kokkos::View<double*, Memory> a = make_array(count, 0.0), b = make_array(count, 1.0), c = make_array(count, 2.0);

  KOKKOS_FUNCTION void operator()(Index n) const { a(n) = b(n) + 3 * c(n); }
  Index bytes() const { return 3 * count * Index{sizeof(double)}; }
  Index flops() const { return 2 * count; }
};

/// About `cells` cells inside two ghost layers, in rows that end in a partial pack.
inline Box box_with_about(Index cells) {
  const Index edge = static_cast<Index>(std::cbrt(static_cast<double>(cells))) / 8 * 8 + 6;
  return box_of_size({edge, edge, ceil_div(cells, edge * edge)}).shifted({2, 2, 2});
}

}  // namespace dashi::perf
