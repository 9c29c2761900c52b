"""Folders in use, full or read-only, and damaged files: nothing is lost, and the message says where."""

import random
import shutil
import subprocess

import h5py
import pytest

import dashi
from folders import VORTEX, assert_same_results, contents, errors_in
from harness import REPOSITORY, Program, assert_same_bits

RESUME = "io.continue=true"
PRIVATE_MOUNTS = str(REPOSITORY / "cmake/toolchain/private_mounts")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return Program("dashi-mhd", tmp_path_factory.mktemp("unbroken"))(VORTEX).folder


@pytest.fixture
def folder(unbroken, tmp_path):
    """The results of a finished run, where the next one will write."""
    return shutil.copytree(unbroken, tmp_path / "out")


@pytest.fixture
def in_private_mounts(tmp_path):
    """Makes the wrapper that runs a shell script, in which "$@" is the program, with mounts that nothing else sees."""
    if subprocess.run([PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "none", tmp_path], capture_output=True).returncode:
        pytest.skip("this user cannot make a mount namespace")
    return lambda script: (PRIVATE_MOUNTS, "sh", "-c", script, "sh")


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_folder_with_results_is_refused(mhd, folder, ranks):
    before = contents(folder)
    (error,) = errors_in(mhd(VORTEX, ranks=ranks, status=2).stderr)
    assert all(word in error for word in (str(folder), RESUME, "io.overwrite=true"))
    assert contents(folder) == before


def test_overwriting_removes_the_results_and_nothing_else(mhd, folder):
    (folder / "notes.csv").write_text("mine")
    assert [snapshot.step for snapshot in mhd(VORTEX, "io.overwrite=true", "time.max_steps=1").run] == [0, 1]
    assert (folder / "notes.csv").read_text() == "mine"
    # Having asked once is not asking again.
    mhd(folder / "resolved.yaml", out=None, status=2)


def test_a_run_that_cannot_start_overwrites_nothing(mhd, folder):
    before = contents(folder)
    mhd(VORTEX, "io.overwrite=true", "initial.ro=-1", status=1)
    mhd(VORTEX, "io.overwrite=true", "initial.file=out/snapshot.00000001.h5", status=2)
    assert before.items() <= contents(folder).items()


def test_with_output_off_nothing_is_touched(mhd, folder):
    before = contents(folder)
    assert mhd(VORTEX, "io.enabled=false", "io.overwrite=true").rate > 0
    assert contents(folder) == before


@pytest.mark.parametrize("ranks", [1, 2])
def test_damaged_snapshots_are_named_kept_and_passed_over(mhd, folder, unbroken, ranks):
    *_, corrupt, truncated, empty = dashi.Run(folder).paths.values()
    with h5py.File(corrupt, "r+") as file:
        file["by"][0, -1, -1] *= -1
    with pytest.raises(dashi.DashiError, match="by fails its checksum"):
        dashi.Snapshot(corrupt).verify()
    truncated.write_bytes(truncated.read_bytes()[:-100])
    empty.write_bytes(b"")
    damaged = {path: path.read_bytes() for path in (corrupt, truncated, empty)}

    stderr = mhd(VORTEX, RESUME, ranks=ranks).stderr
    assert "HDF5-DIAG" not in stderr
    assert_same_results(folder, unbroken)
    for path, data in damaged.items():
        assert f"{path}: " in stderr
        assert path.with_suffix(".h5.damaged").read_bytes() == data


def test_no_changed_bit_of_a_snapshot_reaches_the_result(mhd, unbroken, tmp_path, pytestconfig):
    """Half of the changes are in the file's first 4 KiB, which describe the rest."""
    choices = random.Random(3)
    for trial in range(pytestconfig.getoption("flips")):
        folder = shutil.copytree(unbroken, tmp_path / f"trial_{trial}")
        *_, victim, last = dashi.Run(folder).paths.values()
        last.unlink()
        data = bytearray(victim.read_bytes())
        offset = choices.randrange(4096 if trial % 2 else len(data))
        data[offset] ^= 1 << choices.randrange(8)
        victim.write_bytes(data)
        assert_same_bits(mhd(VORTEX, RESUME, out=folder.name).final, dashi.Run(unbroken)[-1])
        assert (folder / "history.csv").read_text() == (unbroken / "history.csv").read_text()


def test_with_no_whole_snapshot_the_run_is_refused(mhd, folder):
    for path in dashi.Run(folder).paths.values():
        path.write_bytes(path.read_bytes()[:1000])
    before = contents(folder)
    assert "snapshot.00000000.h5" in mhd(VORTEX, RESUME, status=2).stderr
    assert contents(folder) == before


@pytest.mark.parametrize(("kibibytes", "options"), [(4, ()), (100, ()), (130, ()), (150, ("io.format=miso",))])
def test_a_full_disk(mhd, tmp_path, in_private_mounts, kibibytes, options):
    (tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size={kibibytes}k none disk && "$@"; status=$?; cp -a disk/out .; exit $status'
    failed = mhd(VORTEX, *options, out="disk/out", wrapper=in_private_mounts(script), status=1)
    (error,) = errors_in(failed.stderr)
    assert "disk/out/" in error
    assert "No space left" in error
    survivors = dashi.Run(tmp_path / "out")
    assert len(survivors) > 0 or kibibytes == 4
    for snapshot in survivors:
        snapshot.verify()
    assert_same_results(mhd(VORTEX, *options, RESUME).folder, mhd(VORTEX, *options, out="unbroken").folder)


def test_a_read_only_folder(mhd, folder, in_private_mounts):
    wrapper = in_private_mounts('mount --bind -o ro out out && exec "$@"')
    (error,) = errors_in(mhd(VORTEX, RESUME, "time.tend=1", wrapper=wrapper, status=2).stderr)
    assert f"{folder}: Read-only" in error


def test_a_write_that_fails_on_one_rank_ends_all_with_one_message(mhd, folder, in_private_mounts):
    before = contents(folder)
    wrapper = in_private_mounts(
        '[ "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" != 1 ] || mount --bind -o ro out out; exec "$@"'
    )
    (error,) = errors_in(mhd(VORTEX, RESUME, "time.tend=1", ranks=3, wrapper=wrapper, status=1).stderr)
    assert str(folder) in error
    assert "Read-only" in error
    after = contents(folder)
    assert all(after[name] == data for name, data in before.items() if name.startswith("snapshot.0"))


def test_a_file_in_the_folders_place(mhd, tmp_path):
    (tmp_path / "out").write_text("mine")
    assert str(tmp_path / "out") in mhd(VORTEX, status=2).stderr
    assert (tmp_path / "out").read_text() == "mine"
