#!/usr/bin/env bash
# compile_headers.sh INCLUDE_DIR COMPILE_COMMAND: compiles each header alone.
set -euo pipefail
include=$(readlink -f "$1")
compile=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Most of the time goes into these, so they are precompiled. A header starts from the first that it includes anyway.
bases="dashi/core/grid/grid.hpp dashi/core/exec/pack.hpp Kokkos_Core.hpp"

precompile() {
  echo "#include <$1>" >"${1##*/}.h"
  $compile -x c++-header -c "${1##*/}.h" -o "${1##*/}.h.gch"
}

compile_alone() {
  local source="#include <$1>" included base start=()
  # Lists other libraries' headers without reading them.
  included=$(${compile%% *} -M -MG -nostdinc "-I$include" -x c++ - <<<"$source")
  for base in $bases; do
    if [[ $included == *"$base"* ]]; then
      start=(-Winvalid-pch -include "${base##*/}.h")
      break
    fi
  done
  $compile "${start[@]}" -fsyntax-only -x c++ - <<<"$source"
}

export include compile bases
export -f precompile compile_alone
# for_each_line FUNCTION
for_each_line() { xargs -d'\n' -n1 -P"$(nproc)" bash -ec "$1 \"\$0\""; }
tr ' ' '\n' <<<"$bases" | for_each_line precompile
find "$include" -name '*.hpp' -printf '%P\n' | for_each_line compile_alone
