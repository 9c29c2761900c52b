// Applies every stencil of a stage to one row segment, a variable at a time.
#pragma once

#include <dashi/core/exec/rows.hpp>
#include <dashi/core/grid/stencil.hpp>
#include <dashi/physics/bssn/state.hpp>

namespace dashi::bssn {

/// What the stencils hand to the equations, for one pack.
struct Work {
  Kokkos::Array<Wind, 3> wind;
  /// Advection and dissipation at first, then the whole of d_t.
  Values<Pack> rate;
  FirstDerivatives<Pack> d;
  SecondDerivatives<Pack> dd;
};

template <class Stencil>
struct Sweep {
  Stencil stencil;
  /// The segment's first pack.
  Cursor<const Real> start;
  int packs;
  /// One for each pack.
  Work* work;
  /// The first pack of the row that the next segment will be the first to read.
  const Real* upcoming;

  KOKKOS_FORCEINLINE_FUNCTION void run(Real sigma) const {
    using D = FirstDerivatives<Pack>;
    using DD = SecondDerivatives<Pack>;
    for (int p = 0; p < packs; ++p) {
      unroll<3>([&](int axis)
                    DASHI_INLINE { work[p].wind[axis] = stencil.wind(at(var::beta + axis, p).load(), sigma, axis); });
    }
    sweep_tensor<1>(var::W, &D::W, &DD::W);
    sweep_tensor<6>(var::g, &D::g, &DD::g);
    sweep_tensor<1>(var::K, &D::K);
    sweep_tensor<6>(var::A);
    sweep_tensor<3>(var::Gamma, &D::Gamma);
    sweep_tensor<1>(var::alpha, &D::alpha, &DD::alpha);
    sweep_tensor<3>(var::beta, &D::beta, &DD::beta);
    sweep_tensor<3>(var::B);
  }

  static constexpr int radius = Stencil::radius;
  /// The packs beyond each end of the segment that a centred stencil reaches.
  static constexpr int margin = (radius + pack_width - 1) / pack_width;
  /// d_y f and d_z f along the segment and its margins.
  struct Slopes {
    alignas(Pack) Real values[2][(longest_segment + 2 * margin) * pack_width];
    KOKKOS_FORCEINLINE_FUNCTION Real* at(int axis, int p) { return &values[axis - 1][(margin + p) * pack_width]; }
  };
  struct NotNeeded {};

  KOKKOS_FORCEINLINE_FUNCTION Cursor<const Real> at(int variable, int p) const {
    // With the unit stride spelled out, neighbours along x are constant offsets.
    return {start.variable(variable).cell + p * pack_width, {1, start.stride[1], start.stride[2], 0}, pack_width};
  }

  /// The transport of `Count` variables, and their derivatives into the members `d` and `dd` of each Work.
  template <int Count, class D = NotNeeded, class DD = NotNeeded>
  KOKKOS_FORCEINLINE_FUNCTION void sweep_tensor(int first, D d = {}, DD dd = {}) const {
    DASHI_KEEP_ROLLED
    for (int n = 0; n < Count; ++n) {
      const Real* upcoming_row = upcoming + (first + n) * start.stride[3];
      prefetch(upcoming_row - 1);
      prefetch(upcoming_row + packs * pack_width);
      Slopes slopes;
      for (int p = 0; p < packs; ++p) {
        prefetch(upcoming_row + p * pack_width);
        work[p].rate.of[first + n] = along_axes<Count>(at(first + n, p), n, p, d, dd, slopes);
      }
      if constexpr (!std::is_same_v<DD, NotNeeded>) {
        // A loop of its own, or the addresses of its rows would not fit in registers.
        for (int p = 0; p < packs; ++p) {
          (work[p].dd.*dd)[pair_index(1, 2) * Count + n] = stencil.mixed(at(first + n, p), 1, 2);
        }
        mixed_with_x<Count>(first, n, dd, slopes);
      }
    }
  }

  /// Loads the line along each axis once, for all its stencils. Returns the transport.
  template <int Count, class D, class DD>
  KOKKOS_FORCEINLINE_FUNCTION Pack along_axes(const Cursor<const Real>& f, int n, int p, [[maybe_unused]] D d,
                                              [[maybe_unused]] DD dd, [[maybe_unused]] Slopes& slopes) const {
    Work& w = work[p];
    Pack transport(Real(0));
    unroll<3>([&](int axis) DASHI_INLINE {
      [[maybe_unused]] Pack first(Real(0));
      [[maybe_unused]] Pack second(Real(0));
      if (stencil.active(axis)) {
        const Line<radius + 1> line(f, axis);
        transport = stencil.add_transport(transport, line, w.wind[axis]);
        first = stencil.first(line, axis);
        second = stencil.second(line, axis);
      }
      if constexpr (!std::is_same_v<D, NotNeeded>) (w.d.*d)[axis * Count + n] = first;
      if constexpr (!std::is_same_v<DD, NotNeeded>) {
        (w.dd.*dd)[pair_index(axis, axis) * Count + n] = second;
        if (axis > 0) store_pack(slopes.at(axis, p), first);
      }
    });
    return transport;
  }

  /// d_x of the slopes: the same bits as Stencil::mixed, from `order` loads instead of its square.
  template <int Count, class DD>
  KOKKOS_FORCEINLINE_FUNCTION void mixed_with_x(int first, int n, DD dd, Slopes& slopes) const {
    unroll<2>([&](int other) DASHI_INLINE {
      const int axis = other + 1;
      const int slot = pair_index(0, axis) * Count + n;
      if (!stencil.active(0) || !stencil.active(axis)) {
        for (int p = 0; p < packs; ++p) (work[p].dd.*dd)[slot] = Pack(Real(0));
        return;
      }
      for (int m = 0; m < margin; ++m) {
        store_pack(slopes.at(axis, -1 - m), stencil.first(at(first + n, -1 - m), axis));
        store_pack(slopes.at(axis, packs + m), stencil.first(at(first + n, packs + m), axis));
      }
      for (int p = 0; p < packs; ++p) {
        const Line<radius> line([&](int i) DASHI_INLINE { return load_pack(slopes.at(axis, p) + i); });
        (work[p].dd.*dd)[slot] = stencil.first(line, 0);
      }
    });
  }
};

}  // namespace dashi::bssn
