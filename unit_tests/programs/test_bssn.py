"""dashi-bssn against exact solutions, independent references and its own symmetries."""

import itertools

import h5py
import numpy as np
import pytest
import yaml

from harness import EPSILON, PRECISION, REPOSITORY, assert_same_bits, example

DOUBLE = PRECISION == "double"
PAIRS = list(itertools.combinations_with_replacement(range(3), 2))


def box(cells, low, high):
    """The grid section of a config. Each argument is one value, or one for each axis."""
    grid = {}
    for axis, index, n, lo, hi in zip("xyz", "ijk", *(np.broadcast_to(v, 3) for v in (cells, low, high)), strict=True):
        grid |= {f"{index}_size": int(n), f"{axis}_min": float(lo), f"{axis}_max": float(hi)}
    return grid


def everywhere(rule):
    return dict.fromkeys("xyz", rule)


def coordinates(snapshot):
    return np.meshgrid(snapshot.z, snapshot.y, snapshot.x, indexing="ij")[::-1]


def pair_name(tensor, i, j):
    return f"{tensor}_{'xyz'[i]}{'xyz'[j]}"


def initial_rates(bssn, config, dt):
    """d_t of each variable at t = 0, from single steps of dt and 2 dt."""
    once, twice = (bssn(config, f"time.tend={n * dt}", out=f"rates{n}") for n in (1, 2))
    assert twice.final.step == 1
    start, one, two = once.run[0], once.final, twice.final
    return {v: (4 * (one[v] - start[v]) - (two[v] - start[v])) / (2 * dt) for v in start.variables}


@pytest.mark.parametrize(
    ("index", "order", "offset", "slicing"),
    [(0, 4, False, "one_plus_log"), (1, 6, True, "one_plus_log"), (2, 8, False, "harmonic"), (3, 4, True, "harmonic")],
)
def test_a_tiny_step_from_a_file_shows_the_reference_rates(bssn, shared, index, order, offset, slicing):
    point = yaml.safe_load((shared / "bssn" / "rhs_points.yaml").read_text())["points"][index]
    for part in ("value", "d1", "rhs") if offset else ():
        point[part] |= point["gamma_offset"][part]
    if slicing == "harmonic":
        point["rhs"]["alpha"] = point["rhs_alpha_harmonic"]

    spacing = np.array([1, 0.8, 1.2]) * (0.002 if DOUBLE else 0.025)
    x = np.meshgrid(*(h * np.arange(-9, 10) for h in spacing[::-1]), indexing="ij")[::-1]
    with h5py.File(bssn.directory / "point.h5", "w") as file:
        for name, value in point["value"].items():
            field = value + sum(slope * x[i] for i, slope in enumerate(point["d1"][name]))
            for (i, j), curvature in zip(PAIRS, point["d2"].get(name, []), strict=False):
                field = field + curvature * x[i] * x[j] / (2 if i == j else 1)
            file[name] = field
    config = {
        "initial": {"file": "point.h5"},
        "grid": box(19, -9.5 * spacing, 9.5 * spacing),
        "boundary": everywhere("fixed"),
        "bssn": {"order": order, "eta": point["eta"], "slicing": slicing},
    }
    rates = initial_rates(bssn, config, 1e-6 if DOUBLE else 5e-4)
    for name, expected in point["rhs"].items():
        assert rates[name][9, 9, 9] == pytest.approx(expected, abs=1e-8 if DOUBLE else 1e-2), name


