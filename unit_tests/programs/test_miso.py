"""MISO's configs and output folders."""

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose, assert_array_equal

import miso_folder
from folders import VORTEX, contents, errors_in
from harness import EPSILON, REAL
from miso_folder import NAMES

DEMOS = {
    **{f"{kind}1d_shock_tube/config_{axis}": "shock_tube" for kind in ("hd", "mhd") for axis in "xyz"},
    "hd2d_kelvin_helmholtz/config": "kelvin_helmholtz",
    "hd2d_rayleigh_taylor/config": "rayleigh_taylor",
    "mhd2d_vortex/config": "orszag_tang",
    "mhd3d_magnetosphere/config": "magnetosphere",
}


def stacked(snapshot) -> np.ndarray:
    """[variable, x, y, z], as MISO stores them."""
    return np.array([snapshot[name].T for name in NAMES])


def make_source(tmp_path, size=(6, 4, 10), parts=(3, 1, 2), dtype="<f4", margin=2):
    """A MISO folder of random values, and a config that starts from it."""
    values = np.random.default_rng(1).uniform(1, 1.1, (len(NAMES), *size)).astype(dtype)
    miso_folder.write(tmp_path / "miso", values, parts, dtype, margin)
    return values, {"grid": miso_folder.grid_section(size), "initial": {"file": "miso"}, "time": {"max_steps": 0}}


@pytest.mark.parametrize("demo", DEMOS)
def test_each_of_misos_configs_runs_unchanged(mhd, shared, demo):
    config = shared / f"mhd/configs/{demo}.yaml"
    result = mhd(config, f"problem={DEMOS[demo]}", "time.max_steps=2", "io.enabled=false")
    assert "step 2," in result.stdout
    assert result.rate > 0


def test_misos_own_output_carries_on_from_its_time(mhd, shared):
    folder = shared / "mhd/native_output"
    run = mhd(folder / "config.yaml", f"initial.file={folder}", "time.tend=0.2", ranks=3).run
    start = run[0]
    assert start.time == float((folder / "time/time.00000002.txt").read_text().split()[0])
    found = [start["ro", 0, 5, 3], start["vx", 0, 2, 15], start["by", 0, 11, 20]]
    assert_array_equal(found, np.float32([0.9688746, -0.9547352, -0.18796062]))
    assert [snapshot.time for snapshot in run][1:] == pytest.approx([0.16, 0.2], abs=0.011)


@pytest.mark.parametrize(
    ("size", "parts", "dtype", "margin", "ranks"),
    [((38, 6, 10), (2, 3, 2), "<f8", 2, 4), ((1, 9, 8), (1, 3, 4), ">f4", 3, 1), ((50, 1, 1), (5, 1, 1), ">f8", 2, 3)],
)
def test_any_split_precision_and_byte_order_is_read(mhd, tmp_path, size, parts, dtype, margin, ranks):
    values, config = make_source(tmp_path, size, parts, dtype, margin)
    start = mhd(config, ranks=ranks).final
    assert start.time == 0.25
    assert_array_equal(stacked(start), values.astype(REAL))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("state/mhd.0003.0000.bin", lambda data: data[:-1], "truncated"),
        ("state/mhd.0003.0001.bin", None, "No such file"),
        ("state/mhd.0003.0005.bin", lambda data: b"\x05" + data[1:], "size of a real"),
        ("t/time.0003.txt", lambda data: data[:5], "three lines"),
        ("ranks/coords.csv", lambda data: data.replace(b"5,0,0,0", b"5,0,0,1"), ":7: expected rank 5"),
        ("config.yaml", lambda data: data.replace(b"x_max: 1.0", b"x_max: 2.0"), "grid.x_max is 2 there, but 1"),
        ("config.yaml", lambda data: data.replace(b"x_procs: 3", b"x_procs: 4"), "does not divide"),
    ],
)
def test_a_faulty_folder_is_refused_with_the_file_and_cause(mhd, tmp_path, name, change, cause):
    _, config = make_source(tmp_path)
    path = tmp_path / "miso" / name
    if change:
        path.write_bytes(change(path.read_bytes()))
    else:
        path.unlink()
    (error,) = errors_in(mhd(config, ranks=2 if name.startswith("state") else 1, status=2).stderr)
    assert str(path) in error
    assert cause in error


