# shellcheck shell=bash
# Chooses between the machine's own Kokkos and a private Debian toolchain, and runs commands in the one chosen.

toolchain_scripts=$(dirname "${BASH_SOURCE[0]}")
cache=${DASHI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dashi}

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

digest() { cksum | cut -d' ' -f1; }

# make_once DIR COMMAND...: has COMMAND fill a scratch folder (its last argument), then names it DIR.
# DIR is therefore whole or absent, whatever interrupts the work and however many callers race.
make_once() {
  local dir=$1
  shift
  [[ -d $dir ]] && return
  mkdir -p "$cache"
  (
    flock 9
    [[ -d $dir ]] && exit
    rm -rf --one-file-system "$dir.partial"
    mkdir "$dir.partial"
    "$@" "$dir.partial" >&2 9>&-
    mv "$dir.partial" "$dir"
  ) 9>"$dir.lock"
}

# shellcheck source=cmake/toolchain/debian_root.sh
source "$toolchain_scripts/debian_root.sh"
# shellcheck source=cmake/toolchain/debian_kokkos.sh
source "$toolchain_scripts/debian_kokkos.sh"

cmake_finds_kokkos() {
  local scratch status=0
  scratch=$(mktemp -d)
  cmake -S "$toolchain_scripts/probe" -B "$scratch" "-DDASHI_BACKEND=$1" &>/dev/null || status=$?
  rm -rf "$scratch"
  return $status
}

make_python_environment() {
  say "installing the Python packages into $1"
  python3 -m venv "$1"
  "$1/bin/python3" -m pip install --quiet h5py matplotlib pyyaml pytest
}

# Asks nvcc, because the one on PATH may be a script that starts the real one elsewhere.
cuda_toolkit() {
  local plan
  plan=$(nvcc --dryrun -E -x cu /dev/null 2>&1) || die "the CUDA back end needs a working nvcc on PATH: $plan"
  sed -n 's|^#\$ _HERE_=\(.*\)|\1/..|p' <<<"$plan"
}

# choose_toolchain BACKEND BUILD_DIR: sets the toolchain_* variables, installing what is missing.
# shellcheck disable=SC2034
choose_toolchain() {
  local backend=$1 build=$2 previous
  previous=$(cat "$build/configured-with" 2>/dev/null || true)
  toolchain_compiles_only=false
  toolchain_cmake_options=()
  if [[ $previous == native ]] || { [[ -z $previous ]] && cmake_finds_kokkos "$backend"; }; then
    toolchain_id=native
    make_once "$cache/python" make_python_environment
    toolchain_launcher=(env "PATH=$build/bin:$cache/python/bin:$PATH")
    return
  fi

  command -v apt-get >/dev/null || die "CMake finds no Kokkos 4.6 or later with the $backend back end. Install the dependencies with
  spack install --add kokkos-kernels ^kokkos+$backend cxxstd=20 hdf5+mpi yaml-cpp fmt cli11 muparser googletest benchmark
in an active Spack environment, then try again."
  local prefix cuda=
  prefix=$(kokkos_prefix "$backend")
  [[ $backend != cuda ]] || cuda=$(cuda_toolkit)
  make_once "$debian_root" make_debian_root
  make_once "$kokkos_packages" download_kokkos_packages
  make_once "$prefix" "make_${backend}_prefix"
  toolchain_id="$debian_root $prefix"
  toolchain_launcher=("$toolchain_scripts/enter" "$debian_root" "$build/bin" "$prefix/usr" "$cuda")
  export CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=${build%/build/*}
  if [[ $backend == cuda ]]; then
    toolchain_compiles_only=true
    toolchain_cmake_options+=("-DCMAKE_CXX_COMPILER=$prefix/usr/bin/nvcc_wrapper")
  fi
}

in_toolchain() { "${toolchain_launcher[@]}" "$@"; }

exec_in_toolchain() { exec "${toolchain_launcher[@]}" "$@"; }
