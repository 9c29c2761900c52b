"""Tracks, waves and norms during a run, and small versions of the runs in docs/validation.md."""

import numpy as np
import pytest

from dashi.table import Table
from dashi.waves import read_tracks, read_waves
from harness import EPSILON, example


def cells(i, j, k):
    return f"grid.i_size={i}", f"grid.j_size={j}", f"grid.k_size={k}"


def levels(*half_widths):
    return "refinement.levels=[" + ", ".join(f"{{half_width: {width}}}" for width in half_widths) + "]"


def domain(size, mirrored=""):
    return [f"grid.{a}_{end}" for a in "xyz" for end in (f"min={0 if a in mirrored else -size}", f"max={size}")]


def sphere(result, radius):
    return Table.read(result.folder / f"table.waves_r{radius}.csv")


#: qc0 with a finest spacing of 1/4.
SMALL_QC0 = (
    example("bssn/qc0"),
    *cells(24, 24, 12),
    *domain(24, "z"),
    levels(12, 6, 3),
    "bssn.order=4",
    "waves.radii=[8, 16]",
)


def test_a_binary_has_its_mass_and_spin_and_starts_to_orbit(bssn):
    result = bssn(*SMALL_QC0, "time.tend=4.5")
    waves = read_waves(result.folder, 8)
    assert waves.mass == pytest.approx(1.00788, rel=0.003)
    assert waves.angular_momentum == pytest.approx([0, 0, 0.778764], abs=1e-3)
    first, second = read_tracks(result.folder)
    assert first["y"][-1] > 0.1
    assert first["x"][-1] < first["x"][0] == 1.168642873
    for axis in "xyz":
        assert first[axis] == pytest.approx(-second[axis], abs=1e-4)
    # Half a turn about z leaves the binary as it is, and so does the mirror.
    scale = waves.peak((2, 2))[1]
    for (ell, m), values in waves.psi4.items():
        image = 0 if m % 2 else (-1) ** ell * waves.psi4[ell, -m].conj()
        assert np.abs(values - image).max() < scale * 1e-6 + 1e3 * EPSILON


def test_resuming_on_other_ranks_gives_the_same_tables(bssn):
    whole = bssn(*SMALL_QC0, "time.max_steps=4", out="whole", threads=2)
    bssn(*SMALL_QC0, "time.max_steps=1", ranks=2)
    resumed = bssn(*SMALL_QC0, "time.max_steps=4", "io.continue=true", ranks=3)
    for name in ("table.waves_r8", "table.waves_r16", "table.puncture_0", "table.puncture_1", "history"):
        assert len(Table.read(whole.folder / f"{name}.csv")) > 1
        assert (resumed.folder / f"{name}.csv").read_bytes() == (whole.folder / f"{name}.csv").read_bytes(), name


def test_a_head_on_collision_rings_at_the_schwarzschild_frequency(bssn):
    coarse = (*cells(12, 12, 12), "bssn.order=4", "waves.radii=[12]", "time.tend=57")
    result = bssn(example("bssn/head_on"), *coarse, threads=2)
    waves = read_waves(result.folder)
    assert waves.strongest_mode == (2, 0)
    # This grid is too coarse, and this window too early, for the damping rate: it comes out 30 % low.
    fit = waves.ringdown((2, 0), (3, 28))
    assert fit.frequency == pytest.approx(0.3737, rel=0.02)
    assert fit.damping > 0
    assert fit.misfit < 0.05
    assert abs(read_tracks(result.folder)[0]["z"][-1]) < 0.05


