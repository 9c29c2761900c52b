#!/usr/bin/env bash
# plain_build.sh BUILD_DIR VARIANTS [ctest options]: configures, builds, tests and installs as Spack would, with the
# options that the recipe gives for these variants, such as '~openmp precision=float'. Then runs what was installed.
# CMake takes the generator and the compiler launcher from CMAKE_GENERATOR and CMAKE_CXX_COMPILER_LAUNCHER.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$1 variants=$2
shift 2
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

lines=$(python3 "$here/../repository/recipe.py" "$variants +tests")
mapfile -t options <<<"$lines"
rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
cmake -S "$here/../.." -B "$build" "${options[@]}" "-DDASHI_WARNINGS_AS_ERRORS=${CI:-OFF}"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel $((2 * $(nproc))) "$@"
cmake --install "$build" --prefix "$prefix" >/dev/null
"$here/run_examples.sh" "$prefix"
