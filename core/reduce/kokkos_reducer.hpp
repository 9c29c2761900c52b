// Dashi's reducers in Kokkos::parallel_reduce, under any policy.
#pragma once

#include <dashi/core/exec/types.hpp>
#include <dashi/core/reduce/reducer.hpp>

namespace dashi {

/// Kokkos::parallel_reduce(label, policy, body, KokkosReducer(result)) overwrites `result`; the body's last parameter
/// is an R&. A GPU keeps one R for each thread in shared memory, so this suits small reducers.
template <Reducer R>
class KokkosReducer {
 public:
  using reducer = KokkosReducer;
  using value_type = R;
  using result_view_type = Kokkos::View<R, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  KOKKOS_FUNCTION explicit KokkosReducer(R& result) : result_(&result) {}

  KOKKOS_FUNCTION void init(R& partial) const { partial = R{}; }
  KOKKOS_FUNCTION void join(R& partial, const R& other) const { partial.join(other); }
  KOKKOS_FUNCTION R& reference() const { return *result_; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result_); }
  KOKKOS_FUNCTION bool references_scalar() const { return true; }

 private:
  R* result_;
};

}  // namespace dashi