def test_a_boosted_hole_has_its_momentum_and_moves_with_it(bssn):
    grid = (*cells(32, 12, 12), "grid.x_min=-32", "grid.x_max=32", "grid.y_max=24", "grid.z_max=24")
    boxes = levels([16, 12, 12], [8, 5, 5], [6, 2, 2])
    result = bssn(example("bssn/boosted"), *grid, boxes, "waves.radii=[20]", "time.tend=18")
    charges = sphere(result, 20)
    assert charges["adm_p_x"][0] == pytest.approx(0.2, rel=1e-3)
    # The field beyond the sphere holds about 15 P^2 / 8 r of the mass.
    assert charges["adm_mass"][0] + 15 * 0.2**2 / (8 * 20) == pytest.approx(1 + 5 * 0.2**2 / 8, rel=0.003)
    assert read_tracks(result.folder)[0]["v_x"][-1] == pytest.approx(0.2 / 1.025, rel=0.1)


def test_a_spinning_hole_stays_and_keeps_its_spin(bssn):
    grid = (*cells(24, 24, 12), *domain(16, "z"), levels(8, 4, 2))
    result = bssn(example("bssn/spinning"), *grid, "waves.radii=[6]", "time.tend=3.6")
    charges = sphere(result, 6)
    assert charges["adm_mass"][0] == pytest.approx(1 + 2 * 0.2**2 / 5, rel=0.003)
    assert charges["adm_j_z"] == pytest.approx(0.2, rel=0.005)
    assert np.abs([read_tracks(result.folder)[0][axis] for axis in "xyz"]).max() < 1e-4


def test_a_track_follows_the_shift_from_level_to_level_and_ends_at_the_boundary(bssn):
    """The holes are too light to matter, and a rigid rotation leaves flat space as it is."""
    config = {
        "problem": "punctures",
        "punctures": [{"mass": 1e-12, "position": [x, y, 0]} for x, y in ((2, 0), (7, 7))],
        "initial": {"beta_x": "0.05 * y", "beta_y": "-0.05 * x"},
        "boundary": {"x": "fixed", "y": "fixed"},
        "bssn": {"shift": "zero"},
        "time": {"tend": 32},
    }
    circling, leaving = read_tracks(bssn(config, *cells(32, 32, 1), levels([4, 2, 1])).folder)
    # A step through the angle a errs by a^2 / 12 of its length. Here a <= 0.1, on a path of length 3.2.
    assert circling["x"] + 1j * circling["y"] == pytest.approx(2 * np.exp(0.05j * circling["time"]), abs=4e-3)
    assert set(np.diff(circling["time"])) == {1, 2}
    assert leaving["time"][-1] <= 6
    assert leaving["y"][-1] > 8


def test_norms_weigh_each_place_once_and_leave_out_the_holes(bssn):
    """With a flat metric H = 2 K^2 / 3, and here the mean of H^2 is that of 1 + x or of 1."""
    config = {
        "initial": {"K": "sqrt(1.5 * sqrt(1 + x / 16))", "alpha": "x < 1 ? 0.2 : 1"},
        "boundary": dict.fromkeys("xyz", "fixed"),
        "time": {"max_steps": 0},
    }
    grid = (*cells(16, 16, 16), *domain(8), "refinement.levels=[{half_width: 3, centre: [1, 0, 0]}]")
    history = bssn(config, *grid).history
    assert history["hamiltonian_rms"][0] ** 2 == pytest.approx(1, rel=1e-5)
    assert history["hamiltonian_outside"][0] ** 2 == pytest.approx(1 + 4.5 / 16, rel=1e-5)
    # Only the eight fine cells at x = +-0.25 lie this near the origin.
    near = bssn(config, *grid, "constraints.min_lapse=0", "constraints.radius=0.5", out="near").history
    assert near["hamiltonian_outside"][0] == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["waves.radii=[3, 8.5]"], "the sphere of radius 8.5 about the origin does not fit"),
        (["waves.radii=[3, 3.0]"], "3 is listed twice"),
        (["waves.radii=3", "grid.k_size=1"], "a sphere needs three dimensions"),
    ],
)
def test_impossible_spheres_are_refused(bssn, arguments, message):
    assert message in bssn(example("bssn/puncture"), *arguments, status=2).stderr
