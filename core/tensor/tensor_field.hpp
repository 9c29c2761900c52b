// A tensor field is consecutive variables of a Fields, one for each stored component. This file moves whole tensors.
#pragma once

#include <dashi/core/exec/field.hpp>
#include <dashi/core/tensor/tensor.hpp>

namespace dashi {

/// Zeroed fields for a tensor of type X, such as Symmetric<Pack>.
template <class X>
Fields make_tensor_field(const Exec& exec, const std::string& label, const Box& interior) {
  return make_fields(exec, label, interior, component_count<X>, Interleave::by_row);
}

/// The scalar or tensor of packs whose components start at variable `first`. `source` is a Cursor, or has its load().
template <class X, class Source>
KOKKOS_FORCEINLINE_FUNCTION X load_tensor(const Source& source, int first = 0) {
  X x;
  unroll<component_count<X>>([&](int n) DASHI_INLINE { component(x, n) = source.load(first + n); });
  return x;
}

template <class X, class Target>
KOKKOS_FORCEINLINE_FUNCTION void store_tensor(Target&& target, int first, const X& x) {
  unroll<component_count<X>>([&](int n) DASHI_INLINE { target.store(first + n, component(x, n)); });
}

}  // namespace dashi
