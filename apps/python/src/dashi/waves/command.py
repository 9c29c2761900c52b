"""The command line of dashi-waves."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from dashi.errors import DashiError, unknown_name
from dashi.waves.analysis import Analysis
from dashi.waves.multipole import write_multipole
from dashi.waves.reading import read_radii, read_waves
from dashi.waves.waveform import FIT_WINDOW

_PANELS = ("orbits", "psi4", "strain", "ringdown", "constraints")
_DPI = 110

_EXAMPLES = """examples:
  dashi-waves out                                        radiated energy, remnant and ringdown
  dashi-waves out -o waveform.png                        and a picture of the orbits, Psi4 and the strain
  dashi-waves fine coarse -p psi4,constraints -o c.png   two resolutions
  dashi-waves out --multipole out                        out/mp_psi4.h5, for kuibit
"""


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="dashi-waves",
        description="Analyses the gravitational waves of a dashi-bssn run.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="a run's output; further ones are compared with it")
    add("-o", "--output", type=Path, help="a picture (.png .pdf .svg)")
    add("-p", "--panels", default="orbits,psi4,strain", metavar="NAME,...", help=f"of {', '.join(_PANELS)}")
    add("-r", "--radius", type=float, help="which sphere (default: the outermost)")
    add("--mode", nargs=2, type=int, metavar=("L", "M"), help="the mode to fit and draw (default: the strongest)")
    add("--cutoff", type=float, metavar="OMEGA", help="of the integration of m = 2 (default: from the first orbit)")
    add(
        "--fit",
        nargs=2,
        type=float,
        default=FIT_WINDOW,
        metavar=("START", "END"),
        help="the ringdown's window, in ADM masses after the peak (default: {:g} {:g})".format(*FIT_WINDOW),
    )
    add("--multipole", type=Path, metavar="FOLDER", help="write the first run's modes there, as mp_psi4.h5")
    options = parser.parse_args(arguments)
    if not -math.inf < options.fit[0] < options.fit[1] < math.inf:
        parser.error("--fit needs START < END")
    if options.output and not options.output.suffix:
        parser.error(f"{options.output} must end in a picture's suffix, such as .png")
    return options


def _analyse(options: argparse.Namespace) -> None:
    panels = list(dict.fromkeys(name.strip() for name in options.panels.split(",")))
    for name in panels:
        if name not in _PANELS:
            raise unknown_name("the picture", "panel", name, _PANELS)
    waveforms = [read_waves(folder, options.radius, options.cutoff) for folder in options.folders]
    mode = (options.mode[0], options.mode[1]) if options.mode else waveforms[0].strongest_mode
    runs = [Analysis(*run, mode, tuple(options.fit)) for run in zip(options.folders, waveforms, strict=True)]
    for run in runs:
        print(run.report(runs[0]))
    if options.multipole:
        spheres = [read_waves(runs[0].folder, radius, options.cutoff) for radius in read_radii(runs[0].folder)]
        print(f"Wrote {write_multipole(options.multipole, spheres)}")
    if options.output:
        # Only now, because Matplotlib takes longer to load than all of the above.
        from dashi.waves.figure import save_figure

        save_figure(options.output, runs, panels, _DPI)
        print(f"Wrote {options.output}")


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, or 2 for bad input."""
    try:
        _analyse(_parse(arguments))
    except DashiError as error:
        print(f"dashi-waves: {error}", file=sys.stderr)
        return 2
    return 0
