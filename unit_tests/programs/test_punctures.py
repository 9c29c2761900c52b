"""Bowen-York initial data: masses against independent references, the constraints, symmetry and refusals."""

import math

import numpy as np
import pytest
from numpy.polynomial import legendre

from harness import EPSILON, PRECISION, assert_same_bits

QC0 = [
    {"mass": 0.453, "position": [side * 1.168642873, 0, 0], "momentum": [0, side * 0.3331917498, 0]} for side in (1, -1)
]
GENERIC = [
    {"mass": 1.2, "position": [0.6, 0.2, -0.1], "momentum": [0.1, 0.3, -0.2], "spin": [0.3, -0.1, 0.2]},
    {"mass": 0.9, "position": [-0.7, 0.1, 0.3], "momentum": [-0.2, -0.1, 0.1], "spin": [0.1, 0.2, -0.1]},
]


def setup(punctures, cells, radius, reflect="", levels=()):
    """A cube of `cells` across, of which the upper half is kept along the axes in `reflect`."""
    grid = {}
    for axis, index in zip("xyz", "ijk", strict=True):
        half = axis in reflect
        grid |= {f"{index}_size": cells // (1 + half), f"{axis}_min": 0 if half else -radius, f"{axis}_max": radius}
    config = {"problem": "punctures", "punctures": punctures, "grid": grid, "time": {"max_steps": 0}}
    config["boundary"] = {axis: ["reflect", "radiative"] for axis in reflect}
    if levels:
        config["refinement"] = {"levels": [{"half_width": width} for width in levels]}
    return config


def figures(result):
    table = np.genfromtxt(result.folder / "table.initial.csv", delimiter=",", names=True)
    return {name: float(table[name]) for name in table.dtype.names}


def single_puncture_masses(momentum, spin):
    """ADM and puncture mass for a bare mass of 1, by iterating the Green's function of each Legendre mode."""
    s = (np.arange(600) + 0.5) / 600
    r, dr = s / (1 - s) / 2, 1 / (1 - s) ** 2 / 1200
    mu, weight = legendre.leggauss(12)
    radius = r[:, None]
    curvature = 4.5 * momentum**2 * (1 + 2 * mu**2) / radius**4 + 18 * spin**2 * (1 - mu**2) / radius**6
    inner, outer = np.minimum.outer(r, r), np.maximum.outer(r, r)
    modes = [(legendre.Legendre.basis(n)(mu), (inner / outer) ** n / outer * r**2 * dr / 2) for n in (0, 2, 4, 6)]
    u = np.zeros_like(curvature)
    for _ in range(40):
        density = curvature / (1 + 0.5 / radius + u) ** 7 / 8
        u = sum(np.outer(green @ (density @ (weight * mode)), mode) for mode, green in modes)
    return 1 + np.sum(density @ weight * r**2 * dr), 1 + np.sum(density @ weight * r * dr) / 2


def test_the_reference_meets_perturbation_theory():
    small = 0.01
    assert np.subtract(single_puncture_masses(small, 0), 1) / small**2 == pytest.approx([5 / 8, 1 / 8], rel=1e-3)
    assert np.subtract(single_puncture_masses(0, small), 1) / small**2 == pytest.approx([2 / 5, 2 / 5], rel=1e-3)


def test_qc0_has_its_published_masses(bssn):
    config = setup(QC0, 32, 32, "z", [16, 8, [4, 3, 3], [2, 1, 1]])
    found = figures(bssn(config))
    assert found["adm_mass"] == pytest.approx(1.007876, rel=1e-3)
    assert [found["puncture_0_mass"], found["puncture_1_mass"]] == pytest.approx([0.516817] * 2, rel=1e-3)
    assert found["adm_j_z"] == pytest.approx(0.778764, abs=1e-6)
    assert found["krylov_iterations"] <= 15


@pytest.mark.parametrize(("momentum", "spin"), [(0.5, 0), (0, 0.5)])
def test_a_boosted_or_spinning_puncture_has_the_reference_masses(bssn, momentum, spin):
    hole = {"mass": 1, "momentum": [momentum, 0, 0], "spin": [0, 0, spin]}
    found = figures(bssn(setup([hole], 32, 16, "z", [8, 4, 2, 1])))
    adm_mass, puncture_mass = single_puncture_masses(momentum, spin)
    assert found["adm_mass"] - 1 == pytest.approx(adm_mass - 1, rel=0.01)
    assert found["puncture_0_mass"] - 1 == pytest.approx(puncture_mass - 1, rel=0.02)


def test_the_state_carries_the_momenta_and_the_mass(bssn):
    """By Gauss's law, with the surface spread into a shell by the gradient of a smooth step."""
    result = bssn(setup(GENERIC, 48, 8))
    state, found = result.final, figures(result)
    x = np.array(np.meshgrid(state.z, state.y, state.x, indexing="ij")[::-1])
    r = np.linalg.norm(x, axis=0)
    h = state.x[1] - state.x[0]
    surface = x / r * np.exp(-((r - 5) ** 2)) / np.sqrt(np.pi) * h**3
    w = state["W"].astype(float)
    curvature = np.array([[state["At_" + "".join(sorted(i + j))] for j in "xyz"] for i in "xyz"]) / w**3
    flux = np.einsum("ij...,j...->i...", curvature, surface) / (8 * np.pi)

    momentum = sum(np.array(hole["momentum"]) for hole in GENERIC)
    turning = sum(np.cross(hole["position"], hole["momentum"]) + hole["spin"] for hole in GENERIC)
    assert flux.sum(axis=(1, 2, 3)) == pytest.approx(momentum, abs=1e-4)
    assert np.cross(x, flux, axis=0).sum(axis=(1, 2, 3)) == pytest.approx(turning, abs=1e-4)
    assert [found[f"adm_p_{axis}"] for axis in "xyz"] == pytest.approx(momentum)
    assert [found[f"adm_j_{axis}"] for axis in "xyz"] == pytest.approx(turning)
    enclosed = -np.sum(np.array(np.gradient(w**-0.5, h)[::-1]) * surface) / (2 * np.pi)
    inside = np.vectorize(math.erfc)(r - 5) / 2 * h**3
    field_energy = np.sum(curvature**2 * w**3.5 * inside) / (16 * np.pi)
    assert enclosed - sum(hole["mass"] for hole in GENERIC) == pytest.approx(field_energy, rel=0.01)


@pytest.mark.skipif(PRECISION == "float", reason="rounding of W swamps its second differences")
def test_the_constraint_converges_at_fourth_order_away_from_the_punctures(bssn):
    """The Hamiltonian constraint from the state alone, with sixth-order differences."""

    def violation(cells):
        state = bssn(setup(GENERIC, cells, 4), out=f"out{cells}").final
        psi, h = state["W"].astype(float) ** -0.5, state.x[1] - state.x[0]
        weights = np.array([2, -27, 270, -490, 270, -27, 2]) / (180 * h**2)
        laplacian = sum(w * np.roll(psi, n - 3, axis) for n, w in enumerate(weights) for axis in range(3))
        square = sum(state["At_" + "".join(sorted(i + j))] ** 2 for i in "xyz" for j in "xyz")
        r = np.linalg.norm(np.meshgrid(state.z, state.y, state.x), axis=0)
        shell = (r > 2.2) & (r < 3)
        return np.std((laplacian + psi**5 * square / 8)[shell]) / np.mean((psi**5 * square / 8)[shell])

    assert violation(48) < min(violation(32) / 1.5**3.7, 0.01)


def test_a_small_box_still_gives_the_whole_mass(bssn):
    found = figures(bssn(setup([{"mass": 1, "momentum": [0, 0, 0.5]}], 64, 8, "xy")))
    assert found["adm_mass"] - 1 == pytest.approx(single_puncture_masses(0.5, 0)[0] - 1, rel=0.02)


def test_a_puncture_on_a_cell_centre_stays_finite(bssn):
    result = bssn(setup([{"mass": 1, "momentum": [0.2, 0, 0], "spin": [0, 0.2, 0]}], 15, 1.875), "time.max_steps=8")
    assert result.run[0]["W"][7, 7, 7] == 0
    assert all(np.isfinite(result.final[name]).all() for name in result.final.variables)


def test_reflection_gives_the_upper_half_of_the_whole(bssn):
    above = GENERIC[1] | {"position": [-0.7, 0.1, 0.8]}
    below = {"mass": 0.9, "position": [-0.7, 0.1, -0.8], "momentum": [-0.2, -0.1, -0.1], "spin": [-0.1, -0.2, -0.1]}
    holes = [above, below, {"mass": 1, "position": [1, 0, 0], "momentum": [0, 0.3, 0], "spin": [0, 0, 0.2]}]
    whole, half = (bssn(setup(holes, 20, 4, reflect), out=f"out{reflect}") for reflect in ("", "z"))
    for name in half.final.variables:
        assert half.final[name] == pytest.approx(whole.final[name][10:], abs=1e-8 + 10 * EPSILON), name
    for name in ("adm_mass", "puncture_0_mass", "puncture_1_mass", "puncture_2_mass"):
        assert figures(half)[name] == pytest.approx(figures(whole)[name], abs=1e-8)


def test_ranks_and_threads_change_no_bit(bssn):
    config = setup(GENERIC, 24, 6, levels=[3])
    alone, shared = bssn(config, out="alone"), bssn(config, out="shared", ranks=3, threads=2)
    for first, second in zip(alone.final.levels, shared.final.levels, strict=True):
        assert_same_bits(first, second)
    assert figures(alone) == figures(shared)


def test_failing_to_converge_is_an_error_and_a_resumed_run_does_not_solve(bssn):
    config = setup(GENERIC, 16, 4)
    failed = bssn(config, "elliptic.max_iterations=1", out="failed", status=1, ranks=2)
    assert failed.stderr.count("did not converge") == 1
    first = figures(bssn(config, "time.max_steps=2"))
    resumed = bssn(config, "time.max_steps=4", "io.continue=true", "elliptic.max_iterations=1")
    assert resumed.final.step == 4
    assert figures(resumed) == first


@pytest.mark.parametrize(
    ("punctures", "override", "message"),
    [
        ([{"mass": 1, "momentum": [0, 0, 0.1]}], "", "can only move within it and spin along z"),
        ([{"mass": 1, "spin": [0.1, 0, 0]}], "", "can only move within it and spin along z"),
        (
            [{"mass": 1, "position": [0, 0, z], "spin": [0.1, 0, 0.2]} for z in (1, -1)],
            "",
            "image {mass: 1, position: [0, 0, -1], spin: [-0.1, 0, 0.2]}",
        ),
        (QC0, "boundary.z=[mirror, radiative]", "use reflect"),
        (QC0, "domain.periodic.x=true", "periodic axis"),
        (QC0, "grid.j_size=1", "3-D grid"),
        (QC0, "grid.x_max=1", "is outside -4 < x < 1"),
        ([{"mass": 0.2, "spin": [0, 0, 0.01]}], "", "are 0.5 wide, and the hole only about 0.2"),
        ([{"mass": 1}, {"mass": 2}], "", "same position"),
    ],
)
def test_data_that_cannot_be_solved_for_are_refused(bssn, punctures, override, message):
    overrides = [override] if override else []
    assert message in bssn(setup(punctures, 16, 4, "z"), *overrides, status=2).stderr
