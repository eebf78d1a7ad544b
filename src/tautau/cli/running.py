"""Commands that hold conversations, or finish a run."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tautau.cli import flags as o
from tautau.cli import retrieval, studies, suites
from tautau.cli import tau2_flags as t
from tautau.cli.flags import among, only, takes
from tautau.cli.gating import Gates, gated
from tautau.cli.looking import conclude, conversation_lines, figures_of
from tautau.cli.printing import show
from tautau.cli.settings import given_flags, refuse_private_shard, settings_from
from tautau.cli.voice import Voice, with_voice
from tautau.errors import InputError

if TYPE_CHECKING:
    from tautau.evaluation.evaluate import Progress
    from tautau.evaluation.settings import Settings

DOMAIN = ("--domain", "-d")
_RUN = (o.Places, o.Tasks, t.Players, retrieval.Knowledge, t.AgentModel, o.Models, o.Limits, o.Pace)


class Role(StrEnum):
    agent = "agent"
    customer = "customer"


@takes(*_RUN, t.Others, o.Share, Voice, Gates)
def run(
    domain: Annotated[str, Option(*DOMAIN, help="Such as retail or shop@7.")], **flags: Any
) -> None:
    """Test an agent on a domain's tasks."""
    from tautau.cli.progress import Display, watch

    refuse_private_shard(domain, flags["shard"])
    if flags["out"] and flags["save_to"]:
        raise InputError("Give --out or --save-to, and not both.")
    persona = t.persona_of(flags["user_persona"], flags["seed"])
    settings = _settings(
        domain,
        with_voice(flags, persona.get("interrupt_tendency")),
        task_split_name=t.split_of(
            domain.lower(), flags["task_set_name"], flags["task_split_name"]
        ),
        verbosity=persona.get("verbosity", "standard"),
        llm_log=flags["llm_log_mode"].value if flags["verbose_logs"] else None,
        results_file=bool(flags["save_to"]),
        **retrieval.chosen(domain, flags),
    )
    display = Display(chatty=t.is_chatty(flags["log_level"]))
    with gated(flags) as gates:
        with redirect_stdout(sys.stderr):  # a user's own agent may print
            made, unreviewed = watch(partial(_run, settings, flags), display)
        conclude(made, flags["as_json"], gates, whole=not unreviewed)


async def _run(settings: "Settings", flags: o.Flags, progress: "Progress") -> tuple[Path, int]:
    """Gives the run's folder, and how many of its reviews are lacking."""
    from tautau.evaluation import run as evaluation
    from tautau.evaluation.review import Reviewer
    from tautau.formats.writing import refresh
    from tautau.models.client import check_key
    from tautau.models.model import Model
    from tautau.runs.store import FILE, Store

    model, mode = Model(flags["review_model"]), flags["review_mode"].value
    reviewer = Reviewer(model, mode, concurrency=settings.max_concurrency)
    if flags["auto_review"]:
        check_key(model)
    folder = Path("runs", flags["save_to"]) if flags["save_to"] else flags["out"]
    if flags["auto_resume"] and folder and (folder / FILE).exists():
        with Store.open(folder, write=True) as store:
            await evaluation.resume(store, evaluation.continued(store, settings), progress)
    else:
        folder = await evaluation.run(settings, folder, progress)
    with Store.open(folder, write=True) as store:
        try:
            return folder, await reviewer.review(store, progress) if flags["auto_review"] else 0
        finally:
            refresh(store)


def _settings(name: str, flags: o.Flags, **more: Any) -> "Settings":
    """Fills in tau2's models for the sides that a model plays."""
    from tautau.domains.registry import OFFICIAL, pin
    from tautau.errors import unknown
    from tautau.evaluation.settings import AGENTS, HUMAN, SOLO

    domain, agent = pin(name), flags["agent"]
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
    return settings_from(flags, domain, **players, **more)


@takes(o.Places, only(o.Tasks, "task_split_name"), t.AgentModel, o.Models, without="as_json")
def play(
    domain: Annotated[str, Option(*DOMAIN, prompt=True, help="Such as retail or shop@7.")],
    role: Annotated[Role, Option("--as", help="Your side.")] = Role.agent,
    task_id: Annotated[str | None, Option(help="Default: the split's first task.")] = None,
    solo: Annotated[bool, Option("--solo", help="Work on a ticket, with no customer.")] = False,
    **flags: Any,
) -> None:
    """Take one side of a conversation yourself. It is stored and graded like any other."""
    from tautau.cli.progress import Display, watch
    from tautau.evaluation.run import run

    if role == Role.agent:
        flags |= {"agent": "human", "user": "dummy_user" if solo else None}
    elif solo:
        raise InputError("Solo mode has no customer. Give --solo or --as customer, and not both.")
    else:
        flags |= {"agent": "llm_agent", "user": "human"}
        if not (flags["judge_llm"] or flags["user_llm"]):  # the agent's is the only model at hand
            flags["user_llm"] = flags["agent_llm"] or t.USUAL_MODEL
            flags["user_llm_args"] = flags["agent_llm_args"]
    settings = _settings(domain, flags, task_ids=task_id and [task_id], num_tasks=1, max_retries=0)
    made = watch(
        lambda progress: run(settings, flags["out"], progress, "play"), Display(live=False)
    )
    figures = figures_of(made)
    show(conversation_lines(made, "failed") if figures["score"] != 1 else ["Passed: reward 1"])
    raise typer.Exit(figures["score"] is None)


class Resuming:
    as_is: Annotated[
        bool | None,
        Option("--as-is/--keep-building", help="Score an interrupted build as it stands."),
    ] = None


@takes(o.Places, o.Pace, Resuming, Gates, without="out")
def resume(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")], **flags: Any
) -> None:
    """Finish a run: end its build, hold the conversations that it lacks, and grade them."""
    from tautau.cli.progress import Display, watch
    from tautau.engagement.building import build
    from tautau.evaluation import run as evaluation
    from tautau.formats.writing import refresh
    from tautau.runs.store import Store, holds_suite

    changes = given_flags(among(o.Pace, flags) | {"data_dir": flags["data_dir"]})
    if holds_suite(run):
        suites.resume(run, flags, changes)
    if studies.holds_study(run):
        studies.resume(run, flags)
    with gated(flags) as gates:
        with Store.open(run, write=True) as store, redirect_stdout(sys.stderr):
            settings = evaluation.stored_settings(store, **changes)
            if store.about("engagement"):
                watch(partial(build.resume, store, settings, as_is=flags["as_is"]))
            else:
                display = Display(live=store.about("kind") != "play")
                watch(partial(evaluation.resume, store, settings), display)
            refresh(store)
        conclude(run, flags["as_json"], gates)
