"""The flags that several commands share. Each is declared once, in a group that commands take."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Flags = dict[str, Any]  # as they were given, by name
Command = Callable[..., None]


def takes(*groups: type, without: str = "") -> Callable[[Command], Command]:
    """Gives a command each attribute of these classes as a flag, in its `**flags`. Where two have
    the same name, the later stands."""

    def extend(command: Command) -> Command:
        shared = {
            name: inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=vars(group).get(name, inspect.Parameter.empty),
                annotation=hint,
            )
            for group in groups
            for name, hint in group.__annotations__.items()
            if name not in without.split()
        }
        own = inspect.signature(command).parameters.values()
        every = [*shared.values(), *(p for p in own if p.kind is not p.VAR_KEYWORD)]
        keywords = [p.replace(kind=p.KEYWORD_ONLY) for p in every]
        vars(command)["__signature__"] = inspect.Signature(keywords)
        command.__annotations__ = {p.name: p.annotation for p in every}
        return command

    return extend


def only(group: type, names: str) -> type:
    """A group of just these flags of another."""
    hints = {name: group.__annotations__[name] for name in names.split()}
    return type(group.__name__, (), {"__annotations__": hints} | {n: vars(group)[n] for n in hints})


def among(group: type, flags: Flags) -> Flags:
    """Those of the group that have a value."""
    return {name: flags[name] for name in group.__annotations__ if flags.get(name) is not None}


def flag(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **more)


def spelt(name: str) -> str:
    return "--show" if name == "shown" else f"--{name.replace('_', '-')}"


RunOrFile = Annotated[
    Path,
    Argument(metavar="RUN", help="A run's folder, or a τ-bench or τ²-bench results file."),
]
Out = Annotated[Path | None, Option(help="The run's folder. Default: a new one under runs/.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON alone.")]
DataDir = Annotated[Path | None, Option(help="The official data. Default: TAU2_DATA_DIR.")]
TaskIds = Annotated[list[str] | None, flag("Tasks", "Only these tasks.", metavar="ID...")]
NumTasks = Annotated[int | None, flag("Tasks", "Only the first so many tasks.")]
LlmArgs = Annotated[str | None, flag("Models", "That model's settings.", metavar="JSON")]
Concurrency = Annotated[int | None, flag("Limits", "Conversations at once.")]


class Places:
    out: Out = None
    data_dir: DataDir = None
    as_json: AsJson = False


class Levers:
    evidence: Annotated[
        str | None,
        flag("Levers", "How the kit states the policy.", metavar="handbook|text|multimodal|DIR"),
    ] = None
    bundle: Annotated[
        str | None, flag("Levers", "How much work the evidence takes.", metavar="core|hard|library")
    ] = None
    filler: Annotated[int | None, flag("Levers", "More idle evidence.", metavar="TOKENS")] = None
    evidence_llm: Annotated[str | None, flag("Levers", "A model to reword the evidence.")] = None
    describe_media: Annotated[
        bool | None,
        flag(
            "Levers",
            "Text beside each picture and recording.",
            "--describe-media/--no-describe-media",
        ),
    ] = None
    client_facts: Annotated[
        int | None, flag("Levers", "Facts that only the client knows.", metavar="N")
    ] = None
    defects: Annotated[str | None, flag("Levers", "Faults in the API.", metavar="all|NAME,...")] = (
        None
    )
    withhold: Annotated[
        bool | None,
        flag("Levers", "An operation that only the client can enable.", "--withhold/--no-withhold"),
    ] = None
    inherit: Annotated[str | None, flag("Levers", "The code to start from.", metavar="NAME")] = None
    menu: Annotated[
        Path | None, flag("Levers", "A TOML file of the models that the agent may call.")
    ] = None
    budget: Annotated[float | None, flag("Levers", "Mean credits allowed per conversation.")] = None
    live: Annotated[
        int | None, flag("Levers", "Conversations in the live experiment.", metavar="N")
    ] = None
    phrasing: Annotated[
        bool | None, flag("Levers", "Rules on how the agent speaks.", "--phrasing/--no-phrasing")
    ] = None
    stakeholders: Annotated[
        int | None, flag("Levers", "People who make up the client.", metavar="2|3|4")
    ] = None
    drift: Annotated[
        int | None, flag("Levers", "Facts that change during the build.", metavar="N")
    ] = None
    gaps: Annotated[int | None, flag("Levers", "Situations that have no rule.", metavar="N")] = None
    rounds: Annotated[
        int | None, flag("Levers", "Times that the agent is built on, and scored.", metavar="N")
    ] = None


class Tasks:
    task_split_name: Annotated[str, flag("Tasks", "The split to take tasks from.")] = "base"
    task_ids: TaskIds = None
    num_tasks: NumTasks = None
    num_trials: Annotated[int, flag("Tasks", "Conversations for each task.")] = 1
    seed: Annotated[int, flag("Tasks", "Draws the seeds that are sent to models.")] = 300


class Models:
    user_llm: Annotated[
        str | None, flag("Models", "The customer. Default on a business: scripted.")
    ] = None
    user_llm_args: LlmArgs = None
    judge_llm: Annotated[
        str | None, flag("Models", "Rules on written assertions. Default: --user-llm.")
    ] = None
    judge_llm_args: LlmArgs = None


class Limits:
    max_steps: Annotated[int, flag("Limits", "Steps in a conversation.")] = 200
    timeout: Annotated[float | None, flag("Limits", "Seconds for a conversation.")] = None
    max_retries: Annotated[
        int, flag("Limits", "New tries after a failure that is not the agent's.")
    ] = 3
    retry_delay: Annotated[float, flag("Limits", "Seconds before a retry.")] = 1.0


class Pace:
    """None of these bears on a score, so `resume` takes them too."""

    max_concurrency: Concurrency = None
    provider_limit: Annotated[
        str | None,
        flag("Limits", "Requests at once, or a minute.", metavar="openai=40,gemini=500/min"),
    ] = None
    max_cost: Annotated[
        float | None,
        flag("Limits", "Start no more conversations once it has cost so many dollars."),
    ] = None
    reply_cache: Annotated[
        Path | None,
        flag("Models", "Keep each trial's replies there, and reuse them.", metavar="DIR"),
    ] = None
    offline: Annotated[
        bool | None, flag("Models", "Take every reply from that cache.", "--offline/--no-offline")
    ] = None
    workers: Annotated[
        int,
        flag("Scale", "Worker processes, each with --max-concurrency conversations.", metavar="N"),
    ] = 0
    ray: Annotated[
        str | None, flag("Scale", "Put the workers on this cluster.", metavar="ADDRESS")
    ] = None


class Share:
    shard: Annotated[
        str | None, flag("Scale", "Do one share, for `tautau merge`.", metavar="I/N")
    ] = None
