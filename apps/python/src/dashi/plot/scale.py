"""The range of values that a panel's colours or vertical axis span."""

import math
from dataclasses import dataclass

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError


@dataclass
class Scale:
    log: bool = False
    #: Limits that the user chose.
    limits: tuple[float, float] | None = None
    smallest: float = math.inf
    largest: float = -math.inf

    def include(self, values: Array) -> None:
        drawable = values[np.isfinite(values) & (values > 0 if self.log else True)]
        if drawable.size:
            self.smallest = min(self.smallest, float(drawable.min()))
            self.largest = max(self.largest, float(drawable.max()))

    @property
    def signed(self) -> bool:
        """Whether both signs matter, rather than one being an overshoot."""
        low, high = self.limits or (self.smallest, self.largest)
        return low < 0 < high and min(-low, high) > 0.02 * max(-low, high)

    def span(self, name: str) -> tuple[float, float]:
        if self.limits:
            return self.limits
        low, high = self.smallest, self.largest
        if low > high:
            raise DashiError(f"{name} has no {'positive' if self.log else 'finite'} value to draw")
        # Matplotlib cannot tell limits apart that differ by less.
        if high - low <= 1e-12 * abs(high):
            margin = 0.05 * abs(high) or 1.0
            return low - margin, high + margin
        return low, high
