"""Every link between the manual's pages, and every source path that they quote, leads somewhere."""

import re
from pathlib import Path

import pytest

from sources import REPOSITORY

PAGES = sorted([REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")])


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link: str, page: Path) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths(page: Path) -> None:
    text = page.read_text()
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL))
    assert [link for link in links if not leads_somewhere(link, page)] == []
    paths = re.findall(r"\b(?:core|physics|apps|cmake|\w+_tests)/[\w/]+\.(?:[ch]pp|py|sh|yaml)\b", text)
    assert [path for path in paths if "/data/" not in path and not (REPOSITORY / path).exists()] == []
