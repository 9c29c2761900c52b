"""A model of weak scaling, from one job's step, its messages and what they cost. See docs/benchmarks.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dashi.compare.noise import pooled_noise
from dashi.compare.results import Result
from dashi.compare.scaling import Point, points_of

#: The model's ranks form a cube of up to 16^3 = 4096.
LONGEST_SIDE = 16


@dataclass(frozen=True)
class Costs:
    """In seconds, for one rank."""

    message: float = 0
    byte: float = 0
    #: One of the log2(ranks) rounds of an all-reduce.
    hop: float = 0

    def __add__(self, other: "Costs") -> "Costs":
        return Costs(self.message + other.message, self.byte + other.byte, self.hop + other.hop)


@dataclass(frozen=True)
class Forecast:
    ranks: int
    messages: float
    message_bytes: float
    seconds: float
    #: The measured step over the modelled one; and the same if every step waits for the slowest of noisy ranks.
    efficiency: float
    efficiency_with_noise: float


@dataclass(frozen=True)
class Model:
    measured: Point
    costs: Costs
    #: What a network adds, where the measured messages did not cross one.
    network: Costs

    @property
    def _parts(self) -> list[int]:
        return [round(self.measured.measurement.counters[f"{axis}_parts"]) for axis in "xyz"]

    def _traffic(self, parts: Sequence[int]) -> tuple[float, float]:
        """Messages grow with the distinct neighbours, and bytes with the axes that are cut."""
        counters = self.measured.measurement.counters

        def neighbours(split: Sequence[int]) -> int:
            if counters["neighbours"] == 6:
                return sum(min(count - 1, 2) for count in split)
            return math.prod(min(count, 3) for count in split) - 1

        def cut_axes(split: Sequence[int]) -> int:
            return sum(count > 1 for count in split)

        return (
            counters["messages"] * neighbours(parts) / neighbours(self._parts),
            counters["message_bytes"] * cut_axes(parts) / cut_axes(self._parts),
        )

    def _communication(self, parts: Sequence[int], costs: Costs) -> float:
        messages, message_bytes = self._traffic(parts)
        hops = self.measured.measurement.counters["collectives"] * math.ceil(math.log2(math.prod(parts)))
        return messages * costs.message + message_bytes * costs.byte + hops * costs.hop

    def forecast(self, side: int) -> Forecast:
        """On side^3 ranks."""
        parts, ranks, step = [side] * 3, side**3, self.measured.measurement
        added = self._communication(parts, self.costs + self.network) - self._communication(self._parts, self.costs)
        seconds = step.median + added
        noise = pooled_noise([step.seconds])
        # The slowest of n normal times lies about sqrt(2 ln n) deviations above their mean.
        deviations = math.sqrt(2 * math.log(ranks)) - math.sqrt(2 * math.log(self.measured.ranks))
        waiting = step.median * deviations * (noise.share if noise else math.nan)
        return Forecast(ranks, *self._traffic(parts), seconds, step.median / seconds, step.median / (seconds + waiting))

    def forecasts(self) -> list[Forecast]:
        return [self.forecast(side) for side in range(2, LONGEST_SIDE + 1) if side**3 >= self.measured.ranks]


def _costs(result: Result) -> Costs | None:
    short, long, reduction = (result.measurements.get(name) for name in ("message/short", "message/long", "all_reduce"))
    if not (short and long and reduction) or "message_bytes" not in long.counters or result.ranks == 1:
        return None
    return Costs(
        short.seconds_a_call,
        long.seconds_a_call / long.counters["message_bytes"],
        reduction.seconds_a_call / math.ceil(math.log2(result.ranks)),
    )


def _has_traffic(point: Point) -> bool:
    counters = point.measurement.counters
    parts = [counters.get(f"{axis}_parts", 0) for axis in "xyz"]
    is_split = min(parts) >= 1 and math.prod(parts) == point.ranks > 1
    return is_split and {"messages", "message_bytes", "collectives", "neighbours"} <= counters.keys()


def models_of(results: Sequence[Result], network: Costs) -> list[Model]:
    """One for each solver and kind of hardware, from its weak-scaling run on the most ranks, at least two."""
    models: dict[tuple[str, str], Model] = {}
    for result in sorted(results, key=lambda result: result.ranks):
        if costs := _costs(result):
            for point in sorted(points_of(result), key=lambda point: point.ranks):
                if point.mode == "weak" and _has_traffic(point):
                    models[result.hardware, point.solver] = Model(point, costs, network)
    return [model for model in models.values() if model.forecasts()]
