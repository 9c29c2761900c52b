# Finds Kokkos and checks that it has the back end asked for.
set(DASHI_BACKEND OpenMP CACHE STRING "Where kernels run: Serial, OpenMP or CUDA")
set_property(CACHE DASHI_BACKEND PROPERTY STRINGS Serial OpenMP CUDA)
string(TOUPPER "${DASHI_BACKEND}" dashi_backend_upper)
string(TOLOWER "${DASHI_BACKEND}" dashi_backend_lower)
if(NOT dashi_backend_upper MATCHES "^(SERIAL|OPENMP|CUDA)$")
  message(FATAL_ERROR "DASHI_BACKEND is '${DASHI_BACKEND}'; it must be Serial, OpenMP or CUDA.")
endif()

set(dashi_kokkos_advice
    "Install Kokkos 4.6 or later built with -DKokkos_ENABLE_${dashi_backend_upper}=ON "
    "(spack install kokkos+${dashi_backend_lower} cxxstd=20) and pass -DKokkos_ROOT=<its prefix>")

# No version here: Kokkos 5 may not count as a match for a request of 4.6.
find_package(Kokkos CONFIG)
if(NOT Kokkos_FOUND OR Kokkos_VERSION VERSION_LESS 4.6)
  message(FATAL_ERROR "No suitable Kokkos was found. " ${dashi_kokkos_advice} ", or use ./dev.")
endif()
if(NOT dashi_backend_upper IN_LIST Kokkos_DEVICES)
  message(FATAL_ERROR "DASHI_BACKEND is ${DASHI_BACKEND}, but the Kokkos in ${Kokkos_DIR} has only: ${Kokkos_DEVICES}. "
                      ${dashi_kokkos_advice} ", or choose one of those back ends.")
endif()

# Dashi's kernels are lambdas in .cpp files, and call constexpr functions of the standard library. The flags for that
# must come from Kokkos, whose headers work around nvcc's faults only if they know of them.
if(dashi_backend_upper STREQUAL "CUDA")
  get_target_property(dashi_kokkos_flags Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
  set(dashi_cuda_advice
      "Build it with nvcc_wrapper and -DKokkos_ENABLE_CUDA_CONSTEXPR=ON, and Kokkos 4 with -DKokkos_ENABLE_CUDA_LAMBDA=ON "
      "too (spack install kokkos-kernels+cuda ^kokkos+wrapper+cuda_constexpr cuda_arch=<yours> cxxstd=20).")
  if(Kokkos_COMPILE_LANGUAGE STREQUAL "CUDA")
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} has Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE on, so nvcc would not "
                        "see Dashi's .cpp files. " ${dashi_cuda_advice})
  endif()
  foreach(flag extended-lambda expt-relaxed-constexpr)
    if(NOT dashi_kokkos_flags MATCHES "-${flag}")
      message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} does not give nvcc --${flag}. " ${dashi_cuda_advice})
    endif()
  endforeach()
endif()
