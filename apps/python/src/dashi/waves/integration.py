"""Operations on sampled signals: resampling, and time integrals that do not drift."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dashi.derived import Array
from dashi.errors import DashiError

Signal = NDArray[np.complexfloating[Any, Any]]


def resampled(time: Array, values: Signal, new_time: Array) -> Signal:
    """By the cubic through the four nearest samples. A time that was sampled keeps its value exactly."""
    nodes = np.clip(np.searchsorted(time, new_time) - 2, 0, len(time) - 4) + np.arange(4)[:, None]
    result = np.zeros(len(new_time), dtype=complex)
    for n, node in enumerate(nodes):
        others = time[np.delete(nodes, n, axis=0)]
        result += values[node] * np.prod((new_time - others) / (time[node] - others), axis=0)
    return result


def fixed_frequency_integral(time: Array, values: Signal, cutoff: float, repeats: int = 1) -> Signal:
    """Divides the spectrum by (i omega)^repeats, taking |omega| as at least `cutoff`. The times must be evenly spaced.

    Plain integration would turn errors at low frequency into a drift. Both ends of the signal are faded out first,
    over 0.5 / cutoff or 5 % of its length, whichever is shorter.
    """
    if not 0 < cutoff < math.inf:
        raise DashiError(f"the cutoff frequency must be above 0, not {cutoff}")
    fade = min(0.5 / cutoff, 0.05 * (time[-1] - time[0]))
    from_ends = np.minimum(time - time[0], time[-1] - time)
    window = np.sin(np.pi / 2 * np.minimum(from_ends / fade, 1)) ** 2
    # The padding keeps the end from wrapping round to the start. An odd length has no Nyquist term of doubtful sign.
    length = 4 * len(time) + 1
    omega = 2 * np.pi * np.fft.fftfreq(length, float(time[1] - time[0]))
    factor = (-1j / np.copysign(np.maximum(np.abs(omega), cutoff), omega)) ** repeats
    if repeats % 2:
        factor[0] = 0
    return np.fft.ifft(np.fft.fft(window * values, length) * factor)[: len(time)]
