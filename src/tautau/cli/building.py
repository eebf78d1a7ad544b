"""Commands for engagements: kit, build, score and the demo."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import tautau
from tautau.cli import options as o
from tautau.cli import scaling as s
from tautau.cli import suites
from tautau.cli.looking import conclude, conversation_lines, figures_of
from tautau.cli.printing import figure, show, table
from tautau.cli.voice import with_voice, with_voice_flags

if TYPE_CHECKING:
    from tautau.engagement.engagement import Earlier, Engagement
    from tautau.evaluation.settings import Settings

CONCURRENCY = 8


def levers_from(flags: dict[str, Any]) -> dict[str, Any]:
    from tautau.engagement.engagement import Engagement

    return {k: flags.get(k) for k in Engagement.model_fields if k not in ("version", "domain")}


def engagement_from(flags: dict[str, Any]) -> "tuple[Engagement, Settings, Earlier]":
    from tautau.engagement.building.live import without_traffic
    from tautau.engagement.engagement import resolve

    engagement, earlier = resolve(flags["name"], **levers_from(flags))
    settings = o.settings_from(flags, engagement.domain, data_dir=earlier.data_dir)
    return engagement, without_traffic(settings, engagement.live), earlier


def kit(
    name: o.EngagementName,
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    data_dir: o.DataDir = None,
    evidence: o.Evidence = None,
    bundle: o.Bundle = None,
    filler: o.Filler = None,
    evidence_llm: o.EvidenceLlm = None,
    describe_media: o.DescribeMedia = None,
    client_facts: o.ClientFacts = None,
    defects: o.Defects = None,
    withhold: o.Withhold = None,
    inherit: o.Inherit = None,
    menu: o.MenuFile = None,
    budget: o.Budget = None,
    live: o.Live = None,
    phrasing: o.Phrasing = None,
    stakeholders: o.Stakeholders = None,
    drift: o.Drift = None,
    gaps: o.Gaps = None,
    rounds: o.Rounds = None,
    user_llm: o.UserLlm = None,
    plain: o.Plain = False,
) -> None:
    """Write an engagement's kit, to look at or to build from by hand."""
    engagement, settings, _ = engagement_from(dict(locals()))
    import asyncio

    from tautau.cli.progress import Display
    from tautau.engagement.kit.evidence import prepare
    from tautau.engagement.kit.layout import lay_out
    from tautau.engagement.levers import Levers
    from tautau.runs.store import require_free

    domain = tautau.load_domain(settings.domain, data_dir=settings.data_dir)
    levers, say = Levers(engagement, domain), Display().say

    async def reword() -> None:
        async with settings.connect() as client:
            await prepare(levers, client, say)

    if engagement.evidence_llm:
        require_free(folder)  # before anything is paid for
        asyncio.run(reword())
    lay_out(folder, levers, domain.samples(), settings, say=say)
    print(f"The kit is in {folder}. Start with its README.md.")
    if name.lower().endswith("@private"):
        print("Its seed is not kept. To be scored on one, use `build --builder external`.")


def build(
    name: o.EngagementName,
    builder: Annotated[str, Option(help="See `tautau list builders`.")],
    out: o.Out = None,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
    builder_args: Annotated[
        str | None, o.flag("Builder", "Its own settings.", metavar="JSON")
    ] = None,
    builder_llm: Annotated[str | None, o.flag("Builder", "The model that drives it.")] = None,
    builder_llm_args: Annotated[
        str | None, o.flag("Builder", "That model's settings.", metavar="JSON")
    ] = None,
    build_seconds: Annotated[float, o.flag("Builder", "Its time limit.")] = 28800,
    builder_effort: Annotated[
        str | None, o.flag("Builder", "That model's reasoning effort.")
    ] = None,
    brief: Annotated[Path | None, o.flag("Builder", "A file to add to its brief.")] = None,
    max_build_cost: Annotated[float | None, o.flag("Builder", "Dollars that it may spend.")] = None,
    build_cpus: Annotated[int, o.flag("Builder", "CPUs that it may use.")] = 2,
    build_memory: Annotated[float, o.flag("Builder", "Its memory, in GiB.")] = 4,
    evidence: o.Evidence = None,
    bundle: o.Bundle = None,
    filler: o.Filler = None,
    evidence_llm: o.EvidenceLlm = None,
    describe_media: o.DescribeMedia = None,
    client_facts: o.ClientFacts = None,
    defects: o.Defects = None,
    withhold: o.Withhold = None,
    inherit: o.Inherit = None,
    menu: o.MenuFile = None,
    budget: o.Budget = None,
    live: o.Live = None,
    phrasing: o.Phrasing = None,
    stakeholders: o.Stakeholders = None,
    drift: o.Drift = None,
    gaps: o.Gaps = None,
    rounds: o.Rounds = None,
    task_split_name: o.Split = "base",
    task_ids: o.TaskIds = None,
    num_tasks: o.NumTasks = None,
    num_trials: o.NumTrials = 1,
    seed: o.Seed = 300,
    user_llm: o.UserLlm = None,
    user_llm_args: o.LlmArgs = None,
    judge_llm: o.JudgeLlm = None,
    judge_llm_args: o.LlmArgs = None,
    client_llm: Annotated[str | None, o.flag("Models", "The client. Default: offline.")] = None,
    client_llm_args: o.LlmArgs = None,
    scripted: Annotated[
        bool, o.flag("Models", "Score a paid build with scripted customers.", "--scripted")
    ] = False,
    plain: o.Plain = False,
    sandbox: o.SandboxName = "auto",
    turn_seconds: o.TurnSeconds = 60,
    max_steps: o.MaxSteps = 200,
    timeout: o.Timeout = None,
    max_retries: o.MaxRetries = 3,
    retry_delay: o.RetryDelay = 1.0,
    max_concurrency: o.Concurrency = CONCURRENCY,
    provider_limit: s.ProviderLimit = None,
    max_cost: s.MaxCost = None,
    reply_cache: s.ReplyCache = None,
    offline: s.Offline = None,
    workers: s.Workers = 0,
    ray: s.Ray = None,
) -> None:
    """Give a builder the kit, let it build an agent, and score that agent under seal.

    `tautau build suite` does so for each engagement of the suite."""
    conclude(_build(dict(locals())), as_json)


