import math
import tracemalloc

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from dashi import DashiError, Run, Snapshot, Table, to_yt


def test_a_snapshot_describes_itself(make_run):
    snapshot = Run(make_run())[1]
    assert (snapshot.time, snapshot.step, snapshot.shape, snapshot.variables[0]) == (0.5, 7, (6, 5, 4), "ro")
    assert_allclose([snapshot.bounds(axis) for axis in "xyz"], [(0, 2), (-1, 1), (0, 3)], atol=1e-15)
    assert snapshot.setting("floor.ro_floor") == 1e-8
    assert snapshot.setting("eos.gm.more", "absent") == "absent"


def test_cuts_take_the_nearest_cells(make_run):
    snapshot = Run(make_run())[0]
    x, y, z = snapshot.x, snapshot.y, snapshot.z
    assert_allclose(snapshot.cut("ro", z=1.2), 145 + x + 10 * y[:, None])
    assert_allclose(snapshot.cut("ro", x=2), 21.75 + 10 * y + 100 * z[:, None])
    assert_allclose(snapshot.cut("ro", x=0, y=0), 20.25 + 100 * z)
    assert_allclose(snapshot["ro", 2, 1:3], snapshot["ro"][2, 1:3])
    with pytest.raises(DashiError, match=r"y = 1\.5 is outside .* -1 to 1"):
        snapshot.cut("ro", y=1.5)


def test_inactive_axes_are_dropped_and_keep_their_bounds(make_run):
    snapshot = Run(make_run((1, 5, 1)))[0]
    assert_allclose(snapshot.cut("ro"), 171 + 10 * snapshot.y)
    assert snapshot.bounds("z") == (0, 3)


def test_profiles_are_means_over_the_other_axes(make_run):
    snapshot = Run(make_run())[0]
    assert_allclose(snapshot.profile("ro", "x"), 170 + snapshot.x)
    assert_allclose(snapshot.profile("ro", "y"), 171 + 10 * snapshot.y)
    assert_allclose(snapshot.profile("pressure", "z"), 6 * (21 + 100 * snapshot.z))


def test_derived_quantities(make_run):
    snapshot = Run(make_run((1, 1, 1)))[0]
    magnetic = 25 / (8 * math.pi)
    expected = {
        "density": 171,
        "pressure": 1026,
        "speed": 3,
        "field_strength": 5,
        "magnetic_pressure": magnetic,
        "plasma_beta": 1026 / magnetic,
        "sound_speed": 3,
        "alfven_speed": 5 / math.sqrt(4 * math.pi * 171),
        "mach": 1,
        "energy": 171 * 16.5 + magnetic,
    }
    assert {name: float(snapshot.cut(name)) for name in snapshot.derived} == pytest.approx(expected, rel=1e-14)


def test_a_slice_or_profile_does_not_load_the_volume(make_run):
    snapshot = Run(make_run((32, 32, 128)))[0]
    snapshot.cut("pressure", z=0)
    tracemalloc.start()
    snapshot.cut("pressure", x=1)
    snapshot.profile("pressure", "y")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * math.prod(snapshot.shape) / 4


def test_a_file_with_variables_alone(tmp_path):
    with h5py.File(tmp_path / "bare.h5", "w") as file:
        file.update(ro=np.ones((1, 2, 3)), ei=np.ones((1, 2, 3)))
    snapshot = Snapshot(tmp_path / "bare.h5")
    assert (list(snapshot.x), snapshot.derived) == ([0, 1, 2], ("density",))


def test_a_run_finds_snapshots_by_number_and_time(make_run):
    folder = make_run()
    (folder / "snapshot.00000001.h5").rename(folder / "slice.00000001.h5")
    (folder / "snapshot.00000003.h5.partial").touch()
    run = Run(folder)
    assert [snapshot.step for snapshot in run] == [0, 14]
    assert (run[2].step, run[-1].step, run[-2].step, run.at(0.6).step) == (14, 14, 0, 14)
    assert Run(folder, "slice")[-1].step == 7
    with pytest.raises(DashiError, match="no snapshot 1"):
        run[1]


def test_bad_files_are_named(make_run):
    folder = make_run()
    path = folder / "snapshot.00000002.h5"
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(DashiError, match=r"00000002\.h5 has format version 2"):
        Snapshot(path)
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(DashiError, match=r"00000002\.h5: it is damaged"):
        Snapshot(path)
    with pytest.raises(DashiError, match=r"absent\.h5: No such file"):
        Snapshot(folder / "absent.h5")


def test_history_and_profiles(make_run):
    run = Run(make_run())
    with (run.folder / "history.csv").open("a") as file:
        file.write("21,1.5,8,1.2e")
    assert list(run.history["mass"]) == [1, 2, 4]
    assert {time: list(rows["ro"]) for time, rows in run.profiles("y").items()} == {0: [1, 2], 0.5: [3, 4]}


@pytest.mark.parametrize(
    ("text", "message"), [("", "no header"), ("a,b\n1,2\n3\n", "csv:3: 1 values under 2"), ("a\nx\n", "csv:2: .*'x'")]
)
def test_bad_tables(tmp_path, text, message):
    (tmp_path / "table.csv").write_text(text)
    with pytest.raises(DashiError, match=message):
        Table.read(tmp_path / "table.csv")


@pytest.mark.parametrize("size", [(4, 5, 6), (4, 1, 6)])
def test_yt_has_each_value_at_its_position(make_run, size):
    pytest.importorskip("yt")
    dataset = to_yt(Run(make_run(size))[2])
    cells = dataset.all_data()
    x, y, z = (cells["index", axis].d for axis in "xyz")
    assert (tuple(dataset.domain_dimensions), dataset.periodicity) == (size, (True, False, True))
    assert dataset.current_time == 1
    assert_allclose(cells["stream", "ro"].d, 21 + x + 10 * y + 100 * z)
    assert_allclose(cells["gas", "pressure"].d, 6 * cells["gas", "density"].d)
    assert_allclose(cells["gas", "velocity_y"].d, -2)
    assert_allclose(cells["gas", "magnetic_energy_density"].d, 25 / (8 * math.pi))
