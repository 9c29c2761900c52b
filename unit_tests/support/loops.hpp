#pragma once

#include <dashi/core/exec/tuning.hpp>

namespace dashi::testing_support {

/// Between them: inline and threaded, capped and not, both schedules, and odd GPU blocks.
inline const std::vector<Tuning> tunings{{},
                                         {.max_tasks = 1},
                                         {.min_elems = 1},
                                         {.max_tasks = 3, .min_elems = 7, .block_size = 32},
                                         {.min_elems = 1, .block_size = 4096, .schedule = Schedule::dynamic}};

/// A copy of `values` where kernels can read it.
template <class T>
Kokkos::View<T*, Memory> to_device(const std::vector<T>& values) {
  const Kokkos::View<T*, Memory> view("dashi::test::values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class T>
std::vector<T> to_host(const Kokkos::View<T*, Memory>& view) {
  std::vector<T> values(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), view);
  return values;
}

}  // namespace dashi::testing_support