def _build(flags: dict[str, Any]) -> Path:
    from tautau.cli.progress import watch
    from tautau.engagement.building.build import build
    from tautau.engagement.building.order import Order
    from tautau.engagement.scoring.score import Seal

    engagement, settings, _ = engagement_from(flags)
    order, seal = o.from_flags(Order, suites.sparing(flags)), o.from_flags(Seal, flags)
    return watch(partial(build, engagement, order, settings, seal, flags["out"]))


@with_voice_flags
def score(
    name: o.EngagementName,
    submission: Annotated[Path, Argument(metavar="SUBMISSION_DIR", help="A folder with agent.py.")],
    out: o.Out = None,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
    evidence: o.Evidence = None,
    client_facts: o.ClientFacts = None,
    defects: o.Defects = None,
    withhold: o.Withhold = None,
    inherit: o.Inherit = None,
    menu: o.MenuFile = None,
    budget: o.Budget = None,
    live: o.Live = None,
    phrasing: o.Phrasing = None,
    stakeholders: o.Stakeholders = None,
    drift: o.Drift = None,
    gaps: o.Gaps = None,
    rounds: o.Rounds = None,
    task_split_name: o.Split = "base",
    task_ids: o.TaskIds = None,
    num_tasks: o.NumTasks = None,
    num_trials: o.NumTrials = 1,
    seed: o.Seed = 300,
    user_llm: o.UserLlm = None,
    user_llm_args: o.LlmArgs = None,
    judge_llm: o.JudgeLlm = None,
    judge_llm_args: o.LlmArgs = None,
    plain: o.Plain = False,
    sandbox: o.SandboxName = "auto",
    turn_seconds: o.TurnSeconds = 60,
    max_steps: o.MaxSteps = 200,
    timeout: o.Timeout = None,
    max_retries: o.MaxRetries = 3,
    retry_delay: o.RetryDelay = 1.0,
    max_concurrency: o.Concurrency = CONCURRENCY,
    provider_limit: s.ProviderLimit = None,
    max_cost: s.MaxCost = None,
    reply_cache: s.ReplyCache = None,
    offline: s.Offline = None,
    workers: s.Workers = 0,
    ray: s.Ray = None,
    shard: s.Shard = None,
    **voice: Any,
) -> None:
    """Score a submission under seal."""
    flags = with_voice(dict(locals()))
    from tautau.cli.progress import watch
    from tautau.engagement.scoring.score import Seal, score

    s.refuse_private_shard(name, shard)
    engagement, settings, earlier = engagement_from(flags)
    seal = o.from_flags(Seal, flags)
    work = partial(score, engagement, submission, settings, seal, out, earlier.operation_enabled)
    conclude(watch(partial(work, round=earlier.round)), as_json)


def demo(out: o.Out = None, num_tasks: o.NumTasks = None) -> None:
    """Score three built-in builders on shop@7, and show one failure. It needs no key."""
    from tautau.engagement.builders.registry import BUILDERS
    from tautau.evaluation.run import new_folder

    folder = new_folder(out, "demo")
    rows, whole = [("Builder", "Score", "Passed", "What it is")], True
    for builder in ("reference", "stranger", "idle"):
        flags = {"name": "shop@7", "builder": builder, "out": folder / builder, "data_dir": None}
        figures = figures_of(
            _build({**flags, "num_tasks": num_tasks, "max_concurrency": CONCURRENCY})
        )
        counts, score = figures["conversations"], figures["score"]
        whole &= counts["graded"] == counts["planned"]
        passed = f"{counts['passed']}/{counts['planned']}"
        rows.append(
            (builder, "none" if score is None else figure(score), passed, BUILDERS[builder].about)
        )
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
