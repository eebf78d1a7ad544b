"""Commands for engagements: kit, build, ablate, score and the demo."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import tautau
from tautau.cli import flags as o
from tautau.cli import studies, suites
from tautau.cli.flags import flag, only, takes
from tautau.cli.gating import Gates, gated
from tautau.cli.looking import conclude, conversation_lines, figures_of
from tautau.cli.printing import figure, say, show, table
from tautau.cli.settings import (
    engagement_from,
    from_flags,
    listed,
    order_from,
    refuse_private_shard,
)
from tautau.cli.voice import Voice, with_voice


class Named:
    name: Annotated[
        str,
        Argument(
            metavar="ENGAGEMENT",
            help="A name (shop-03), a domain (shop@7, retail), a TOML file or a run.",
        ),
    ]


class Builder:
    builder: Annotated[str, Option(help="See `tautau list builders`.")]
    builder_args: Annotated[str | None, flag("Builder", "Its own settings.", metavar="JSON")] = None
    builder_llm: Annotated[str | None, flag("Builder", "The model that drives it.")] = None
    builder_llm_args: Annotated[
        str | None, flag("Builder", "That model's settings.", metavar="JSON")
    ] = None
    build_seconds: Annotated[float, flag("Builder", "Its time limit.")] = 28800
    builder_effort: Annotated[str | None, flag("Builder", "That model's reasoning effort.")] = None
    brief: Annotated[Path | None, flag("Builder", "A file to add to its brief.")] = None
    max_build_cost: Annotated[float | None, flag("Builder", "Dollars that it may spend.")] = None
    build_cpus: Annotated[int, flag("Builder", "CPUs that it may use.")] = 2
    build_memory: Annotated[float, flag("Builder", "Its memory, in GiB.")] = 4
    builds: Annotated[
        int, flag("Builder", "Build so many times, and split the variance.", min=1, max=1000)
    ] = 1


class Client:
    client_llm: Annotated[str | None, flag("Models", "The client. Default: offline.")] = None
    client_llm_args: o.LlmArgs = None
    scripted: Annotated[
        bool, flag("Models", "Score a paid build with scripted customers.", "--scripted")
    ] = False


class Sealed:
    plain: Annotated[
        bool, flag("Models", "Scripted customers send text and no data.", "--plain")
    ] = False
    sandbox: Annotated[str, flag("Limits", "auto, bubblewrap, podman, docker or none.")] = "auto"
    turn_seconds: Annotated[float, flag("Limits", "A submission's own time for one turn.")] = 60
    max_concurrency: o.Concurrency = 8


_SCORING = (o.Places, o.Levers, o.Tasks, o.Models, o.Limits, o.Pace, Sealed)


@takes(
    Named, only(o.Places, "data_dir"), o.Levers, only(o.Models, "user_llm"), only(Sealed, "plain")
)
def kit(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")], **flags: Any
) -> None:
    """Write an engagement's kit, to look at or to build from yourself."""
    engagement, settings, _ = engagement_from(flags)
    import asyncio

    from tautau.engagement.kit.evidence import prepare
    from tautau.engagement.kit.layout import lay_out
    from tautau.engagement.levers import Levers
    from tautau.runs.store import require_free

    domain = tautau.load_domain(settings.domain, data_dir=settings.data_dir)
    levers = Levers(engagement, domain)

    async def reword() -> None:
        async with settings.connect() as client:
            await prepare(levers, client, say)

    if engagement.evidence_llm:
        require_free(folder)  # before anything is paid for
        asyncio.run(reword())
    lay_out(folder, levers, domain.samples(), settings, say=say)
    print(f"The kit is in {folder}. Start with its README.md.")
    if flags["name"].lower().endswith("@private"):
        print("Its seed is not kept. To be scored on one, use `build --builder external`.")


@takes(Named, Builder, *_SCORING, Client, Gates, suites.Suite)
def build(**flags: Any) -> None:
    """Give a builder the kit, let it build an agent, and score that agent under seal.

    `tautau build suite` does so for each engagement of the suite."""
    if suites.is_suite(flags["name"]):
        suites.build(flags)
    suites.refuse_its_flags(flags)
    if flags["builds"] > 1:
        studies.conduct(flags, None)
    with gated(flags) as gates:
        conclude(_build(flags), flags["as_json"], gates)


def _build(flags: o.Flags) -> Path:
    from tautau.cli.progress import watch
    from tautau.engagement.building.build import build
    from tautau.engagement.scoring.score import Seal

    engagement, settings, _ = engagement_from(flags)
    order, seal = order_from(flags), from_flags(Seal, flags)
    return watch(partial(build, engagement, order, settings, seal, flags["out"]))


@takes(Named, Builder, *_SCORING, Client)
def ablate(
    lever: Annotated[
        list[str] | None, flag("Levers", "Turn off only these.", metavar="NAME,...")
    ] = None,
    **flags: Any,
) -> None:
    """Build an engagement as it is, and again with each of its levers turned off in turn."""
    studies.conduct(flags, listed(lever))


@takes(Named, *_SCORING, o.Share, Voice, Gates, without="bundle filler evidence_llm describe_media")
def score(
    submission: Annotated[Path, Argument(metavar="SUBMISSION_DIR", help="A folder with agent.py.")],
    **flags: Any,
) -> None:
    """Score a submission under seal."""
    from tautau.cli.progress import watch
    from tautau.engagement.scoring.score import Seal, score

    refuse_private_shard(flags["name"], flags["shard"])
    engagement, settings, earlier = engagement_from(with_voice(flags))
    given = engagement, submission, settings, from_flags(Seal, flags), flags["out"]
    with gated(flags) as gates:
        run = watch(partial(score, *given, earlier.operation_enabled, round=earlier.round))
        conclude(run, flags["as_json"], gates)


def demo(out: o.Out = None, num_tasks: o.NumTasks = None) -> None:
    """Score three built-in builders on shop@7, and show one failure. It needs no key."""
    from tautau.engagement.builders.registry import BUILDERS
    from tautau.evaluation.run import new_folder

    folder = new_folder(out, "demo")
    rows, whole = [("Builder", "Score", "Passed", "What it is")], True
    for builder in ("reference", "stranger", "idle"):
        flags = {"name": "shop@7", "builder": builder, "out": folder / builder, "data_dir": None}
        figures = figures_of(
            _build({**flags, "num_tasks": num_tasks, "max_concurrency": Sealed.max_concurrency})
        )
        counts, score = figures["conversations"], figures["score"]
        whole &= counts["graded"] == counts["planned"]
        passed = f"{counts['passed']}/{counts['planned']}"
        rows.append((builder, figure(score), passed, BUILDERS[builder].about))
    show(
        [
            "",
            "One of the stranger's failures:",
            "",
            *conversation_lines(folder / "stranger", "failed"),
        ]
    )
    show(["", "Policy recovery on shop@7, with scripted customers:", "", *table(rows)])
    show(["", f"Each kit, submission and conversation is kept under {folder}."])
    raise Exit(0 if whole else 1)
