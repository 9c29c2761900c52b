"""dashi-bssn on nested levels: accuracy across their edges, symmetries, restarts, files and bad boxes."""

import re
import subprocess

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

import dashi
from dashi.plot.panels import View, snapshot_picture
from harness import EPSILON, PRECISION, Program, assert_same_bits, example
from test_bssn import box, coordinates, everywhere

DOUBLE = PRECISION == "double"


def levels(*half_widths, centre=(0, 0, 0)):
    return {"levels": [{"half_width": width, "centre": list(centre)} for width in half_widths]}


def wave_error(bssn, periods, cells, amplitude):
    """Of a gauge wave that has gone in and out of two levels."""
    config = {
        "problem": "gauge_wave",
        "gauge_wave": {"periods": list(periods), "amplitude": amplitude},
        "grid": box([cells if n else 1 for n in periods], -0.5, 0.5),
        "refinement": levels(0.25, 0.125),
        "bssn": {"cfl_number": 0.4},
        "time": {"tend": 0.6},
    }
    errors = []
    k = 2 * np.pi * np.array(periods)
    for level in bssn(config, out=f"cells{cells}").final.levels:
        phase = np.tensordot(k, coordinates(level), 1) - np.linalg.norm(k) * level.time
        errors.append(np.abs(level["alpha"] - np.sqrt(1 - amplitude * np.sin(phase))).max())
    return np.array(errors)


@pytest.mark.skipif(not DOUBLE, reason="rounding outweighs the truncation error in single precision")
@pytest.mark.parametrize(("periods", "cells"), [((1, 0, 0), 128), ((0, 1, 1), 32)])
def test_a_wave_that_crosses_levels_converges_at_fourth_order(bssn, periods, cells):
    coarse, fine = (wave_error(bssn, periods, n, 0.1) for n in (cells, 2 * cells))
    assert_allclose(np.log2(coarse / fine), [4, 4, 4], atol=0.3)


def test_a_level_over_the_whole_domain_evolves_as_a_uniform_grid(bssn):
    config = {"problem": "gauge_wave", "time": {"tend": 0.25}}
    uniform = bssn(config | {"grid": box((32, 1, 1), 0, 1)}, out="uniform").final
    refined = bssn(config | {"grid": box((16, 1, 1), 0, 1), "refinement": levels(9)}).final
    assert refined.step * 2 == uniform.step
    for name in uniform.variables:
        assert np.array_equal(refined.levels[1][name], uniform[name]), name


@pytest.mark.skipif(PRECISION != "double", reason="without dissipation, float rounding breaks a uniform grid too")
def test_noise_does_not_grow_at_the_edges_even_without_dissipation(bssn):
    config = {"problem": "robust_stability", "grid": box((28, 1, 1), 0, 28), "bssn": {"dissipation": 0}}
    run = bssn(config | {"refinement": levels(7, centre=(14, 0, 0)), "time": {"tend": 1000}}).run
    assert np.abs(run[-1].levels[1]["K"]).max() < 2 * np.abs(np.diff(run[0].levels[1]["alpha"])).max() / 0.5


def test_damping_is_stable_on_very_coarse_levels(bssn):
    """With a step of its own, level 0 would have eta dt = 16."""
    config = {
        "initial": {"B_x": "0.01 * exp(-(x / 100)^2)"},
        "grid": box((32, 1, 1), -256, 256),
        "refinement": levels(128, 64, 32, 16, 8),
        "bssn": {"eta": 4},
        "time": {"tend": 20},
    }
    result = bssn(config)
    assert result.history["dt"][-1] == 0.25
    for level in result.final.levels:
        assert np.abs(level["B_x"]).max() < 1e-5
        assert_allclose(level["beta_x"][0, 0], 0.0025 * np.exp(-((level.x / 100) ** 2)), atol=2e-5)


