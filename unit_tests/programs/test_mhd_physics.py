"""dashi-mhd against exact solutions, conservation laws and symmetries."""

import numpy as np
import pytest

from harness import EPSILON, REPOSITORY, Program, example
from mhd_scheme import conserved, stacked


def sod_density(x, time, gamma=1.4):
    """The exact solution for (rho, p) = (1, 1) | (0.125, 0.1)."""
    sound, exponent, ratio = np.sqrt(gamma), (gamma - 1) / (2 * gamma), (gamma - 1) / (gamma + 1)

    def behind_fan(p):
        return 2 * sound / (gamma - 1) * (1 - p**exponent)

    def behind_shock(p):
        return (p - 0.1) * np.sqrt((1 - ratio) / (0.125 * (p + ratio * 0.1)))

    trial = np.linspace(0.1, 1, 100001)
    p = np.interp(0, behind_shock(trial) - behind_fan(trial), trial)
    v, shocked = behind_fan(p), 0.125 * (p + ratio * 0.1) / (ratio * p + 0.1)
    s = (x - 0.5) / time
    fan = np.clip(1 - ratio * (1 + s / sound), p**exponent, 1) ** (2 / (gamma - 1))
    return np.select([s < v, s < v * shocked / (shocked - 0.125)], [fan, shocked], 0.125)


def test_sod_converges_to_the_exact_solution(mhd):
    errors = []
    for cells in (256, 1024):
        final = mhd(example("mhd/shock_tube"), f"grid.i_size={cells}", out=f"n{cells}").final
        errors.append(np.abs(final["ro"].ravel() - sod_density(final.x, 0.2)).mean())
    print("Sod, mean error of the density:", errors)
    assert errors[0] < 5e-3
    # A contact limits a second-order scheme to order 2/3.
    assert errors[0] / errors[1] > 4 ** (2 / 3)


INVISCID = [f"mhd.artificial_viscosity.{name}_fac=0" for name in ("cs", "ca", "vv")]


@pytest.mark.parametrize(
    ("axes", "coarse", "options", "order"),
    [("i", 16, INVISCID, 3.9), ("jk", 12, INVISCID, 3.8), ("ijk", 12, INVISCID, 3.8), ("i", 64, [], 1.8)],
)
def test_alfven_wave_order(mhd, axes, coarse, options, order):
    """After half a period the wave has changed sign about its mean field."""
    errors = []
    for cells in (coarse, 2 * coarse):
        sizes = [f"grid.{axis}_size={cells if axis in axes else 1}" for axis in "ijk"]
        tend = f"time.tend={0.5 / len(axes) ** 0.5!r}"
        run = mhd(example("mhd/alfven_wave"), *sizes, *options, tend, out=f"n{cells}").run
        errors.append(np.abs(stacked(run[-1])[1:4] + stacked(run[0])[1:4]).mean())
    print("Alfven wave, errors and order:", axes, errors, np.log2(errors[0] / errors[1]))
    assert np.log2(errors[0] / errors[1]) > order


def totals(snapshot):
    return conserved(stacked(snapshot)).mean(axis=(1, 2, 3))


def test_a_periodic_box_conserves_mass_momentum_field_and_energy(mhd):
    sizes = ["grid.i_size=23", "grid.j_size=19", "grid.k_size=17"]
    result = mhd(example("mhd/orszag_tang"), *sizes, "orszag_tang.z_amplitude=0.2", "initial.vz=0.3+x", "time.tend=0.3")
    start, end = totals(result.run[0]), totals(result.final)
    print("Drift of the totals:", end[:8] - start[:8], "in", result.final.step, "steps")
    np.testing.assert_allclose(end[:8], start[:8], rtol=0, atol=8 * EPSILON)
    for column, variable in {"mass": 0, "momentum_z": 3, "energy": 7}.items():
        np.testing.assert_allclose(result.history[column], start[variable], rtol=0, atol=8 * EPSILON)
    assert result.history["ro_max"][-1] == result.final["ro"].max() > 1.5


def test_history_reports_div_b(mhd):
    result = mhd(example("mhd/alfven_wave"), "initial.bx=sin(2*_pi*x)", "time.max_steps=0")
    assert result.history["div_b_max"][0] == pytest.approx(2 * np.pi * np.cos(np.pi / 64), rel=1e-4)
    assert result.history["div_b_rms"][0] == pytest.approx(2 * np.pi / np.sqrt(2), rel=1e-4)


def test_kelvin_helmholtz_walls_keep_the_mass_in(mhd):
    run = mhd(
        example("mhd/kelvin_helmholtz"), "grid.i_size=24", "grid.j_size=24", "initial.vy=0.2", "time.tend=0.3"
    ).run
    np.testing.assert_allclose(totals(run[-1])[[0, 7]], totals(run[0])[[0, 7]], rtol=8 * EPSILON)


UNIFORM = {"grid": {"i_size": 8, "j_size": 8}, "initial": {"ro": 2, "ei": 1.5}, "time": {"tend": 1, "dt_output": 1}}


def test_gas_in_free_fall_keeps_its_temperature(mhd):
    final = mhd(UNIFORM, "source.acceleration.y=-2").final
    np.testing.assert_allclose(final["vy"], -2, rtol=final.step * EPSILON)
    np.testing.assert_allclose(final["ei"], 1.5, rtol=final.step * EPSILON)


def test_heating_is_a_rate(mhd):
    final = mhd(UNIFORM, "source.heating=3").final
    np.testing.assert_allclose(final["ei"], 1.5 + 3 / 2, rtol=final.step * EPSILON)


def test_permuting_the_axes_permutes_the_answer(mhd):
    answers = []
    for turn, tube in enumerate("ijk"):
        sizes = [f"grid.{axis}_size={101 if axis == tube else 1}" for axis in "ijk"]
        final = mhd(example("mhd/brio_wu"), *sizes, "shock_tube.vvl=0.2", out=tube).final
        q = stacked(final).reshape(9, -1)
        q[1:4], q[4:7] = np.roll(q[1:4], -turn, axis=0), np.roll(q[4:7], -turn, axis=0)
        answers.append(q)
    assert np.ptp(answers[0][2]) > 1
    for other in answers[1:]:
        np.testing.assert_allclose(other, answers[0], rtol=0, atol=500 * EPSILON)


def test_a_program_with_its_own_eos_source_and_boundary(tmp_path):
    """A weak step in a fluid with drag travels at the sound speed, and its front fades as exp(-drag t / 2)."""
    final = Program("piston", tmp_path)(REPOSITORY / "apps/mhd/custom_problem/piston.yaml", ranks=2).final
    vx = final["vx"].ravel()
    front = 0.01 * np.exp(-4 * 0.45 / 2)
    assert final.x[np.argmax(vx < front / 2)] == pytest.approx(2 * 0.45, abs=0.01)
    assert vx[0] == pytest.approx(0.01, rel=0.01)
    assert np.interp(0.87, final.x, vx) == pytest.approx(front, rel=0.08)


def test_the_blast_stays_positive_and_symmetric(mhd):
    final = mhd(example("mhd/blast"), "grid.i_size=96", "grid.j_size=96", "grid.k_size=1", "time.tend=0.03").final
    ro = final["ro"][0]
    assert ro.max() > 2
    np.testing.assert_allclose(ro, ro[::-1, ::-1], rtol=EPSILON**0.5)
