"""The flags that make a command's exit status a gate for CI."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

from tautau.cli.flags import Flags, among, flag
from tautau.cli.settings import listed
from tautau.errors import InputError

Check = Callable[[Path], list[dict[str, Any]]]
"""Gives the outcome of each gate on a run."""


class Gates:
    fail_under: Annotated[
        float | None, flag("CI", "Exit with 1 if the score is lower.", min=0, max=1)
    ] = None
    must_pass: Annotated[
        list[str] | None,
        flag("CI", "Tasks that must pass in every trial. * matches any text.", metavar="ID,..."),
    ] = None
    baseline: Annotated[
        Path | None, flag("CI", "Exit with 1 if it is worse than that run.", metavar="RUN")
    ] = None
    max_regressions: Annotated[
        int | None, flag("CI", "Tasks that may go from passing to failing.", metavar="N", min=0)
    ] = None
    junit: Annotated[Path | None, flag("CI", "Write JUnit XML there.", metavar="FILE")] = None
    reveal: Annotated[
        bool, flag("CI", "Name and quote a private run's tasks in that file.", "--reveal")
    ] = False


def gates_in(flags: Flags) -> list[str]:
    """A command that does not end in one run must refuse them: a gate must not pass unseen."""
    return [name for name in among(Gates, flags) if name != "reveal"]


@contextmanager
def gated(flags: Flags) -> Iterator[Check | None]:
    """What can be wrong with the flags is found before any work is paid for."""
    if not gates_in(flags):
        yield None
        return
    from tautau.evaluation import gates
    from tautau.evaluation.sharing import is_private, write_file
    from tautau.formats.reading import open_run

    least, baseline, junit = flags["fail_under"], flags["baseline"], flags["junit"]
    if flags["max_regressions"] is not None and not baseline:
        raise InputError("--max-regressions counts against --baseline RUN, which is not given.")
    if math.isnan(least or 0):
        raise InputError("--fail-under: give a score from 0 to 1.")
    if flags["must_pass"] and not listed(flags["must_pass"]):  # as from an unset variable
        raise InputError("--must-pass names no task.")
    if junit and junit.is_dir():
        raise InputError(f"--junit: {junit} is a folder. Name a file.")

    def check(run: Path) -> list[dict[str, Any]]:
        wanted = gates.Gates(least, listed(flags["must_pass"]), before, flags["max_regressions"])
        with open_run(run) as store:
            found = wanted.check(store)
            if junit:
                sealed = is_private(store) and not flags["reveal"]
                write_file(junit, gates.junit(store, found, sealed))
        return found

    with open_run(baseline) if baseline else nullcontext() as before:
        yield check
