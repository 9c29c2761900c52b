// Fields are Kokkos Views. This file allocates them well, and loads and stores their packs.
#pragma once

#include <dashi/core/exec/policy.hpp>
#include <dashi/core/exec/unroll.hpp>
#include <string>

namespace dashi {

/// One variable, indexed (i, j, k) from its first ghost cell.
using Field = Kokkos::View<Real***, Kokkos::LayoutStride, Memory>;
/// Several variables on the same cells, indexed (i, j, k, variable).
using Fields = Kokkos::View<Real****, Kokkos::LayoutStride, Memory>;
using ConstFields = Fields::const_type;

enum class Interleave : std::uint8_t {
  /// Each variable is one block of memory.
  none,
  /// Row j of every variable, then row j + 1 of every variable. Fewer streams, for solvers with many variables.
  by_row,
};

/// Zeroed fields on `interior`, with interior.lo ghost cells on both sides of each axis.
/// Interior rows start on a pack boundary, and padding lets a stencil read two whole packs at the end of any row.
Fields make_fields(const Exec& exec, const std::string& label, const Box& interior, int variables,
                   Interleave interleave = Interleave::none);

/// The size of that allocation.
Index fields_bytes(const Box& interior, int variables, Interleave interleave = Interleave::none);

/// The values from the first to the last. Kokkos 4.6's span() of a strided subview reaches beyond the allocation.
inline std::size_t span_of(const Kokkos::LayoutStride& layout, std::size_t rank) {
  std::size_t span = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) span += (layout.dimension[axis] - 1) * layout.stride[axis];
  return span;
}

/// Takes a Field or Fields.
template <class View>
std::size_t span_of(const View& view) {
  return span_of(view.layout(), View::rank());
}

/// Whether a kernel that writes all of `fields` gains from Cursor::stream_all.
bool outgrows_cache(const Exec& exec, const ConstFields& fields);

/// Copies between fields of the same shape from make_fields: the cells of `box`, or else all, ghosts included.
void copy_fields(const Exec& exec, const Fields& target, const ConstFields& source, const std::optional<Box>& box = {});

/// One variable of `fields`, sharing its memory.
inline Field field_of(const Fields& fields, int variable) {
  return Kokkos::subview(fields, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, variable);
}

inline Field make_field(const Exec& exec, const std::string& label, const Box& interior) {
  return field_of(make_fields(exec, label, interior, 1), 0);
}

/// A position in a field, from which a stencil reaches its neighbours. Loads read a whole pack even at the end of a
/// row, so the field must come from make_fields.
template <class T>
struct Cursor {
  T* cell;
  /// Along x, y, z and the variables.
  Kokkos::Array<Index, 4> stride;
  int lanes;

  KOKKOS_FORCEINLINE_FUNCTION Cursor shifted(int axis, Index cells) const {
    // Not stride[axis]: an index known only at run time would move the strides from registers to memory.
    const Index step = axis == 0 ? stride[0] : (axis == 1 ? stride[1] : (axis == 2 ? stride[2] : stride[3]));
    return {cell + cells * step, stride, lanes};
  }
  /// The same place, counting variables from `first`.
  KOKKOS_FORCEINLINE_FUNCTION Cursor variable(int first) const { return shifted(3, first); }

  KOKKOS_FORCEINLINE_FUNCTION Pack load(int variable = 0) const { return load_pack(cell + variable * stride[3]); }
  KOKKOS_FORCEINLINE_FUNCTION void store(int variable, const Pack& value) const {
    store_pack(cell + variable * stride[3], value, lanes);
  }

  /// Stores consecutive variables, with one test for the end of the row.
  template <std::size_t Count>
  KOKKOS_FORCEINLINE_FUNCTION void store_all(const Kokkos::Array<Pack, Count>& values) const {
    if (lanes == pack_width) [[likely]] {
      unroll<Count>([&](int n) DASHI_INLINE { store_pack(cell + n * stride[3], values[n]); });
    } else {
      unroll<Count>([&](int n) DASHI_INLINE { store(n, values[n]); });
    }
  }

  /// The same for a result that is too large to be found in cache again: see outgrows_cache.
  template <std::size_t Count>
  KOKKOS_FORCEINLINE_FUNCTION void stream_all(const Kokkos::Array<Pack, Count>& values) const {
    const auto misalignment = (reinterpret_cast<std::uintptr_t>(cell) | (stride[3] * sizeof(T))) % sizeof(Pack);
    if (lanes == pack_width && misalignment == 0) [[likely]] {
      unroll<Count>([&](int n) DASHI_INLINE { stream_pack(cell + n * stride[3], values[n]); });
    } else {
      store_all(values);
    }
  }

  /// Asks for the first `Count` variables a few packs further along the row. A CPU's own prefetchers follow too few
  /// streams for a kernel with many variables.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_ahead() const {
    constexpr Index three_lines = 192 / sizeof(Real);
    unroll<Count>([&](int n) DASHI_INLINE { prefetch(cell + n * stride[3] + three_lines); });
  }
};

/// Takes a View of rank 3, or of rank 4 with the variable last, that is contiguous along the lane axis.
template <class View>
KOKKOS_FORCEINLINE_FUNCTION Cursor<typename View::value_type> cursor_at(const View& view, const Site& here) {
  static_assert(View::rank == 3 || View::rank == 4);
  const Index3 stride{static_cast<Index>(view.stride(0)), static_cast<Index>(view.stride(1)),
                      static_cast<Index>(view.stride(2))};
  Index variable_stride = 0;
  if constexpr (View::rank == 4) variable_stride = static_cast<Index>(view.stride(3));
  return {view.data() + (here.cell[0] * stride[0] + here.cell[1] * stride[1] + here.cell[2] * stride[2]),
          {stride[0], stride[1], stride[2], variable_stride},
          here.lanes};
}

/// Reads nothing outside the box, so any View that is contiguous along the lane axis will do.
template <class View>
KOKKOS_FORCEINLINE_FUNCTION Pack load(const View& view, const Site& here, int variable = 0) {
  return load_pack(cursor_at(view, here).variable(variable).cell, here.lanes);
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION void store(const View& view, const Site& here, int variable, const Pack& value) {
  cursor_at(view, here).store(variable, value);
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION void store(const View& view, const Site& here, const Pack& value) {
  store(view, here, 0, value);
}

}  // namespace dashi
