"""The commands. Each imports its work when it runs, so that `--help` is quick."""

import atexit
import copy
import gc
import resource
import sys
from contextlib import suppress
from typing import Any

import typer
from typer.core import TyperCommand

from tautau.cli import (
    building,
    data,
    explaining,
    harnesses,
    looking,
    results,
    retrieval,
    running,
    serving,
    starting,
    viewing,
)
from tautau.cli.printing import say
from tautau.errors import InputError, TautauError, described

OPEN_FILES = 2**16


class _Command(TyperCommand):
    """Plain help that cuts nothing short, with the flags in their groups."""

    def get_short_help_str(self, limit: int = 45) -> str:
        return (self.help or "").partition("\n\n")[0]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for param in self.get_params(ctx):
            if record := param.get_help_record(ctx):
                usual = f"{param.param_type_name.title()}s"
                groups.setdefault(getattr(param, "rich_help_panel", "") or usual, []).append(record)
        for title, records in groups.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


app = typer.Typer(
    help="Build customer-service agents from a business's records, and score them under seal.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,  # its tables cut long flags short, and then they cannot be copied
    pretty_exceptions_enable=False,  # rich tracebacks can show local variables, and so keys
)
for command in (
    building.demo,
    building.build,
    building.score,
    building.kit,
    running.run,
    running.resume,
    running.play,
    results.merge,
    results.regrade,
    results.review,
    results.export,
    looking.report,
    explaining.why,
    explaining.compare,
    explaining.analyze,
    building.ablate,
    viewing.view,
    viewing.leaderboard,
    looking.check,
    retrieval.retrieval,
    serving.serve,
    serving.harbor,
    starting.new,
    starting.doctor,
    looking.intro,
):
    app.command()(command)
app.command("list")(looking.list_)
app.add_typer(harnesses.app, name="harness")
app.add_typer(data.app, name="data")
app.add_typer(results.submit, name="submit")
# tau2's names
app.command("evaluate-trajs", hidden=True)(results.regrade)
app.command("check-data", hidden=True)(data.check)
for group in (app, harnesses.app, data.app, results.submit):
    for registered in group.registered_commands:
        registered.cls = _Command


@app.callback()
def _start(
    version: bool = typer.Option(
        False, "--version", help="Print the version.", is_eager=True, callback=looking.version
    ),
) -> None:
    from pathlib import Path

    from tautau.models.keys import load_env

    load_env(Path.cwd())


def spread(argv: list[str], flag: str = "--task-ids") -> list[str]:
    """tau2 writes `--task-ids 1 2 3`; Click wants the flag before each value."""
    spread_out: list[str] = []
    listing = False
    for word in argv:
        if word.startswith("-"):
            listing = word == flag
        elif listing and spread_out[-1] != flag:
            spread_out.append(flag)
        spread_out.append(word)
    return spread_out


def _make_room() -> None:
    # Most of what a command makes lasts as long as it does, so garbage is looked for less often.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # nor is any looked for at the end, when all goes anyway
    # Each conversation holds a socket, and many systems allow only 1,024 or 256 until asked.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _narrowed(word: str) -> typer.Typer:
    """With only the command that is named, since Typer reads every flag of each that it has."""
    named = [
        each
        for each in app.registered_commands
        if each.callback and word == (each.name or each.callback.__name__)
    ]
    narrow = copy.copy(app)
    if named:
        narrow.registered_commands, narrow.registered_groups = named, []
    return narrow


def main() -> None:
    _make_room()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a model may write what the terminal cannot show
            stream.reconfigure(errors="backslashreplace")
    try:
        _narrowed("".join(sys.argv[1:2]))(spread(sys.argv[1:]), prog_name="tautau")
    except TautauError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except Exception as error:
        from tautau.domains.own.finding import is_theirs

        if not is_theirs(error):
            raise
        say(f"Error: {described(error)}")
        sys.exit(2)
