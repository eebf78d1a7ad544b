"""Commands for other programs: serve, and tasks for Harbor."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tautau.cli import flags as o
from tautau.cli.flags import among, only, takes
from tautau.cli.printing import say, show
from tautau.cli.settings import given_flags, settings_from


@takes(only(o.Places, "data_dir"), o.Models, only(o.Limits, "max_steps"))
def serve(
    domain: Annotated[
        str, Option("--domain", "-d", help="Such as retail or shop@7; shop alone is endless.")
    ] = "shop@7",
    host: Annotated[str, o.flag("Server", "Any but loopback needs TAUTAU_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, o.flag("Server", "0 takes a free one.", min=0, max=65535)] = 8470,
    expire_after: Annotated[
        float, o.flag("Server", "Seconds for which an unused episode lasts.", min=0.1)
    ] = 1800,
    max_episodes: Annotated[int, o.flag("Server", "Episodes open at once.", min=1)] = 10_000,
    stdio: Annotated[
        bool, o.flag("Server", "One episode, over MCP on standard input and output.", "--stdio")
    ] = False,
    task_id: Annotated[str | None, o.flag("Tasks", "For --stdio. Default: one is drawn.")] = None,
    task_split_name: Annotated[str | None, o.flag("Tasks", "The split to draw from.")] = None,
    hold_out: Annotated[
        list[str] | None, o.flag("Tasks", "A business or intent for the test split alone.")
    ] = None,
    solo: Annotated[bool, o.flag("Tasks", "A ticket, and no customer.", "--solo")] = False,
    tools_only: Annotated[
        bool, o.flag("Tasks", "No customer: the caller has its own.", "--tools-only")
    ] = False,
    out: Annotated[Path | None, Option(help="Keep the episodes there, as a run.")] = None,
    **flags: Any,
) -> None:
    """Serve episodes over HTTP, and their tools over MCP."""
    import asyncio

    from tautau.adapters import server
    from tautau.adapters.episodes import AsyncEpisodes
    from tautau.adapters.stdio import serve_stdio
    from tautau.cli.progress import Display, watch
    from tautau.domains.registry import OFFICIAL
    from tautau.errors import InputError

    token = os.environ.get(server.TOKEN, "").strip() or None
    if not stdio:
        server.require_token(host, token)
    if task_id and not stdio:
        raise InputError("--task-id is for --stdio. Over HTTP each episode names its own.")
    if domain.strip().lower() in OFFICIAL and not (flags["user_llm"] or solo or tools_only):
        say("No --user-llm is given, so there are tools and no customer.")
        tools_only = True
    options = given_flags(flags | {"solo": solo, "tools_only": tools_only, "out": out})
    source = AsyncEpisodes(domain, split=task_split_name, hold_out=hold_out or (), **options)

    async def work(progress: Display) -> None:
        if stdio:
            step = await serve_stdio(source, task_id)
            why = f" ({step.failure.message})" if step.failure else ""
            progress.say(f"The episode has ended ({step.ended}). Reward: {step.reward}{why}")
            return
        async with server.serving(source, host, port, token, expire_after, max_episodes) as address:
            print(address, flush=True)
            progress.say("That page describes the API. Ctrl-C stops it.")
            try:
                await asyncio.Future()
            except asyncio.CancelledError:  # for a server, this is the usual end
                progress.say("Stopped.")

    watch(work)


@takes(
    o.Places,
    o.Levers,
    only(o.Tasks, "num_tasks num_trials"),
    o.Models,
    without="out as_json evidence_llm stakeholders drift gaps rounds",
)
def harbor(
    names: Annotated[
        list[str], Argument(metavar="ENGAGEMENT...", help="Engagements, or a whole suite.")
    ],
    out: Annotated[Path, Option(help="Each gets a task's folder in there.")],
    build_seconds: Annotated[float, o.flag("Builder", "Its time limit.", min=1)] = 28800,
    **flags: Any,
) -> None:
    """Write engagements as Harbor tasks."""
    from tautau.adapters.harbor.export import export

    chosen = settings_from(flags, "").model_dump(include=set(flags))
    tasks = export(names, out, among(o.Levers, flags), build_seconds, **chosen)
    show(f"Wrote {task}" for task in tasks)