def test_a_reflected_octant_agrees_with_the_full_box(bssn):
    pair = [{"mass": 0.5, "position": [0, 0, z]} for z in (-0.5, 0.5)]
    config = {"problem": "punctures", "punctures": pair, "refinement": levels(2, 1), "time": {"tend": 0.5}}
    full = bssn(config | {"grid": box(16, -4, 4)}, out="full").final
    faces = {"x": ["reflect", "radiative"], "y": ["radiative", "reflect"], "z": ["reflect", "radiative"]}
    octant = bssn(config | {"grid": box(8, (0, -4, 0), (4, 0, 4)), "boundary": faces}).final
    for part, whole in zip(octant.levels, full.levels, strict=True):
        for name in full.variables:
            assert np.abs(part[name]).max() > 1e-5, name
            assert_allclose(part[name], whole[name][8:, :8, 8:], rtol=0, atol=200 * EPSILON, err_msg=name)


LOPSIDED = {
    "initial": {
        "W": "1 - 0.4 * exp(-(x - 0.2)^2 - y^2 - z^2)",
        "beta_y": "0.1 * sin(x + y)",
        "At_xz": "0.1 * z * exp(-x^2 - z^2)",
    },
    "grid": box((19, 18, 12), (-4.75, -4.5, 0), (4.75, 4.5, 6)),
    "boundary": {"x": "radiative", "z": ["reflect", "fixed"]},
    "refinement": {
        "levels": [{"half_width": [2.2, 9, 3.5]}, {"half_width": [0.75, 1, 1.75], "centre": [0.25, 3.5, 0]}]
    },
    "time": {"max_steps": 3},
    "io": {"history": {"steps": 1}, "extracts": [{"name": "plane", "y": 0, "variables": ["W"]}]},
}


@pytest.fixture(scope="module")
def lopsided(tmp_path_factory):
    return Program("dashi-bssn", tmp_path_factory.mktemp("lopsided"))(LOPSIDED)


def test_no_split_and_no_restart_changes_a_bit(bssn, lopsided):
    bssn(LOPSIDED, "time.max_steps=1", "mpi.x_procs=3", ranks=3)
    resumed = bssn(LOPSIDED, "io.continue=true", ranks=4 if DOUBLE else 2, threads=2)
    assert "Resumed" in resumed.stdout
    assert_same_bits(resumed.final, lopsided.final)
    assert (resumed.folder / "history.csv").read_bytes() == (lopsided.folder / "history.csv").read_bytes()


def test_levels_cannot_change_on_resuming_and_damage_to_one_is_found(bssn):
    config = {"problem": "gauge_wave", "grid": box((32, 1, 1), -1, 1), "refinement": levels(0.5)}
    first = bssn(config, "time.max_steps=2")
    moved = bssn(config | {"refinement": levels(0.25)}, "time.max_steps=3", "io.continue=true", status=2)
    assert "refinement.levels: cannot change on resuming" in moved.stderr
    first.final.verify()
    with h5py.File(first.final.path, "r+") as file:
        file["level_1/K"][0, 0, 3] += 1
    with pytest.raises(dashi.DashiError, match="level_1/K fails"):
        first.final.verify()
    assert "level_1/K fails its checksum" in bssn(config, "time.max_steps=3", "io.continue=true").stderr


def test_an_initial_file_gives_its_levels_and_the_rest_are_interpolated(bssn):
    config = {"grid": box((32, 1, 1), -1, 1), "boundary": {"x": "fixed"}, "time": {"max_steps": 0}}
    stored = bssn(config | {"initial": {"K": "x^5"}, "refinement": levels(0.5)}, out="stored").final
    config["initial"] = {"file": str(stored.path)}
    for level in bssn(config | {"refinement": levels(0.5, 0.25)}).final.levels:
        assert_allclose(level["K"][0, 0], level.x**5, rtol=0, atol=4 * EPSILON)
    moved = bssn(config | {"refinement": levels(0.5, centre=(0.125, 0, 0))}, out="moved", status=2)
    assert "level 1 starts at x = -0.5, and this run's at -0.375" in moved.stderr


def test_the_rate_counts_every_cell_that_is_updated(lopsided):
    steps = 3 * sum(np.prod(level.shape) * 2**level.level for level in lopsided.final.levels)
    phases = re.findall(r"^(?:steps|halo wait|time step, checks) +(\S+)", lopsided.stdout, re.MULTILINE)
    assert steps / lopsided.rate == pytest.approx(sum(map(float, phases)), abs=0.0016)


