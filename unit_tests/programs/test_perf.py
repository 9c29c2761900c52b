"""dashi-perf on tiny sizes, and dashi-compare on what it writes. Nothing here depends on a timing."""

import json
import shutil

import numpy as np
import pytest

from dashi.compare.model import Costs, models_of
from dashi.compare.results import read_result
from harness import BACKEND, PRECISION, REAL, Program

pytestmark = pytest.mark.skipif(not shutil.which("dashi-perf"), reason="DASHI_BUILD_BENCHMARKS is off")


def perf(folder, *arguments, **options):
    return Program("dashi-perf", folder)(None, "--size=tiny", *arguments, out=None, **options)


def test_a_default_run_on_two_groups_can_be_compared(tmp_path):
    perf(tmp_path, "--rounds=2", "--group=1", ranks=2)
    (path,) = tmp_path.glob("dashi-perf.*.json")
    context = json.loads(path.read_text())["context"]
    assert (context["dashi_backend"].lower(), context["dashi_precision"]) == (BACKEND, PRECISION)
    result = read_result(path)
    assert [len(node.seconds["mhd/step/16/16/16"]) for node in result.nodes] == [2, 2]
    assert result.measurements["mhd/step/16/16/16"].counters["cells"] == 2 * 16**3

    # Blocks of 8^3, cut along z. MHD sends two faces of nine variables two deep five times, and of one one deep once.
    mhd, bssn = (model.measured.measurement.counters for model in models_of([result], Costs()))
    real = np.dtype(REAL).itemsize
    assert (mhd["messages"], mhd["message_bytes"]) == (6, 2 * 8**2 * (5 * 9 * 2 + 1) * real)
    assert (bssn["messages"], bssn["message_bytes"]) == (4, 4 * 2 * 3 * 14**2 * 24 * real)

    report = Program("dashi-compare", tmp_path)(None, path.name, "--threshold=1e9", out=None).stdout
    assert "4096 (model)" in report
    assert {file.name for file in tmp_path.glob("*.png")} == {"roofline.png", "scaling.png"}


def test_a_scaling_series_skips_only_what_cannot_be_split(tmp_path):
    arguments = "--scaling=strong,weak", "--edge=8", "--rounds=1", "--benchmark_out=s.json"
    stderr = perf(tmp_path, *arguments, ranks=3, status=2).stderr
    assert stderr.count("skipped scaling/") == stderr.count("skipped scaling/strong/bssn/8/ranks:3: 8 x 8 x 8") == 1
    measurements = read_result(tmp_path / "s.json").measurements
    for ranks in 1, 2, 3:
        assert measurements[f"scaling/strong/mhd/8/ranks:{ranks}"].counters["cells"] == 8**3
        assert measurements[f"scaling/weak/bssn/8/ranks:{ranks}"].counters["cells"] == ranks * 8**3


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--rounds=0", "--rounds"),
        ("--benchmark_min_time=soon", "give seconds"),
        ("--benchmark_filter=nothing", "no benchmark matches 'nothing'"),
        ("--benchmark_out=absent/a.json", "cannot write absent/a.json"),
    ],
)
def test_bad_options_are_refused(tmp_path, argument, message):
    assert message in perf(tmp_path, argument, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_refused_run_keeps_an_earlier_file(tmp_path):
    earlier = tmp_path / "earlier.json"
    earlier.write_text("{}")
    perf(tmp_path, "--benchmark_filter=nothing", f"--benchmark_out={earlier}", status=2)
    assert earlier.read_text() == "{}"


def test_a_full_disk_is_reported(tmp_path):
    arguments = "--benchmark_filter=bandwidth/read", "--benchmark_out=/dev/full"
    assert "cannot write /dev/full: No space left" in perf(tmp_path, *arguments, ranks=2, status=2).stderr
