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
