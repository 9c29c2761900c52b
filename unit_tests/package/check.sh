#!/usr/bin/env bash
# check.sh BUILD_DIR: installs a finished CPU build and moves the prefix. Then builds and runs two programs against it,
# runs the installed ones, and compiles each installed header alone.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix first_place >/dev/null
mv first_place prefix
if grep -rF -e first_place -e "$build" -e "$(readlink -f "$here/../..")/core" --include='*.cmake' prefix; then
  echo "The package names a folder that its users will not have." >&2
  exit 1
fi

# run PROGRAM CONFIG [key=value ...]
run() { "$@" time.max_steps=3 "io.save_dir=output/$(basename "$1")" | tail -1 | grep -F cell-steps/s; }

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
CMAKE_GENERATOR=$(cached CMAKE_GENERATOR) CXX=$(cached CMAKE_CXX_COMPILER)
export CMAKE_GENERATOR CXX
for project in "$here" "$here/../../apps/mhd/custom_problem"; do
  cmake -S "$project" -B "$(basename "$project")" "-Ddashi_ROOT=$scratch/prefix" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
  cmake --build "$(basename "$project")"
done
examples=prefix/share/dashi
run package/advection $examples/tutorials/advection.yaml
run custom_problem/piston $examples/mhd/custom_problem/piston.yaml
run prefix/bin/dashi-mhd $examples/mhd/shock_tube.yaml
run prefix/bin/dashi-bssn $examples/bssn/gauge_wave.yaml

# Kokkos takes most of the time, so it is precompiled for those headers that include it anyway.
compile=$(sed -n 's/ *"command": "\(.*\) -o .*/\1/p' package/compile_commands.json)
echo '#include <Kokkos_Core.hpp>' >kokkos.hpp
$compile -c kokkos.hpp -o kokkos.hpp.gch
compile_alone() {
  local source="#include <$1>" precompiled=()
  if [[ $($compile -M -x c++ - <<<"$source") == *Kokkos_Core.hpp* ]]; then precompiled=(-include kokkos.hpp); fi
  $compile "${precompiled[@]}" -fsyntax-only -x c++ - <<<"$source"
}
export compile
export -f compile_alone
# shellcheck disable=SC2016
find prefix/include -name '*.hpp' -printf '%P\0' | xargs -0 -n1 -P"$(nproc)" bash -c 'compile_alone "$0"'
echo "The installed package works, and each of its headers compiles alone."
