"""What the package raises when a file or a request is at fault."""

import difflib
from collections.abc import Sequence


class DashiError(Exception):
    """The message names the file and the cause."""


def unknown_name(where: object, kind: str, name: str, known: Sequence[str]) -> DashiError:
    nearest = difflib.get_close_matches(name, known, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return DashiError(f"{where} has no {kind} '{name}'.{hint} It has: {', '.join(known)}")
