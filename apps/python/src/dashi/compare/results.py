"""Reads the JSON that dashi-perf writes."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dashi.errors import DashiError

#: One time in seconds for each round.
Rounds = NDArray[np.float64]

_FORMAT = "1"
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_COUNTERS = ("bytes", "flops", "cells", "calls", "messages", "message_bytes", "collectives", "neighbours")
_SPLIT = ("x_parts", "y_parts", "z_parts")


@dataclass(frozen=True)
class Measurement:
    """One benchmark on the whole job."""

    seconds: Rounds
    #: Of one iteration.
    counters: Mapping[str, float]

    @property
    def median(self) -> float:
        return float(np.median(self.seconds))

    def rate(self, counter: str) -> float:
        return self.counters[counter] / self.median

    @property
    def seconds_a_call(self) -> float:
        return self.median / self.counters.get("calls", 1)


@dataclass(frozen=True)
class Node:
    """A group of ranks that was timed by itself: a node, or one of its GPUs."""

    name: str
    hardware: str
    ranks: int
    seconds: Mapping[str, Rounds]


@dataclass(frozen=True)
class Build:
    backend: str
    precision: str
    simd_width: str
    compiler: str
    commit: str


@dataclass(frozen=True, eq=False)
class Result:
    path: Path
    build: Build
    size: str
    ranks: int
    threads: int
    binding: str
    warnings: Sequence[str]
    nodes: Sequence[Node]
    measurements: Mapping[str, Measurement]

    @property
    def hardware(self) -> str:
        return " and ".join(sorted({node.hardware for node in self.nodes}))


def _number(run: Mapping[str, Any], key: str, *, may_be_zero: bool = False) -> float:
    value = run[key]
    if not isinstance(value, int | float) or not 0 <= value < math.inf or (value == 0 and not may_be_zero):
        raise ValueError(f"{key} of {run['name']} is {value!r}, not a positive number")
    return float(value)


def _count(context: Mapping[str, Any], key: str) -> int:
    text = str(context[key])
    if not text.isdecimal() or int(text) == 0:
        raise ValueError(f"{key} is {text!r}, not a positive integer")
    return int(text)


def _runs_by_name(entries: Sequence[Mapping[str, Any]]) -> dict[str, list[Mapping[str, Any]]]:
    runs = defaultdict(list)
    for run in entries:
        if run["run_type"] == "iteration" and not run.get("error_occurred"):
            runs[run["name"].removesuffix("/manual_time")].append(run)
    return runs


def _measurement(runs: Sequence[Mapping[str, Any]]) -> Measurement:
    seconds = [_number(run, "real_time") * _SECONDS[run["time_unit"]] for run in runs]
    counters = {key: _number(runs[0], key, may_be_zero=True) for key in _COUNTERS + _SPLIT if key in runs[0]}
    return Measurement(np.array(seconds), {key: value for key, value in counters.items() if value > 0})


def _nodes(context: Mapping[str, Any], runs: Mapping[str, Sequence[Mapping[str, Any]]]) -> list[Node]:
    count = _count(context, "dashi_groups")
    hosts = [str(context["host_name" if count == 1 else f"dashi_group_{group}_host"]) for group in range(count)]
    nodes = []
    for group, host in enumerate(hosts):
        key = f"seconds_of_group_{group}"
        seconds = {
            name: _measurement(rounds).seconds if count == 1 else np.array([_number(run, key) for run in rounds])
            for name, rounds in runs.items()
            if count == 1 or key in rounds[0]
        }
        name = host if hosts.count(host) == 1 else f"{host}[{hosts[:group].count(host)}]"
        prefix = f"dashi_group_{group}_"
        nodes.append(Node(name, str(context[prefix + "hardware"]), _count(context, prefix + "ranks"), seconds))
    return nodes


def _result(path: Path, document: Mapping[str, Any]) -> Result:
    context = document["context"]
    runs = _runs_by_name(document["benchmarks"])
    if not runs:
        raise DashiError(f"{path} holds no timings: its benchmarks were skipped, or only their aggregates kept")

    def text(key: str) -> str:
        return str(context[f"dashi_{key}"])

    return Result(
        path,
        Build(text("backend"), text("precision"), text("simd_width"), text("compiler"), text("commit")),
        text("size"),
        _count(context, "dashi_ranks"),
        _count(context, "dashi_threads"),
        text("binding"),
        text("binding_warnings").splitlines(),
        _nodes(context, runs),
        {name: _measurement(rounds) for name, rounds in runs.items()},
    )


def read_result(path: Path) -> Result:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise DashiError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise DashiError(f"{path} is not whole JSON ({error}); did dashi-perf finish?") from error
    context = document.get("context") if isinstance(document, dict) else None
    if not isinstance(context, dict) or "dashi_format" not in context:
        raise DashiError(f"{path} was not written by dashi-perf: it has no context.dashi_format")
    if context["dashi_format"] != _FORMAT:
        raise DashiError(f"{path} has dashi_format {context['dashi_format']!r}, and this version reads {_FORMAT!r}")
    try:
        return _result(path, document)
    except KeyError as error:
        raise DashiError(f"{path} is damaged: {error} is missing or unknown") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise DashiError(f"{path} is damaged: {error}") from error