def test_levels_lie_where_the_config_says(lopsided):
    _, middle, finest = lopsided.run[0].levels
    assert_allclose([middle.bounds(axis) for axis in "xyz"], [(-2.25, 2.25), (-4.5, 4.5), (0, 3.5)])
    assert_allclose([finest.bounds(axis) for axis in "xyz"], [(-0.5, 1), (2.5, 4.5), (0, 1.75)])
    x, y, _ = coordinates(finest)
    assert_allclose(finest["beta_y"], 0.1 * np.sin(x + y), atol=EPSILON)
    plane = dashi.Run(lopsided.folder, "extract.plane")[-1]
    assert len(plane.levels) == 2
    assert_allclose(plane.levels[1].cut("W"), lopsided.final.levels[1].cut("W", y=0.1), rtol=1e-6)


def test_vtk_reads_every_level(lopsided):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
    from vtkmodules.util.numpy_support import vtk_to_numpy

    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(lopsided.folder / "snapshot.xdmf"))
    reader.UpdateTimeStep(lopsided.final.time)
    for level in lopsided.final.levels:
        image = reader.GetOutputDataObject(0).GetBlock(level.level)
        assert_allclose(np.reshape(image.GetBounds(), (3, 2)), [level.bounds(axis) for axis in "xyz"])
        assert np.array_equal(vtk_to_numpy(image.GetCellData().GetArray("W")), level["W"].ravel())


def test_yt_sees_each_place_once(lopsided):
    pytest.importorskip("yt")
    cells = dashi.to_yt(lopsided.run[0], ["beta_y"]).all_data()
    assert cells["index", "grid_level"].max() == 2
    assert cells["index", "cell_volume"].d.sum() == pytest.approx(9.5 * 9 * 6)
    assert_allclose(cells["stream", "beta_y"].d, 0.1 * np.sin(cells["index", "x"].d + cells["index", "y"].d), atol=1e-6)


def test_pictures_show_the_finest_level_at_each_place(lopsided, tmp_path):
    first = lopsided.run[0]
    line = snapshot_picture(first, View(["alpha"], {"y": 3, "z": 0})).panels[0]
    assert list(np.unique(np.diff(line.positions))) == [0.125, 0.1875, 0.25, 0.375, 0.5]
    assert [len(snapshot_picture(first, View(cuts={"z": z})).panels[0].finer) for z in (1, 3, 5)] == [2, 1, 0]
    subprocess.run(["dashi-plot", lopsided.folder, "--level", "1", "-o", tmp_path / "zoom.gif"], check=True)
    assert (tmp_path / "zoom.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize(
    ("refinement", "cause"),
    [
        (levels(7), r"along x, the box \[-7, 7\] must stay 4 cells \(2\) inside the domain, \[-8, 8\]"),
        (levels(2, 4), r"inside level 1, \[-2, 2\].* from the coarsest to the finest"),
        (levels(2, centre=(0, 7, 0)), "along y, .* crosses a periodic face"),
        (levels(1, centre=(20, 0, 0)), "lies outside the domain"),
        (levels(1e-9), "too thin"),
        (levels([2, 2]), "one number, or three"),
    ],
)
def test_a_box_that_does_not_nest_is_refused(bssn, refinement, cause):
    config = {"problem": "gauge_wave", "grid": box(32, -8, 8), "boundary": everywhere("fixed"), "time": {"tend": 1}}
    del config["boundary"]["y"]
    refused = bssn(config | {"refinement": refinement}, status=2)
    assert re.search(rf"input.yaml:\d+: refinement.levels.*half_width: .*{cause}", refused.stderr), refused.stderr


def test_dashi_mhd_refuses_levels(mhd):
    refused = mhd(example("mhd/orszag_tang"), "refinement.levels=[{half_width: 0.2}]", status=2)
    assert "refinement.levels: dashi-mhd runs on a uniform grid only" in refused.stderr
