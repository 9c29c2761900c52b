"""dashi-compare, on made-up files whose true speeds and noise are known."""

import json
import math

import numpy as np
import pytest

from dashi.compare.command import main
from dashi.compare.findings import beyond_noise, contrasts_of
from dashi.compare.model import Costs, models_of
from dashi.compare.noise import student_tail
from dashi.compare.results import read_result

STEP = "mhd/step/128/128/128"
KERNELS = {
    "bandwidth/triad": (0.05, {"bytes": 1e9, "flops": 1e8}),
    "peak_flops": (0.01, {"flops": 1e9}),
    STEP: (0.2, {"bytes": 2e9, "flops": 8e9, "cells": 2e6}),
    **{f"kernel_{n}": (0.1, {"bytes": 1e9}) for n in range(20)},
}


def document(seed=0, hosts=("a",), noise=0.01, rounds=5, slow=None, benchmarks=KERNELS, **context):
    """`slow` maps (host, benchmark or None for all) to a factor on the time."""
    random, slow = np.random.default_rng(seed), slow or {}
    keys = {"format": 1, "backend": "OpenMP", "precision": "double", "simd_width": 4, "compiler": "GCC", "commit": "c1"}
    keys |= {"size": "small", "ranks": len(hosts), "threads": 2, "groups": len(hosts)}
    keys |= {"binding": "somewhere", "binding_warnings": ""}
    for group, host in enumerate(hosts):
        keys |= {f"group_{group}_host": host, f"group_{group}_hardware": "CPU $x^$", f"group_{group}_ranks": 1}
    runs = []
    for name, (seconds, counters) in list(benchmarks.items()) * rounds:
        factors = [slow.get((host, name), slow.get((host, None), 1)) for host in hosts]
        times = seconds * np.array(factors) * np.exp(random.normal(0, noise, len(hosts)))
        of_groups = {f"seconds_of_group_{group}": time for group, time in enumerate(times) if len(hosts) > 1}
        run = {"name": name, "run_type": "iteration", "real_time": 1e3 * times.max(), "time_unit": "ms"}
        runs.append(run | counters | of_groups)
    entries = {f"dashi_{key}": str(value) for key, value in (keys | context).items()}
    return {"context": {"host_name": hosts[0], **entries}, "benchmarks": runs}


@pytest.fixture
def write(tmp_path):
    def write_all(*documents):
        paths = [tmp_path / f"{number}.json" for number in range(len(documents))]
        for path, content in zip(paths, documents, strict=True):
            path.write_text(content if isinstance(content, str) else json.dumps(content))
        return paths

    return write_all


@pytest.fixture
def flags(write):
    def flags_of(*documents):
        contrasts = contrasts_of([read_result(path) for path in write(*documents)])
        return {(one.kind, one.subject.split("/")[-1], one.benchmark) for one in beyond_noise(contrasts, 0.05)}

    return flags_of


def test_students_tail_matches_its_closed_forms():
    for t in -1, 0.5, 3, 40:
        assert student_tail(t, 1) == pytest.approx(0.5 - math.atan(t) / math.pi, rel=1e-5)
        assert student_tail(t, 2) == pytest.approx(0.5 - t / (2 * math.sqrt(2 + t * t)), rel=1e-5)
    assert student_tail(4, 10**5) == pytest.approx(math.erfc(4 / math.sqrt(2)) / 2, rel=0.02)


def test_a_regression_is_flagged_only_beyond_the_noise(flags):
    slower = {"slow": {("a", STEP): 1.2}, "commit": "c2"}
    assert flags(document(1), document(2, **slower)) == {("REGRESSION", "1.json", STEP)}
    assert not flags(document(1, noise=0.15), document(2, noise=0.15, **slower))
    assert not flags(document(2, **slower), document(1))
    assert not flags(document(1, noise=0), document(2, noise=0, slow={("a", None): 1.04}))


def test_noise_alone_seldom_raises_a_flag(flags):
    alarms = [flags(document(seed, noise=0.1), document(seed + 500, noise=0.1)) for seed in range(100)]
    alarms += [flags(document(seed, hosts="abcd", noise=0.1)) for seed in range(100)]
    assert sum(map(bool, alarms)) <= 5


