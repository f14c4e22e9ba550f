"""Says which positions a patch moved, in as few words as will do."""

from collections.abc import Hashable, Sequence

Shift = list[str]
"""Old positions and their new ones: ["p6..p90", "p7..p91"]."""


def shifted(prefix: str, old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Shift]:
    """Compare two sequences of identities, such as those of "p" or "t2/r"."""
    now = {identity: number for number, identity in enumerate(new, 1)}
    runs: list[list[int]] = []
    for number, identity in enumerate(old, 1):
        if delta := now.get(identity, number) - number:
            if runs and runs[-1][1:] == [number - 1, delta]:
                runs[-1][1] = number
            else:
                runs.append([number, number, delta])
    return [
        [_span(prefix, first, last), _span(prefix, first + delta, last + delta)]
        for first, last, delta in runs
    ]


def _span(prefix: str, first: int, last: int) -> str:
    return f"{prefix}{first}" + (f"..{prefix.rpartition('/')[2]}{last}" if last > first else "")
