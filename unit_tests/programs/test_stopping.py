"""Signals, the wall clock, kills and blow-ups."""

import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import dashi
from folders import VORTEX, assert_same_results, errors_in, wait_until
from harness import Program

RESUME = "io.continue=true"
ENDLESS = {"problem": "orszag_tang", "grid": {"i_size": 48, "j_size": 40}, "time": {"tend": 1e6, "dt_output": 0.5}}
WRITE_OFTEN = ("time.dt_output=0.02", "io.format=miso", RESUME)
NOTE_PID = ("sh", "-c", 'echo $$ > "pid.${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}"; exec "$@"', "sh")


def stop_one_rank(mhd, signal_number, rank, ranks, status):
    with mhd.start(ENDLESS, ranks=ranks, wrapper=NOTE_PID) as job:
        wait_until((job.folder / "snapshot.00000000.h5").exists, job)
        os.kill(int((mhd.directory / f"pid.{rank}").read_text()), signal_number)
        return job.finish(status)


def assert_resumes_as_if_unbroken(mhd, stopped):
    end = f"time.max_steps={stopped.final.step + 200}"
    assert_same_results(mhd(ENDLESS, RESUME, end).folder, mhd(ENDLESS, end, out="unbroken").folder)


@pytest.mark.parametrize(("name", "rank", "ranks"), [("SIGINT", 0, 1), ("SIGTERM", 1, 2), ("SIGUSR1", 2, 3)])
def test_a_signal_to_any_rank_stops_all_with_a_checkpoint(mhd, name, rank, ranks):
    stopped = stop_one_rank(mhd, getattr(signal, name), rank, ranks, status=75)
    assert f"{name} at step {stopped.final.step}," in stopped.stdout
    assert stopped.final.step > 0
    assert stopped.rate > 0
    assert_resumes_as_if_unbroken(mhd, stopped)


def test_the_wall_clock_stops_all_ranks_with_a_checkpoint(mhd):
    stopped = mhd(ENDLESS, "time.max_wall=0.5", ranks=2, status=75)
    assert f"time.max_wall at step {stopped.final.step}," in stopped.stdout
    assert_resumes_as_if_unbroken(mhd, stopped)


def test_a_second_run_cannot_write_the_same_folder(mhd):
    with mhd.start(ENDLESS) as first:
        wait_until((first.folder / "snapshot.00000000.h5").exists, first)
        first.process.send_signal(signal.SIGSTOP)
        for option in (RESUME, "io.overwrite=true"):
            assert "another run" in mhd(ENDLESS, option, status=2).stderr
        first.process.terminate()
        first.process.send_signal(signal.SIGCONT)
        stopped = first.finish(75)
    assert_resumes_as_if_unbroken(mhd, stopped)


def kill_again_and_again(mhd, unbroken, longest_life, kills, seed):
    """Each run resumes the one killed before it; when one reaches the end, the next begins a new folder.

    Returns how many of the kills left a file half written.
    """
    moments = random.Random(seed)
    # A killed MPI leaves its scratch files behind.
    wrapper = ("env", f"TMPDIR={mhd.directory}")
    kills_in_writes = folders = 0
    while kills > 0:
        with mhd.start(VORTEX, *WRITE_OFTEN, out=f"run_{folders}", wrapper=wrapper) as job:
            job.process.stdout.readline()
            time.sleep(moments.uniform(0, longest_life))
            job.process.kill()
            result = job.finish(status=None)
        assert result.stderr == ""
        if "Reached time.tend" in result.stdout:
            assert_same_results(result.folder, unbroken)
            folders += 1
            longest_life /= 1.2
            continue
        assert result.status == -signal.SIGKILL
        kills -= 1
        kills_in_writes += any(result.folder.rglob("*.partial"))
        if result.folder.exists() and len(result.run):
            result.final.verify()
    assert_same_results(mhd(VORTEX, *WRITE_OFTEN, out=f"run_{folders}").folder, unbroken)
    return kills_in_writes


def test_100_kills_at_random_moments(mhd, tmp_path):
    with mhd.start(VORTEX, *WRITE_OFTEN, out="unbroken") as job:
        job.process.stdout.readline()
        start = time.monotonic()
        wait_until((job.folder / "mhd/mhd.00000009.00000000.bin").exists, job)
        duration = time.monotonic() - start
        unbroken = job.finish().folder

    def kill_25_times(seed):
        (tmp_path / str(seed)).mkdir()
        return kill_again_and_again(Program(mhd.name, tmp_path / str(seed)), unbroken, duration / 3, 25, seed)

    # Side by side, because the runs mostly wait for the disk.
    with ThreadPoolExecutor(4) as pool:
        kills_in_writes = sum(pool.map(kill_25_times, range(4)))
    print(f"{kills_in_writes} of 100 kills left a file half written")
    assert kills_in_writes > 0


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_blow_up_leaves_a_dump_that_is_no_checkpoint(mhd, ranks):
    cooled = "source.heating=-1000 * (x > 0.8) * (y > 0.8)"
    failed = mhd(VORTEX, cooled, ranks=ranks, status=1)
    dump = dashi.Run(failed.folder, "dump")[-1]
    (error,) = errors_in(failed.stderr)
    assert f"step {dump.step}," in error
    assert str(dump.path) in failed.stderr
    assert not np.all(dump["ei"] > 0)
    assert failed.final.step < dump.step

    dump.path.rename(failed.folder / "snapshot.00000007.h5")
    resumed = mhd(VORTEX, RESUME)
    assert "snapshot.00000000.h5 at step 0" in resumed.stdout
    assert resumed.final.time == VORTEX["time"]["tend"]


def test_a_collapsing_time_step_leaves_a_dump(mhd):
    failed = mhd(VORTEX, "source.heating=1e3", "time.min_dt=4e-3", status=1)
    assert "time step has collapsed" in failed.stderr
    assert dashi.Run(failed.folder, "dump")[-1].step > failed.final.step