def test_a_slow_node_is_named_within_a_job_and_among_files(flags):
    slow = {("c", "bandwidth/triad"): 1.3}
    expected = {("SLOW NODE", "c", "bandwidth/triad")}
    assert flags(document(hosts="abcd", slow=slow)) == expected
    assert flags(*(document(seed, hosts=host, slow=slow) for seed, host in enumerate("abcd"))) == expected


def test_a_loss_in_every_benchmark_shows_through_their_noise(flags):
    found = flags(document(hosts="abcd", noise=0.1, slow={("b", None): 1.15}))
    assert ("SLOW NODE", "b", "all benchmarks together") in found
    assert {subject for _, subject, _ in found} == {"b"}


@pytest.mark.parametrize("other", [{"precision": "float"}, {"group_0_hardware": "older"}, {"threads": 1}])
def test_unlike_files_are_shown_but_not_judged(write, capsys, other):
    paths = write(document(noise=0), document(noise=0, slow={("a", None): 2}, **other))
    assert main([*map(str, paths), "--no-plots"]) == 0
    out = " ".join(capsys.readouterr().out.split())
    assert f"{STEP} M cell-steps/s 10.00 0.0% 5.000 0.0% 0.50x" in out
    assert "Nothing was judged" in out


def test_single_rounds_have_no_noise_to_judge_by(flags):
    assert not flags(document(rounds=1), document(rounds=1, slow={("a", None): 3}))


def weak_pair(neighbours):
    traffic = {"cells": 1e6, "messages": 4, "message_bytes": 1e6, "collectives": 1, "neighbours": neighbours}
    benchmarks = KERNELS | {
        "message/short": (1e-3, {"calls": 100}),
        "message/long": (4e-3, {"calls": 4, "message_bytes": 1e6}),
        "all_reduce": (2e-3, {"calls": 100}),
        "scaling/weak/mhd/64/ranks:1": (0.09, {"cells": 5e5}),
        "scaling/weak/mhd/64/ranks:2": (0.1, traffic | {"x_parts": 1, "y_parts": 1, "z_parts": 2}),
    }
    return document(noise=0, benchmarks=benchmarks, ranks=2)


@pytest.mark.parametrize("neighbours", [6, 26])
def test_the_model_adds_the_cost_of_further_messages(write, neighbours):
    results = [read_result(*write(weak_pair(neighbours)))]
    last = models_of(results, Costs())[0].forecasts()[-1]
    assert (last.ranks, last.messages, last.message_bytes) == (4096, 4 * neighbours, 3e6)
    assert last.seconds == pytest.approx(0.1 + 4 * (neighbours - 1) * 1e-5 + 2e-3 + 11 * 2e-5)
    on_network = models_of(results, Costs(byte=1e-9))[0].forecasts()[-1]
    assert on_network.seconds == pytest.approx(last.seconds + 3e-3)


def test_the_command_draws_and_reports(write, tmp_path, capsys):
    paths = write(weak_pair(6), document(hosts="abc", slow={("b", STEP): 2}))
    assert main([*map(str, paths), "-o", str(tmp_path / "plots")]) == 1
    out = capsys.readouterr().out
    assert f"SLOW NODE: b: {STEP} takes" in out
    assert "MODEL, not a measurement" in out
    assert "2 x 2 10.00 90%" in " ".join(out.split())
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {"roofline.png", "scaling.png"}


def with_first_run(**changes):
    whole = document()
    whole["benchmarks"][0] |= changes
    return whole


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(document())[:-40], "is not whole JSON"),
        ("[1]", "was not written by dashi-perf"),
        ({"context": {"host_name": "a"}, "benchmarks": []}, "was not written by dashi-perf"),
        (document(format=2), "has dashi_format '2'"),
        (document(rounds=0), "holds no timings"),
        (document(groups=2), "'dashi_group_1_host' is missing"),
        (document(ranks="many"), "dashi_ranks is 'many'"),
        (document() | {"benchmarks": 3}, "is damaged"),
        (with_first_run(real_time=math.nan), "real_time of bandwidth/triad is nan"),
        (with_first_run(bytes="1"), "bytes of bandwidth/triad is '1'"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_bad_files_are_named(write, capsys, content, message):
    (path,) = write(content)
    assert main([str(path)]) == 2
    error = capsys.readouterr().err
    assert str(path) in error
    assert message in error
