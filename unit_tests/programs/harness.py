"""Runs the built programs, which must be on PATH (ctest and ./dev exec see to that)."""

import configparser
import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import yaml

import dashi

REPOSITORY = Path(__file__).resolve().parents[2]


def _read_build_options() -> configparser.SectionProxy:
    launcher = shutil.which("dashi-plot")
    options = configparser.ConfigParser(interpolation=None)
    if not launcher or not options.read(Path(launcher).parents[1] / "program_tests.ini"):
        raise pytest.UsageError("no build's bin folder is first on PATH: run these tests with ctest or ./dev exec")
    return options["build"]


_BUILD = _read_build_options()
BACKEND = _BUILD["backend"]
PRECISION = _BUILD["precision"]
REAL = np.float64 if PRECISION == "double" else np.float32
EPSILON = float(np.finfo(REAL).eps)

#: A file, YAML text, or a mapping to write as YAML.
Config = Path | str | Mapping[str, object]


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def run(self) -> dashi.Run:
        return dashi.Run(self.folder)

    @property
    def final(self) -> dashi.Snapshot:
        return self.run[-1]

    @property
    def history(self) -> dashi.Table:
        return self.run.history

    @property
    def rate(self) -> float:
        """The cell-steps/s of the last line."""
        match = re.search(r"(\S+) cell-steps/s", self.stdout.splitlines()[-1])
        assert match, self.stdout
        return float(match[1])


@dataclass(frozen=True)
class Job:
    process: "subprocess.Popen[str]"
    folder: Path

    def finish(self, status: int | None = 0, timeout: float = 240) -> Result:
        """Waits for the end, and checks the exit status unless that is None."""
        stdout, stderr = self.process.communicate(timeout=timeout)
        if status is not None:
            assert self.process.returncode == status, f"{self.process.args}\n{stdout}\n{stderr}"
        return Result(self.process.returncode, stdout, stderr, self.folder)


@dataclass(frozen=True)
class Program:
    """One program, run with `directory` as its working directory."""

    name: str
    directory: Path

    def __call__(self, config: Config | None, *arguments: str, status: int | None = 0, **options) -> Result:
        """Runs to the end and checks the exit status. Takes the options of `start`."""
        with self.start(config, *arguments, **options) as job:
            return job.finish(status)

    @contextlib.contextmanager
    def start(
        self,
        config: Config | None,
        *arguments: str,
        out: str | None = "out",
        ranks: int = 1,
        threads: int = 1,
        wrapper: Sequence[str] = (),
    ) -> Iterator[Job]:
        """Starts the program, which does not outlive the `with` block.

        `out` names the output folder within `directory`; None leaves that to the config. `wrapper` is a command that
        each rank is started through.
        """
        command = [*wrapper, self.name]
        if ranks > 1:
            command = [*_BUILD["launcher"].split(";"), str(ranks), *command]
        if config is not None:
            command.append(str(self._config_file(config)))
        if out is not None:
            command.append(f"io.save_dir={out}")
        # Tests start more ranks and threads than there are cores, so nothing may wait by spinning.
        environment = {"OMP_WAIT_POLICY": "passive", "OMPI_MCA_mpi_yield_when_idle": "1", **os.environ}
        environment["OMP_NUM_THREADS"] = str(threads)
        with subprocess.Popen(
            [*command, *arguments],
            cwd=self.directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as process:
            try:
                yield Job(process, self.directory / (out or "data"))
            finally:
                _stop(process)

    def _config_file(self, config: Config) -> Path:
        if isinstance(config, Path):
            return config
        path = self.directory / "input.yaml"
        path.write_bytes((config if isinstance(config, str) else yaml.safe_dump(dict(config))).encode())
        return path


def _stop(process: "subprocess.Popen[str]") -> None:
    """Asks first, because a killed mpiexec leaves its ranks behind."""
    process.terminate()
    try:
        process.wait(timeout=5)
    except subprocess.TimeoutExpired:
        process.kill()


def example(name: str) -> Path:
    """A config under apps/: example("mhd/orszag_tang")."""
    return REPOSITORY / "apps" / f"{name}.yaml"


def assert_same_bits(a: dashi.Snapshot, b: dashi.Snapshot) -> None:
    assert (a.time, a.step, a.variables) == (b.time, b.step, b.variables), f"{a} and {b}"
    for one, other in zip(a.levels, b.levels, strict=True):
        for name in a.variables:
            first, second = one[name], other[name]
            assert first.tobytes() == second.tobytes(), f"{name} differs by {abs(first - second).max()}: {one}, {other}"