@pytest.mark.parametrize(
    ("order", "upwind", "divisor"),
    [
        (4, [-3, -10, 18, -6, 1], 12),
        (6, [2, -24, -35, 80, -30, 8, -1], 60),
        (8, [-5, 60, -420, -378, 1050, -420, 140, -30, 3], 840),
    ],
)
def test_advection_is_upwind_and_dissipation_has_the_strength_asked_for(bssn, order, upwind, divisor):
    shift, cells, sigma, eta = (0.4, -0.3, 0.2), (10, 8, 6), 0.2, 0.7
    initial = {"B_x": "0.1 * sin(2 * pi * (3 * x + 2 * y - z))"} | {
        f"beta_{a}": v for a, v in zip("xyz", shift, strict=True)
    }
    config = {"initial": initial, "grid": box(cells, 0, 1), "bssn": {"order": order, "dissipation": sigma, "eta": eta}}
    rate = initial_rates(bssn, config, 1e-6 if DOUBLE else 1e-3)["B_x"]

    b = bssn(config, "time.max_steps=0").final["B_x"].astype(float)
    expected = -eta * b
    for axis, speed, n in zip((2, 1, 0), shift, cells, strict=True):
        for offset, weight in enumerate(upwind, start=1 - order // 2):
            expected += abs(speed) * n * weight / divisor * np.roll(b, -offset * int(np.sign(speed)), axis)
        damped = b
        for _ in range(order // 2 + 1):
            damped = (2 * damped - np.roll(damped, 1, axis) - np.roll(damped, -1, axis)) / 4
        expected -= sigma * n * damped
    np.testing.assert_allclose(rate, expected, atol=1e-8 if DOUBLE else 1e-3)


def test_steps_are_classical_runge_kutta_with_the_constraints_enforced_at_each_stage(bssn):
    """A homogeneous cosmology, whose equations are ordinary, in steps long enough to tell any other method apart."""

    def rate(y):
        g, a, (w, k, alpha) = y[:3], y[3:6], y[6]
        mixed = np.linalg.solve(g, a)
        scalars = [w * alpha * k / 3, alpha * (np.trace(mixed @ mixed) + k * k / 3), -2 * alpha * k]
        return np.vstack([-2 * alpha * a, alpha * (k * a - 2 * a @ mixed), scalars])

    def constrained(y):
        g = y[:3] / np.cbrt(np.linalg.det(y[:3]))
        return np.vstack([g, y[3:6] - g * np.trace(np.linalg.solve(g, y[3:6])) / 3, y[6]])

    def by_name(y):
        tensors = {pair_name(t, i, j): y[row + i, j] for t, row in (("gt", 0), ("At", 3)) for i, j in PAIRS}
        return {
            name: float(value) for name, value in (tensors | dict(zip(("W", "K", "alpha"), y[6], strict=True))).items()
        }

    g, a = (m + m.T for m in np.random.default_rng(1).uniform(-0.2, 0.2, (2, 3, 3)))
    y = constrained(np.vstack([np.eye(3) + g, a, [0.9, -0.3, 0.8]]))
    result = bssn({"initial": by_name(y), "grid": box((11, 1, 1), 0, 11), "time": {"max_steps": 3}})
    dt = 0.25
    for _ in range(3):
        k1 = rate(y)
        k2 = rate(constrained(y + dt / 2 * k1))
        k3 = rate(constrained(y + dt / 2 * k2))
        y = constrained(y + dt / 6 * (k1 + 2 * k2 + 2 * k3 + rate(constrained(y + dt * k3))))
    for name, expected in by_name(y).items():
        np.testing.assert_allclose(result.final[name], expected, atol=50 * EPSILON, rtol=0, err_msg=name)


def gauge_wave_error(bssn, periods, cells, order=4):
    """The root-mean-square error in the lapse and the physical metric."""
    config = {
        "problem": "gauge_wave",
        "gauge_wave": {"amplitude": 0.1, "periods": list(periods)},
        "grid": box([cells if n else 1 for n in periods], 0, 1),
        "time": {"tend": 0.3},
        # Steps short enough that the error in space outweighs RK4's.
        "bssn": {"order": order, "cfl_number": 0.25 if order == 4 else 0.02},
    }
    final = bssn(config, out=f"{cells}").final
    k = np.array(periods)
    b = 0.1 * np.sin(2 * np.pi * (np.tensordot(k, coordinates(final), 1) - np.linalg.norm(k) * final.time))
    errors = [final[pair_name("gt", i, j)] / final["W"] ** 2 - (i == j) + b * k[i] * k[j] / (k @ k) for i, j in PAIRS]
    return np.sqrt(np.mean(np.square([*errors, final["alpha"] - np.sqrt(1 - b)])))


@pytest.mark.parametrize(
    ("periods", "order"),
    [((1, 0, 0), 4), ((0, 1, 0), 4), ((0, 0, -1), 4), ((1, 1, 0), 4), ((1, -1, 1), 4), ((0, 1, 1), 6), ((1, 0, 1), 8)],
)
def test_gauge_wave_converges_at_the_order_chosen(bssn, periods, order):
    if order > 4 and not DOUBLE:
        pytest.skip("rounding outweighs the truncation error in single precision")
    cells = 16 if order == 4 else 24
    coarse, fine = (gauge_wave_error(bssn, periods, n, order) for n in (cells, 2 * cells))
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.4)
    assert fine < 2e-5


def test_linear_wave_travels_at_the_speed_of_light(bssn):
    amplitude = 1e-8 if DOUBLE else 1e-3
    final = bssn(example("bssn/linear_wave"), "time.tend=1.25").final
    b = amplitude * np.sin(2 * np.pi * (final.x - 1.25))
    # The amplitude that float needs brings out a term in its square, the same in both components.
    mean = 1 if DOUBLE else (final["gt_yy"] + final["gt_zz"])[0, 0] / 2
    for name, expected in (("gt_yy", mean + b), ("gt_zz", mean - b)):
        np.testing.assert_allclose(final[name][0, 0], expected, rtol=0, atol=amplitude * (1e-5 if DOUBLE else 1e-2))


@pytest.mark.parametrize("gauge", [(), ("bssn.slicing=one_plus_log", "bssn.shift=gamma_driver")])
def test_noise_on_flat_space_does_not_grow(bssn, gauge):
    channel = ("grid.i_size=16", "grid.y_max=0.25", "grid.z_max=0.25", "time.tend=30", "io.history.dt=1")
    history = bssn(example("bssn/robust_stability"), *channel, *gauge).history
    assert history["time"][-1] == 30
    assert history["hamiltonian_rms"][0] > 0
    assert history["hamiltonian_rms"][15:].max() < history["hamiltonian_rms"][0]
    assert history["momentum_rms"][15:].max() < history["momentum_rms"][0]


def test_history_holds_the_norms_of_the_constraints(bssn):
    """On a flat metric H = 2 K^2 / 3, M_i = -2 d_i K / 3 and G = Gamma."""
    initial = {"K": "0.3 * sin(2 * pi * y)", "Gt_x": "0.3", "Gt_z": "-0.4", "alpha": "0.7"}
    result = bssn({"initial": initial, "grid": box((3, 64, 1), 0, 1), "time": {"max_steps": 0}})
    phase = 2 * np.pi * result.final.y
    exact = {"hamiltonian": 0.06 * np.sin(phase) ** 2, "momentum": 0.4 * np.pi * np.cos(phase), "connection": 0.5}
    for name, values in exact.items():
        assert result.history[f"{name}_rms"][0] == pytest.approx(np.sqrt(np.mean(np.square(values))), rel=1e-5)
        assert result.history[f"{name}_max"][0] == pytest.approx(np.max(np.abs(values)), rel=1e-5)
    assert result.history["alpha_min"][0] == pytest.approx(0.7)


def trumpet_lapse(radius):
    """The root of alpha^2 = 1 - 2 / R + k e^alpha / R^4 that rises with R, for R above 1.55, by bisection."""
    k = (3 + np.sqrt(10)) ** 3 * np.exp(3 - np.sqrt(10)) / 128
    low, high = np.full_like(radius, np.sqrt(10) - 3), np.ones_like(radius)
    for _ in range(40):
        middle = (low + high) / 2
        is_above = middle**2 > 1 - 2 / radius + k * np.exp(middle) / radius**4
        low, high = np.where(is_above, low, middle), np.where(is_above, middle, high)
    return low


def test_a_puncture_settles_to_the_trumpet(bssn):
    coarse = [f"grid.{key}={value}" for key, value in box(24, 0, 6).items()]
    final = bssn(example("bssn/puncture"), *coarse, "time.tend=25").final
    # On the diagonal, (1, -1, 0) is tangent to the sphere.
    along = {name: np.einsum("iii->i", final[name]).astype(float) for name in ("gt_xx", "gt_xy", "W", "alpha")}
    radius = np.sqrt(3) * final.x * np.sqrt(along["gt_xx"] - along["gt_xy"]) / along["W"]
    near = (radius > 1.9) & (radius < 6)
    assert near.sum() >= 5
    np.testing.assert_allclose(along["alpha"][near], trumpet_lapse(radius[near]), atol=0.01)


def test_a_puncture_on_a_grid_point_stays_finite(bssn):
    result = bssn({"problem": "punctures", "grid": box(15, -1.875, 1.875), "time": {"tend": 5}})
    assert result.run[0]["W"][7, 7, 7] == 0
    assert all(np.isfinite(result.final[name]).all() for name in result.final.variables)
    assert all(np.isfinite(result.history[name]).all() for name in result.history.columns)


@pytest.mark.parametrize("order", [4, 6])
def test_a_reflected_octant_agrees_with_the_full_box(bssn, order):
    pair = [{"mass": 0.5, "position": [0, 0, z]} for z in (-0.7, 0.7)]
    config = {"problem": "punctures", "punctures": pair, "time": {"tend": 2}, "bssn": {"order": order}}
    full = bssn(config | {"grid": box(18, -2.25, 2.25)}, out="full").final
    faces = {"x": ["reflect", "radiative"], "y": ["radiative", "reflect"], "z": ["reflect", "radiative"]}
    octant = bssn(config | {"grid": box(9, (0, -2.25, 0), (2.25, 0, 2.25)), "boundary": faces}).final
    for name in full.variables:
        assert np.abs(octant[name]).max() > 1e-3, name
        np.testing.assert_allclose(octant[name], full[name][9:, :9, 9:], rtol=0, atol=200 * EPSILON, err_msg=name)


def test_a_pulse_leaves_through_radiative_faces(bssn):
    config = {"initial": {"alpha": "1 + 0.01 * exp(-(x^2 + y^2 + z^2))"}, "grid": box(16, 0, 4), "time": {"tend": 7}}
    left = {}
    for rule in ("radiative", "fixed"):
        final = bssn(config | {"boundary": everywhere(["reflect", rule])}, out=rule).final
        left[rule] = np.abs(final["K"]).max()
    assert left["radiative"] < 0.03 * left["fixed"]


@pytest.mark.parametrize(
    ("order", "boundary"),
    [
        (4, everywhere("radiative")),
        (6, {"x": ["fixed", "radiative"], "y": ["radiative", "mirror"], "z": ["reflect", "fixed"]}),
        (8, {"y": "radiative"}),
    ],
)
def test_no_split_and_no_restart_changes_a_bit(bssn, order, boundary):
    initial = {
        "W": "1 - 0.4 * exp(-(x - 0.2)^2 - y^2 - z^2)",
        "beta_y": "0.2 * sin(x + z)",
        "At_xz": "0.1 * cos(x - y)",
    }
    config = {
        "initial": initial,
        "grid": box((27, 13, 16), -2, 2),
        "boundary": boundary,
        "time": {"max_steps": 6},
        "bssn": {"order": order},
    }
    alone = bssn(config)
    bssn(config, "time.max_steps=3", "mpi.x_procs=2", "mpi.y_procs=2", out="split", ranks=4)
    resumed = bssn(config, "io.continue=true", out="split", ranks=3)
    threaded = bssn(config, out="threads", threads=3)
    for other in (resumed, threaded):
        assert_same_bits(alone.final, other.final)
        assert other.history["hamiltonian_rms"][-1] == alone.history["hamiltonian_rms"][-1]


def test_rows_longer_than_a_segment_give_the_same_bits_as_short_ones(bssn):
    config = {"problem": "gauge_wave", "gauge_wave": {"periods": [5, 1, 0]}, "grid": box((803, 7, 1), 0, 1)}
    whole = bssn(config, "time.max_steps=4")
    assert_same_bits(whole.final, bssn(config, "time.max_steps=4", "mpi.x_procs=3", out="cut", ranks=3).final)


def test_the_driver_damping_stays_stable_on_a_coarse_grid(bssn):
    config = {"initial": {"B_x": "0.01"}, "grid": box((8, 1, 1), 0, 80), "time": {"tend": 100}}
    assert np.abs(bssn(config).final["B_x"]).max() < 1e-10


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_state_that_blows_up_stops_the_run_and_names_the_place(bssn, ranks):
    config = {"initial": {"K": "x > 0.9 ? 1e30 : 0"}, "grid": box((64, 1, 1), 0, 1), "time": {"max_steps": 20}}
    result = bssn(config, ranks=ranks, status=1)
    assert "is not finite in cell (" in result.stderr
    assert "at step 1," in result.stderr


@pytest.mark.parametrize(
    ("name", "setting", "message"),
    [
        ("gauge_wave", "bssn.order=5", "bssn.order"),
        ("gauge_wave", "gauge_wave.periods=[0,0,0]", "no direction"),
        ("gauge_wave", "gauge_wave.periods=[1,1,0]", "varies along y"),
        ("two_punctures", "grid.x_min=1", "looks towards the origin"),
        ("puncture", "punctures=[{mass: 1, position: [0, 0, 2]}]", "{mass: 1, position: [0, 0, -2]}"),
    ],
)
def test_bad_input_is_refused_with_its_cause(bssn, name, setting, message):
    assert message in bssn(example(f"bssn/{name}"), setting, status=2).stderr


@pytest.mark.parametrize("config", sorted((REPOSITORY / "apps" / "bssn").glob("*.yaml")), ids=lambda path: path.stem)
def test_each_example_runs(bssn, config):
    assert bssn(config, "time.max_steps=1", "io.enabled=false").rate > 0
