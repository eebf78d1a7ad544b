"""The flags that several commands share, and their way into settings."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from tautau.errors import InputError

if TYPE_CHECKING:
    from tautau.evaluation.settings import Settings

T = TypeVar("T")


def flag(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **more)


EngagementName = Annotated[
    str,
    Argument(
        metavar="ENGAGEMENT",
        help="A name (shop-03), a domain (shop@7, retail), a TOML file or a run.",
    ),
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
Out = Annotated[Path | None, Option(help="The run's folder. Default: a new one under runs/.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON alone.")]
DataDir = Annotated[Path | None, Option(help="The official data. Default: TAU2_DATA_DIR.")]

Evidence = Annotated[
    str | None,
    flag("Levers", "How the kit states the policy.", metavar="handbook|text|multimodal|DIR"),
]
Bundle = Annotated[
    str | None, flag("Levers", "How much work the evidence takes.", metavar="core|hard|library")
]
Filler = Annotated[int | None, flag("Levers", "More idle evidence.", metavar="TOKENS")]
EvidenceLlm = Annotated[str | None, flag("Levers", "A model to reword the evidence.")]
DescribeMedia = Annotated[
    bool | None,
    flag(
        "Levers", "Text beside each picture and recording.", "--describe-media/--no-describe-media"
    ),
]
ClientFacts = Annotated[
    int | None, flag("Levers", "Facts that only the client knows.", metavar="N")
]
Defects = Annotated[str | None, flag("Levers", "Faults in the API.", metavar="all|NAME,...")]
Withhold = Annotated[
    bool | None,
    flag("Levers", "An operation that only the client can enable.", "--withhold/--no-withhold"),
]
Inherit = Annotated[str | None, flag("Levers", "The code to start from.", metavar="NAME")]
Live = Annotated[int | None, flag("Levers", "Conversations in the live experiment.", metavar="N")]
Phrasing = Annotated[
    bool | None, flag("Levers", "Rules on how the agent speaks.", "--phrasing/--no-phrasing")
]
Stakeholders = Annotated[
    int | None, flag("Levers", "People who make up the client.", metavar="2|3|4")
]
Drift = Annotated[int | None, flag("Levers", "Facts that change during the build.", metavar="N")]
Gaps = Annotated[int | None, flag("Levers", "Situations that have no rule.", metavar="N")]
Rounds = Annotated[
    int | None, flag("Levers", "Times that the agent is built on, and scored.", metavar="N")
]
MenuFile = Annotated[
    Path | None, flag("Levers", "A TOML file of the models that the agent may call.")
]
Budget = Annotated[float | None, flag("Levers", "Mean credits allowed per conversation.")]

Split = Annotated[str, flag("Tasks", "The split to take tasks from.")]
TaskIds = Annotated[list[str] | None, flag("Tasks", "Only these tasks.", metavar="ID...")]
NumTasks = Annotated[int | None, flag("Tasks", "Only the first so many tasks.")]
NumTrials = Annotated[int, flag("Tasks", "Conversations for each task.")]
Seed = Annotated[int, flag("Tasks", "Draws the seeds that are sent to models.")]

UserLlm = Annotated[str | None, flag("Models", "The customer. Default on a business: scripted.")]
JudgeLlm = Annotated[
    str | None, flag("Models", "Rules on written assertions. Default: --user-llm.")
]
LlmArgs = Annotated[str | None, flag("Models", "That model's settings.", metavar="JSON")]
Plain = Annotated[bool, flag("Models", "Scripted customers send text and no data.", "--plain")]

MaxSteps = Annotated[int, flag("Limits", "Steps in a conversation.")]
MaxErrors = Annotated[int, flag("Limits", "Tool errors in a conversation.")]
Timeout = Annotated[float | None, flag("Limits", "Seconds for a conversation.")]
MaxRetries = Annotated[int, flag("Limits", "New tries after a failure that is not the agent's.")]
RetryDelay = Annotated[float, flag("Limits", "Seconds before a retry.")]
Concurrency = Annotated[int | None, flag("Limits", "Conversations at once.")]
SandboxName = Annotated[str, flag("Limits", "auto, bubblewrap, podman, docker or none.")]
TurnSeconds = Annotated[float, flag("Limits", "A submission's own time for one turn.")]


def from_flags(kind: type[T], flags: dict[str, Any]) -> T:
    """A settings object from the flags that have its fields' names. Errors name the flag."""
    from pydantic import ValidationError

    from tautau.files import adapter

    given = given_flags({k: v for k, v in flags.items() if k in kind.__annotations__})
    try:
        made: T = adapter(kind).validate_python(given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"--{str(problem['loc'][0]).replace('_', '-')}: {problem['msg']}"
        ) from None
    return made


def given_flags(flags: dict[str, Any]) -> dict[str, Any]:
    """Those that are set, with JSON parsed and the data folder made absolute."""
    from tautau.files import parse_json

    given = {name: value for name, value in flags.items() if value is not None}
    for name, value in given.items():
        if name.endswith("_args"):
            given[name] = parse_json(value, f"--{name.replace('_', '-')}")
        elif name == "data_dir":
            given[name] = str(Path(value).expanduser().absolute())
    return given


def settings_from(flags: dict[str, Any], domain: str, **more: Any) -> "Settings":
    from tautau.evaluation.settings import Settings

    # Noted in the run, so that resuming it needs neither the flag nor the variable.
    data_dir = flags["data_dir"] or more.pop("data_dir", None) or os.environ.get("TAU2_DATA_DIR")
    return from_flags(Settings, {**flags, **more, "domain": domain, "data_dir": data_dir or None})
