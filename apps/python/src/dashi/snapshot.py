"""One HDF5 snapshot. Opening it reads its description; values are read when asked for, and no others."""

import contextlib
import functools
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import yaml

from dashi.derived import DERIVED, Array
from dashi.errors import DashiError, unknown_name

AXES = ("x", "y", "z")
FORMAT_VERSION = 1

Selection = tuple[int | slice, ...]


class _ConfigLoader(yaml.SafeLoader):
    """PyYAML follows YAML 1.1, where 1e-05 is text."""


_ConfigLoader.add_implicit_resolver(  # type: ignore[no-untyped-call]
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[0-9.]+[eE][-+]?[0-9]+$"), list("-+0123456789.")
)


def _text(attribute: bytes | str) -> str:
    return attribute.decode() if isinstance(attribute, bytes) else attribute


def _checksum(values: Array, first: int) -> int:
    """As in core/io/checksum.hpp. `first` is the flat index of the first value."""
    odd, half = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
    salts = np.arange(first + 1, first + 1 + values.size, dtype=np.uint64) * odd
    hashes = values.ravel().view(f"u{values.itemsize}") ^ salts
    hashes = (hashes ^ (hashes >> half)) * odd
    return int((hashes ^ (hashes >> half)).sum())


class Snapshot:
    """`snapshot["ro"]` is a whole variable, `snapshot["ro", k, :, :]` a plane of it, `snapshot.cut("ro", z=0.5)` too.

    The names in `derived` work wherever a variable's does. It stands for one level of a refined run; see `levels`.
    """

    def __init__(self, path: str | os.PathLike[str], level: int = 0) -> None:
        self.path = Path(path)
        self.level = level
        with self._open() as file:
            if (version := int(file.attrs.get("format_version", FORMAT_VERSION))) > FORMAT_VERSION:
                raise DashiError(f"{self.path} has format version {version}; this package reads {FORMAT_VERSION}")
            self.time = float(file.attrs.get("time", 0.0))
            self.step = int(file.attrs.get("step", 0))
            self._config_text = _text(file.attrs.get("config", ""))
            self._level_count = next(n for n in itertools.count(1) if f"level_{n}" not in file)
            if not 0 <= level < self._level_count:
                raise DashiError(f"{self.path} has no level {level}; its finest is {self._level_count - 1}")
            group = self._group(file)
            self._spacing = dict(zip(AXES, group.attrs.get("spacing", ()), strict=False))
            shapes = {name: item.shape for name, item in group.items() if getattr(item, "ndim", 0) == 3}
            if not shapes:
                raise DashiError(f"{self.path} is not a snapshot: it has no dataset of shape [nz, ny, nx]")
            in_order = [*_text(group.attrs.get("variables", "ro W")).split(), *shapes]
            #: In the solver's order.
            self.variables: tuple[str, ...] = tuple(dict.fromkeys(name for name in in_order if name in shapes))
            #: (nz, ny, nx)
            self.shape: tuple[int, int, int] = shapes[self.variables[0]]
            #: Cell centres by axis; cell numbers if the file has none.
            self.centres: dict[str, Array] = {
                axis: np.asarray(group[axis] if axis in group else np.arange(cells), dtype=np.float64)
                for axis, cells in zip(AXES, self.shape[::-1], strict=True)
            }

    def __repr__(self) -> str:
        level = f", level={self.level}" if self.level else ""
        return f"Snapshot('{self.path}', time={self.time}, step={self.step}{level})"

    @functools.cached_property
    def levels(self) -> tuple["Snapshot", ...]:
        """Every level of the file, the whole domain first."""
        return tuple(Snapshot(self.path, level) for level in range(self._level_count))

    @property
    def x(self) -> Array:
        return self.centres["x"]

    @property
    def y(self) -> Array:
        return self.centres["y"]

    @property
    def z(self) -> Array:
        return self.centres["z"]

    @property
    def active_axes(self) -> tuple[str, ...]:
        """Those with more than one cell."""
        return tuple(axis for axis in AXES if len(self.centres[axis]) > 1)

    @functools.cached_property
    def config(self) -> dict[str, Any]:
        """The run's resolved config."""
        try:
            return dict(yaml.load(self._config_text, _ConfigLoader) or {})
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise DashiError(f"{self.path} has an unreadable config: {error}") from error

    def setting(self, key: str, default: Any = None) -> Any:
        """The value of a dotted config key."""
        value: Any = self.config
        for part in key.split("."):
            if not isinstance(value, dict) or part not in value:
                return default
            value = value[part]
        return value

    @property
    def derived(self) -> tuple[str, ...]:
        """The quantities that can be computed from this snapshot."""
        return tuple(name for name in DERIVED if name not in self.variables and self._provides(name))

    def bounds(self, axis: str) -> tuple[float, float]:
        """The outer faces of the cells along an axis."""
        centres = self.centres[axis]
        spacing = self._spacing.get(axis, centres[1] - centres[0] if len(centres) > 1 else 1.0)
        return float(centres[0] - spacing / 2), float(centres[-1] + spacing / 2)

    def spans(self, axis: str, position: float) -> bool:
        low, high = self.bounds(axis)
        rounding = 1e-6 * (high - low)
        return low - rounding <= position <= high + rounding

    def cell_at(self, axis: str, position: float) -> int:
        if not self.spans(axis, position):
            low, high = self.bounds(axis)
            raise DashiError(f"{axis} = {position:g} is outside {self.path}, which spans {low:.6g} to {high:.6g}")
        return int(np.argmin(np.abs(self.centres[axis] - position)))

    def __getitem__(self, key: str | tuple[Any, ...]) -> Array:
        name, *selection = (key,) if isinstance(key, str) else key
        self._require(name)
        with self._open() as file:
            return self._read(file, name, tuple(selection))

    def cut(self, name: str, x: float | None = None, y: float | None = None, z: float | None = None) -> Array:
        """The cells nearest the given coordinates, without those axes or the inactive ones."""
        selection: list[int | slice] = []
        for axis, position in (("z", z), ("y", y), ("x", x)):
            if position is not None:
                selection.append(self.cell_at(axis, position))
            else:
                selection.append(slice(None) if axis in self.active_axes else 0)
        return self[(name, *selection)]

    def profile(self, name: str, axis: str) -> Array:
        """The mean over the other two axes, read one plane at a time."""
        self._require(name)
        sums = np.zeros(len(self.centres[axis]))
        with self._open() as file:
            for k in range(self.shape[0]):
                plane = self._read(file, name, (k,))
                if axis == "z":
                    sums[k] = plane.sum(dtype=np.float64)
                else:
                    sums += plane.sum(axis=AXES.index(axis), dtype=np.float64)
        return np.asarray(sums / (np.prod(self.shape) // len(sums)))

    def verify(self) -> None:
        """Raises DashiError unless every variable on every level of this checkpoint matches its checksum."""
        with self._open() as file:
            if "restart/checksums" not in file:
                raise DashiError(f"{self.path} is not a checkpoint, so it has no checksums")
            for group in (level._group(file) for level in self.levels):
                for name, stored in zip(self.variables, group["restart/checksums"], strict=False):
                    planes = enumerate(group[name])
                    if sum(_checksum(plane, k * plane.size) for k, plane in planes) % 2**64 != int(stored):
                        raise DashiError(f"{self.path} is corrupt: {group[name].name[1:]} fails its checksum")

    def _group(self, file: h5py.File) -> h5py.Group:
        return file[f"level_{self.level}"] if self.level else file

    def _provides(self, name: str) -> bool:
        if name in self.variables:
            return True
        if name == "gamma":
            return self.setting("eos.gm") is not None
        return name in DERIVED and all(map(self._provides, DERIVED[name].inputs))

    def _require(self, name: str) -> None:
        if name not in self.variables and name not in self.derived:
            raise unknown_name(self.path, "variable", name, self.variables + self.derived)

    def _read(self, file: h5py.File, name: str, selection: Selection) -> Array:
        if name in self.variables:
            return np.asarray(self._group(file)[name][selection])
        arguments = [
            self.setting("eos.gm") if source == "gamma" else self._read(file, source, selection)
            for source in DERIVED[name].inputs
        ]
        # The plasma beta of unmagnetised gas is infinite, and a dump may hold negative energies.
        with np.errstate(all="ignore"):
            return np.asarray(DERIVED[name].formula(*arguments))

    @contextlib.contextmanager
    def _open(self) -> Iterator[h5py.File]:
        """For each read anew, so that a long series needs no open files."""
        try:
            with h5py.File(self.path, "r") as file:
                yield file
        except (OSError, KeyError, RuntimeError) as error:
            number = getattr(error, "errno", None)
            cause = os.strerror(number) if number else f"it is damaged or not a snapshot ({error})"
            raise DashiError(f"cannot read {self.path}: {cause}") from error
