"""Picking a sandbox."""

from collections.abc import Sequence
from pathlib import Path

from tautau.errors import InputError, unknown
from tautau.sandbox import bubblewrap
from tautau.sandbox.base import Sandbox, SandboxError
from tautau.sandbox.container import Container
from tautau.sandbox.engine import ENGINES
from tautau.sandbox.unsealed import Unsealed

SEALED = ("bubblewrap", *ENGINES)  # in the order that `auto` tries them
CHOICES = ("auto", *SEALED, "none")


def choose(name: str, hidden: Sequence[Path], own_code: bool = False) -> Sandbox:
    """For tautau's own code, `auto` pulls no image, and falls back to no sandbox."""
    if name not in CHOICES:
        raise unknown("sandbox", name, CHOICES)
    if name == "none":
        return Unsealed()
    is_optional = own_code and name == "auto"
    troubles = []
    for candidate in SEALED if name == "auto" else (name,):
        try:
            return _start(candidate, hidden, pull=not is_optional)
        except SandboxError as error:
            troubles.append(str(error))
    if is_optional:
        return Unsealed()
    mend = "one of those" if len(troubles) > 1 else "that"
    raise InputError(
        f"Outside code runs only in a sandbox, and {'; '.join(troubles)}. Mend {mend}, or pass "
        "--sandbox none to run it with your own files and network in its reach."
    )


def _start(name: str, hidden: Sequence[Path], pull: bool) -> Sandbox:
    if name in ENGINES:
        return Container(name, hidden, pull)
    if trouble := bubblewrap.trouble():
        raise SandboxError(trouble)
    return bubblewrap.Bubblewrap(hidden)
