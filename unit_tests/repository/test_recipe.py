"""The Spack recipe agrees with the CMake files and the Python package, and forwards its variants."""

import re

import pytest
import yaml

from recipe import ENVIRONMENT, FOLDER, Recipe, Spec
from sources import REPOSITORY

RECIPE = Recipe()
GPU = "+cuda cuda_arch=90"
PYPROJECT = (REPOSITORY / "apps/python/pyproject.toml").read_text()
SPACK_NAMES = {"KokkosKernels": "kokkos-kernels", "GTest": "googletest"}


def cmake_code(*folders: str) -> str:
    """The root's CMake files and those of some folders, without comments."""
    files = [REPOSITORY / "CMakeLists.txt", *REPOSITORY.glob("cmake/*.cmake")]
    files += [path for folder in folders for path in (REPOSITORY / folder).rglob("CMakeLists.txt")]
    return re.sub(r"#.*", "", "\n".join(path.read_text() for path in files))


def packages_found_by(code: str) -> dict[str, str]:
    """Spack's name and the least version of each package that the build cannot do without."""
    calls = re.findall(r"find_package\(([\w-]+) ?([\d.]*)([^)]*)\)", code)
    return {
        SPACK_NAMES.get(name, name.lower()): version
        for name, version, rest in calls
        if name != "dashi" and "QUIET" not in rest
    }


def as_numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part]


def least_version(spec: Spec) -> str:
    return spec.versions.partition(":")[0]


def options_for(variants: str) -> dict[str, str]:
    return dict(argument.removeprefix("-D").split("=", 1) for argument in RECIPE.cmake_args(variants))


def test_the_environment_builds_this_checkout() -> None:
    assert yaml.safe_load((FOLDER / "repo.yaml").read_text())["repo"]["namespace"] == FOLDER.name
    assert FOLDER.parent.name == "spack_repo"
    assert RECIPE.package.git == REPOSITORY.as_uri()
    develop = ENVIRONMENT["develop"]["dashi"]
    assert (REPOSITORY / develop["path"]).samefile(REPOSITORY)
    for text in (*ENVIRONMENT["specs"], develop["spec"]):
        assert Spec.parse(text).versions in RECIPE.versions
        RECIPE.resolve(text)


def test_every_option_exists() -> None:
    code = cmake_code("apps")
    declared = re.findall(r"(?:option|find_program)\((\w+)", code) + re.findall(r"set\((\w+) \S+ CACHE", code)
    assert options_for(f"{GPU} +tests").keys() - declared == {"CMAKE_CXX_COMPILER"}


@pytest.mark.parametrize(
    ("variants", "expected"),
    [
        ("", {"BACKEND": "OpenMP", "PRECISION": "double", "BUILD_BENCHMARKS": "ON", "BUILD_TESTS": "OFF"}),
        ("~openmp precision=float", {"BACKEND": "Serial", "PRECISION": "float"}),
        (f"+openmp {GPU}", {"BACKEND": "CUDA"}),
        (f"~openmp {GPU}", {"BACKEND": "CUDA"}),
        ("+tests ~benchmarks", {"BUILD_BENCHMARKS": "OFF", "BUILD_TESTS": "ON"}),
    ],
)
def test_variants_reach_cmake(variants: str, expected: dict[str, str]) -> None:
    options = options_for(variants)
    assert {name: options[f"DASHI_{name}"] for name in expected} == expected
    assert ("CMAKE_CXX_COMPILER" in options) == ("+cuda" in variants)


@pytest.mark.parametrize(
    ("variants", "kokkos", "kernels"),
    [
        ("+openmp", "+openmp ~cuda", "+openmp"),
        ("~openmp", "+serial ~openmp ~cuda", "+serial"),
        (f"~openmp {GPU}", f"+serial ~openmp {GPU} +wrapper +cuda_constexpr", f"+serial {GPU}"),
        ("+cuda cuda_arch=80", "+openmp +cuda cuda_arch=80 +wrapper +cuda_constexpr", "+openmp +cuda cuda_arch=80"),
    ],
)
def test_variants_reach_kokkos(variants: str, kokkos: str, kernels: str) -> None:
    dependencies = RECIPE.dependencies(variants)
    assert dependencies["kokkos"].variants == Spec.parse(f"{kokkos} cxxstd=20 ~rocm ~sycl").variants
    assert dependencies["kokkos-kernels"].variants == Spec.parse(kernels).variants


@pytest.mark.parametrize(
    ("variants", "reason"), [("+cuda", "cuda_arch"), ("+tests ~python", "Python"), ("precision=half", "no variant")]
)
def test_impossible_variants_are_refused(variants: str, reason: str) -> None:
    with pytest.raises(ValueError, match=reason):
        RECIPE.resolve(variants)


@pytest.mark.parametrize(
    ("variants", "folders"),
    [("~benchmarks ~python", []), ("+benchmarks", ["perf_tests"]), ("~benchmarks +tests", ["unit_tests"])],
)
def test_dependencies_are_those_that_cmake_finds(variants: str, folders: list[str]) -> None:
    code = cmake_code("core", "physics", "apps", *folders)
    needed = packages_found_by(code)
    needed["cmake"] = re.findall(r"cmake_minimum_required\(VERSION ([\d.]+)", code)[0]
    needed["kokkos"] = re.findall(r"Kokkos_VERSION VERSION_LESS ([\d.]+)", code)[0]
    needed |= dict.fromkeys(re.findall(r"project\(dashi .* LANGUAGES ([^)]+)", code)[0].lower().split(), "")
    declared = {name: spec for name, spec in RECIPE.dependencies(variants).items() if not name.startswith("py")}
    assert declared.keys() == needed.keys()
    for name, version in needed.items():
        assert as_numbers(least_version(declared[name])) >= as_numbers(version), name
    assert declared["hdf5"].satisfies("+mpi")


def test_python_dependencies_are_those_of_the_package() -> None:
    lists = " ".join(re.findall(r"^(?:requires|dependencies) = \[(.*?)\]", PYPROJECT, flags=re.MULTILINE | re.DOTALL))
    needed = {f"py-{name}": version for name, version in re.findall(r'"([\w-]+)(?:>=([\d.]+))?', lists)}
    needed |= {"python": re.findall(r'requires-python = ">=([\d.]+)"', PYPROJECT)[0], "py-pip": ""}
    added = RECIPE.dependencies("+python").keys() - RECIPE.dependencies("~python").keys()
    assert {name: least_version(RECIPE.dependencies("+python")[name]) for name in added} == needed


def test_cmake_and_the_python_package_have_one_version() -> None:
    (version,) = re.findall(r"project\(dashi VERSION (\S+)", cmake_code())
    assert f'\nversion = "{version}"\n' in PYPROJECT
