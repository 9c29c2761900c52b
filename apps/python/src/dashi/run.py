"""The output folder of a run."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from dashi.errors import DashiError
from dashi.snapshot import Snapshot
from dashi.table import Table


class Run:
    """The snapshots that a folder holds now: `run[3]` is the one numbered 3, `run[-1]` the newest.

    Another `series` names another set of numbered files, such as "dump" or "extract.NAME".
    """

    def __init__(self, folder: str | os.PathLike[str], series: str = "snapshot") -> None:
        self.folder = Path(folder)
        self.series = series
        try:
            matches = [re.fullmatch(r"(.+)\.([0-9]{8,})\.h5", path.name) for path in self.folder.iterdir()]
        except OSError as error:
            raise DashiError(f"cannot read {self.folder}: {error.strerror}") from error
        self._all_series = sorted({match[1] for match in matches if match})
        #: By number, in order.
        self.paths: dict[int, Path] = dict(
            sorted((int(match[2]), self.folder / match[0]) for match in matches if match and match[1] == series)
        )

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[Snapshot]:
        return map(Snapshot, self.paths.values())

    def __getitem__(self, number: int) -> Snapshot:
        self.require_snapshots()
        numbers = list(self.paths)
        if -len(numbers) <= number < 0:
            number = numbers[number]
        if number not in self.paths:
            raise DashiError(
                f"{self.folder} has no {self.series} {number}; they run from {numbers[0]} to {numbers[-1]}"
            )
        return Snapshot(self.paths[number])

    def at(self, time: float) -> Snapshot:
        """The snapshot nearest in time."""
        self.require_snapshots()
        return min(self, key=lambda snapshot: abs(snapshot.time - time))

    @property
    def history(self) -> Table:
        return Table.read(self.folder / "history.csv")

    def profiles(self, axis: str) -> dict[float, Table]:
        """The run's own means over the other two axes, by time."""
        return Table.read(self.folder / f"profile_{axis}.csv").by_time()

    def require_snapshots(self) -> None:
        if not self.paths:
            others = f"; its series are: {', '.join(self._all_series)}" if self._all_series else ""
            raise DashiError(f"{self.folder} holds no {self.series}.NNNNNNNN.h5{others}")
