// SIMD packs. Kokkos' SIMD interface changes between versions, so this is the only file that names it.
//
// Point functions are templates on a number type, Real or Pack, and use the functions here for both.
#pragma once

#include <bit>
#include <cmath>
#include <dashi/core/exec/pack_repair.hpp>
#include <dashi/core/exec/types.hpp>
#include <type_traits>
#include <utility>

#if !defined(DASHI_BACKEND_CUDA) && !defined(KOKKOS_ENABLE_CUDA) && \
    (defined(KOKKOS_ARCH_AVX512XEON) || defined(KOKKOS_ARCH_AVX2) || defined(KOKKOS_ARCH_ARM_NEON))
#define DASHI_HAS_SIMD
#include <Kokkos_SIMD.hpp>
#endif

namespace dashi {

#ifdef DASHI_HAS_SIMD
/// How many values of type T (float or double) fill a vector register.
template <class T>
inline constexpr int lanes_of = int{Kokkos::Experimental::simd<double>::size()} * (std::is_same_v<T, float> ? 2 : 1);

namespace detail {
template <class T>
using Simd = Kokkos::Experimental::simd<T, lanes_of<T>>;

template <class Values>
KOKKOS_FORCEINLINE_FUNCTION auto simd_of(const Values& pack) {
  if constexpr (requires { pack.simd; }) {
    return pack.simd;
  } else {
    return pack;
  }
}
}  // namespace detail

#if KOKKOS_VERSION < 50200 && defined(KOKKOS_ARCH_AVX512XEON)
template <class T>
using PackOf = detail::RepairedPack<detail::Simd<T>>;
#else
template <class T>
using PackOf = detail::Simd<T>;
#endif
#else
template <class T>
inline constexpr int lanes_of = 1;
template <class T>
using PackOf = T;
#endif

/// Consecutive cells of one variable: a vector register on a CPU, a plain Real on a GPU.
using Pack = PackOf<Real>;
inline constexpr int pack_width = lanes_of<Real>;

using Kokkos::max;
using Kokkos::min;
// Not Kokkos' own for plain numbers: after `using namespace dashi` those would be ambiguous with the C library's.
using std::abs;
using std::fma;
using std::sqrt;
#ifdef DASHI_HAS_SIMD
// Plain functions, which win over every template of the same name.
#define DASHI_PACK_FUNCTIONS(P)                                                               \
  KOKKOS_FORCEINLINE_FUNCTION P abs(const P& x) { return Kokkos::abs(detail::simd_of(x)); }   \
  KOKKOS_FORCEINLINE_FUNCTION P sqrt(const P& x) { return Kokkos::sqrt(detail::simd_of(x)); } \
  KOKKOS_FORCEINLINE_FUNCTION P fma(const P& a, const P& b, const P& c) {                     \
    return Kokkos::fma(detail::simd_of(a), detail::simd_of(b), detail::simd_of(c));           \
  }
DASHI_PACK_FUNCTIONS(PackOf<float>)
DASHI_PACK_FUNCTIONS(PackOf<double>)
#undef DASHI_PACK_FUNCTIONS

template <class Simd>
KOKKOS_FORCEINLINE_FUNCTION detail::RepairedPack<Simd> min(const detail::RepairedPack<Simd>& a,
                                                           const detail::RepairedPack<Simd>& b) {
  return Kokkos::min(a.simd, b.simd);
}
template <class Simd>
KOKKOS_FORCEINLINE_FUNCTION detail::RepairedPack<Simd> max(const detail::RepairedPack<Simd>& a,
                                                           const detail::RepairedPack<Simd>& b) {
  return Kokkos::max(a.simd, b.simd);
}
#endif

/// `yes` in the lanes where `condition` holds, `no` in the others.
template <class Mask, class T>
KOKKOS_FORCEINLINE_FUNCTION T select(const Mask& condition, const T& yes, const T& no) {
#ifdef DASHI_HAS_SIMD
  if constexpr (!std::is_arithmetic_v<T>) {
    return Kokkos::Experimental::condition(condition, detail::simd_of(yes), detail::simd_of(no));
  } else
#endif
  {
    return condition ? yes : no;
  }
}

/// Whether a comparison holds in any lane.
template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION bool any_lane(const Mask& condition) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return condition;
  } else {
    // Kokkos' any_of branches once for each lane.
#if defined(DASHI_HAS_SIMD) && defined(KOKKOS_ARCH_AVX512XEON)
    return std::bit_cast<std::conditional_t<sizeof(Mask) == 1, __mmask8, __mmask16>>(condition) != 0;
#elif defined(DASHI_HAS_SIMD) && defined(KOKKOS_ARCH_AVX2)
    return _mm256_movemask_ps(std::bit_cast<__m256>(condition)) != 0;
#else
    return any_of(condition);
#endif
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto lane(const T& pack, [[maybe_unused]] int index) {
  if constexpr (std::is_arithmetic_v<T>) {
    return pack;
  } else {
    return static_cast<typename T::value_type>(pack[index]);
  }
}

/// The largest of `floor` and the lanes of `pack`, which must hold no NaN. Cheap when `floor` wins, as it soon does in
/// a running maximum.
KOKKOS_FORCEINLINE_FUNCTION Real max_of_lanes(const Pack& pack, Real floor) {
  if (any_lane(pack > Pack(floor))) [[unlikely]] {
    for (int n = 0; n < pack_width; ++n) floor = max(floor, lane(pack, n));
  }
  return floor;
}

/// The pack whose lane n holds value_of(n).
template <class T = Real, class Generator>
KOKKOS_FORCEINLINE_FUNCTION PackOf<T> generate_pack(const Generator& value_of) {
#ifdef DASHI_HAS_SIMD
  return detail::Simd<T>([&](auto n) { return static_cast<T>(value_of(static_cast<int>(n))); });
#else
  return static_cast<T>(value_of(0));
#endif
}

/// The pack one cell further on: `pack` without its first lane, then the first lane of `following`.
KOKKOS_FORCEINLINE_FUNCTION Pack one_lane_on([[maybe_unused]] const Pack& pack, const Pack& following) {
#ifdef DASHI_HAS_SIMD
  // Kokkos has no shuffle; GCC's and Clang's vector types make this one instruction.
  using Register [[gnu::vector_size(sizeof(Pack))]] = Real;
  return [&]<int... N>(std::integer_sequence<int, N...>) {
    return std::bit_cast<Pack>(
        __builtin_shufflevector(std::bit_cast<Register>(pack), std::bit_cast<Register>(following), (N + 1)...));
  }(std::make_integer_sequence<int, pack_width>());
#else
  return following;
#endif
}

/// True in lanes 0 to count - 1.
template <class T = Real>
KOKKOS_FORCEINLINE_FUNCTION auto first_lanes(int count) {
  return generate_pack<T>([](int n) { return n; }) < PackOf<T>(static_cast<T>(count));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION PackOf<T> load_pack(const T* source) {
#if !defined(DASHI_HAS_SIMD)
  return *source;
#elif KOKKOS_VERSION < 50000
  detail::Simd<T> pack;
  pack.copy_from(source, Kokkos::Experimental::simd_flag_default);
  return pack;
#else
  return detail::Simd<T>(source, Kokkos::Experimental::simd_flag_default);
#endif
}

/// Reads only `count` values; the other lanes are zero.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION PackOf<T> load_pack(const T* source, [[maybe_unused]] int count) {
#ifdef DASHI_HAS_SIMD
  if (count < lanes_of<T>) [[unlikely]] {
#if KOKKOS_VERSION < 50000
    detail::Simd<T> pack(T{0});
    where(first_lanes<T>(count), pack).copy_from(source, Kokkos::Experimental::simd_flag_default);
    return pack;
#else
    return detail::Simd<T>(source, first_lanes<T>(count), Kokkos::Experimental::simd_flag_default);
#endif
  }
#endif
  return load_pack(source);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_pack(T* target, const std::type_identity_t<PackOf<T>>& pack) {
#if !defined(DASHI_HAS_SIMD)
  *target = pack;
#elif KOKKOS_VERSION < 50000
  detail::simd_of(pack).copy_to(target, Kokkos::Experimental::simd_flag_default);
#else
  Kokkos::Experimental::simd_unchecked_store(detail::simd_of(pack), target, Kokkos::Experimental::simd_flag_default);
#endif
}

/// Writes only the first `count` lanes.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_pack(T* target, const std::type_identity_t<PackOf<T>>& pack,
                                            [[maybe_unused]] int count) {
#ifdef DASHI_HAS_SIMD
  if (count < lanes_of<T>) [[unlikely]] {
#if KOKKOS_VERSION < 50000
    const auto values = detail::simd_of(pack);
    where(first_lanes<T>(count), values).copy_to(target, Kokkos::Experimental::simd_flag_default);
#elif KOKKOS_VERSION < 50200 && defined(KOKKOS_ARCH_AVX512XEON)
    // Kokkos 5.0's simd_partial_store faults on an unaligned address, whatever its flag.
    const auto mask = (1U << static_cast<unsigned>(count)) - 1;
    if constexpr (std::is_same_v<T, float>) {
      _mm512_mask_storeu_ps(target, static_cast<__mmask16>(mask), std::bit_cast<__m512>(pack));
    } else {
      _mm512_mask_storeu_pd(target, static_cast<__mmask8>(mask), std::bit_cast<__m512d>(pack));
    }
#else
    Kokkos::Experimental::simd_partial_store(detail::simd_of(pack), target, first_lanes<T>(count),
                                             Kokkos::Experimental::simd_flag_default);
#endif
    return;
  }
#endif
  store_pack(target, pack);
}

/// Writes an aligned pack past the caches, which saves reading the line that it replaces. The barrier that ends a
/// kernel also orders these stores.
KOKKOS_FORCEINLINE_FUNCTION void stream_pack(Real* target, const Pack& pack) {
#if defined(DASHI_HAS_SIMD) && defined(KOKKOS_ARCH_AVX512XEON)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(target), std::bit_cast<__m512i>(pack));
#else
  // A narrower pack fills part of a line, and streaming several variables by parts is slower than not streaming.
  store_pack(target, pack);
#endif
}

/// Asks a CPU to start fetching the cache line at `address`, which need not be valid. Nothing on a GPU.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
  KOKKOS_IF_ON_HOST((__builtin_prefetch(address, 0, 2);))
}

}  // namespace dashi
