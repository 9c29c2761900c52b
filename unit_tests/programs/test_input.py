"""Configs and command lines as people write them, right and wrong."""

import pytest
import yaml

from folders import VORTEX, assert_same_results, errors_in
from harness import BACKEND, PRECISION, assert_same_bits

GOOD = "problem: orszag_tang\ngrid:\n  i_size: 12\n  j_size: 10\ntime:\n  max_steps: 2\n"

#: The config, the rank count, and what the message must say.
BAD_CONFIGS = {
    "misspelt key": (GOOD + "mhd:\n  cfl_numbr: 1\n", 3, ["input.yaml:8", "cfl_numbr", "cfl_number"]),
    "repeated key": (GOOD + "  max_steps: 3\n", 1, ["input.yaml:7", "time.max_steps"]),
    "wrong type": (GOOD.replace("12", "12.5"), 1, ["input.yaml:3", "grid.i_size", "12.5"]),
    "impossible value": (GOOD + "eos: {gm: 0.5}\n", 2, ["input.yaml:7", "eos.gm", "0.5"]),
    "not a number": (GOOD + "  tend: .nan\n", 1, ["input.yaml:7", "time.tend"]),
    "tab": (GOOD.replace("  j_size", "\tj_size"), 1, ["input.yaml:4", "tab"]),
    "bad formula": (GOOD + "initial: {ro: 1 + sin(q)}\n", 2, ["input.yaml:7", "initial.ro", "q"]),
    "no problem": (GOOD.replace("problem: orszag_tang\n", ""), 1, ["problem", "orszag_tang"]),
    "absent file": (GOOD + "initial: {file: absent.h5}\n", 2, ["input.yaml:7", "absent.h5"]),
    "too many cells": (GOOD.replace("10", "1000000\n  k_size: 1000000"), 2, ["1000000 x 1000000", "memory"]),
    "thin split": (GOOD.replace("12", "5") + "mpi: {x_procs: 3}\n", 3, ["5", "3", "2"]),
    "oversized": (GOOD + "#" * 20_000_000, 2, ["input.yaml", "limit"]),
    "deep": (GOOD + "constants: " + "[" * 20_000, 1, ["input.yaml", "nest"]),
}


@pytest.mark.parametrize("case", BAD_CONFIGS)
def test_a_bad_config_gets_one_message_and_writes_nothing(mhd, case):
    text, ranks, words = BAD_CONFIGS[case]
    result = mhd(text, ranks=ranks, status=2)
    (error,) = errors_in(result.stderr)
    assert [word for word in words if word not in error] == [], error
    assert not result.folder.exists()


@pytest.mark.parametrize(
    ("arguments", "word"),
    [((), "Usage"), (("absent.yaml",), "absent.yaml"), (("input.yaml", "grid.isize=4"), "grid.i_size")],
)
def test_a_bad_command_line(mhd, tmp_path, arguments, word):
    (tmp_path / "input.yaml").write_text(GOOD)
    result = mhd(None, *arguments, out=None, status=2)
    assert word in result.stderr
    assert result.stdout == ""


def test_a_config_from_another_editor_reads_as_meant(mhd):
    clean = GOOD.replace("12", "64") + "  tend: 0.001\ndomain: {periodic: {x: true}}\n"
    typed = GOOD.replace("12", "064") + "  tend: 1.e-3  # µs\nmhd:\nio:\ndomain:\n  periodic: {x: True}"
    assert_same_bits(mhd("\ufeff" + typed.replace("\n", "\r\n")).final, mhd(clean, out="clean").final)


def test_the_saved_config_gives_the_same_run(mhd):
    first = mhd(VORTEX, "eos.gm=1.3333333333333333", "grid.x_max=0.7000000000000001", "initial.vz=1e-7 * x")
    assert_same_results(mhd(first.folder / "resolved.yaml", out="again").folder, first.folder)
    assert_same_results(mhd(first.final.config, out="from_snapshot").folder, first.folder)


def test_paths_start_from_the_config_or_from_the_working_directory(mhd, tmp_path):
    (tmp_path / "configs").mkdir()
    (tmp_path / "configs/a.yaml").write_text(GOOD + "io: {save_dir: results}\n")
    mhd(None, "--config", "configs/a.yaml", out=None)
    mhd(None, "--config=configs/a.yaml", out="results")
    assert (tmp_path / "configs/results/history.csv").read_text() == (tmp_path / "results/history.csv").read_text()


def test_check_prints_the_config_and_runs_nothing(mhd):
    result = mhd(GOOD, "--check", "grid.j_size=20", ranks=2)
    assert yaml.safe_load(result.stdout)["grid"]["j_size"] == 20
    assert "split 1 x 2 x 1" in result.stdout
    assert "memory" in result.stdout
    assert not result.folder.exists()


def test_help_and_version(mhd, bssn):
    assert "bssn.order" in bssn(None, "--help", out=None).stdout
    version = mhd(None, "--version", out=None).stdout.lower()
    assert all(word in version for word in (BACKEND, PRECISION, "simd", "kokkos", "hdf5", "mpi"))
