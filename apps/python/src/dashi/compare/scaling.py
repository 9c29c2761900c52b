"""The scaling benchmarks of all files, as curves."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dashi.compare.results import Measurement, Result

_NAME = re.compile(r"scaling/(strong|weak)/(\w+)/(\d+)/ranks:([1-9]\d*)")


@dataclass(frozen=True)
class Point:
    result: Result
    mode: str
    solver: str
    edge: int
    ranks: int
    measurement: Measurement

    @property
    def processors(self) -> int:
        """Threads, or GPUs."""
        return self.ranks * self.result.threads

    @property
    def rate(self) -> float:
        return self.measurement.rate("cells")


@dataclass(frozen=True)
class Curve:
    label: str
    #: By rising processors, and the faster first where they are as many.
    points: Sequence[Point]

    def ideal_rate(self, processors: int) -> float:
        return self.points[0].rate * processors / self.points[0].processors


def points_of(result: Result) -> list[Point]:
    return [
        Point(result, match[1], match[2], int(match[3]), int(match[4]), measurement)
        for name, measurement in result.measurements.items()
        if (match := _NAME.fullmatch(name)) and "cells" in measurement.counters
    ]


def curves_of(results: Sequence[Result]) -> dict[tuple[str, str], list[Curve]]:
    """By mode and solver. Files of one build on one kind of hardware share a curve."""
    grouped = defaultdict(list)
    for result in results:
        build = result.build
        for point in points_of(result):
            label = f"{result.hardware}, {build.backend}, {build.precision}, {build.commit}"
            if point.mode == "strong":
                label += f", {point.edge}^3"
            grouped[point.mode, point.solver, build, label].append(point)
    curves = defaultdict(list)
    for (mode, solver, _, label), points in grouped.items():
        curves[mode, solver].append(Curve(label, sorted(points, key=lambda point: (point.processors, -point.rate))))
    return curves
