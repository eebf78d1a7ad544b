"""Picking a sandbox."""

from collections.abc import Sequence
from pathlib import Path

from tautau.errors import InputError, unknown
from tautau.sandbox import bubblewrap
from tautau.sandbox.base import Sandbox
from tautau.sandbox.unsealed import Unsealed

CHOICES = ("auto", "bubblewrap", "none")


def choose(name: str, hidden: Sequence[Path], own_code: bool = False) -> Sandbox:
    """`auto` falls back to no sandbox only for tautau's own code."""
    if name not in CHOICES:
        raise unknown("sandbox", name, CHOICES)
    if name == "none":
        return Unsealed()
    trouble = bubblewrap.trouble()
    if trouble is None:
        return bubblewrap.Bubblewrap(hidden)
    if own_code and name == "auto":
        return Unsealed()
    raise InputError(
        f"Outside code runs only in a sandbox, and {trouble}. Mend that, or pass --sandbox none "
        "to run it with your own files and network in its reach."
    )
