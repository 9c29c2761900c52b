"""The tables that dashi-bssn writes about waves and punctures."""

import os
import re
from pathlib import Path

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError
from dashi.table import Table
from dashi.waves.integration import resampled
from dashi.waves.waveform import Waveform

Folder = str | os.PathLike[str]


def _numbered(folder: Folder, prefix: str) -> dict[float, Path]:
    if not Path(folder).is_dir():
        raise DashiError(f"there is no folder {folder}")
    pattern = rf"table\.{prefix}([0-9]+(\.[0-9]+)?(e[-+][0-9]+)?)\.csv"
    matches = ((re.fullmatch(pattern, path.name), path) for path in Path(folder).glob("*.csv"))
    return dict(sorted((float(match[1]), path) for match, path in matches if match))


def read_radii(folder: Folder) -> list[float]:
    """Of the run's spheres, innermost first."""
    radii = list(_numbered(folder, "waves_r"))
    if not radii:
        raise DashiError(f"{folder} holds no table.waves_rRADIUS.csv; dashi-bssn writes one for each of waves.radii")
    return radii


def read_tracks(folder: Folder) -> list[Table]:
    """For each puncture, the columns time, x, y, z, v_x, v_y and v_z."""
    return [Table.read(path) for path in _numbered(folder, "puncture_").values()]


def _even_times(time: Array) -> Array:
    """A run shortens its last step to reach time.tend, so its last samples come closer together."""
    step = float(np.median(np.diff(time)))
    even: Array = time[0] + step * np.arange(int((time[-1] - time[0]) / step + 1e-6) + 1)
    return time if len(even) == len(time) and np.allclose(even, time, rtol=0, atol=1e-6 * step) else even


def _default_cutoff(mass: float, tracks: list[Table]) -> float:
    """Kepler's orbital frequency at the start, which is half that of the waves, and no more than 0.1 / M."""
    starts = np.array([[track[axis][0] for axis in "xyz"] for track in tracks if len(track)]).reshape(-1, 3)
    widest = np.linalg.norm(starts[:, None] - starts, axis=2).max(initial=0)
    # The areal radius exceeds the isotropic one by about M.
    return min(0.1 / mass, float(np.sqrt(mass / (widest + mass) ** 3)))


def read_waves(folder: Folder, radius: float | None = None, cutoff: float | None = None) -> Waveform:
    """The waves on one sphere: the outermost, unless `radius` names another."""
    radii = read_radii(folder)
    radius = radii[-1] if radius is None else radius
    if radius not in radii:
        raise DashiError(f"{folder} has no sphere of radius {radius:g}. It has: {', '.join(f'{r:g}' for r in radii)}")
    table = Table.read(_numbered(folder, "waves_r")[radius])
    if len(table) < 4:
        raise DashiError(f"{table.path} has {len(table)} rows; a waveform needs at least 4")
    for name in table.columns:
        if not np.isfinite(table[name]).all():
            raise DashiError(
                f"{table.path}: {name} is not finite at t = {table['time'][~np.isfinite(table[name])][0]:g}"
            )
    if np.any(np.diff(table["time"]) <= 0):
        raise DashiError(f"{table.path}: the times do not rise from row to row")

    time = _even_times(table["time"])
    psi4 = {}
    for name in table.columns:
        if match := re.fullmatch(r"re(_l([0-9]+)_m(-?[0-9]+))", name):
            values = table[name] + 1j * table["im" + match[1]]
            psi4[int(match[2]), int(match[3])] = resampled(table["time"], values, time)
    if not psi4:
        raise DashiError(f"{table.path} has no columns of modes, such as re_l2_m2")
    mass = float(table["adm_mass"][0])
    if cutoff is None:
        if mass <= 0:
            raise DashiError(f"{table.path}: the ADM mass is {mass:g}, which sets no scale; give a cutoff frequency")
        cutoff = _default_cutoff(mass, read_tracks(folder))
    return Waveform(radius, time, psi4, mass, np.array([table[f"adm_j_{axis}"][0] for axis in "xyz"]), cutoff)
