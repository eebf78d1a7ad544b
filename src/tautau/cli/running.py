"""Commands that hold conversations, or finish a run."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from tautau.cli import options as o
from tautau.cli import retrieval
from tautau.cli import scaling as s
from tautau.cli import tau2_flags as t
from tautau.cli.looking import conclude, conclude_with, conversation_lines, figures_of
from tautau.cli.printing import show
from tautau.cli.voice import with_voice, with_voice_flags
from tautau.errors import InputError

if TYPE_CHECKING:
    from tautau.evaluation.settings import Settings

DOMAIN = ("--domain", "-d")
AgentLlm = Annotated[str | None, o.flag("Models", f"The agent. Default: {t.USUAL_MODEL}.")]


class Role(StrEnum):
    agent = "agent"
    customer = "customer"


@with_voice_flags
def run(
    domain: Annotated[str, Option(*DOMAIN, help="Such as retail or shop@7.")],
    out: o.Out = None,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
    task_set_name: t.TaskSet = None,
    task_split_name: o.Split = "base",
    task_ids: o.TaskIds = None,
    num_tasks: o.NumTasks = None,
    num_trials: o.NumTrials = 1,
    seed: o.Seed = 300,
    agent: t.AgentKind = "llm_agent",
    user: t.UserKind = None,
    user_persona: t.Persona = None,
    no_policy: t.NoPolicy = False,
    wording: t.WordingName = None,
    retrieval_config: retrieval.Config = None,
    retrieval_config_kwargs: retrieval.Kwargs = None,
    agent_llm: AgentLlm = None,
    agent_llm_args: o.LlmArgs = None,
    user_llm: o.UserLlm = None,
    user_llm_args: o.LlmArgs = None,
    judge_llm: o.JudgeLlm = None,
    judge_llm_args: o.LlmArgs = None,
    max_steps: o.MaxSteps = 200,
    max_errors: o.MaxErrors = 10,
    timeout: o.Timeout = None,
    max_retries: o.MaxRetries = 3,
    retry_delay: o.RetryDelay = 1.0,
    max_concurrency: o.Concurrency = 3,
    enforce_communication_protocol: t.Enforce = False,
    save_to: t.SaveTo = None,
    auto_resume: t.AutoResume = False,
    log_level: t.LogLevel = "ERROR",
    verbose_logs: t.VerboseLogs = False,
    llm_log_mode: t.LlmLogMode = t.LogMode.latest,
    auto_review: t.AutoReview = False,
    review_mode: t.ReviewModeName = t.ReviewMode.full,
    review_model: t.ReviewModel = t.USUAL_REVIEWER,
    provider_limit: s.ProviderLimit = None,
    max_cost: s.MaxCost = None,
    reply_cache: s.ReplyCache = None,
    offline: s.Offline = None,
    workers: s.Workers = 0,
    ray: s.Ray = None,
    shard: s.Shard = None,
    hallucination_retries: t.Unlisted = 3,  # taken, and not acted on
    **voice: Any,
) -> None:
    """Test an agent on a domain's tasks."""
    flags = dict(locals())
    from tautau.cli.progress import Display, watch
    from tautau.evaluation import run as evaluation
    from tautau.evaluation.review import Reviewer
    from tautau.formats.writing import refresh
    from tautau.models.client import check_key
    from tautau.models.model import Model
    from tautau.runs.store import FILE, Store

    s.refuse_private_shard(domain, shard)
    if out and save_to:
        raise InputError("Give --out or --save-to, and not both.")
    folder = Path("runs", save_to) if save_to else out
    persona = t.persona_of(user_persona, seed)
    settings = _settings(
        with_voice(flags, persona.get("interrupt_tendency")),
        task_split_name=t.split_of(domain.lower(), task_set_name, task_split_name),
        verbosity=persona.get("verbosity", "standard"),
        llm_log=llm_log_mode.value if verbose_logs else None,
        results_file=bool(save_to),
        **retrieval.chosen(domain, retrieval_config, retrieval_config_kwargs),
    )
    reviewer = Reviewer(Model(review_model), review_mode.value, concurrency=max_concurrency or 1)
    if auto_review:
        check_key(reviewer.model)

    async def work(progress: Display) -> tuple[Path, int]:
        if auto_resume and folder and (folder / FILE).exists():
            with Store.open(made := folder, write=True) as store:
                await evaluation.resume(store, evaluation.continued(store, settings), progress)
        else:
            made = await evaluation.run(settings, folder, progress)
        with Store.open(made, write=True) as store:
            try:
                return made, await reviewer.review(store, progress) if auto_review else 0
            finally:
                refresh(store)

    with redirect_stdout(sys.stderr):  # a user's own agent may print
        made, unreviewed = watch(work, Display(chatty=t.is_chatty(log_level)))
    conclude_with(figures_of(made), as_json, whole=not unreviewed)