@pytest.mark.parametrize(("size", "ranks"), [((19, 5, 7), 4), ((1, 7, 11), 3), ((1, 1, 13), 2)])
def test_the_written_folder_holds_each_snapshot_with_its_face_ghosts(mhd, tmp_path, size, ranks):
    _, config = make_source(tmp_path, size, parts=(1, 1, 1))
    options = ("io.format=miso", "time.max_steps=2", "time.dt_output=1e-05", "boundary.z=reflect")
    result = mhd(config, *options, ranks=ranks)
    folder = result.folder

    saved = yaml.safe_load((folder / "config.yaml").read_text())
    assert saved["grid"] == miso_folder.grid_section(size) | {"margin": 2}
    assert (saved["time"], set(saved["mpi"].values())) == ({"dt_output": 1e-5}, {1})
    assert (folder / "time/n_output.txt").read_text() == "2\n"
    centres = [(np.arange(-2, cells + 2) + 0.5) / cells if cells > 1 else [0.5] for cells in size]
    assert_allclose(miso_folder.read_reals(folder / "grid.bin"), np.concatenate(centres), rtol=4 * EPSILON)
    for number, snapshot in enumerate(result.run):
        assert list(np.loadtxt(folder / f"time/time.{number:08}.txt")) == [snapshot.time, number, snapshot.step]
        stored, values = miso_folder.read_single_block(folder, number), stacked(snapshot)
        x, y, z = (slice(2, -2) if cells > 1 else slice(None) for cells in size)
        assert_array_equal(stored[:, x, y, z], values)
        signs = np.array([-1 if name.endswith("z") else 1 for name in NAMES])[:, None, None, None]
        assert_array_equal(stored[:, x, y, :2], signs * values[..., 1::-1])
        if size[1] > 1:
            assert_array_equal(stored[:, x, -2:, z], values[:, :, :2])


def test_carrying_on_from_the_magnetosphere_blends_no_cell_twice(mhd):
    grid = {f"{axis}_{face}": sign * 4.2 for axis in "xyz" for face, sign in (("min", -1), ("max", 1))}
    config = {"problem": "magnetosphere", "grid": grid | {"i_size": 12, "j_size": 12, "k_size": 12}}
    source = mhd(config, "io.format=miso", "time.max_steps=3", out="source")
    carried = mhd(config, "initial.file=source", "time.max_steps=2")
    assert_array_equal(stacked(carried.run[0]), stacked(source.final))
    unbroken = mhd(config, "time.max_steps=5", out="unbroken").final
    assert carried.final.time == pytest.approx(unbroken.time, rel=1e-3)


def test_misos_results_are_not_written_over_unless_asked(mhd, tmp_path):
    make_source(tmp_path)
    (tmp_path / "miso/state/notes.bin").write_text("mine")
    before = contents(tmp_path / "miso")
    assert "initial.file=" in mhd(VORTEX, "io.continue=true", "io.format=miso", out="miso", status=2).stderr
    assert contents(tmp_path / "miso") == before
    mhd(VORTEX, "io.overwrite=true", out="miso")
    assert set(before) & set(contents(tmp_path / "miso")) == {"state/notes.bin"}


def test_the_users_own_config_is_not_written_over(mhd, tmp_path):
    (tmp_path / "config.yaml").write_text(text := yaml.safe_dump(VORTEX))
    assert "config.yaml" in mhd(tmp_path / "config.yaml", "io.format=miso", out=".", status=2).stderr
    assert (tmp_path / "config.yaml").read_text() == text


def test_bssn_has_no_miso_format(bssn):
    config = {"problem": "gauge_wave", "grid": {"i_size": 16}, "time": {"max_steps": 0}}
    assert "io.format" in bssn(config, "io.format=miso", status=2).stderr
