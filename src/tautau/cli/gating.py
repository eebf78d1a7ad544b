"""The flags that make a command's exit status a gate for CI."""

from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any

import typer

from tautau.cli.extending import Command
from tautau.cli.options import flag
from tautau.errors import InputError

Check = Callable[[Path], list[dict[str, Any]]]
_pending: ContextVar[Check | None] = ContextVar("gates", default=None)


def gated(
    command: Command,
    flags: dict[str, Any],
    fail_under: Annotated[
        float | None, flag("CI", "Exit with 1 if the score is lower.", min=0, max=1)
    ] = None,
    must_pass: Annotated[
        list[str] | None,
        flag("CI", "Tasks that must pass in every trial. * matches any text.", metavar="ID,..."),
    ] = None,
    baseline: Annotated[
        Path | None, flag("CI", "Exit with 1 if it is worse than that run.", metavar="RUN")
    ] = None,
    max_regressions: Annotated[
        int | None, flag("CI", "Tasks that may go from passing to failing.", metavar="N", min=0)
    ] = None,
    junit: Annotated[Path | None, flag("CI", "Write JUnit XML there.", metavar="FILE")] = None,
    reveal: Annotated[
        bool, flag("CI", "Name and quote a private run's tasks in that file.", "--reveal")
    ] = False,
) -> None:
    """What can be wrong with the flags is found before any work is paid for."""
    if (fail_under, must_pass, baseline, max_regressions, junit) == (None,) * 5:
        command(**flags)
        return
    from tautau.evaluation import gates
    from tautau.evaluation.sharing import is_private, write_file
    from tautau.formats.reading import open_run

    if max_regressions is not None and not baseline:
        raise InputError("--max-regressions counts against --baseline RUN, which is not given.")
    if fail_under != fail_under:
        raise InputError("--fail-under: give a score from 0 to 1.")
    if flags.get("shown") or (flags.get("builds") or 1) > 1:
        raise InputError("The CI flags judge one run's figures: drop --show or --builds.")
    if junit and junit.is_dir():
        raise InputError(f"--junit: {junit} is a folder. Name a file.")
    patterns = [part.strip() for given in must_pass or () for part in given.split(",")]

    def check(run: Path) -> list[dict[str, Any]]:
        with open_run(run) as store:
            found = wanted.check(store)
            if junit:
                write_file(junit, gates.junit(store, found, is_private(store) and not reveal))
        return found

    with ExitStack() as stack:
        before = stack.enter_context(open_run(baseline)) if baseline else None
        wanted = gates.Gates(fail_under, list(filter(None, patterns)), before, max_regressions)
        stack.callback(_pending.reset, _pending.set(check))
        try:
            command(**flags)
        except typer.Exit as end:
            if end.exit_code or not _pending.get():
                raise
        if _pending.get():  # a gate that was never looked at must not pass
            raise InputError("The CI flags judge one run, and this command did not end in one.")


def with_gates(figures: dict[str, Any]) -> dict[str, Any]:
    """A report, with the outcome of each gate that the command was given."""
    if not (check := _pending.get()):
        return figures
    _pending.set(None)
    return figures | {"gates": check(Path(figures["run"]))}
