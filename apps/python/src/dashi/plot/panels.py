"""Chooses and reads what a picture shows. Nothing here draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError
from dashi.plot.labels import plain
from dashi.snapshot import AXES, Snapshot
from dashi.table import Table

#: More curves than this hide one another.
_MOST_CURVES = 8


@dataclass(frozen=True)
class Curves:
    name: str
    axis: str
    positions: Array
    #: One row for each curve.
    values: Array
    legend: Sequence[str] = ()


@dataclass(frozen=True)
class Map:
    name: str
    #: Across and up.
    axes: tuple[str, str]
    #: Left, right, bottom and top.
    extent: tuple[float, float, float, float]
    values: Array
    #: The finer levels, to be drawn over it in this order.
    finer: Sequence["Map"] = ()


Panel = Curves | Map


@dataclass(frozen=True)
class Picture:
    title: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class View:
    """What to take from each snapshot."""

    #: By default the first variable.
    names: Sequence[str] = ()
    #: Coordinates to cut at.
    cuts: Mapping[str, float] = field(default_factory=dict)
    #: Or the axis along which to give the mean over the other two.
    profile: str | None = None
    #: The level whose box the picture shows. Finer ones are drawn within it.
    level: int = 0


def snapshot_picture(snapshot: Snapshot, view: View) -> Picture:
    if view.level:
        snapshot = Snapshot(snapshot.path, view.level)
    names = view.names or snapshot.variables[:1]
    problem = str(snapshot.setting("problem") or snapshot.path.resolve().parent.name)
    title = f"{plain(problem)}:  $t$ = {snapshot.time:.5g},  step {snapshot.step}"
    if axis := view.profile:
        if axis not in snapshot.active_axes:
            raise DashiError(f"{snapshot.path} has one cell along {axis}, so it has no profile along it")
        means = [Curves(name, axis, snapshot.centres[axis], snapshot.profile(name, axis)[None]) for name in names]
        return Picture(f"{title},  {_mean_over_others(axis)}", means)

    cuts = dict(view.cuts)
    if len(snapshot.active_axes) == 3 and not cuts:
        cuts = _default_plane(snapshot)
    finer = snapshot.levels[snapshot.level + 1 :]
    levels = [snapshot, *(level for level in finer if all(level.spans(*cut) for cut in cuts.items()))]
    for axis in AXES:
        if axis in cuts or _is_slice_across(snapshot, axis):
            cell = levels[-1].cell_at(axis, cuts[axis]) if axis in cuts else 0
            title += f",  ${axis}$ = {levels[-1].centres[axis][cell]:.4g}"
    free = [axis for axis in snapshot.active_axes if axis not in cuts]
    return Picture(title, [_panel(levels, name, free, [level.cut(name, **cuts) for level in levels]) for name in names])


def table_picture(table: Table, names: Sequence[str]) -> Picture:
    """A history against time or, if the table has a coordinate, profiles at several times."""
    if not len(table):
        raise DashiError(f"{table.path} has no rows yet")
    axis = next((axis for axis in AXES if axis in table.columns), None)
    names = names or [name for name in table.columns if name not in ("step", "time", axis)]
    if not names:
        raise DashiError(f"{table.path} has no column to draw")
    folder = plain(table.path.resolve().parent.name)
    if axis is None:
        curves = [Curves(name, "time", table["time"], _history_column(table, name)[None]) for name in names]
        return Picture(f"{folder}:  {plain(table.path.stem)}", curves)

    positions = np.unique(table[axis])
    profiles = {time: rows for time, rows in table.by_time().items() if len(rows) == len(positions)}
    if not profiles:
        raise DashiError(f"{table.path} has no whole profile")
    all_times = list(profiles)
    times = [all_times[round(n)] for n in np.linspace(0, len(all_times) - 1, min(len(all_times), _MOST_CURVES))]
    legend = [f"$t$ = {time:.4g}" for time in times]
    curves = [Curves(name, axis, positions, np.array([profiles[t][name] for t in times]), legend) for name in names]
    return Picture(f"{folder}:  {_mean_over_others(axis)}", curves)


def _history_column(table: Table, name: str) -> Array:
    """No step leads to the first row, so its dt of 0 is left out."""
    values = table[name]
    return np.where(values == 0, np.nan, values) if name == "dt" and values.any() else values


def _panel(levels: Sequence[Snapshot], name: str, free: Sequence[str], cuts: Sequence[Array]) -> Panel:
    if not free:
        raise DashiError(f"that leaves one cell of {levels[0].path} to draw, where {name} = {float(cuts[-1]):.9g}")
    if len(free) == 1:
        return _finest_curve(levels, name, free[0], cuts)
    maps = [
        Map(name, (free[0], free[1]), (*level.bounds(free[0]), *level.bounds(free[1])), values)
        for level, values in zip(levels, cuts, strict=True)
    ]
    return replace(maps[0], finer=maps[1:])


def _finest_curve(levels: Sequence[Snapshot], name: str, axis: str, cuts: Sequence[Array]) -> Curves:
    """Each stretch of the line from the finest level that has it."""
    positions, values = levels[0].centres[axis], cuts[0]
    for level, finer in zip(levels[1:], cuts[1:], strict=True):
        first, last = np.searchsorted(positions, level.bounds(axis))
        positions = np.concatenate([positions[:first], level.centres[axis], positions[last:]])
        values = np.concatenate([values[:first], finer, values[last:]])
    return Curves(name, axis, positions, values[None])


def _default_plane(snapshot: Snapshot) -> dict[str, float]:
    """One that holds every puncture, if there are any; otherwise the middle along z."""
    positions = [puncture.get("position", (0, 0, 0)) for puncture in snapshot.setting("punctures") or ()]
    for number, axis in reversed(list(enumerate(AXES))):
        if len(shared := {position[number] for position in positions}) == 1:
            return {axis: float(np.clip(shared.pop(), *snapshot.bounds(axis)))}
    return {"z": sum(snapshot.bounds("z")) / 2}


def _is_slice_across(snapshot: Snapshot, axis: str) -> bool:
    return axis not in snapshot.active_axes and snapshot.setting(f"grid.{'ijk'[AXES.index(axis)]}_size", 1) > 1


def _mean_over_others(axis: str) -> str:
    return "mean over " + " and ".join(f"${other}$" for other in AXES if other != axis)
