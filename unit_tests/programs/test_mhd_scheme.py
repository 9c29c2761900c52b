"""dashi-mhd against two other implementations of its scheme: MISO's results, and mhd_scheme.py."""

import h5py
import numpy as np
import pytest

from harness import PRECISION, example
from mhd_scheme import NAMES, Scheme, stacked

TOLERANCE = 1e-12 if PRECISION == "double" else 2e-4


def assert_agree(mine, reference):
    for name, a, b in zip(NAMES, mine, reference, strict=True):
        assert np.abs(a - b).max() <= TOLERANCE * max(1, np.abs(b).max()), name


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("case", ["brio_wu_1d", "orszag_tang_2d", "smooth_jump_3d"])
def test_reference_case(mhd, shared, case, ranks):
    folder = shared / "mhd" / "reference" / case
    result = mhd(folder / "config.yaml", "io.history.steps=1", ranks=ranks)
    with h5py.File(folder / "final.h5") as reference:
        assert_agree(stacked(result.final), [reference[name][...] for name in NAMES])
    np.testing.assert_allclose(result.history["dt"][1:], np.loadtxt(folder / "steps.txt"), rtol=TOLERANCE)


def grid_keys(scheme):
    keys = {f"{letter}_size": n for letter, n in zip("ijk", scheme.size, strict=True)}
    for axis, low, high in zip("xyz", scheme.low, scheme.high, strict=True):
        keys |= {f"{axis}_min": low, f"{axis}_max": high}
    return keys


@pytest.mark.parametrize(
    ("size", "rules"),
    [
        ((11, 7, 9), ("reflect", "fixed", "periodic")),
        ((19, 1, 6), ("fixed", "periodic", "reflect")),
        ((1, 13, 5), ("periodic", "reflect", "mirror")),
        ((1, 1, 21), ("periodic", "periodic", "fixed")),
    ],
)
def test_boundaries_sources_and_a_shortened_last_step(mhd, size, rules):
    scheme = Scheme(size, (0, -0.4, 0.5), (1.2, 0.5, 2.0), rules, 1.4, 0.6, 1.7, 0.8, (0.9, 1.1, 0.7))
    jump = "0.3 * (x + y > z - 0.67)"
    initial = {
        name: f"{3 if name in ('ro', 'ei') else 0} + 0.4 * sin({n + 2} * x - 3 * y + {7 - n} * z) + {jump}"
        for n, name in enumerate(NAMES)
    }
    acceleration = {"x": "sin(3 * z) + x", "y": "0 * y - 2", "z": "x * y - z"}
    heating = "2 + sin(x + 2 * y + z)"

    def evaluate(formula):
        return eval(formula, {"sin": np.sin, **dict(zip("xyz", scheme.x, strict=True))})

    scheme.acceleration = np.array([evaluate(formula) for formula in acceleration.values()])
    scheme.heating = evaluate(heating)
    expected, steps = scheme.evolve(np.array([evaluate(formula) for formula in initial.values()]), 0.1)

    viscosity = {"ep": 1.7, "fh": 0.8, "cs_fac": 0.9, "vv_fac": 1.1, "ca_fac": 0.7}
    config = {
        "grid": grid_keys(scheme),
        "boundary": {axis: rule for axis, rule in zip("xyz", rules, strict=True) if rule != "periodic"},
        "eos": {"gm": 1.4},
        "mhd": {"cfl_number": 0.6, "artificial_viscosity": viscosity},
        "initial": initial,
        "source": {"acceleration": acceleration, "heating": heating},
        "time": {"tend": 0.1, "dt_output": 1},
    }
    final = mhd(config, ranks=2).final
    assert (final.time, final.step) == (0.1, steps)
    assert steps > 3
    assert_agree(stacked(final), expected)


@pytest.mark.parametrize("size", [(76, 12, 14), (76, 14, 1)])
def test_magnetosphere(mhd, size):
    scheme = Scheme(size, (-45, -4.2, -4.9), (8.2, 4.2, 4.9), ("mirror",) * 3, 5 / 3, 0.3, 1.2, 1, (1, 1, 0.8))
    (x, y, z), r, zero = scheme.x, np.sqrt((scheme.x**2).sum(0)), np.zeros_like(scheme.x[0])
    ro = np.maximum(r**-3, 1e-4)
    ei = np.maximum(5.4e-7 / r**2, 3.56e-8) / (ro * 2 / 3)
    dipole = np.array([-3 * x * z, -3 * y * z, x**2 + y**2 - 2 * z**2]) / r**5

    def with_wind(q, upstream):
        for variable, value in {0: 5e-4, 1: 0.05, 6: -1.5e-4, 7: 3.56e-8 / (5e-4 * 2 / 3)}.items():
            q[variable][upstream] = value
        return q

    undisturbed = with_wind(np.array([ro, zero, zero, zero, *dipole, ei, zero]), x < -44)
    freedom = 100 * np.maximum(0, r**2 / 3.5**2 - 1)
    w = freedom / (freedom + 1)

    def routine(q):
        q = w * with_wind(q, x < -45) + (1 - w) * undisturbed
        q[0] = np.maximum(q[0], 1e-8)
        q[7] = np.maximum(q[7], 1e-10 / (q[0] * 2 / 3))
        return q

    scheme.routine, scheme.limits_step, scheme.acceleration = routine, r > 3.5, -1.35e-6 * scheme.x / r**3
    expected, steps = scheme.evolve(undisturbed, 10.0)
    overrides = [f"grid.{key}={value}" for key, value in grid_keys(scheme).items()]
    final = mhd(example("mhd/magnetosphere"), *overrides, "time.tend=10", ranks=2).final
    assert final.step == steps > 3
    assert_agree(stacked(final), expected)
