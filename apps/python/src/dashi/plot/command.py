"""The command line of dashi-plot."""

import argparse
import math
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from dashi.errors import DashiError
from dashi.plot.panels import Map, Picture, View, snapshot_picture, table_picture
from dashi.plot.scale import Scale
from dashi.run import Run
from dashi.snapshot import AXES, Snapshot
from dashi.table import Table

_STILLS = (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".eps")
_ANIMATIONS = (".gif", ".mp4")

_EXAMPLES = """examples:
  dashi-plot out                               the first variable of the newest snapshot
  dashi-plot out -v pressure,bx --time 0.5     two panels, from the snapshot nearest that time
  dashi-plot out -v ro --log --y 0             a slice of a 3-D run, or a line through a 2-D one
  dashi-plot out -v vx --profile y             the mean over x and z
  dashi-plot out --history                     every column of history.csv
  dashi-plot out -v pressure -o pressure.gif   every snapshot, on one colour scale
"""


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise ValueError(text)
    return value


# argparse words its errors with these.
_finite.__name__ = "finite number"
_positive.__name__ = "positive integer"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dashi-plot",
        description="Draws a line, map or slice of a snapshot, a history, profiles or an animation.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("source", type=Path, help="an output folder, or one .h5 or .csv file")
    add("-o", "--output", type=Path, help=f"a picture ({' '.join(_STILLS)}) or animation ({' '.join(_ANIMATIONS)})")
    add("-v", "--variable", action="append", default=[], metavar="NAME,...", help="one panel for each; see --list")
    add("--list", action="store_true", help="print what there is to draw, and stop")
    add(
        "--series", default="snapshot", metavar="NAME", help="take the folder's NAME.NNNNNNNN.h5 files: extract.*, dump"
    )
    which = parser.add_mutually_exclusive_group().add_argument
    which("-n", "--snapshot", type=int, metavar="N", help="a snapshot's number (default: the newest)")
    which("-t", "--time", type=_finite, help="the snapshot nearest this time")
    which("--history", action="store_true", help="the folder's history.csv")
    for axis in AXES:
        add(f"--{axis}", type=_finite, help=f"cut at this {axis}")
    add("--profile", choices=AXES, help="along this axis, the mean over the other two")
    add("--level", type=int, default=0, metavar="N", help="zoom in on this level's box of a refined run")
    add("--log", action="store_true", help="a logarithmic scale")
    add("--range", nargs=2, type=_finite, metavar=("LOW", "HIGH"), help="the limits of the scale")
    add("--cmap", help="a Matplotlib colour map")
    add("--dpi", type=_positive, help="dots per inch (default: 150, or 100 in an animation)")
    add("--fps", type=_positive, default=10, help="frames per second (default: 10)")
    return parser


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    # argparse takes -1e-3 for an option, but not if a space comes first.
    words = sys.argv[1:] if arguments is None else arguments
    options = parser.parse_args(
        [f" {word}" if word[:1] == "-" and word[1:2] in set("0123456789.") else word for word in words]
    )
    options.names = [name.strip() for names in options.variable for name in names.split(",") if name.strip()]
    options.cuts = {axis: getattr(options, axis) for axis in AXES if getattr(options, axis) is not None}
    options.animate = bool(options.output) and options.output.suffix.lower() in _ANIMATIONS
    is_folder = options.source.is_dir()
    options.is_table = options.history or (not is_folder and options.source.suffix == ".csv")
    picks_snapshot = options.snapshot is not None or options.time is not None

    if not options.source.exists():
        parser.error(f"{options.source} does not exist")
    if options.output and options.output.suffix.lower() not in _STILLS + _ANIMATIONS:
        parser.error(f"{options.output} must end in one of {' '.join(_STILLS + _ANIMATIONS)}")
    if options.output and not options.output.parent.is_dir():
        parser.error(f"cannot write {options.output}: there is no folder {options.output.parent}")
    if options.range and not (0 if options.log else -math.inf) < options.range[0] < options.range[1]:
        parser.error("--range needs LOW < HIGH, and with --log 0 < LOW")
    if not is_folder and (picks_snapshot or options.history or options.animate):
        parser.error("--snapshot, --time, --history and animations need a folder, not a file")
    if options.animate and (picks_snapshot or options.history):
        parser.error("an animation shows every snapshot, so it cannot take --snapshot, --time or --history")
    if options.is_table and (options.cuts or options.profile or options.level):
        parser.error("--level, --x, --y, --z and --profile apply to snapshots, not to a table")
    if options.cuts and options.profile:
        parser.error("--profile averages over the other axes, so it cannot take --x, --y or --z")
    return options


