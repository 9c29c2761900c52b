"""Draws orbits and waveforms. Runs after the first have broken lines."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dashi.errors import DashiError
from dashi.run import Run
from dashi.waves.analysis import Analysis
from dashi.waves.integration import Signal
from dashi.waves.reading import read_tracks

Style = dict[str, Any]


def _orbits(axes: Axes, run: Analysis, style: Style) -> None:
    tracks = [track for track in read_tracks(run.folder) if len(track)]
    if not tracks:
        raise DashiError(f"{run.folder} holds no table.puncture_N.csv, so it has no orbits; leave them out of --panels")
    spread = {axis: round(float(np.ptp(np.concatenate([track[axis] for track in tracks]))), 6) for axis in "xyz"}
    across, up = sorted(sorted(spread, key=lambda axis: -spread[axis])[:2])
    for number, track in enumerate(tracks):
        axes.plot(track[across], track[up], **{**style, "color": f"C{number}", "marker": "o", "markevery": [0]})
    axes.set(xlabel=f"${across}$", ylabel=f"${up}$", title="Punctures")
    axes.set_aspect("equal", adjustable="datalim")


def _draw_mode(axes: Axes, run: Analysis, style: Style, values: Signal, symbol: str) -> None:
    axes.plot(run.retarded_time, np.abs(values), **{**style, "color": "0.7", "linewidth": 0.8, "label": None})
    axes.plot(run.retarded_time, values.real, **style)
    axes.set(xlabel="$t - r$", ylabel=rf"Re $r\,{symbol}_{{{run.mode[0]}{run.mode[1]}}}$")


def _psi4(axes: Axes, run: Analysis, style: Style) -> None:
    _draw_mode(axes, run, style, run.waveform.psi4[run.mode], r"\Psi^4")


def _strain(axes: Axes, run: Analysis, style: Style) -> None:
    _draw_mode(axes, run, style, run.waveform.strain[run.mode], "h")


def _ringdown(axes: Axes, run: Analysis, style: Style) -> None:
    fit, peak = run.ringdown(), run.waveform.peak(run.mode)[1]
    axes.semilogy(run.retarded_time, np.abs(run.waveform.psi4[run.mode].real), **style)
    axes.semilogy(fit.time - run.waveform.radius, np.abs(fit.fitted.real), "k:", linewidth=1.5)
    axes.set(xlabel="$t - r$", ylabel=r"|Re $r\,\Psi^4$| and its fit", ylim=(1e-4 * peak, 2 * peak))


def _constraints(axes: Axes, run: Analysis, style: Style) -> None:
    history = Run(run.folder).history
    axes.semilogy(history["time"], history["hamiltonian_outside"], **style)
    axes.set(xlabel="$t$", ylabel="RMS $H$ outside the holes")


_PANELS: dict[str, Callable[[Axes, Analysis, Style], None]] = {
    "orbits": _orbits,
    "psi4": _psi4,
    "strain": _strain,
    "ringdown": _ringdown,
    "constraints": _constraints,
}


def save_figure(path: Path, runs: Sequence[Analysis], panels: Sequence[str], dpi: int) -> None:
    """The orbits stand to the left of a column of the other panels."""
    column = [name for name in panels if name != "orbits"]
    left = ["orbits"] if "orbits" in panels else []
    layout: Any = [[*left, name] for name in column] or [left]
    widths = [4.0] * len(left) + [6.0] * bool(column)
    figure = Figure(figsize=(sum(widths), max(4.0, 2.0 * len(column))), layout="constrained")
    every_axes = figure.subplot_mosaic(layout, width_ratios=widths)
    for number, run in enumerate(runs):
        # Matplotlib would read a $ in a folder's name as mathematics.
        label = run.folder.resolve().name.replace("$", r"\$")
        line = (":", "--")[number % 2] if number else "-"
        style = {"color": f"C{3 * number % 10}", "linestyle": line, "linewidth": 1.3, "label": label}
        for name in panels:
            _PANELS[name](every_axes[name], run, style)
    if len(runs) > 1 and column:
        lines, labels = every_axes[column[0]].get_legend_handles_labels()
        figure.legend(lines, labels, loc="outside upper right", ncols=min(len(runs), 4), frameon=False)
    try:
        figure.savefig(path, dpi=dpi)
    except (OSError, ValueError) as error:
        raise DashiError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error
