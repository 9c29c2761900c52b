"""Draws the roofline and the scaling curves."""

import string
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from dashi.compare.model import Model
from dashi.compare.results import Result
from dashi.compare.scaling import Curve
from dashi.errors import DashiError

# Letters, because too few shapes can be told apart.
_MARKERS = [rf"$\mathrm{{{letter}}}$" for letter in string.ascii_uppercase + string.digits]
_DPI = 110


def _as_text(label: str) -> str:
    """Matplotlib would read a $ as mathematics."""
    return label.replace("$", r"\$")


def _use_log_axes(axes: Axes, x_base: int = 10, *, log_y: bool = True) -> None:
    plain = FuncFormatter(lambda value, _: f"{value:g}")
    axes.set_xscale("log", base=x_base)
    axes.xaxis.set(major_formatter=plain, minor_formatter=NullFormatter())
    if log_y:
        axes.set_yscale("log")
        axes.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter=plain, minor_formatter=NullFormatter())
    axes.grid(alpha=0.25)


def _save(figure: Figure, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=_DPI)
    except OSError as error:
        raise DashiError(f"cannot write {path}: {error.strerror}") from error


def _best_rate(result: Result, prefix: str, counter: str) -> float:
    """In units of 10^9 a second, of one node; 0 if it was not measured."""
    chosen = (one for name, one in result.measurements.items() if name.startswith(prefix) and counter in one.counters)
    return max((one.rate(counter) for one in chosen), default=0) / len(result.nodes) / 1e9


def _kernel_of(name: str) -> str:
    """Without its sizes, so that a kernel has one letter in all files."""
    return "/".join(part for part in name.split("/") if not part.isdigit())


def save_roofline(path: Path, results: Sequence[Result]) -> bool:
    """A colour for each file and a letter for each kernel. False if no file has both roofs."""
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    markers: dict[str, str] = {}
    roofs = []
    for number, result in enumerate(results):
        bandwidth, peak = _best_rate(result, "bandwidth/", "bytes"), _best_rate(result, "peak_flops", "flops")
        if not (bandwidth and peak):
            continue
        colour = f"C{number % 10}"
        corners = np.array([0.05, peak / bandwidth, max(64, 4 * peak / bandwidth)])
        label = f"[{number + 1}] {result.path.name}: {bandwidth:.1f} GB/s, {peak:.0f} Gflop/s"
        roofs += axes.plot(corners, np.minimum(peak, bandwidth * corners), color=colour, label=_as_text(label))
        for name, one in result.measurements.items():
            if {"bytes", "flops"} <= one.counters.keys() and not name.startswith(("bandwidth/", "scaling/")):
                marker = markers.setdefault(_kernel_of(name), _MARKERS[len(markers) % len(_MARKERS)])
                intensity, rate = one.counters["flops"] / one.counters["bytes"], one.rate("flops") / len(result.nodes)
                axes.plot(intensity, rate / 1e9, marker=marker, color=colour, markeredgewidth=0, markersize=8)
    if not roofs:
        return False
    _use_log_axes(axes)
    axes.set(xlabel="Flops a byte of least traffic", ylabel="Gflop/s of one node or GPU", title="Roofline")
    axes.legend(handles=roofs, loc="lower right", fontsize="small")
    kernels = [
        Line2D([], [], marker=marker, linestyle="", color="0.2", markeredgewidth=0, label=_as_text(kernel))
        for kernel, marker in markers.items()
    ]
    figure.legend(handles=kernels, loc="outside right upper", frameon=False, fontsize="small")
    _save(figure, path)
    return True


def _draw_curves(axes: Axes, curves: Sequence[Curve]) -> None:
    """Bars span the rounds, the line joins the fastest runs, and dots show ideal scaling."""
    for number, curve in enumerate(curves):
        colour = f"C{number % 10}"
        fastest: dict[int, float] = {}
        for point in curve.points:
            fastest.setdefault(point.processors, point.rate / 1e6)
            rates = point.measurement.counters["cells"] / point.measurement.seconds / 1e6
            axes.plot([point.processors] * 2, [rates.min(), rates.max()], "_-", color=colour, linewidth=0.8)
            axes.plot(point.processors, point.rate / 1e6, "o", color=colour)
        axes.plot(list(fastest), list(fastest.values()), color=colour, label=_as_text(curve.label))
        axes.plot(list(fastest), [curve.ideal_rate(count) / 1e6 for count in fastest], ":", color=colour)
    _use_log_axes(axes, x_base=2)
    low, high = axes.get_ylim()
    axes.set(xlabel="Threads or GPUs", ylabel="M cell-steps/s (dotted: ideal)", ylim=(low / 1.6, high * 1.6))
    axes.legend(fontsize="x-small")


def _draw_models(axes: Axes, models: Sequence[Model]) -> None:
    for number, model in enumerate(models):
        colour, forecasts = f"C{number % 10}", model.forecasts()
        ranks = [model.measured.ranks, *(one.ranks for one in forecasts)]
        quiet = [100, *(100 * one.efficiency for one in forecasts)]
        noisy = [100, *(100 * one.efficiency_with_noise for one in forecasts)]
        label = f"{model.measured.result.hardware}, {model.measured.edge}^3 a rank"
        axes.plot(ranks, quiet, "o--", markevery=[0], color=colour, label=_as_text(label))
        axes.fill_between(ranks, noisy, quiet, color=colour, alpha=0.2, linewidth=0)
    _use_log_axes(axes, x_base=2, log_y=False)
    axes.set(xlabel="Ranks", ylabel="Efficiency, % (band: with noise)", ylim=(0, 105))
    axes.legend(fontsize="x-small", loc="lower left")


def save_scaling(path: Path, curves: Mapping[tuple[str, str], Sequence[Curve]], models: Sequence[Model]) -> bool:
    """A row for each solver, and a column for each mode and for the model. False if there is no curve."""
    if not curves:
        return False
    solvers = list(dict.fromkeys(solver for _, solver in curves))
    columns = sorted({mode for mode, _ in curves}) + ["model"] * bool(models)
    figure = Figure(figsize=(4.6 * len(columns), 3.8 * len(solvers)), layout="constrained")
    for solver, row in zip(solvers, figure.subplots(len(solvers), len(columns), squeeze=False), strict=True):
        of_solver = [model for model in models if model.measured.solver == solver]
        for column, axes in zip(columns, row, strict=True):
            if column == "model" and of_solver:
                _draw_models(axes, of_solver)
                axes.set_title(f"{solver}: weak scaling, MODEL")
            elif (column, solver) in curves:
                _draw_curves(axes, curves[column, solver])
                axes.set_title(f"{solver}: {column} scaling, measured")
            else:
                axes.set_axis_off()
    _save(figure, path)
    return True
