"""Fits one damped oscillation."""

from dataclasses import dataclass

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError
from dashi.waves.integration import Signal

_FEWEST_SAMPLES = 8


@dataclass(frozen=True)
class Ringdown:
    """exp(-damping t) (a cos(frequency t) + b sin(frequency t)) + c, with complex a, b and c."""

    frequency: float
    damping: float
    #: The norm of what the fit leaves over, as a share of the signal's.
    misfit: float
    time: Array
    fitted: Signal


def _best_amplitudes(time: Array, values: Signal, rates: Array) -> Signal:
    """The model nearest to `values` with this frequency and damping rate."""
    wave = np.exp((1j * rates[0] - rates[1]) * (time - time[0]))
    basis = np.column_stack([wave.real, wave.imag, np.ones_like(time)])
    fitted: Signal = basis @ np.linalg.lstsq(basis, values, rcond=None)[0]
    return fitted


def fit_ringdown(time: Array, values: Signal) -> Ringdown:
    """Least squares on evenly spaced samples. The mode may rotate either way, or be real."""
    if len(time) < _FEWEST_SAMPLES:
        raise DashiError(f"the fit needs {_FEWEST_SAMPLES} samples, and its window holds {len(time)}")
    if not np.any(values != values[0]):
        raise DashiError("the signal is constant in the window of the fit")

    def residual(rates: Array) -> Array:
        gap = _best_amplitudes(time, values, rates) - values
        return np.concatenate([gap.real, gap.imag])

    # Gauss-Newton, from the highest peak of the spectrum. The amplitudes are linear, so they are solved for inside.
    duration, length = float(time[-1] - time[0]), 8 * len(time)
    strongest = np.argmax(np.abs(np.fft.fft(values - values.mean(), length)))
    rates = np.array([2 * np.pi * abs(np.fft.fftfreq(length, float(time[1] - time[0]))[strongest]), 2 / duration])
    for _ in range(200):
        slopes = [(residual(rates + nudge) - residual(rates - nudge)) / 2e-5 for nudge in 1e-5 / duration * np.eye(2)]
        step = np.linalg.lstsq(np.column_stack(slopes), -residual(rates), rcond=None)[0]
        rates = rates + np.clip(step, -1, 1) / duration
        if np.abs(step).max() < 1e-6:
            fitted = _best_amplitudes(time, values, rates)
            misfit = np.linalg.norm(fitted - values) / np.linalg.norm(values)
            return Ringdown(abs(float(rates[0])), float(rates[1]), float(misfit), time, fitted)
    raise DashiError("the fit does not converge: the signal in its window is not a damped oscillation")
