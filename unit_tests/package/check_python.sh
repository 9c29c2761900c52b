#!/usr/bin/env bash
# Installs the Python package with pip, from a wheel of the working tree and from the git URL of the last commit, and
# draws a run with each. dashi-mhd must be on PATH.
set -euo pipefail
checkout=$(readlink -f "$(dirname "$(readlink -f "$0")")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

dashi-mhd "$checkout/apps/mhd/shock_tube.yaml" time.max_steps=2 io.save_dir=run >/dev/null
# A copy, because setuptools builds among the sources.
cp -rL "$checkout/apps/python" source
python3 -m pip wheel --no-deps --wheel-dir wheels ./source

for origin in wheels/*.whl "git+file://$checkout#subdirectory=apps/python"; do
  python3 -m venv --clear --system-site-packages --without-pip environment
  python3 -m pip --python environment install "$origin"
  for command in environment/bin/dashi-*; do "$command" --help >/dev/null; done
  environment/bin/dashi-plot run --output picture.png
  rm picture.png
done
echo "The Python package installs from a wheel and from a git URL."