def _table(options: argparse.Namespace) -> Table:
    return Run(options.source).history if options.history else Table.read(options.source)


def _snapshot(options: argparse.Namespace) -> Snapshot:
    if not options.source.is_dir():
        return Snapshot(options.source)
    run = Run(options.source, options.series)
    if options.time is not None:
        return run.at(options.time)
    return run[-1 if options.snapshot is None else options.snapshot]


def _describe(options: argparse.Namespace) -> str:
    if options.is_table:
        table = _table(options)
        return f"{table.path}: {len(table)} rows\ncolumns: {' '.join(table.columns)}"
    snapshot = _snapshot(options)
    lines = [f"{snapshot.path}: time {snapshot.time:.9g}, step {snapshot.step}"]
    for level in snapshot.levels:
        for axis in AXES:
            low, high = (round(face, 12) for face in level.bounds(axis))
            name = f"level {level.level}, {axis}" if level.level else axis
            lines.append(f"{name}: {len(level.centres[axis])} cells from {low:.6g} to {high:.6g}")
    lines += [f"variables: {' '.join(snapshot.variables)}", f"derived: {' '.join(snapshot.derived) or 'none'}"]
    return "\n".join(lines)


def _frames(options: argparse.Namespace) -> Callable[[], Iterator[Picture]]:
    """An animation goes through its frames twice, for the scales and to draw, and holds the values of only one."""
    view = View(options.names, options.cuts, options.profile, options.level)
    if options.animate:
        run = Run(options.source, options.series)
        run.require_snapshots()
        return lambda: (snapshot_picture(snapshot, view) for snapshot in run)
    if options.is_table:
        picture = table_picture(_table(options), options.names)
    else:
        picture = snapshot_picture(_snapshot(options), view)
    return lambda: iter([picture])


def _plot(options: argparse.Namespace) -> Path:
    frames = _frames(options)
    scales: list[Scale] = []
    for picture in frames():
        scales = scales or [Scale(options.log, options.range and tuple(options.range)) for _ in picture.panels]
        for scale, panel in zip(scales, picture.panels, strict=True):
            for level in (panel, *(panel.finer if isinstance(panel, Map) else ())):
                scale.include(level.values)

    # Only now, because Matplotlib takes longer to load than all of the above.
    from dashi.plot import figure

    default_name = "_".join(panel.name for panel in picture.panels)
    if options.is_table:
        default_name = "history" if options.history else options.source.stem
    output: Path = options.output or Path(f"{default_name}.png")
    try:
        if options.animate:
            figure.save_animation(output, frames(), scales, options.cmap, options.dpi or 100, options.fps)
        else:
            figure.save_picture(output, picture, scales, options.cmap, options.dpi or 150)
    except (OSError, subprocess.CalledProcessError) as error:
        raise DashiError(f"cannot write {output}: {getattr(error, 'strerror', None) or error}") from error
    return output


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, or 2 for bad input."""
    options = _parse(arguments)
    try:
        print(_describe(options) if options.list else f"Wrote {_plot(options)}")
    except DashiError as error:
        print(f"dashi-plot: {error}", file=sys.stderr)
        return 2
    return 0
