"""The errors that tautau raises on purpose."""

import os
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

_OUR_OWN = ("typer", "click", "pydantic", "aiohttp")  # libraries that stand between our frames


class TautauError(Exception):
    """The base of every error whose message is meant for the user."""


class InputError(TautauError):
    """A flag, file or setting is wrong. The message says which, and what to do."""


class MissingExtra(InputError, ImportError):
    """The message names the install command."""


class DiskError(TautauError):
    """A write failed, as on a full disk."""

    def __init__(self, place: object, cause: object) -> None:
        super().__init__(
            f"Cannot write to {place}: {cause}. What was stored before is kept. Make room, and "
            "go on with `tautau resume`."
        )


class Ungradable(TautauError):
    """A conversation has no verdict. This is never the same as a score of 0."""


def some_of(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest that is."""
    names = list(known)
    by_lower = {known_name.lower(): known_name for known_name in names}
    near = get_close_matches(name.lower(), by_lower, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower[near[0]]!r}?" if near else ""
    return InputError(f"Unknown {what} {name!r}.{hint} Choices: {some_of(names) or 'none'}.")


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    """Around the imports that only an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f"in the checkout, run pip install '.[{extra}]'"
        raise MissingExtra(f"{what} cannot be used without {error.name}: {remedy}.") from None


def place_of(error: BaseException) -> tuple[str, int] | None:
    """The last file and line of a user's own that the error passed through. Failing that, of a
    package that is neither ours nor Python's."""
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        return error.filename, error.lineno or 1
    ours, pythons = (os.path.dirname(file) + os.sep for file in (__file__, os.__file__))
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    while places and not places[0][0].startswith(ours):  # whatever called us is not at fault
        del places[0]
    others = [place for place in places if not place[0].startswith((ours, "<"))]
    own = [p for p in others if "site-packages" not in p[0] and not p[0].startswith(pythons)]
    installed = [place for place in others if "site-packages" in place[0]]
    outside = [place for place in installed if not any(f"/{n}/" in place[0] for n in _OUR_OWN)]
    return own[-1] if own else outside[0] if outside else None


def described(error: BaseException) -> str:
    place = place_of(error)
    cause = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {cause}" + (f" ({place[0]}, line {place[1]})" if place else "")
