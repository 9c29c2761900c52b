"""A resumed run leaves the same folder as an unbroken one."""

import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

import dashi
from folders import VORTEX, assert_same_results, contents
from harness import EPSILON, Program

RESUME = "io.continue=true"
#: Ranks and threads.
LAYOUTS = [(2, 1), (1, 2), (3, 1), (1, 1)]


def cube(cells: tuple[int, int, int], half_width: float) -> dict:
    sizes = {f"{index}_size": count for index, count in zip("ijk", cells, strict=True)}
    return sizes | {f"{axis}_min": -half_width for axis in "xyz"} | {f"{axis}_max": half_width for axis in "xyz"}


CASES = {
    "periodic": ("dashi-mhd", VORTEX),
    "mirror_reflect_fixed": (
        "dashi-mhd",
        {
            "grid": cube((7, 6, 11), 1.0),
            "boundary": {"x": ["fixed", "mirror"], "y": "reflect", "z": ["reflect", "fixed"]},
            "initial": {"ro": "2 + x*y", "vx": "y", "vz": "0.3 + x*z", "by": "1 + z", "bz": "x", "ei": "3 + z"},
            "source": {"acceleration": {"z": "-x"}, "heating": "1 + y"},
            "time": {"tend": 0.3, "dt_output": 0.12},
        },
    ),
    "magnetosphere": (
        "dashi-mhd",
        {"problem": "magnetosphere", "grid": cube((14, 12, 12), 4.2), "time": {"tend": 16, "dt_output": 6}},
    ),
    "radiative": (
        "dashi-bssn",
        {
            "problem": "punctures",
            "grid": cube((10, 12, 14), 3.0) | {"x_min": 0.0},
            "boundary": {"x": ["reflect", "radiative"], "y": "radiative", "z": ["radiative", "fixed"]},
            "time": {"tend": 0.5, "dt_output": 0.2},
        },
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_from_every_snapshot_on_other_ranks_and_threads(tmp_path, case):
    name, config = CASES[case]
    program = Program(name, tmp_path)
    unbroken = program(config, "io.history.steps=2", out="unbroken")
    assert len(unbroken.run) >= 4
    for number, (ranks, threads) in zip(unbroken.run.paths, itertools.cycle(LAYOUTS)):
        folder = shutil.copytree(unbroken.folder, tmp_path / f"from_{number}")
        for later in list(dashi.Run(folder).paths.values())[number + 1 :]:
            later.unlink()
        resumed = program(config, "io.history.steps=2", RESUME, out=folder.name, ranks=ranks, threads=threads)
        assert f"snapshot.{number:08}.h5 at step {unbroken.run[number].step}" in resumed.stdout
        assert_same_results(folder, unbroken.folder)


def test_checkpoints_off_the_schedule_give_way(mhd):
    unbroken = mhd(VORTEX, "io.format=miso", out="unbroken")
    on_schedule = unbroken.run[1].step
    for steps in (0, 1, on_schedule, on_schedule + 2):
        assert mhd(VORTEX, "io.format=miso", RESUME, f"time.max_steps={steps}").final.step == steps
    assert_same_results(mhd(VORTEX, "io.format=miso", RESUME).folder, unbroken.folder)


def test_the_end_and_the_cadence_may_change(mhd):
    first = mhd(VORTEX, "time.tend=0.13")
    scheduled = [snapshot.time for snapshot in first.run][:-1]
    times = [snapshot.time for snapshot in mhd(VORTEX, RESUME, "time.tend=0.5", "time.dt_output=0.2").run]
    assert times[:-3] == scheduled
    assert times[-3:] == pytest.approx([0.21, 0.41, 0.5], abs=0.011)
    assert np.all(np.diff(first.history["step"]) > 0)


def test_a_change_that_cannot_work_is_refused_by_key(mhd, bssn):
    folder = mhd(VORTEX, "time.max_steps=2").folder
    before = contents(folder)
    for change in ("grid.j_size=14", "grid.x_max=2", "boundary.x=mirror"):
        refusal = mhd(VORTEX, RESUME, change, status=2).stderr
        assert change.split("=")[0].replace("boundary", "domain.periodic") in refusal
    assert (
        "dashi-mhd" in bssn({"problem": "gauge_wave", "time": {"tend": 1}}, "grid.i_size=17", RESUME, status=2).stderr
    )
    assert contents(folder) == before


def test_a_moved_folder_resumes_without_its_initial_file(mhd, tmp_path):
    start = mhd(VORTEX, "time.max_steps=3", out="start").final.path
    options = (f"initial.file={start}", "boundary.x=fixed")
    unbroken = mhd(VORTEX, *options, out="unbroken")
    mhd(VORTEX, *options, "time.max_steps=5").folder.rename(tmp_path / "a <moved> & $odd folder")
    start.unlink()
    assert_same_results(mhd(VORTEX, *options, RESUME, out="a <moved> & $odd folder").folder, unbroken.folder)


@pytest.mark.parametrize("solver", ["mhd", "bssn"])
def test_format_version_1_opens_and_resumes(tmp_path, solver):
    """The files are never made anew: they stand for the checkpoints that users already have."""
    old = dashi.Snapshot(Path(__file__).parent / "format_1" / f"{solver}.h5")
    old.verify()
    (tmp_path / "out").mkdir()
    shutil.copy(old.path, tmp_path / "out/snapshot.00000001.h5")
    program = Program(f"dashi-{solver}", tmp_path)
    resumed = program(old.config, RESUME, f"time.max_steps={old.step + 2}")
    assert f"at step {old.step}," in resumed.stdout
    fresh = program(old.config, f"time.max_steps={old.step + 2}", out="fresh").final
    assert resumed.final.time == pytest.approx(fresh.time, rel=100 * EPSILON)
    for name in old.variables:
        np.testing.assert_allclose(resumed.final[name], fresh[name], rtol=0, atol=1000 * EPSILON, err_msg=name)
