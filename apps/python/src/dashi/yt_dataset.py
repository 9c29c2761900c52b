"""Hands a snapshot to yt, which is an optional dependency."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from dashi.errors import DashiError
from dashi.snapshot import AXES, Snapshot

#: What yt calls the MHD variables, and their units.
_YT_FIELDS = {
    "ro": ("density", "code_density"),
    "ei": ("specific_thermal_energy", "code_specific_energy"),
    "pressure": ("pressure", "code_pressure"),
    **{f"v{axis}": (f"velocity_{axis}", "code_velocity") for axis in AXES},
    **{f"b{axis}": (f"magnetic_field_{axis}", "code_magnetic") for axis in AXES},
}


def _fields(snapshot: Snapshot, names: Iterable[str]) -> dict[str, Any]:
    fields = {}
    for name in names:
        values = np.ascontiguousarray(snapshot[name].T, dtype=np.float64)
        fields[name] = (values, "")
        if name in _YT_FIELDS:
            yt_name, units = _YT_FIELDS[name]
            fields[yt_name] = (values, units)
    return fields


def _grid(snapshot: Snapshot, names: Iterable[str], level: int) -> dict[str, Any]:
    low, high = np.transpose([snapshot.bounds(axis) for axis in AXES])
    place = {"left_edge": low, "right_edge": high, "level": level, "dimensions": snapshot.shape[::-1]}
    return place | _fields(snapshot, names)


def to_yt(snapshot: Snapshot, names: Iterable[str] | None = None) -> Any:
    """A yt dataset in memory with these variables (by default all, and the pressure), indexed [x, y, z].

    Each is ("stream", name). MHD variables also go by yt's names, such as ("gas", "density"), in cgs units.
    The finer levels of a refined run come along.
    """
    try:
        import yt
    except ImportError as error:
        raise DashiError("to_yt needs yt: pip install yt") from error
    if names is None:
        names = [*snapshot.variables, *{"pressure"}.intersection(snapshot.derived)]
    names = list(names)
    levels = snapshot.levels[snapshot.level :]
    data: Any
    if len(levels) == 1:
        load, data = yt.load_uniform_grid, _fields(snapshot, names)
    elif len(snapshot.active_axes) < 3:
        raise DashiError(f"{snapshot.path}: to_yt takes several levels only in 3-D; pass it snapshot.levels[-1]")
    else:
        load, data = yt.load_amr_grids, [_grid(level, names, n) for n, level in enumerate(levels)]
    return load(
        data,
        snapshot.shape[::-1],
        bbox=np.array([snapshot.bounds(axis) for axis in AXES]),
        sim_time=snapshot.time,
        periodicity=tuple(bool(snapshot.setting(f"domain.periodic.{axis}", False)) for axis in AXES),
        magnetic_unit="gauss",
        dataset_name=snapshot.path.stem,
    )
