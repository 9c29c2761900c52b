"""Reads the output of Dashi's simulations. Arrays are indexed [z, y, x], as in the files."""

from dashi.errors import DashiError
from dashi.run import Run
from dashi.snapshot import Snapshot
from dashi.table import Table
from dashi.yt_dataset import to_yt

__all__ = ["DashiError", "Run", "Snapshot", "Table", "to_yt"]
