// What happens when the least, greatest or mean value of nothing is asked for.
#pragma once

#include <Kokkos_Core.hpp>
#include <dashi/core/exec/error.hpp>

namespace dashi {

struct EmptyRange : RunError {
  using RunError::RunError;
};

namespace detail {

/// Throws EmptyRange on the host, and ends the program in a GPU kernel.
KOKKOS_INLINE_FUNCTION void refuse_empty_range(bool empty, const char* message) {
  if (empty) {
    KOKKOS_IF_ON_HOST((throw EmptyRange(message);))
    KOKKOS_IF_ON_DEVICE((Kokkos::abort(message);))
  }
}

}  // namespace detail
}  // namespace dashi
