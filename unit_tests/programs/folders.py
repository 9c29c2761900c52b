"""Small runs that write every kind of output, and ways to compare and watch their folders."""

import time
from collections.abc import Callable
from pathlib import Path

import h5py

import dashi
from harness import Job, assert_same_bits

#: About 20 steps and 5 snapshots. The other outputs are out of step with the snapshots.
VORTEX = {
    "problem": "orszag_tang",
    "grid": {"i_size": 17, "j_size": 13},
    "time": {"tend": 0.2, "dt_output": 0.06},
    "io": {
        "history": {"steps": 3},
        "profile": {"axis": "y", "steps": 7},
        "extracts": [{"name": "line", "y": 0.3, "variables": ["ro", "bx"], "steps": 4}],
    },
}


def contents(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def assert_same_results(folder: Path, reference: Path) -> None:
    """The same files with the same bits, apart from saved configs and damaged files that were set aside."""

    def results(root: Path) -> dict[str, bytes]:
        files = contents(root).items()
        return {name: data for name, data in files if not name.endswith((".yaml", ".damaged"))}

    found, expected = results(folder), results(reference)
    assert list(found) == list(expected)
    for name in expected:
        if name.endswith(".h5"):
            assert_same_bits(dashi.Snapshot(folder / name), dashi.Snapshot(reference / name))
            assert _restart_checksums(folder / name) == _restart_checksums(reference / name), name
        else:
            assert found[name] == expected[name], name


def _restart_checksums(path: Path) -> list[int]:
    """They cover the ghosts that hold state too."""
    with h5py.File(path) as file:
        return list(file.get("restart/checksums", []))


def wait_until(condition: Callable[[], object], job: Job) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert job.process.poll() is None, job.process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def errors_in(stderr: str) -> list[str]:
    """The program's own, without what mpiexec adds."""
    return [line for line in stderr.splitlines() if line.startswith("dashi-") and ": error: " in line]
