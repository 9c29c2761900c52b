"""The analysis of gravitational waves, on signals whose strain, energy and angular momentum are known."""

from pathlib import Path

import h5py
import numpy as np
import pytest

from dashi import DashiError
from dashi.waves import Waveform, fit_ringdown, fixed_frequency_integral, read_waves
from dashi.waves.command import main

TIME = np.arange(0, 200, 0.25)
AMPLITUDE, OMEGA, WIDTH = 0.3, 0.5, 15.0
#: The integrals of |dh/dt|^2 and Im(h conj(dh/dt)) for the burst below, over 16 pi.
ENERGY = AMPLITUDE**2 * np.sqrt(np.pi) * WIDTH * (OMEGA**2 + 0.5 / WIDTH**2) / (16 * np.pi)
ACTION = AMPLITUDE**2 * np.sqrt(np.pi) * WIDTH * OMEGA / (16 * np.pi)


def burst(time=TIME):
    """A strain, and its second derivative."""
    strain = AMPLITUDE * np.exp(-((time - 100) ** 2) / (2 * WIDTH**2) - 1j * OMEGA * time)
    return strain, strain * ((-(time - 100) / WIDTH**2 - 1j * OMEGA) ** 2 - 1 / WIDTH**2)


def write_run(folder: Path, time=TIME, radii=(20, 32.5), separation=3.0) -> Path:
    folder.mkdir()
    psi4 = burst(time)[1]
    columns = {"step": np.arange(len(time)), "time": time, "adm_mass": 1 - 1e-4 * time}
    columns |= {"adm_j_x": 0 * time, "adm_j_y": 0 * time, "adm_j_z": 0.8 - 1e-3 * time}
    for m in range(-2, 3):
        values = {2: psi4, -2: psi4.conj()}.get(m, 0 * psi4)
        columns |= {f"re_l2_m{m}": values.real, f"im_l2_m{m}": values.imag}
    tables = {f"table.waves_r{radius}": columns for radius in radii}
    for number, sign in enumerate((1, -1)):
        place = sign * separation / 2 * np.exp((0.2j - 0.02) * time)
        tables[f"table.puncture_{number}"] = {"time": time, "x": place.real, "y": place.imag, "z": 0 * time}
    tables["history"] = {"time": time, "hamiltonian_outside": 1e-4 + 0 * time}
    for name, table in tables.items():
        rows = np.column_stack(list(table.values()))
        np.savetxt(folder / f"{name}.csv", rows, delimiter=",", header=",".join(table), comments="")
    return folder


def test_integration_recovers_the_strain_and_ignores_an_offset():
    strain, psi4 = burst()
    assert np.abs(fixed_frequency_integral(TIME, psi4, 0.1, 2) - strain).max() < 1e-7
    # Integrated plainly, this offset would grow to 0.2.
    assert np.abs(fixed_frequency_integral(TIME, psi4 + 1e-5, 0.1, 2) - strain).max() < 2e-3


def test_a_real_signal_has_a_real_integral():
    assert np.abs(fixed_frequency_integral(TIME, burst()[1].real + 1e-3 + 0j, 0.1).imag).max() < 1e-14


