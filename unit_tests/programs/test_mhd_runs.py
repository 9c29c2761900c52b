"""What dashi-mhd promises of any run: the same bits on any split, and a clear stop when the state breaks."""

import re

import numpy as np
import pytest

from harness import REPOSITORY, assert_same_bits, example

PRIME_GRIDS = {
    "orszag_tang": ["grid.i_size=37", "grid.j_size=19", "grid.k_size=23", "orszag_tang.z_amplitude=0.2"],
    "rayleigh_taylor": ["grid.i_size=97", "grid.j_size=53"],
    "magnetosphere": ["grid.i_size=31", "grid.j_size=17", "grid.k_size=13"]
    + [
        f"grid.{axis}_{end}"
        for axis, half in zip("xyz", (10, 6, 4.5), strict=True)
        for end in (f"min=-{half}", f"max={half}")
    ],
    "brio_wu": ["grid.i_size=1", "grid.k_size=2003"],
}


@pytest.mark.parametrize("problem", PRIME_GRIDS)
def test_same_bits_on_any_thread_and_rank_count(mhd, problem):
    def run(ranks, threads, *split):
        arguments = [*PRIME_GRIDS[problem], "time.max_steps=6", "io.history.steps=2", *split]
        return mhd(example(f"mhd/{problem}"), *arguments, ranks=ranks, threads=threads, out=f"r{ranks}t{threads}")

    alone = run(1, 1)
    across_rows = [] if problem == "brio_wu" else ["mpi.x_procs=2"]
    for other in (run(1, 2), run(2, 2), run(3, 1), run(4, 1, *across_rows)):
        assert_same_bits(alone.final, other.final)
        assert (other.folder / "history.csv").read_text() == (alone.folder / "history.csv").read_text()


def test_the_seed_chooses_the_noise(mhd):
    def noise(seed):
        arguments = [f"kelvin_helmholtz.seed={seed}", "time.max_steps=0"]
        return mhd(example("mhd/kelvin_helmholtz"), *arguments, out=f"seed{seed}").final["vy"].ravel()

    first, second = noise(1), noise(2)
    assert first.std() == pytest.approx(0.01 / np.sqrt(3), rel=0.02)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.02


@pytest.mark.parametrize("config", sorted((REPOSITORY / "apps/mhd").glob("*.yaml")), ids=lambda path: path.stem)
def test_every_example_starts(mhd, config):
    result = mhd(config, "time.max_steps=2", "io.enabled=false", threads=2)
    assert result.rate > 0
    assert result.stderr == ""


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(("variable", "value"), [("ro", "0"), ("ei", "-1")])
def test_a_bad_initial_state_is_named_before_the_first_step(mhd, ranks, variable, value):
    formula = f"initial.{variable}=x > 0.7 && y > 0.9 ? {value} : 1"
    result = mhd(example("mhd/orszag_tang"), "grid.i_size=10", "grid.j_size=10", formula, ranks=ranks, status=1)
    assert (
        result.stderr.count(f"{variable} = {value} is not positive in cell (7, 9, 0) at position (0.75, 0.95, 0.5)")
        == 1
    )
    assert "step 0" in result.stderr


def test_a_state_that_breaks_later_is_named_alike_on_any_split(mhd):
    def message(ranks):
        cooling = "source.heating=abs(x - 0.75) < 0.01 && abs(y - 0.85) < 0.01 ? -30 : 0"
        arguments = ["grid.i_size=10", "grid.j_size=10", "mhd.cfl_number=0.2", cooling]
        stderr = mhd(example("mhd/orszag_tang"), *arguments, ranks=ranks, out=f"r{ranks}", status=1).stderr
        return re.findall(r"step \d+", stderr)[0], re.findall(r"ei = -\S+ is not positive in cell \(7, 8, 0\)", stderr)

    step, causes = message(1)
    assert step != "step 0"
    assert len(causes) == 1
    assert message(4) == (step, causes)
