"""The command line of dashi-compare."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from dashi.compare import report
from dashi.compare.findings import beyond_noise, contrasts_of
from dashi.compare.model import Costs, Model, models_of
from dashi.compare.results import Result, read_result
from dashi.compare.scaling import curves_of
from dashi.errors import DashiError

_EXAMPLES = """examples:
  dashi-compare job.json                      the slow nodes of one job
  dashi-compare old.json new.json             regressions since old.json
  dashi-compare weak.json --network 2 1.5     the model, with a network of 2 us and 1.5 GB/s a rank

The exit status is 1 if a slow node or a regression is flagged, and 2 for bad input.
"""


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="dashi-compare",
        description="Compares the results of dashi-perf: a table, a roofline, scaling, slow nodes and regressions.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="JSON from dashi-perf; the baseline first")
    add("-o", "--output", type=Path, default=Path(), metavar="FOLDER", help="for roofline.png and scaling.png")
    add("--no-plots", action="store_true", help="only print")
    add("--threshold", type=float, default=5, metavar="PERCENT", help="flag no smaller loss (default: 5)")
    add("--network", nargs=2, type=float, metavar=("US", "GB/S"), help="latency and bandwidth to add in the model")
    options = parser.parse_args(arguments)
    if not 0 <= options.threshold < math.inf:
        parser.error("--threshold must be a number, and not negative")
    if options.network and not (0 <= options.network[0] < math.inf and 0 < options.network[1] < math.inf):
        parser.error("--network needs a latency of at least 0 and a positive bandwidth")
    return options


def _draw(folder: Path, results: Sequence[Result], models: Sequence[Model]) -> str:
    # Only now, because Matplotlib takes longer to load than all the rest.
    from dashi.compare.figure import save_roofline, save_scaling

    roofline, scaling = folder / "roofline.png", folder / "scaling.png"
    has_roofline, has_scaling = save_roofline(roofline, results), save_scaling(scaling, curves_of(results), models)
    return "\n".join(
        [
            f"Wrote {roofline}" if has_roofline else "No roofline: no file has both a bandwidth and peak_flops",
            f"Wrote {scaling}" if has_scaling else "No scaling plot: no file has a scaling benchmark",
        ]
    )


def _compare(options: argparse.Namespace) -> bool:
    """Whether anything was flagged."""
    # The same rounds twice would make the noise look better known than it is.
    results = [read_result(path) for path in dict.fromkeys(options.files)]
    network = Costs()
    if options.network:
        latency, bandwidth = options.network
        network = Costs(1e-6 * latency, 1e-9 / bandwidth, 1e-6 * latency)
    models = models_of(results, network)
    if options.network and not models:
        raise DashiError("--network needs a model, and that needs a file with weak scaling on 2 to 4096 ranks")
    contrasts = contrasts_of(results)
    flagged = beyond_noise(contrasts, options.threshold / 100)
    sections = [
        report.describe_files(results),
        report.benchmark_table(results),
        *map(report.node_table, results),
        report.scaling_table(curves_of(results)),
        *map(report.model_table, models),
        report.verdict(contrasts, flagged, options.threshold / 100),
    ]
    print("\n\n".join(filter(None, sections)))
    if not options.no_plots:
        print(_draw(options.output, results, models))
    return bool(flagged)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, 1 if anything is flagged, or 2 for bad input."""
    try:
        return int(_compare(_parse(arguments)))
    except DashiError as error:
        print(f"dashi-compare: {error}", file=sys.stderr)
        return 2
