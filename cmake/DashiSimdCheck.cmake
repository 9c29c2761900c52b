# Warns when Kokkos was built for no CPU in particular, which leaves SIMD packs one lane wide.
include(CheckCXXSourceCompiles)

function(dashi_check_simd_width)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_FLAGS -march=native)
  check_cxx_source_compiles("
    #if !defined(__AVX2__) && !defined(__ARM_NEON)
    #error
    #endif" DASHI_CPU_HAS_SIMD)
  set(CMAKE_REQUIRED_FLAGS "")
  set(CMAKE_REQUIRED_LIBRARIES Kokkos::kokkos)
  check_cxx_source_compiles("
    #include <Kokkos_Macros.hpp>
    #if !defined(KOKKOS_ARCH_AVX2) && !defined(KOKKOS_ARCH_AVX512XEON) && !defined(KOKKOS_ARCH_ARM_NEON)
    #error
    #endif" DASHI_KOKKOS_HAS_SIMD)
  if(DASHI_CPU_HAS_SIMD AND NOT DASHI_KOKKOS_HAS_SIMD)
    message(WARNING "This Kokkos has SIMD width 1 although the CPU has vector units, so kernels will run several times "
                    "slower. Rebuild Kokkos with -DKokkos_ARCH_NATIVE=ON (with Spack, for this CPU's target).")
  endif()
endfunction()

if(NOT dashi_backend_upper STREQUAL "CUDA")
  dashi_check_simd_width()
endif()
