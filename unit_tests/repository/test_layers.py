"""Folders include each other only as the table in docs/architecture.md says, and only core/comm calls MPI."""

import graphlib
import re
import shutil
from pathlib import Path

import pytest

from sources import REPOSITORY, code_of, cpp_files, includes_of

PAGE = "docs/architecture.md"
TOP_FOLDERS = ("core", "physics", "apps")


def read_table(root: Path) -> dict[str, set[str]]:
    """Each folder's "Uses". There, `grid` is core/grid and `core` is all of core; libraries have no quotes."""
    section = (root / PAGE).read_text().partition("## Folders")[2].partition("\n## ")[0]
    rows = dict(re.findall(r"^\| `([^`]+)` \|.*\| ([^|]+) \|$", section, flags=re.MULTILINE))

    def meaning(name: str) -> set[str]:
        return {folder for folder in rows if name.strip("`") in folder.split("/")} or {name}

    return {folder: {used for name in uses.split(", ") for used in meaning(name)} for folder, uses in rows.items()}


def with_indirect_uses(table: dict[str, set[str]]) -> dict[str, set[str]]:
    """A folder may use whatever those it uses may. A cycle raises."""
    allowed: dict[str, set[str]] = {}
    for folder in graphlib.TopologicalSorter(table).static_order():
        allowed[folder] = {folder}.union(*(allowed[used] for used in table.get(folder, ())))
    return allowed


def folder_of(path: Path, root: Path) -> str:
    parts = path.resolve().relative_to(root.resolve()).parts
    return "/".join(parts[:2]) if parts[0] == "core" else parts[0]


def owner_of(include: str, source: Path, root: Path) -> str | None:
    """The folder or library that a header belongs to, if the table is concerned with it."""
    if re.match(r"Kokkos[A-Z]", include):
        return "Kokkos Kernels"
    if include.startswith("Kokkos_"):
        return "Kokkos"
    candidates = (source.parent / include, root / include.removeprefix("dashi/"))
    return next((folder_of(path, root) for path in candidates if path.is_file()), None)


def faults(root: Path) -> list[str]:
    table = read_table(root)
    allowed = with_indirect_uses(table)
    used: dict[str, set[str | None]] = {folder: set() for folder in table}
    found = []
    for source in (path for top in TOP_FOLDERS for path in cpp_files(root / top)):
        name, folder = source.relative_to(root), folder_of(source, root)
        if folder not in table:
            found.append(f"{name}: the table has no row for {folder}")
            continue
        for include in includes_of(source):
            owner = owner_of(include, source, root)
            used[folder].add(owner)
            if owner and owner not in allowed[folder]:
                found.append(f"{name}: {folder} may not use {owner}")
        if folder != "core/comm" and (call := re.search(r"\b(P?MPIX?_[A-Z][a-z]\w*)\s*\(", code_of(source))):
            found.append(f"{name}: only core/comm may call {call[1]}")
    # `physics` may use all of core without having to.
    for folder in table.keys() - {"physics"}:
        found += [f"{PAGE}: {folder} does not use {unused}" for unused in sorted(table[folder] - used[folder])]
    return found


def test_the_tree_keeps_to_the_table() -> None:
    assert faults(REPOSITORY) == []


@pytest.fixture
def tree(tmp_path: Path) -> Path:
    for path in [REPOSITORY / PAGE, *(path for top in TOP_FOLDERS for path in cpp_files(REPOSITORY / top))]:
        copy = tmp_path / path.relative_to(REPOSITORY)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return tmp_path


def test_each_kind_of_fault_is_found(tree: Path) -> None:
    planted = {
        "core/exec/up.hpp": ("#include <dashi/core/grid/grid.hpp>", "core/exec may not use core/grid"),
        "core/io/sideways.hpp": ('#include "../refine/hierarchy.hpp"', "core/io may not use core/refine"),
        "core/run/physics.hpp": ("#include <dashi/physics/mhd/state.hpp>", "core/run may not use physics"),
        "core/grid/blas.hpp": ("#include <KokkosBlas1_dot.hpp>", "core/grid may not use Kokkos Kernels"),
        "core/extra/new.hpp": ("", "the table has no row for core/extra"),
        "physics/mhd/wait.cpp": ("void f() { MPI_Barrier(comm); }", "only core/comm may call MPI_Barrier"),
    }
    before = faults(tree)
    for name, (text, _) in planted.items():
        (tree / name).parent.mkdir(exist_ok=True)
        (tree / name).write_text(text)
    assert set(faults(tree)) - set(before) == {f"{name}: {fault}" for name, (_, fault) in planted.items()}


def test_a_change_to_the_table_is_found(tree: Path) -> None:
    page = tree / PAGE
    page.write_text(re.sub(r"(\| `core/tensor` .*)`exec`", r"\1`reduce`", page.read_text()))
    assert f"{PAGE}: core/tensor does not use core/reduce" in faults(tree)
