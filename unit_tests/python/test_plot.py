import h5py
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image

from dashi.plot.command import main


@pytest.fixture
def plot(monkeypatch):
    """Runs the command, and returns the figure that it would save."""

    def run(*arguments) -> Figure:
        figures = []
        monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
        assert main([str(argument) for argument in arguments]) == 0
        FigureCanvasAgg(figures[0]).draw()
        return figures[0]

    return run


def colour_at(figure, x, y):
    column, row = figure.axes[0].transData.transform((x, y))
    return np.asarray(figure.canvas.buffer_rgba())[-round(row), round(column)]


def test_the_default_is_a_map_of_the_newest_density(make_run, plot):
    figure = plot(make_run((4, 5, 1)))
    axes, bar = figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel(), bar.get_ylabel()) == ("$x$", "$y$", r"density $\rho$")
    assert "step 14" in figure.get_suptitle()
    for x, y in [(0.25, -0.8), (1.75, -0.8), (0.25, 0.8)]:
        expected = axes.images[0].to_rgba(171 + x + 10 * y, bytes=True)
        assert_allclose(colour_at(figure, x, y), expected, atol=1)


def test_slices_and_lines(make_run, plot):
    folder = make_run()
    assert "$z$ = 1.25" in plot(folder).get_suptitle()
    axes = plot(folder, "--y", "-7e-1", "-v", "pressure", "--log").axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.images[0].get_array().shape) == ("$x$", "$z$", (6, 4))
    z, values = plot(folder, "--x", 0, "--y", 0, "--time", 0.4).axes[0].lines[0].get_data()
    assert_allclose(values, 20.75 + 100 * z)
    y, values = plot(folder, "--profile", "y", "-n", 0).axes[0].lines[0].get_data()
    assert_allclose(values, 171 + 10 * y)


def test_the_default_slice_holds_the_punctures(make_run, plot):
    path = make_run() / "snapshot.00000000.h5"
    with h5py.File(path, "r+") as file:
        file.attrs["config"] = "punctures: [{position: [1, 0.4, 1]}, {position: [1, 0.4, 2]}]"
    assert plot(path).get_suptitle().endswith("$y$ = 0.4")


def test_signed_values_are_centred_and_bad_cells_stand_out(make_run, plot):
    path = make_run((4, 5, 1)) / "snapshot.00000000.h5"
    with h5py.File(path, "r+") as file:
        file["vy"][0, 0, :2] = [np.nan, 0.5]
    figure = plot(path, "-v", "vy")
    assert figure.axes[0].images[0].get_clim() == (-2, 2)
    assert list(colour_at(figure, 0.25, -0.8)) == [0, 0xE0, 0x60, 255]


def test_histories_and_profiles(make_run, plot):
    folder = make_run()
    mass, odd = plot(folder, "--history").axes
    assert_allclose(mass.lines[0].get_xydata(), [(0, 1), (0.5, 2), (1, 4)])
    assert odd.get_ylabel() == r"\$odd^^\$"
    (axes,) = plot(folder / "profile_y.csv").axes
    assert [list(line.get_ydata()) for line in axes.lines] == [[1, 2], [3, 4]]


@pytest.mark.parametrize("size", [(4, 5, 1), (4, 1, 1)])
def test_an_animation_has_a_frame_for_each_snapshot(make_run, tmp_path, size):
    assert main([str(make_run(size)), "-v", "ro,vx", "-o", str(tmp_path / "film.gif"), "--dpi", "40"]) == 0
    with Image.open(tmp_path / "film.gif") as film:
        assert film.n_frames == 3
        below_title = (0, 20, *film.size)
        first = film.convert("RGB").crop(below_title)
        film.seek(2)
        assert np.abs(np.asarray(film.convert("RGB").crop(below_title), int) - np.asarray(first)).max() > 20


def test_the_picture_is_named_after_its_variables(make_run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([str(make_run()), "-v", "speed"]) == 0
    assert "speed.png" in capsys.readouterr().out
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_list(make_run, capsys):
    assert main([str(make_run()), "--list"]) == 0
    assert "y: 5 cells from -1 to 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent", "absent does not exist"),
        (".", "holds no snapshot.NNNNNNNN.h5"),
        ("run -v presure", "Did you mean 'pressure'?"),
        ("run --history -v mas", "Did you mean 'mass'?"),
        ("run -n 9", "no snapshot 9; they run from 0 to 2"),
        ("run --z 4", "z = 4 is outside"),
        ("run --z nan", "invalid finite number"),
        ("run --x 0 --y 0 --z 0", "one cell"),
        ("run -v vy --log", "vy has no positive value"),
        ("run --range 0 1 --log", "--range needs"),
        ("run --cmap virdis", "Did you mean 'viridis'?"),
        ("run -o run/snapshot.00000000.h5", "must end in"),
        ("run -o absent/a.png", "there is no folder absent"),
        ("run -o a.gif -n 1", "every snapshot"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(make_run, tmp_path, monkeypatch, capsys, arguments, message):
    make_run()
    monkeypatch.chdir(tmp_path)
    try:
        status = main(arguments.split())
    except SystemExit as usage_error:
        status = usage_error.code
    assert status == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("*.png"))
