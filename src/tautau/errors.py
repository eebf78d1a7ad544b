"""The errors that tautau raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class TautauError(Exception):
    """The base of every error whose message is meant for the user."""


class InputError(TautauError):
    """A flag, file or setting is wrong. The message says which, and what to do."""


class DiskError(TautauError):
    """A write failed, as on a full disk."""

    def __init__(self, place: object, cause: object) -> None:
        super().__init__(
            f"Cannot write to {place}: {cause}. What was stored before is kept. Make room, and "
            "go on with `tautau resume`."
        )


class Ungradable(TautauError):
    """A conversation has no verdict. This is never the same as a score of 0."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest that is."""
    names = list(known)
    by_lower = {known_name.lower(): known_name for known_name in names}
    near = get_close_matches(name.lower(), by_lower, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower[near[0]]!r}?" if near else ""
    listed = ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")
    return InputError(f"Unknown {what} {name!r}.{hint} Choices: {listed or 'none'}.")
