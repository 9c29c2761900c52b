"""What other tools see in a run's output: each value at its own position, on a grid of three different sizes."""

import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

import dashi
from harness import EPSILON, Program

CONFIG = {
    "grid": {"i_size": 5, "j_size": 7, "k_size": 4, "x_max": 2, "y_min": -1, "y_max": 2, "z_min": 3, "z_max": 4},
    "initial": {"ro": "20 + x + 10*y + 100*z", "ei": 1},
    "time": {"max_steps": 2, "dt_output": 1e-6},
    "io": {"profile": {"axis": "y"}, "extracts": [{"name": "plane", "y": 0.5}]},
}


def density(x, y, z):
    return 20 + x + 10 * y + 100 * z


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return Program("dashi-mhd", tmp_path_factory.mktemp("viewing"))(CONFIG, ranks=2).run


def test_the_python_reader(run):
    first = run[0]
    assert_allclose(first["ro"], density(first.x, first.y[:, None], first.z[:, None, None]), rtol=4 * EPSILON)
    plane = dashi.Run(run.folder, "extract.plane")[0]
    assert_allclose(plane.cut("ro"), density(plane.x, 0.5, plane.z[:, None]), rtol=1e-6)
    assert_allclose(plane.bounds("y"), (2 / 7, 5 / 7))
    assert_allclose(run.profiles("y")[run[1].time]["ro"], run[1].profile("ro", "y"), rtol=4 * EPSILON)


def test_yt(run):
    pytest.importorskip("yt")
    cells = dashi.to_yt(run[0]).all_data()
    assert cells["gas", "density"].size == 140
    assert_allclose(cells["gas", "density"].d, density(*(cells["index", axis].d for axis in "xyz")), rtol=4 * EPSILON)


@pytest.mark.parametrize(("series", "count"), [("snapshot", 140), ("extract.plane", 20)])
def test_vtk_reads_the_xdmf_index(run, series, count):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
    from vtkmodules.util.numpy_support import vtk_to_numpy

    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(run.folder / f"{series}.xdmf"))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(reader.GetExecutive().TIME_STEPS())
    assert list(times) == [snapshot.time for snapshot in run]

    reader.UpdateTimeStep(0)
    image = reader.GetOutputDataObject(0)
    assert image.GetNumberOfCells() == count
    centres = np.array([np.reshape(image.GetCell(n).GetBounds(), (3, 2)).mean(axis=1) for n in range(count)])
    assert_allclose(vtk_to_numpy(image.GetCellData().GetArray("ro")), density(*centres.T), rtol=1e-6)

    reader.UpdateTimeStep(times[-1])
    values = vtk_to_numpy(reader.GetOutputDataObject(0).GetCellData().GetArray("vy"))
    assert list(values) == list(dashi.Run(run.folder, series)[-1]["vy"].ravel())


def test_dashi_plot_is_on_the_path(run, tmp_path):
    subprocess.run(["dashi-plot", run.folder, "--output", tmp_path / "density.png"], check=True)
    assert (tmp_path / "density.png").read_bytes().startswith(b"\x89PNG")
