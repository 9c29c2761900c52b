"""Tells a slower timing from noise. Times are compared as logarithms, so that noise is a share of the time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dashi.compare.results import Rounds


@dataclass(frozen=True)
class Noise:
    #: The standard deviation of one round.
    share: float
    degrees_of_freedom: int


def pooled_noise(samples: Sequence[Rounds]) -> Noise | None:
    """Of each sample's rounds about its own mean. None if no sample has two."""
    freedom = sum(len(rounds) - 1 for rounds in samples)
    if freedom == 0:
        return None
    return Noise(math.sqrt(sum(len(rounds) * np.log(rounds).var() for rounds in samples) / freedom), freedom)


def student_tail(t: float, freedom: int) -> float:
    """P(T > t) for Student's distribution, whose density in the angle atan(T / sqrt(n)) is cos^(n - 1)."""
    start = math.atan(t / math.sqrt(freedom))
    steps = 4000
    step = (math.pi / 2 - start) / steps
    area = float(np.sum(np.cos(start + step * (np.arange(steps) + 0.5)) ** (freedom - 1))) * step
    return area * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(math.pi)


def chance_of_gap(gap: float, rounds: int, other_rounds: int, noise: Noise) -> float:
    """How often noise alone would put one mean logarithm this far above the other."""
    error = noise.share * math.sqrt(1 / rounds + 1 / other_rounds)
    return student_tail(gap / error, noise.degrees_of_freedom) if error > 0 else float(gap <= 0)
