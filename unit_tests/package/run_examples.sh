#!/usr/bin/env bash
# run_examples.sh PREFIX: the installed programs find their libraries by themselves, and take every installed config.
set -euo pipefail
prefix=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH

for app in mhd bssn; do
  for config in "$prefix/share/dashi/$app"/*.yaml; do
    name=$(basename "$config" .yaml)
    echo -n "$app/$name: "
    if grep -q '^problem: punctures' "$config" && [[ $name != puncture ]]; then
      # Solving for the initial data takes longer than all the other examples together.
      "$prefix/bin/dashi-$app" "$config" --check >/dev/null
      echo accepted
    else
      "$prefix/bin/dashi-$app" "$config" time.max_steps=2 io.save_dir=output | tail -1 | grep -F cell-steps/s
      rm -r output
    fi
  done
done
