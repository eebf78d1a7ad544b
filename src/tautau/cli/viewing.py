"""Commands that show runs: view and leaderboard."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tautau.cli import flags as o
from tautau.cli.printing import inert, show, show_json
from tautau.errors import InputError

Roots = Annotated[
    list[Path] | None,
    Argument(metavar="[RUN]...", help="Runs, folders of runs or results files. Default: runs/."),
]


def view(
    runs: Roots = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Default: 8642 if it is free.")
    ] = None,
    browser: Annotated[bool, Option("--open/--no-open", help="Open it in a browser.")] = True,
    shown: Annotated[
        str | None,
        Option("--show", metavar="TASK|failed", help="Print one conversation here instead."),
    ] = None,
    trial: Annotated[int | None, Option(min=0, help="Which of that task's trials.")] = None,
) -> None:
    """Look at runs in a browser: conversations, diffs, facts, evidence and builds."""
    if shown is not None:
        return _print(runs or [], shown, trial)
    if trial is not None:
        raise InputError("--trial goes with --show TASK.")
    import asyncio

    if not runs and not Path("runs").is_dir():
        raise InputError("There is no runs/ here. Name a run, or make some with `tautau demo`.")
    asyncio.run(_serve(runs or [Path("runs")], port, browser))
    return None


async def _serve(roots: list[Path], port: int | None, browser: bool) -> None:
    import asyncio
    import os
    import signal
    import sys
    import webbrowser

    from tautau.viewer.html import address
    from tautau.viewer.library import Library
    from tautau.viewer.server import serving

    library = Library(roots)
    found, stop = library.scan(), asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(each, stop.set)
    async with serving(library, port) as origin:
        url = origin + (address(found[0].name) if len(found) == 1 else "/")
        print(f"The viewer is at {url}\nCtrl-C stops it.", flush=True)
        # With no display, Python would take the terminal over with a text browser.
        has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if browser and has_display and sys.stdout.isatty():
            await asyncio.to_thread(webbrowser.open, url)
        await stop.wait()


def _print(runs: list[Path], task: str, trial: int | None) -> None:
    from rich.console import Console

    from tautau.formats.reading import open_run
    from tautau.viewer.terminal import conversation, first_of

    if len(runs) != 1:
        raise InputError("--show prints a conversation of one run. Name that run.")
    with open_run(runs[0]) as store:
        Console().print(*conversation(store, first_of(store, task, trial), inert), sep="\n")


def leaderboard(
    runs: Roots = None,
    out: Annotated[Path, Option(help="The folder for its two files.")] = Path("leaderboard"),
    title: Annotated[str, Option(help="The page's heading.")] = "Leaderboard",
    as_json: o.AsJson = False,
) -> None:
    """Rank runs on a static page, with intervals. Every figure is worked out from the runs."""
    from tautau.viewer.leaderboard import write_leaderboard
    from tautau.viewer.library import Library

    board = write_leaderboard(Library(runs or [Path("runs")]), out, title)
    if as_json:
        return show_json(board)
    show(f"Left out {each['run']}: {each['why']}" for each in board["left_out"])
    return show([f"Wrote {out / 'index.html'} and {out / 'leaderboard.json'}"])
