"""Quantities that follow from the MHD variables of one cell, in Gaussian units and for an ideal gas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Derived:
    #: The formula's arguments: variables, other derived quantities, or "gamma" for the config's eos.gm.
    inputs: tuple[str, ...]
    formula: Callable[..., Any]


def _length(x: Array, y: Array, z: Array) -> Array:
    return np.asarray(np.sqrt(x * x + y * y + z * z))


DERIVED = {
    "density": Derived(("ro",), lambda ro: ro),
    "pressure": Derived(("gamma", "ro", "ei"), lambda gamma, ro, ei: (gamma - 1) * ro * ei),
    "speed": Derived(("vx", "vy", "vz"), _length),
    "field_strength": Derived(("bx", "by", "bz"), _length),
    "magnetic_pressure": Derived(("field_strength",), lambda b: b * b / (8 * np.pi)),
    "plasma_beta": Derived(("pressure", "magnetic_pressure"), lambda gas, magnetic: gas / magnetic),
    "sound_speed": Derived(("gamma", "ei"), lambda gamma, ei: np.sqrt(gamma * (gamma - 1) * ei)),
    "alfven_speed": Derived(("field_strength", "ro"), lambda b, ro: b / np.sqrt(4 * np.pi * ro)),
    "mach": Derived(("speed", "sound_speed"), lambda speed, sound: speed / sound),
    "energy": Derived(
        ("ro", "ei", "speed", "magnetic_pressure"), lambda ro, ei, speed, magnetic: ro * (ei + speed**2 / 2) + magnetic
    ),
}
