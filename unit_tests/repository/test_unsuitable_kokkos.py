"""A Kokkos that cannot build Dashi is refused when configuring, with the remedy."""

import os
import subprocess
from pathlib import Path

import pytest

from sources import REPOSITORY

GOOD = {
    "version": "5.0.2",
    "devices": "CUDA;SERIAL",
    "language": "CXX",
    "flags": "-extended-lambda;-expt-relaxed-constexpr;-arch=sm_90",
}
# What Dashi reads of an installed KokkosConfig.cmake.
CONFIG = """
set(Kokkos_VERSION {version})
set(Kokkos_DEVICES {devices})
set(Kokkos_COMPILE_LANGUAGE {language})
add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
set_property(TARGET Kokkos::kokkoscore PROPERTY INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:{language}>:{flags}>")
"""
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(probe NONE)
include([[{REPOSITORY}/cmake/DashiKokkos.cmake]])
message(FATAL_ERROR "Kokkos was accepted")
"""


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, "Kokkos was accepted"),
        ({"flags": "-expt-extended-lambda;-expt-relaxed-constexpr"}, "Kokkos was accepted"),
        ({"version": "4.5.1"}, "Install Kokkos 4.6 or later"),
        ({"devices": "OPENMP"}, "has only: OPENMP"),
        ({"language": "CUDA"}, "Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE on"),
        ({"flags": "-extended-lambda"}, "does not give nvcc --expt-relaxed-constexpr. Build it with"),
        ({"flags": "-expt-relaxed-constexpr"}, "does not give nvcc --extended-lambda. Build it with"),
    ],
)
def test_configuring_for_cuda(tmp_path: Path, change: dict[str, str], message: str) -> None:
    (tmp_path / "KokkosConfig.cmake").write_text(CONFIG.format(**GOOD | change))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    # No build program is run, but CMake wants to know of one.
    options = ["-DDASHI_BACKEND=CUDA", f"-DKokkos_DIR={tmp_path}", "-GUnix Makefiles", "-DCMAKE_MAKE_PROGRAM=true"]
    command = [os.environ.get("CMAKE_COMMAND", "cmake"), "-S", tmp_path, "-B", tmp_path / "build", *options]
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert message in " ".join(errors.split())
