"""Gravitational waves from a run of dashi-bssn: strain, radiated energy and angular momentum, remnant, ringdown."""

from dashi.waves.integration import fixed_frequency_integral
from dashi.waves.multipole import write_multipole
from dashi.waves.reading import read_radii, read_tracks, read_waves
from dashi.waves.ringdown import Ringdown, fit_ringdown
from dashi.waves.waveform import Waveform

__all__ = [
    "Ringdown",
    "Waveform",
    "fit_ringdown",
    "fixed_frequency_integral",
    "read_radii",
    "read_tracks",
    "read_waves",
    "write_multipole",
]
