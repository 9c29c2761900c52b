"""The start-up line on where ranks and threads run."""

import os

import pytest

from harness import BACKEND, example

CPUS = sorted(os.sched_getaffinity(0))
BRIEFLY = (example("mhd/shock_tube"), "time.max_steps=1", "io.enabled=false")
ON_ONE_CPU = ("taskset", "--cpu-list", str(CPUS[0]))


def test_an_unbound_run_is_reported_without_a_warning(mhd):
    threads = min(2, len(CPUS)) if BACKEND == "openmp" else 1
    result = mhd(*BRIEFLY, threads=threads)
    assert result.stdout.splitlines()[1].startswith("Binding: 1 rank(s) on 1 node(s)")
    assert f"rank 0, {threads} thread(s)" in result.stdout
    assert result.stderr == ""


@pytest.mark.skipif(BACKEND != "openmp", reason="needs threads")
def test_threads_on_one_core_are_warned_of(mhd):
    result = mhd(*BRIEFLY, threads=2, wrapper=ON_ONE_CPU)
    assert f"2 threads share 1 core(s) (CPUs {CPUS[0]})" in result.stderr
    assert result.rate > 0


def test_ranks_on_one_core_are_warned_of_once(mhd):
    result = mhd(*BRIEFLY, ranks=2, wrapper=ON_ONE_CPU)
    assert f"rank 1, 1 thread(s) pinned to CPU {CPUS[0]}" in result.stdout
    assert result.stderr.count("2 threads share 1 core(s)") == 1
