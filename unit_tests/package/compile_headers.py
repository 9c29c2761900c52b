"""compile_headers.py INCLUDE_DIR COMPILE_COMMAND: each header compiles with nothing but what it includes itself.

A compilation costs a second even with Kokkos precompiled, so headers share them. One header may follow another that
it includes anyway: that hides nothing, and the earlier one has not seen the later.
"""

import functools
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "repository"))
from sources import includes_of

FOLDER = Path(sys.argv[1]).resolve()
COMPILE = shlex.split(sys.argv[2])
# The largest first.
PRECOMPILED = ("dashi/core/exec/pack.hpp", "Kokkos_Core.hpp")


@functools.cache
def reach(header: str) -> frozenset[str]:
    """The header, and all that it includes directly or through Dashi's headers."""
    path = FOLDER / header
    return frozenset([header]).union(*map(reach, includes_of(path) if path.is_file() else ()))


def base_of(header: str) -> str | None:
    return next((base for base in PRECOMPILED if base in reach(header)), None)


def chains() -> list[list[str]]:
    """Every header once, in lists where each includes all before it."""
    headers = sorted(str(path.relative_to(FOLDER)) for path in FOLDER.rglob("*.hpp"))
    found: list[list[str]] = []
    for header in sorted(headers, key=lambda header: len(reach(header))):
        fitting = [chain for chain in found if chain[-1] in reach(header) and base_of(chain[0]) == base_of(header)]
        if fitting:
            max(fitting, key=lambda chain: len(reach(chain[-1]))).append(header)
        else:
            found.append([header])
    return found


def source_for(headers: list[str], scratch: str, suffix: str) -> Path:
    path = Path(scratch, headers[0].replace("/", "-")).with_suffix(suffix)
    path.write_text("".join(f"#include <{header}>\n" for header in headers))
    return path


def compiles(*arguments: str | Path) -> bool:
    return subprocess.run([*COMPILE, *arguments], check=False).returncode == 0


with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    bases = {base: source_for([base], scratch, ".hh") for base in PRECOMPILED}

    def check(chain: list[str]) -> bool:
        base = base_of(chain[0])
        return compiles(
            *(["-include", bases[base]] if base else []), "-fsyntax-only", source_for(chain, scratch, ".cpp")
        )

    if not all(pool.map(compiles, bases.values())) or not all(pool.map(check, chains())):
        sys.exit("A header does not compile alone.")
