"""Fixtures of the whole-program tests."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness import REPOSITORY, Program  # noqa: E402


@pytest.fixture
def mhd(tmp_path: Path) -> Program:
    return Program("dashi-mhd", tmp_path)


@pytest.fixture
def bssn(tmp_path: Path) -> Program:
    return Program("dashi-bssn", tmp_path)


@pytest.fixture(scope="session")
def shared() -> Path:
    """Reference data that lies beside the checkout; tests that need it skip without it."""
    folder = REPOSITORY.parent / "shared"
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    return folder


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--flips", type=int, default=8, help="how many bits test_folder_faults.py corrupts")