@pytest.mark.parametrize(("theta", "phi"), [(0, 0), (np.pi, 0), (0.7, 2.1), (2.0, -0.4)])
def test_a_rotating_quadrupole_radiates_along_its_axis(theta, phi):
    c, s = np.cos(theta), np.sin(theta)
    wigner = {2: (1 + c) ** 2 / 4, 1: s * (1 + c) / 2, 0: 6**0.5 / 4 * s**2, -1: s * (1 - c) / 2, -2: (1 - c) ** 2 / 4}
    modes = {(2, m): d * np.exp(-1j * m * phi) * burst()[1] for m, d in wigner.items()}
    axis = np.array([s * np.cos(phi), s * np.sin(phi), c])
    waveform = Waveform(30, TIME, modes, 1.0, 0.8 * axis, 0.1)
    assert waveform.radiated_energy == pytest.approx(ENERGY, rel=1e-7)
    assert waveform.radiated_angular_momentum == pytest.approx(2 * ACTION * axis, abs=1e-8)
    assert waveform.remnant_mass == pytest.approx(1 - ENERGY)
    assert waveform.remnant_spin == pytest.approx((0.8 - 2 * ACTION) / (1 - ENERGY) ** 2 * axis, abs=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_the_fit_finds_a_ringdown_under_noise_and_an_offset(seed):
    random = np.random.default_rng(seed)
    frequency, damping, scale = random.uniform(0.3, 1.2), random.uniform(0.05, 0.12), 10.0 ** random.integers(-9, 3)
    time = np.arange(70, 105, 0.4)
    wave = np.exp((-1j * frequency - damping) * (time - 70) + 1j * random.uniform(0, 7))
    wave = (wave, wave.conj(), wave.real + 0j)[seed % 3]
    exact = fit_ringdown(time, scale * wave)
    assert (exact.frequency, exact.damping, exact.misfit) == pytest.approx((frequency, damping, 0), abs=1e-8)
    noisy = fit_ringdown(time, scale * (wave + 0.02 + 1e-3 * random.standard_normal(len(time))))
    assert (noisy.frequency, noisy.damping) == pytest.approx((frequency, damping), abs=5e-4)
    assert 1e-3 < noisy.misfit < 1e-2


def test_the_window_follows_the_peak_and_the_mass():
    after = TIME - 60
    psi4 = np.exp(-0.25j * after) / np.cosh(after / 4) ** 0.18
    waveform = Waveform(30, TIME, {(2, 2): psi4}, 2.0, np.zeros(3), 0.05)
    fit = waveform.ringdown((2, 2))
    assert (fit.time[0], fit.time[-1], fit.frequency, fit.damping) == pytest.approx((90, 160, 0.25, 0.045))
    with pytest.raises(DashiError, match="too early for a fit from 180 to 260"):
        waveform.ringdown((2, 2), (60, 100))


def test_a_folder_is_read_although_its_last_steps_are_short(tmp_path):
    waveform = read_waves(write_run(tmp_path / "run", np.concatenate([TIME, TIME[-1] + np.arange(1, 9) * 0.1])))
    assert (waveform.radius, waveform.mass, waveform.cutoff, waveform.strongest_mode) == (32.5, 1, 0.1, (2, 2))
    assert np.all(np.diff(waveform.time) == 0.25)
    assert waveform.radiated_energy == pytest.approx(2 * ENERGY, rel=1e-7)
    assert waveform.remnant_spin[2] == pytest.approx((0.8 - 4 * ACTION) / (1 - 2 * ENERGY) ** 2)


def test_a_wide_binary_gets_a_cutoff_below_its_waves(tmp_path):
    assert read_waves(write_run(tmp_path / "run", separation=15)).cutoff == pytest.approx(1 / 64)


def test_the_command_reports_compares_and_draws(tmp_path, capsys):
    first, second = write_run(tmp_path / "first"), write_run(tmp_path / "$second^^$", 1.3 * TIME[:540])
    picture = tmp_path / "waves.png"
    assert main([str(first), str(second), "-p", "orbits,psi4,strain,ringdown,constraints", "-o", str(picture)]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert f"radiated energy {2 * ENERGY:.4g}" in out
    assert f"remnant mass {1 - 2 * ENERGY:.5g}" in out
    assert "from t = 115 to 150" in out
    assert "difference in r Psi4 0.00%" in out
    assert picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-r", "21"], "no sphere of radius 21. It has: 20, 32.5"),
        (["--mode", "5", "0"], "no mode l = 5, m = 0"),
        (["--cutoff", "0"], "cutoff frequency must be above 0"),
        (["-p", "strian"], "Did you mean 'strain'?"),
        (["."], "holds no table.waves_rRADIUS.csv"),
        (["nowhere"], "there is no folder nowhere"),
    ],
)
def test_bad_requests_are_named(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main([str(write_run(tmp_path / "run")), *arguments]) == 2
    assert message in capsys.readouterr().err


def test_the_multipole_file_holds_psi4_itself(tmp_path):
    assert main([str(write_run(tmp_path / "run")), "--multipole", str(tmp_path / "et")]) == 0
    with h5py.File(tmp_path / "et" / "mp_psi4.h5") as file:
        assert set(file) == {f"l2_m{m}_r{r}" for m in range(-2, 3) for r in ("20.00", "32.50")}
        psi4 = burst()[1] / 20
        assert file["l2_m-2_r20.00"][:] == pytest.approx(np.column_stack([TIME, psi4.real, -psi4.imag]))


def test_kuibit_reads_the_modes_and_finds_the_same_radiation(tmp_path):
    simdir = pytest.importorskip("kuibit.simdir")
    assert main([str(write_run(tmp_path / "run")), "--multipole", str(tmp_path / "et")]) == 0
    waves = simdir.SimDir(str(tmp_path / "et")).gravitationalwaves
    assert waves.radii == [20, 32.5]
    assert waves[20][2, 2].y == pytest.approx(burst()[1] / 20)
    assert waves[20].get_total_energy(pcut=60).y[-1] == pytest.approx(2 * ENERGY, rel=1e-4)
    # kuibit 1.6 gives it the other sign.
    assert abs(waves[20].get_total_angular_momentum_z(pcut=60).y[-1]) == pytest.approx(4 * ACTION, rel=1e-4)
