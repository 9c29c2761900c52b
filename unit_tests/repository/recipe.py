"""Reads the Spack recipe without Spack, through stand-ins for the few parts of Spack that it uses.

As a command, it prints the CMake options that the recipe gives for some variants: recipe.py '~openmp precision=float'
"""

import contextlib
import re
import runpy
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import SimpleNamespace
from unittest import mock

import yaml

from sources import REPOSITORY

ENVIRONMENT = yaml.safe_load((REPOSITORY / "spack.yaml").read_text())["spack"]
FOLDER = REPOSITORY / ENVIRONMENT["repos"]["dashi"]

Variants = dict[str, bool | str]


@dataclass
class Spec:
    """A spec such as `kokkos@4.6: +openmp cxxstd=20`. Of Spack's syntax, it knows no more than that."""

    name: str = ""
    versions: str = ""
    variants: Variants = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "Spec":
        spec = cls()
        for word in text.split():
            if match := re.fullmatch(r"([+~])(\w+)", word):
                spec.variants[match[2]] = match[1] == "+"
            elif match := re.fullmatch(r"(\w+)=(\w+)", word):
                spec.variants[match[1]] = match[2]
            elif not spec.name and (match := re.fullmatch(r"(%?[\w-]+)(?:@([\w.:]+))?", word)):
                spec.name, spec.versions = match[1], match[2] or ""
            else:
                raise ValueError(f"cannot read '{word}' in the spec '{text}'")
        return spec

    def satisfies(self, text: str) -> bool:
        """Naming a variant that this spec lacks raises; a condition on a compiler never holds."""
        other = Spec.parse(text)
        return not other.name and all(self.variants[name] == value for name, value in other.variants.items())

    def __getitem__(self, name: str) -> SimpleNamespace:
        return {"python": SimpleNamespace(command=SimpleNamespace(path=sys.executable))}[name]


class CMakePackage:
    spec: Spec

    def __getitem__(self, name: str) -> SimpleNamespace:
        return {"kokkos": SimpleNamespace(kokkos_cxx="nvcc_wrapper")}[name]

    def define(self, option: str, value: bool | str) -> str:
        return f"-D{option}={({True: 'ON', False: 'OFF'}).get(value, value)}"

    def define_from_variant(self, option: str, variant: str) -> str:
        return self.define(option, self.spec.variants[variant])


class CudaPackage:
    cuda_arch_values = ("80", "90")


class Recipe:
    """What the recipe declares. The methods up to `when` stand in for Spack's directives."""

    def __init__(self) -> None:
        self.defaults: Variants = {"cuda": False, "cuda_arch": "none"}
        self.values = {"cuda": (False, True), "cuda_arch": ("none", *CudaPackage.cuda_arch_values)}
        self.versions: list[str] = []
        self._dependencies: list[tuple[str, list[str]]] = []
        self._conflicts: list[tuple[str, list[str]]] = []
        self._conditions: list[str] = []
        directives = SimpleNamespace(
            **{name: getattr(self, name) for name in ("version", "variant", "depends_on", "conflicts", "when")},
            extends=self.depends_on,
            **{name: mock.Mock() for name in ("license", "run_after", "working_dir")},
        )
        modules = {
            "spack.package": directives,
            "spack_repo.builtin.build_systems.cmake": SimpleNamespace(CMakePackage=CMakePackage),
            "spack_repo.builtin.build_systems.cuda": SimpleNamespace(CudaPackage=CudaPackage),
            "spack_repo.builtin.build_systems.python": SimpleNamespace(PythonPipBuilder=None),
        }
        with mock.patch.dict(sys.modules, modules):
            self.package = runpy.run_path(str(FOLDER / "packages/dashi/package.py"))["Dashi"]

    def version(self, name: str, *, branch: str) -> None:
        self.versions.append(name)

    def variant(self, name: str, *, default: bool | str, description: str, values: tuple = (False, True)) -> None:
        self.defaults[name], self.values[name] = default, values

    def depends_on(self, spec: str, *, when: str = "", type: str | tuple[str, ...] = ()) -> None:
        self._dependencies.append((spec, [*self._conditions, when]))

    def conflicts(self, spec: str, *, when: str = "", msg: str) -> None:
        self._conflicts.append((msg, [*self._conditions, when, spec]))

    @contextlib.contextmanager
    def when(self, condition: str) -> Iterator[None]:
        self._conditions.append(condition)
        yield
        self._conditions.pop()

    def resolve(self, text: str) -> Spec:
        """These variants, and the defaults of the rest. Raises if the recipe refuses them."""
        spec = Spec("dashi", variants=self.defaults | Spec.parse(text).variants)
        for name, value in spec.variants.items():
            if value not in self.values.get(name, ()):
                raise ValueError(f"the recipe has no variant {name}={value}")
        for message, conditions in self._conflicts:
            if all(map(spec.satisfies, conditions)):
                raise ValueError(message)
        return spec

    def dependencies(self, text: str) -> dict[str, Spec]:
        """All that is asked of each dependency. Raises if two demands contradict each other."""
        spec = self.resolve(text)
        merged: dict[str, Spec] = {}
        for demand in (Spec.parse(each) for each, when in self._dependencies if all(map(spec.satisfies, when))):
            whole = merged.setdefault(demand.name, demand)
            whole.versions = whole.versions or demand.versions
            for name, value in demand.variants.items():
                if whole.variants.setdefault(name, value) != value:
                    raise ValueError(f"{text} asks for two values of {demand.name}'s {name}")
        return merged

    def cmake_args(self, text: str) -> list[str]:
        package = self.package()
        package.spec = self.resolve(text)
        return package.cmake_args()


if __name__ == "__main__":
    try:
        print(*Recipe().cmake_args(" ".join(sys.argv[1:])), sep="\n")
    except ValueError as error:
        sys.exit(f"recipe.py: {error}")
