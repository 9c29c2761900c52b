"""Each tutorial prints what it should, and the same on any number of ranks."""

import re
from pathlib import Path

import numpy as np
import pytest

from harness import EPSILON, REPOSITORY, Program, assert_same_bits, example


def printed(name: str, folder: Path, ranks: int = 1, threads: int = 2) -> str:
    return Program(f"tutorial-{name}", folder)(None, out=None, ranks=ranks, threads=threads).stdout


@pytest.mark.parametrize(
    ("name", "ranks", "expected"),
    [
        ("vector_addition", 1, "sum(1) = 3, sum(999999) = 2999997"),
        ("reductions", 1, "sum 100000, peak 999 at 999, divisor 6"),
        ("reductions", 3, "divisor 6\nlast digits of squares: 10000 20000 0 0 20000 10000 20000 0 0 20000"),
        ("primes", 1, "78498 primes below 1000000"),
        ("primes", 3, "78498 primes below 1000000"),
        ("moments", 2, "mean 100000000.000000, variance 1.0000000\n"),
    ],
)
def test_prints_the_known_answer(tmp_path, name, ranks, expected):
    assert expected in printed(name, tmp_path, ranks)


def test_row_means(tmp_path):
    lines = re.findall(r"(\d+) rows of +\d+: last mean (\S+), \S+ GB/s", printed("row_means", tmp_path))
    assert [(int(rows), float(mean)) for rows, mean in lines] == [(n, (n - 1) % 10 + 0.5) for n in (2**21, 2**15, 1)]


def test_kmeans_finds_the_blobs_from_empty_clusters_on_any_rank_count(tmp_path):
    text = printed("kmeans", tmp_path)
    found = np.array(re.findall(r"(\d+) points around \((\S+), (\S+)\)", text), dtype=float)
    point = np.arange(20000)
    positions = np.stack([10 * (point >> axis & 1) + np.sin(point * (axis + 1)) for axis in range(2)], axis=1)
    expected = [[5000, *positions[blob::4].mean(axis=0)] for blob in range(4)]
    np.testing.assert_allclose(sorted(found, key=lambda row: (round(row[2]), round(row[1]))), expected, atol=1e-11)
    assert printed("kmeans", tmp_path, ranks=3, threads=1) == text


def test_advection_is_second_order_conservative_and_independent_of_ranks(tmp_path):
    advection = Program("tutorial-advection", tmp_path)
    config = example("tutorials/advection")
    errors = []
    for cells in (40, 80):
        result = advection(config, f"grid.i_size={cells}", out=f"{cells}")
        x = (np.arange(cells) + 0.5) / cells
        errors.append(np.abs(result.final["u"].ravel() - 1 - np.sin(2 * np.pi * (x - 0.25))).max())
        np.testing.assert_allclose(result.history["total"], 1, atol=20 * EPSILON)
    assert errors[0] < 4e-3
    assert 3.6 < errors[0] / errors[1] < 4.4
    assert_same_bits(advection(config, "grid.i_size=80", ranks=3).final, result.final)


def test_advection_stays_short():
    assert len((REPOSITORY / "apps/tutorials/advection.cpp").read_text().splitlines()) < 80
