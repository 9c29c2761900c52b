"""The C++ files of a source tree, and what they include."""

import re
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


def cpp_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in ("*.cpp", "*.hpp", "*.hpp.in") for path in folder.rglob(pattern))


def code_of(path: Path) -> str:
    """The file without its comments."""
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


def includes_of(path: Path) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', code_of(path), flags=re.MULTILINE)
