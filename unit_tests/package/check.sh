#!/usr/bin/env bash
# check.sh BUILD_DIR: packs a finished CPU build with CPack and unpacks it elsewhere. Then runs the installed programs,
# builds and runs two of a user's against it, and compiles each installed header alone.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
checkout=$(readlink -f "$here/../..")
build=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cpack --config "$build/CPackConfig.cmake" -B archive >/dev/null
mkdir prefix
tar -xf archive/dashi-*.tar.gz -C prefix --strip-components=1
rm -r archive
if grep -rF -e "$scratch" -e "$build" -e "$checkout/core" --include='*.cmake' prefix; then
  echo "The package names a folder that its users will not have." >&2
  exit 1
fi
"$here/run_examples.sh" prefix
[[ ! -e $build/bin/dashi-perf ]] || prefix/bin/dashi-perf --benchmark_list_tests | grep -F bandwidth/ >/dev/null

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
CMAKE_GENERATOR=$(cached CMAKE_GENERATOR) CXX=$(cached CMAKE_CXX_COMPILER)
export CMAKE_GENERATOR CXX

# build_and_run PROJECT PROGRAM CONFIG
build_and_run() {
  cmake -S "$1" -B "$2" "-Ddashi_ROOT=$scratch/prefix" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
  cmake --build "$2"
  "$2/$2" "prefix/share/dashi/$3" time.max_steps=3 "io.save_dir=$2/output" | tail -1 | grep -F cell-steps/s
}
build_and_run "$here" advection tutorials/advection.yaml
build_and_run "$checkout/apps/mhd/custom_problem" piston mhd/custom_problem/piston.yaml

compile=$(sed -n 's/ *"command": "\(.*\) -o .*/\1/p' advection/compile_commands.json)
python3 "$here/compile_headers.py" prefix/include "$compile"
echo "The archive works, and each of its headers compiles alone."
