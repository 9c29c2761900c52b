# shellcheck shell=bash disable=SC2154
# Turns Debian's Kokkos packages into one ordinary install prefix per back end. Every repair that they need is here.

kokkos_packages=$cache/kokkos-packages

# The SIMD instruction set, by its name in Kokkos. DASHI_SIMD=AVX2 or NONE picks a narrower one.
simd_architecture() {
  if [[ -n ${DASHI_SIMD:-} ]]; then
    echo "$DASHI_SIMD"
  elif grep -qw avx512dq /proc/cpuinfo; then
    echo AVX512XEON
  elif grep -qw avx2 /proc/cpuinfo; then
    echo AVX2
  elif grep -qw asimd /proc/cpuinfo; then
    echo ARM_NEON
  else
    echo NONE
  fi
}

kokkos_prefix() { echo "$cache/kokkos-$1-$(simd_architecture)-$(digest <"${BASH_SOURCE[0]}")"; }

download_kokkos_packages() {
  say "downloading Kokkos and Kokkos Kernels from Debian sid and experimental"
  local apt=$1/apt mirror suite
  mkdir -p "$apt"/{lists/partial,cache/archives/partial,none} "$1"/{sid,experimental}
  mirror=$(grep -Eom1 '[a-z]+://[^ ]+' "$debian_root/etc/apt/sources.list")
  for suite in sid experimental; do
    echo "deb [signed-by=$debian_root/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$apt/sources.list"
  local options=(-qq "-oDir::Etc::SourceList=$apt/sources.list" "-oDir::Etc::SourceParts=$apt/none"
    "-oDir::State::Lists=$apt/lists" "-oDir::Cache=$apt/cache" "-oAPT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update --error-on=any

  # The runtime libraries carry a version in their names, so take the names from the dependencies.
  download_with_runtime() {
    local suite=$1 runtime
    shift
    mapfile -t runtime < <(apt-cache "${options[@]:1}" depends "${@/%//$suite}" | awk '/Depends: lib.*kokkos/ {print $2}')
    set -- "$@" "${runtime[@]}"
    apt-get "${options[@]}" download "${@/%//$suite}"
  }
  (cd "$1/sid" && download_with_runtime sid libkokkos-dev kokkos)
  (cd "$1/experimental" && download_with_runtime experimental libtrilinos-kokkos{,-kernels}-dev &&
    apt-get "${options[@]}" download trilinos-dev/experimental)
  rm -rf "$apt"
}

unpack() {
  local package
  for package in "$kokkos_packages/$1"/*.deb; do dpkg -x "$package" "$2"; done
}

define_macros() {
  local header=$1 macro
  shift
  for macro; do sed -i "s|/\* #undef $macro \*/|#define $macro|" "$header"; done
}

# The packages name no CPU, which would leave SIMD packs one lane wide.
tune_for_this_cpu() {
  local architecture
  architecture=$(simd_architecture)
  define_macros "$1/usr/include/kokkos/KokkosCore_config.h" "KOKKOS_ARCH_$architecture"
  echo 'set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -march=native)' \
    >>"$(echo "$1"/usr/lib/*/cmake/Kokkos)/KokkosConfigCommon.cmake"
}

# Debian builds Kokkos Kernels for Serial alone; without its pre-built instances it works as headers on any back end.
add_header_only_kernels() {
  local headers=$1/usr/include/kokkos-kernels config=$1/usr/lib/cmake/KokkosKernels
  unpack experimental "$1/trilinos"
  mv "$1/trilinos/usr/include/trilinos" "$headers"
  rm -rf "$1/trilinos"
  sed -Ei '/#define KOKKOSKERNELS_(INST_|ENABLE_TPL_|TEST_ETI|ENABLE_HOST_ONLY)/d' "$headers/KokkosKernels_config.h"
  truncate -s0 "$headers"/generated_specializations_hpp/*
  mkdir -p "$config"
  cat >"$config/KokkosKernelsConfig.cmake" <<'CMAKE'
if(NOT TARGET Kokkos::kokkoskernels)
  add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
  get_filename_component(_headers "${CMAKE_CURRENT_LIST_DIR}/../../../include/kokkos-kernels" ABSOLUTE)
  set_target_properties(Kokkos::kokkoskernels PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_headers}" INTERFACE_LINK_LIBRARIES Kokkos::kokkos)
endif()
CMAKE
}

unpack_standalone_kokkos() {
  unpack sid "$1"
  local lib
  lib=$(echo "$1"/usr/lib/*-linux-gnu)
  # Two header-only libraries are declared but not shipped, and the include path is absolute.
  echo '!<arch>' | tee "$lib/libkokkosalgorithms.a" >"$lib/libkokkossimd.a"
  # shellcheck disable=SC2016
  sed -i 's|"/usr/include/kokkos"|"${_IMPORT_PREFIX}/include/kokkos"|' "$lib/cmake/Kokkos/KokkosTargets.cmake"
  add_header_only_kernels "$1"
}

make_serial_prefix() {
  unpack experimental "$1"
  tune_for_this_cpu "$1"
  # Trilinos names the target differently from a stand-alone Kokkos Kernels.
  cat >>"$(echo "$1"/usr/lib/*/cmake/KokkosKernels)/KokkosKernelsConfig.cmake" <<'CMAKE'
if(NOT TARGET Kokkos::kokkoskernels)
  add_library(Kokkos::kokkoskernels ALIAS KokkosKernels::all_libs)
endif()
CMAKE
}

make_openmp_prefix() {
  unpack_standalone_kokkos "$1"
  tune_for_this_cpu "$1"
}

# Headers configured for CUDA on sm_90. No library matches them, so this prefix compiles but cannot link.
make_cuda_prefix() {
  unpack_standalone_kokkos "$1"
  local headers=$1/usr/include/kokkos config
  config=$(echo "$1"/usr/lib/*/cmake/Kokkos)
  sed -i '/#define KOKKOS_ENABLE_OPENMP$/d' "$headers/KokkosCore_config.h"
  define_macros "$headers/KokkosCore_config.h" KOKKOS_ENABLE_{CUDA,CUDA_CONSTEXPR,SERIAL} KOKKOS_ARCH_HOPPER{,90}
  define_macros "$headers/desul/atomics/Config.hpp" DESUL_ATOMICS_ENABLE_CUDA
  sed -Ei 's|^(#include .*)OPENMP(.*)|\1SERIAL\2\n\1CUDA\2|' "$headers"/KokkosCore_Config_{Declare,Fwd}Backend.hpp
  sed -i '/#define KOKKOS_SETUP_HPP_/a #include <setup/Kokkos_Setup_Cuda.hpp>' "$headers/KokkosCore_Config_SetupBackend.hpp"
  sed -i 's/set(Kokkos_DEVICES OPENMP)/set(Kokkos_DEVICES CUDA SERIAL)/' "$config/KokkosConfigCommon.cmake"
  sed -i '/FIND_DEPENDENCY(OpenMP/Id' "$config/KokkosConfig.cmake"
  sed -i 's/OpenMP::OpenMP_CXX;//' "$config/KokkosTargets.cmake"
  echo 'set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
  -arch=sm_90 -extended-lambda -expt-relaxed-constexpr)' >>"$config/KokkosConfigCommon.cmake"
}
