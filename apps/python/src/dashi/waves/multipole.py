"""The layout of the Einstein Toolkit's Multipole thorn, which kuibit and other tools read."""

import os
from collections.abc import Sequence
from pathlib import Path

import h5py
import numpy as np

from dashi.errors import DashiError
from dashi.waves.waveform import Waveform


def write_multipole(folder: str | os.PathLike[str], waveforms: Sequence[Waveform]) -> Path:
    """Writes mp_psi4.h5. Its datasets, such as l2_m2_r30.00, have the columns t, Re Psi4 and Im Psi4: no factor r."""
    path = Path(folder) / "mp_psi4.h5"
    if len({f"{waveform.radius:.2f}" for waveform in waveforms}) < len(waveforms):
        raise DashiError(f"cannot write {path}: its names give radii to two decimals, and two of these would share one")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with h5py.File(path, "w") as file:
            for waveform in waveforms:
                for (ell, m), values in waveform.psi4.items():
                    psi4 = values / waveform.radius
                    file[f"l{ell}_m{m}_r{waveform.radius:.2f}"] = np.column_stack([waveform.time, psi4.real, psi4.imag])
    except OSError as error:
        raise DashiError(f"cannot write {path}: {error.strerror or error}") from error
    return path
