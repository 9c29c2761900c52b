"""The waves that crossed one sphere, and what follows from them. G = c = 1."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError
from dashi.waves.integration import Signal, fixed_frequency_integral
from dashi.waves.ringdown import Ringdown, fit_ringdown

#: (l, m)
Mode = tuple[int, int]

#: The default window of the ringdown fit, in ADM masses after the peak: overtones spoil it earlier, and noise later.
FIT_WINDOW = (15.0, 50.0)


@dataclass(frozen=True)
class Waveform:
    radius: float
    #: Evenly spaced.
    time: Array
    #: The modes of r Psi4, where Psi4 = d^2/dt^2 (h_+ - i h_x).
    psi4: Mapping[Mode, Signal]
    #: The ADM mass and angular momentum before any wave has left.
    mass: float
    angular_momentum: Array
    #: Of the fixed-frequency integration of m = 0 and |m| = 2. Other modes take |m| / 2 times as much.
    cutoff: float

    def _integral(self, mode: Mode, repeats: int) -> Signal:
        return fixed_frequency_integral(self.time, self.psi4[mode], self.cutoff * (abs(mode[1]) or 2) / 2, repeats)

    @cached_property
    def news(self) -> dict[Mode, Signal]:
        """The rate of change of the strain."""
        return {mode: self._integral(mode, 1) for mode in self.psi4}

    @cached_property
    def strain(self) -> dict[Mode, Signal]:
        """The modes of r (h_+ - i h_x)."""
        return {mode: self._integral(mode, 2) for mode in self.psi4}

    def _overlap(self, news: Mode, other: Signal) -> complex:
        """The integral of conj(news) other dt / 16 pi."""
        if news not in self.news:
            return 0
        return complex(np.vdot(self.news[news], other) * (self.time[1] - self.time[0]) / (16 * np.pi))

    @property
    def radiated_energy(self) -> float:
        return sum(self._overlap(mode, news).real for mode, news in self.news.items())

    @property
    def radiated_angular_momentum(self) -> Array:
        """dJ/dt = Im <news| L |strain> / 16 pi, where L acts on m as in quantum mechanics."""
        total = np.zeros(3)
        for (ell, m), strain in self.strain.items():
            up, down = (math.sqrt(ell * (ell + 1) - m * to) * self._overlap((ell, to), strain) for to in (m + 1, m - 1))
            total += np.imag([(up + down) / 2, (up - down) / 2j, m * self._overlap((ell, m), strain)])
        return total

    @property
    def remnant_mass(self) -> float:
        """What has not been radiated. The remnant is taken to be at rest."""
        return self.mass - self.radiated_energy

    @property
    def remnant_spin(self) -> Array:
        """J / M^2"""
        return (self.angular_momentum - self.radiated_angular_momentum) / self.remnant_mass**2

    @property
    def strongest_mode(self) -> Mode:
        """Among those with m >= 0."""
        return max((mode for mode in self.psi4 if mode[1] >= 0), key=lambda mode: self.peak(mode)[1])

    def peak(self, mode: Mode) -> tuple[float, float]:
        """The time and the value of the largest |r Psi4|."""
        if mode not in self.psi4:
            raise DashiError(f"there is no mode l = {mode[0]}, m = {mode[1]}; l runs from 2 to {max(self.psi4)[0]}")
        amplitude = np.abs(self.psi4[mode])
        return float(self.time[amplitude.argmax()]), float(amplitude.max())

    def ringdown(self, mode: Mode, window: tuple[float, float] = FIT_WINDOW) -> Ringdown:
        """Fits r Psi4 between two times, given in ADM masses after its peak."""
        start, end = (self.peak(mode)[0] + self.mass * delay for delay in window)
        if self.time[-1] < (start + end) / 2:
            raise DashiError(f"the run ends at t = {self.time[-1]:g}, too early for a fit from {start:g} to {end:g}")
        inside = (start <= self.time) & (self.time <= end)
        return fit_ringdown(self.time[inside], self.psi4[mode][inside])
