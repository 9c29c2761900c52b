"""Draws pictures with Matplotlib, which needs no display for it."""

import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import animation
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from dashi.errors import DashiError, unknown_name
from dashi.plot.labels import label
from dashi.plot.panels import Curves, Map, Panel, Picture
from dashi.plot.scale import Scale

#: Cells that are not finite, or not positive on a log scale.
_UNDRAWABLE_COLOUR = "#00e060"


def draw(figure: Figure, picture: Picture, scales: Sequence[Scale], colours: str | None = None) -> None:
    """Replaces the figure's contents and sets its size. `colours` names a Matplotlib colour map."""
    count = len(picture.panels)
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    width, height = _panel_inches(picture.panels[0], count)
    figure.clear()
    figure.set_layout_engine("compressed" if isinstance(picture.panels[0], Map) else "constrained")
    figure.set_size_inches(max(5.0, columns * width), rows * height + 0.4)
    figure.suptitle(picture.title)
    for number, (panel, scale) in enumerate(zip(picture.panels, scales, strict=True)):
        axes = figure.add_subplot(rows, columns, number + 1)
        if isinstance(panel, Map):
            _draw_map(figure, axes, panel, scale, colours)
        else:
            _draw_curves(axes, panel, scale)
            if panel.legend and number == 0:
                figure.legend(axes.lines, panel.legend, loc="outside right center", fontsize="small", frameon=False)


def save_picture(path: Path, picture: Picture, scales: Sequence[Scale], colours: str | None, dpi: int) -> None:
    figure = Figure()
    draw(figure, picture, scales, colours)
    figure.savefig(path, dpi=dpi)


def save_animation(
    path: Path, frames: Iterable[Picture], scales: Sequence[Scale], colours: str | None, dpi: int, fps: int
) -> None:
    kind = "pillow" if path.suffix.lower() == ".gif" else "ffmpeg"
    if not animation.writers.is_available(kind):
        raise DashiError(f"{path} needs {kind}, which is not installed; a .gif needs only Pillow")
    make_writer: Callable[..., animation.AbstractMovieWriter] = animation.writers[kind]
    writer = make_writer(fps=fps)
    figure = Figure()
    for number, picture in enumerate(frames):
        if number == 0:
            draw(figure, picture, scales, colours)
            figure.draw_without_rendering()
            # A layout made afresh for each frame would jitter.
            figure.set_layout_engine("none")
            writer.setup(figure, path, dpi)
        else:
            _redraw(figure, picture)
        writer.grab_frame()
    writer.finish()


def _redraw(figure: Figure, picture: Picture) -> None:
    figure.suptitle(picture.title)
    panel_axes = [axes for axes in figure.axes if axes.images or axes.lines]
    for axes, panel in zip(panel_axes, picture.panels, strict=True):
        if isinstance(panel, Map):
            for image, level in zip(axes.images, (panel, *panel.finer), strict=False):
                image.set_data(level.values)
                image.set_extent(level.extent)
            axes.axis(panel.extent)
        else:
            axes.lines[0].set_data(panel.positions, panel.values[0])


def _aspect(panel: Map) -> float:
    left, right, bottom, top = panel.extent
    return (top - bottom) / (right - left)


def _drawn_aspect(panel: Map) -> float:
    """True to scale, short of a sliver."""
    return min(max(_aspect(panel), 1 / 5), 5)


def _panel_inches(panel: Panel, count: int) -> tuple[float, float]:
    if isinstance(panel, Curves):
        return (7.0, 4.0) if count == 1 else (4.4, 2.8)
    side = 5.0 if count == 1 else 3.3
    stretch = math.sqrt(_drawn_aspect(panel))
    return side / stretch + 1.8, side * stretch + 0.55


def _draw_map(figure: Figure, axes: Axes, panel: Map, scale: Scale, colours: str | None) -> None:
    low, high = scale.span(panel.name)
    if scale.signed and not scale.limits:
        low, high = min(low, -high), max(high, -low)
    colours = colours or ("RdBu_r" if low == -high else "inferno")
    if colours not in matplotlib.colormaps:
        known = [name for name in matplotlib.colormaps if not name.endswith("_r")]
        raise unknown_name("Matplotlib", "colour map", colours, known)
    colour_map = matplotlib.colormaps[colours].with_extremes(bad=_UNDRAWABLE_COLOUR)
    norm = LogNorm(low, high) if scale.log else Normalize(low, high)
    aspect = _drawn_aspect(panel) / _aspect(panel)
    for level in (panel, *panel.finer):
        image = axes.imshow(level.values, colour_map, norm, origin="lower", extent=level.extent, aspect=aspect)
    for left, right, bottom, top in (level.extent for level in panel.finer):
        axes.add_patch(Rectangle((left, bottom), right - left, top - bottom, fill=False, edgecolor="0.5", lw=0.5))
    axes.axis(panel.extent)
    axes.set(xlabel=label(panel.axes[0]), ylabel=label(panel.axes[1]))
    bar = figure.colorbar(
        image, ax=axes, label=label(panel.name), pad=0.03, aspect=24 * math.sqrt(_drawn_aspect(panel))
    )
    if not scale.log:
        bar.ax.ticklabel_format(axis="y", scilimits=(-3, 4), useMathText=True)


def _draw_curves(axes: Axes, panel: Curves, scale: Scale) -> None:
    shades = matplotlib.colormaps["viridis"](np.linspace(0.3 if len(panel.values) == 1 else 0, 0.9, len(panel.values)))
    for values, shade in zip(panel.values, shades, strict=True):
        axes.plot(panel.positions, values, color=shade, marker="." if len(panel.positions) <= 128 else "", markersize=4)
    if scale.log:
        axes.set_yscale("log", nonpositive="mask")
    else:
        axes.ticklabel_format(axis="y", scilimits=(-3, 4), useMathText=True)
    low, high = scale.span(panel.name)
    if scale.limits:
        axes.set_ylim(low, high)
    elif scale.log:
        axes.set_ylim(low / (high / low) ** 0.05, high * (high / low) ** 0.05)
    else:
        axes.set_ylim(low - 0.05 * (high - low), high + 0.05 * (high - low))
    axes.set(xlabel=label(panel.axis), ylabel=label(panel.name), xmargin=0)
    axes.grid(alpha=0.25)
