"""docs/configuration.md ends with the keys exactly as the programs print them."""

import os

from harness import REPOSITORY, Program

PAGE = REPOSITORY / "docs" / "configuration.md"
END_OF_PROSE = "-->\n\n"


def test_the_reference_is_current(mhd: Program, bssn: Program) -> None:
    sections: list[str] = []
    for program in (mhd, bssn):
        for section in program(None, "--markdown", out=None).stdout.split("## ")[1:]:
            if section not in sections:
                sections.append(section)
    reference = "\n\n".join("## " + section.strip() for section in sections) + "\n"
    prose = PAGE.read_text().partition(END_OF_PROSE)[0] + END_OF_PROSE
    if os.environ.get("DASHI_UPDATE_DOCS"):
        PAGE.write_text(prose + reference)
    assert PAGE.read_text() == prose + reference, "run this test with DASHI_UPDATE_DOCS=1"
