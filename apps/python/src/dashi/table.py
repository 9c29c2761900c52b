"""The CSV files of a run: its history and its profiles."""

import csv
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError, unknown_name


class Table:
    """Columns of numbers: `table["time"]`."""

    def __init__(self, path: Path, columns: Mapping[str, Array]) -> None:
        self.path = path
        self._columns = dict(columns)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Table":
        path = Path(path)
        try:
            lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines(keepends=True)
        except OSError as error:
            raise DashiError(f"cannot read {path}: {error.strerror}") from error
        # A run may be in the middle of writing its last line.
        rows = csv.reader(line for line in lines if line.endswith("\n"))
        values: list[list[float]] = []
        try:
            names = [name.strip() for name in next(rows, [])]
            for row in filter(None, rows):
                if len(row) != len(names):
                    raise ValueError(f"{len(row)} values under {len(names)} headings")
                values.append([float(item) for item in row])
        except (ValueError, csv.Error) as error:
            raise DashiError(f"{path}:{rows.line_num}: {error}") from error
        if not names:
            raise DashiError(f"{path} has no header line")
        return cls(path, dict(zip(names, np.reshape(values, (-1, len(names))).T, strict=True)))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise unknown_name(self.path, "column", name, self.columns)
        return self._columns[name]

    def by_time(self) -> dict[float, "Table"]:
        """The rows of each time: one profile each."""
        times, starts = np.unique(self["time"], return_index=True)
        ends = [*starts[1:], len(self)]
        return {
            float(time): Table(self.path, {name: column[start:end] for name, column in self._columns.items()})
            for time, start, end in zip(times, starts, ends, strict=False)
        }
