"""The text that dashi-compare prints."""

from collections.abc import Mapping, Sequence

import numpy as np

from dashi.compare.findings import FALSE_ALARMS, Contrast
from dashi.compare.model import Model
from dashi.compare.noise import pooled_noise
from dashi.compare.results import Measurement, Result
from dashi.compare.scaling import Curve

_HEADLINES = ("bandwidth/", "peak_flops", "mhd/step", "bssn/step_radiative")


def _aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[n]) if n < text_columns else cell.rjust(widths[n]) for n, cell in enumerate(row)
        ).rstrip()
        for row in rows
    )


def _digits(value: float) -> str:
    return f"{value:.0f}" if value >= 1000 else f"{value:#.4g}"


def _figure_of(name: str, measurement: Measurement) -> tuple[float, str]:
    counters = measurement.counters
    if "cells" in counters and ("/step" in name or name.startswith("scaling/")):
        return measurement.rate("cells") / 1e6, "M cell-steps/s"
    for counter, unit in (("bytes", "GB/s"), ("flops", "Gflop/s")):
        if counter in counters:
            return measurement.rate(counter) / 1e9, unit
    return measurement.seconds_a_call * 1e6, "us"


def describe_files(results: Sequence[Result]) -> str:
    lines = []
    for number, result in enumerate(results, 1):
        build = result.build
        lines += [
            f"[{number}] {result.path}",
            f"    {result.hardware}; {build.backend}, {build.precision}, SIMD width {build.simd_width}; "
            f"{build.compiler}; commit {build.commit}; {result.size} sizes",
            f"    {result.binding}",
            *(f"    warning: {warning}" for warning in result.warnings),
        ]
    return "\n".join(lines)


def benchmark_table(results: Sequence[Result]) -> str:
    """Each file's median and noise, and its speed over that of the first file that has the benchmark."""
    rows = [["Benchmark", "Unit"]]
    for number in range(1, len(results) + 1):
        rows[0] += [f"[{number}]", "noise", "speed" if number > 1 else ""]
    for name in dict.fromkeys(name for result in results for name in result.measurements):
        measurements = [result.measurements.get(name) for result in results]
        first = next(filter(None, measurements))
        reference, unit = _figure_of(name, first)
        rows.append([name, unit])
        for measurement in measurements:
            if measurement is None:
                rows[-1] += ["-", "", ""]
                continue
            figure, noise = _figure_of(name, measurement)[0], pooled_noise([measurement.seconds])
            speed = reference / figure if unit == "us" else figure / reference
            rows[-1] += [
                _digits(figure),
                f"{100 * noise.share:.1f}%" if noise else "?",
                "" if measurement is first else f"{speed:.2f}x",
            ]
    return _aligned(rows, text_columns=2)


def node_table(result: Result) -> str:
    """The limits and the solvers on each node of one job, in milliseconds. Empty for a single node."""
    names = [name for name in result.nodes[0].seconds if name.startswith(_HEADLINES)]
    if len(result.nodes) == 1 or not names:
        return ""
    rows = [["Node", *names]]
    for node in result.nodes:
        times = (node.seconds.get(name, np.array([np.nan])) for name in names)
        rows.append([node.name, *(_digits(1e3 * float(np.median(rounds))) for rounds in times)])
    return f"Milliseconds on each node of {result.path}\n{_aligned(rows)}"


def scaling_table(curves: Mapping[tuple[str, str], Sequence[Curve]]) -> str:
    """Empty unless some curve spans two counts of processors."""
    tables = []
    for (mode, solver), of_solver in curves.items():
        for curve in of_solver:
            if curve.points[0].processors == curve.points[-1].processors:
                continue
            rows = [["Ranks x threads", "M cell-steps/s", "efficiency"]]
            for point in curve.points:
                share = point.rate / curve.ideal_rate(point.processors)
                rows.append([f"{point.ranks} x {point.result.threads}", _digits(point.rate / 1e6), f"{share:.0%}"])
            tables.append(f"Measured {mode} scaling of {solver} ({curve.label})\n{_aligned(rows)}")
    return "\n\n".join(tables)


def model_table(model: Model) -> str:
    point, costs = model.measured, model.costs + model.network
    counters = point.measurement.counters
    rows = [["Ranks", "messages", "MB sent", "ms a step", "efficiency", "with noise"]]
    measured = counters["messages"], counters["message_bytes"] / 1e6, 1e3 * point.measurement.median
    rows.append([f"{point.ranks} (measured)", f"{measured[0]:.0f}", *map(_digits, measured[1:]), "", ""])
    for forecast in model.forecasts():
        if forecast.ranks.bit_count() == 1:
            figures = _digits(forecast.message_bytes / 1e6), _digits(1e3 * forecast.seconds)
            shares = (
                "?" if np.isnan(share) else f"{share:.1%}"
                for share in (forecast.efficiency, forecast.efficiency_with_noise)
            )
            rows.append([f"{forecast.ranks} (model)", f"{forecast.messages:.0f}", *figures, *shares])
    return (
        f"MODEL, not a measurement: weak scaling of {point.solver}, {point.edge}^3 cells a rank, from "
        f"{point.result.path}\nA message costs {1e6 * costs.message:.3g} us and moves {1e-9 / costs.byte:.3g} GB/s; "
        f"a round of an all-reduce costs {1e6 * costs.hop:.3g} us\n{_aligned(rows)}"
    )


def verdict(contrasts: Sequence[Contrast], flagged: Sequence[Contrast], least_loss: float) -> str:
    if not contrasts:
        return (
            "Nothing was judged: that takes two nodes or files with the same hardware, back end, precision, sizes, "
            "ranks and threads, and at least two rounds."
        )
    rule = f"{100 * least_loss:g}% and beyond the noise, at a {FALSE_ALARMS:.0%} chance of any false alarm"
    if not flagged:
        return f"No slow node and no regression: none of {len(contrasts)} comparisons is slower by over {rule}."
    lines = [str(one) for one in sorted(flagged, key=lambda one: (one.kind, one.subject, -one.ratio))]
    return "\n".join([*lines, f"{len(flagged)} of {len(contrasts)} comparisons are slower by over {rule}."])
