"""Sizes well above real use. Past them comes a refusal; docs/sandbox.md lists the limits."""

from typing import Any

LONGEST_MESSAGE = 1_000_000  # characters
LONGEST_RESULT = 4_000_000  # characters of a tool's result
LARGEST_ARGUMENTS = 1_000_000  # characters and values in one call's arguments
DEEPEST = 32  # lists and objects inside one another
MOST_CALLS = 256  # in one message
PAST_LIMITS = f"larger than {LARGEST_ARGUMENTS:,} characters, or nested more than {DEEPEST} deep"


def exceeds(value: Any, largest: float = LARGEST_ARGUMENTS, deepest: int = DEEPEST) -> bool:
    """Whether JSON data is past the limits. It does not recurse, whatever the depth."""
    level, size = [value], 0
    for _ in range(deepest + 1):
        inner: list[Any] = []
        nests = False
        for part in level:
            if isinstance(part, str):
                size += len(part)
            elif isinstance(part, dict):
                inner += (*part, *part.values())
                nests = True
            elif isinstance(part, list | tuple):
                inner += part
                nests = True
            if size + len(inner) > largest:
                return True
        if not nests:
            return False
        level, size = inner, size + len(inner)
    return True
