"""Finds slow nodes and regressions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dashi.compare.noise import Noise, chance_of_gap, pooled_noise
from dashi.compare.results import Result, Rounds

#: The chance that noise alone raises any flag in one comparison.
FALSE_ALARMS = 0.01
OVERALL = "all benchmarks together"

Timings = Mapping[str, Rounds]


@dataclass(frozen=True)
class Contrast:
    """One benchmark of a node or a file, against its reference."""

    kind: str
    subject: str
    reference: str
    benchmark: str
    #: Of the median times.
    ratio: float
    #: Of the mean logarithms.
    gap: float
    rounds: tuple[int, int]
    noise: Noise

    def __str__(self) -> str:
        return (
            f"{self.kind}: {self.subject}: {self.benchmark} takes {self.ratio:.2f} times as long as {self.reference} "
            f"(noise {100 * self.noise.share:.1f}%)"
        )


def _with_overall(subjects: Sequence[Timings]) -> dict[str, list[Rounds]]:
    """The shared benchmarks, and their geometric mean in each round, which shows a small loss that all have."""
    shared = {name: [one[name] for one in subjects] for name in subjects[0] if all(name in one for one in subjects)}
    if len(shared) > 1:
        means = []
        for one in subjects:
            rounds = min(len(one[name]) for name in shared)
            means.append(np.exp(np.mean([np.log(one[name][:rounds]) for name in shared], axis=0)))
        shared[OVERALL] = means
    return shared


def _node_contrasts(nodes: Mapping[str, Timings]) -> Iterator[Contrast]:
    names = list(nodes)
    for benchmark, samples in _with_overall(list(nodes.values())).items():
        noise = pooled_noise(samples)
        if noise is None:
            continue
        figures = np.array([(np.median(rounds), np.log(rounds).mean()) for rounds in samples])
        fewest = min(map(len, samples))
        for n, name in enumerate(names):
            median, mean = np.median(np.delete(figures, n, axis=0), axis=0)
            reference = f"on {names[1 - n]}" if len(names) == 2 else f"the median of {len(names) - 1} like nodes"
            ratio, gap = figures[n, 0] / median, figures[n, 1] - mean
            yield Contrast("SLOW NODE", name, reference, benchmark, ratio, gap, (len(samples[n]), fewest), noise)


def _like_nodes(results: Sequence[Result]) -> list[dict[str, dict[str, Rounds]]]:
    """Sets of nodes with one kind of hardware, build and layout. A node's rounds from several files are joined."""
    sets: dict[object, dict[str, dict[str, Rounds]]] = defaultdict(lambda: defaultdict(dict))
    for result in results:
        for node in result.nodes:
            timings = sets[result.build, result.size, result.threads, node.hardware, node.ranks][node.name]
            for name, rounds in node.seconds.items():
                timings[name] = np.concatenate([timings.get(name, []), rounds])
    return [nodes for nodes in sets.values() if len(nodes) > 1]


def _setting(result: Result) -> object:
    layout = sorted((node.hardware, node.ranks) for node in result.nodes)
    return result.build.backend, result.build.precision, result.size, result.threads, layout


def _file_contrasts(result: Result, baseline: Result) -> Iterator[Contrast]:
    timings = [{name: one.seconds for name, one in file.measurements.items()} for file in (result, baseline)]
    for benchmark, (new, old) in _with_overall(timings).items():
        if noise := pooled_noise([new, old]):
            ratio, gap = float(np.median(new) / np.median(old)), float(np.log(new).mean() - np.log(old).mean())
            rounds = len(new), len(old)
            yield Contrast("REGRESSION", str(result.path), f"in {baseline.path}", benchmark, ratio, gap, rounds, noise)


def contrasts_of(results: Sequence[Result]) -> list[Contrast]:
    """Each node against its like, and each file against the first with its hardware, precision, sizes and layout."""
    contrasts = [contrast for nodes in _like_nodes(results) for contrast in _node_contrasts(nodes)]
    for result in results:
        baseline = next(other for other in results if _setting(other) == _setting(result))
        on_other_nodes = {node.name for node in result.nodes} != {node.name for node in baseline.nodes}
        # The same build on other nodes cannot have regressed; its nodes are judged above.
        if baseline is not result and not (on_other_nodes and result.build == baseline.build):
            contrasts += _file_contrasts(result, baseline)
    return contrasts


def beyond_noise(contrasts: Sequence[Contrast], least_loss: float) -> list[Contrast]:
    """Each contrast gets an equal part of the false alarms (Bonferroni). Medians ignore a single disturbed round."""
    return [
        one
        for one in contrasts
        if one.ratio > 1 + least_loss and chance_of_gap(one.gap, *one.rounds, one.noise) < FALSE_ALARMS / len(contrasts)
    ]