def _settings(flags: dict[str, Any], **more: Any) -> "Settings":
    """Fills in tau2's models for the sides that a model plays."""
    from tautau.domains.registry import OFFICIAL, pin
    from tautau.errors import unknown
    from tautau.evaluation.settings import AGENTS, HUMAN, SOLO

    domain, agent = pin(flags["domain"]), flags["agent"]
    user = flags["user"] or ("dummy_user" if agent == SOLO else "user_simulator")
    if user not in ("user_simulator", "dummy_user", HUMAN):
        raise unknown("--user", user, ("user_simulator", "dummy_user"))
    customer = flags["user_llm"] or (t.USUAL_MODEL if domain in OFFICIAL else None)
    if user != "user_simulator":
        customer = None
        if not flags["judge_llm"]:  # it still defaults to the customer's model
            args = flags.get("judge_llm_args") or flags.get("user_llm_args")
            more |= {"judge_llm": flags["user_llm"], "judge_llm_args": args}
    model = flags["agent_llm"] or (t.USUAL_MODEL if agent in AGENTS else None)
    players = {"agent_kind": agent, "user_kind": user, "agent_llm": model, "user_llm": customer}
    return o.settings_from(flags, domain, **players, **more)


def play(
    domain: Annotated[str, Option(*DOMAIN, prompt=True, help="Such as retail or shop@7.")],
    role: Annotated[Role, Option("--as", help="Your side.")] = Role.agent,
    task_id: Annotated[str | None, Option(help="Default: the split's first task.")] = None,
    solo: Annotated[bool, Option("--solo", help="Work on a ticket, with no customer.")] = False,
    out: o.Out = None,
    data_dir: o.DataDir = None,
    task_split_name: o.Split = "base",
    agent_llm: AgentLlm = None,
    agent_llm_args: o.LlmArgs = None,
    user_llm: o.UserLlm = None,
    user_llm_args: o.LlmArgs = None,
    judge_llm: o.JudgeLlm = None,
    judge_llm_args: o.LlmArgs = None,
) -> None:
    """Take one side of a conversation yourself. It is stored and graded like any other."""
    flags = dict(locals())
    from tautau.cli.progress import Display, watch
    from tautau.evaluation.run import run

    if role == Role.agent:
        flags |= {"agent": "human", "user": "dummy_user" if solo else None}
    elif solo:
        raise InputError("Solo mode has no customer. Give --solo or --as customer, and not both.")
    else:
        flags |= {"agent": "llm_agent", "user": "human"}
        if not (judge_llm or user_llm):  # the agent's is the only model at hand
            flags |= {"user_llm": agent_llm or t.USUAL_MODEL, "user_llm_args": agent_llm_args}
    settings = _settings(flags, task_ids=task_id and [task_id], num_tasks=1, max_retries=0)
    made = watch(lambda progress: run(settings, out, progress, "play"), Display(live=False))
    figures = figures_of(made)
    show(conversation_lines(made, "failed") if figures["score"] != 1 else ["Passed: reward 1"])
    raise typer.Exit(figures["score"] is None)


def resume(
    run: o.RunFolder,
    data_dir: o.DataDir = None,
    max_concurrency: o.Concurrency = None,
    provider_limit: s.ProviderLimit = None,
    max_cost: s.MaxCost = None,
    reply_cache: s.ReplyCache = None,
    offline: s.Offline = None,
    workers: s.Workers = 0,
    ray: s.Ray = None,
    as_is: Annotated[
        bool | None,
        Option("--as-is/--keep-building", help="Score an interrupted build as it stands."),
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Finish a run: end its build, hold the conversations that it lacks, and grade them."""
    flags = {k: v for k, v in locals().items() if k not in ("run", "as_is", "as_json")}
    from tautau.cli.progress import Display, watch
    from tautau.engagement.building import build
    from tautau.evaluation import run as evaluation
    from tautau.formats.writing import refresh
    from tautau.runs.store import Store

    with Store.open(run, write=True) as store, redirect_stdout(sys.stderr):
        settings = evaluation.stored_settings(store, **o.given_flags(flags))
        if store.about("engagement"):
            watch(partial(build.resume, store, settings, as_is=as_is))
        else:
            display = Display(live=store.about("kind") != "play")
            watch(partial(evaluation.resume, store, settings), display)
        refresh(store)
    conclude(run, as_json)
