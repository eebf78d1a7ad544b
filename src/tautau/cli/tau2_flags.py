"""The flags of `tau2 run` that the commands for engagements do not take."""

import random
from enum import StrEnum
from typing import Annotated, Any

from tautau.cli.flags import Concurrency, LlmArgs, flag
from tautau.errors import InputError, unknown


class LogMode(StrEnum):
    all = "all"
    latest = "latest"


class ReviewMode(StrEnum):
    full = "full"
    user = "user"


USUAL_MODEL, USUAL_REVIEWER = "gpt-4.1-2025-04-14", "claude-opus-4-5"  # tau2's defaults


class AgentModel:
    agent_llm: Annotated[str | None, flag("Models", f"The agent. Default: {USUAL_MODEL}.")] = None
    agent_llm_args: LlmArgs = None


class Players:
    agent: Annotated[
        str,
        flag(
            "Players", "llm_agent, llm_agent_gt, llm_agent_solo, react, act, module:name or a URL."
        ),
    ] = "llm_agent"
    user: Annotated[str | None, flag("Players", "user_simulator, or dummy_user for solo mode.")] = (
        None
    )
    user_persona: Annotated[
        str | None, flag("Players", '{"verbosity": "minimal"}', metavar="JSON")
    ] = None
    no_policy: Annotated[
        bool, flag("Players", "Withhold the policy from the agent.", "--no-policy")
    ] = False
    wording: Annotated[
        str | None, flag("Players", "official or tautau. Default: official, if it is at hand.")
    ] = None


class Others:
    task_set_name: Annotated[
        str | None, flag("Tasks", "The domain's, telecom_small or telecom_full.")
    ] = None
    max_errors: Annotated[int, flag("Limits", "Tool errors in a conversation.")] = 10
    max_concurrency: Concurrency = 3
    enforce_communication_protocol: Annotated[
        bool,
        flag("Limits", "Text beside a tool call is a failure.", "--enforce-communication-protocol"),
    ] = False
    hallucination_retries: Annotated[int, flag("Limits", "", hidden=True)] = 3  # not acted on
    save_to: Annotated[
        str | None,
        flag("Output", "Run in runs/NAME, and write results.json there.", metavar="NAME"),
    ] = None
    auto_resume: Annotated[
        bool, flag("Output", "Go on with the run that is there.", "--auto-resume")
    ] = False
    log_level: Annotated[
        str, flag("Output", "INFO or DEBUG prints a line for each conversation.")
    ] = "ERROR"
    verbose_logs: Annotated[
        bool, flag("Output", "Keep the models' requests under artifacts/.", "--verbose-logs")
    ] = False
    llm_log_mode: Annotated[LogMode, flag("Output", "Every request, or each player's last.")] = (
        LogMode.latest
    )
    auto_review: Annotated[
        bool, flag("Review", "Review the failures afterwards.", "--auto-review")
    ] = False
    review_mode: Annotated[ReviewMode, flag("Review", "Both sides, or the customer alone.")] = (
        ReviewMode.full
    )
    review_model: Annotated[str, flag("Review", "The reviewer.")] = USUAL_REVIEWER


_LEVELS = ("TRACE", "DEBUG", "INFO", "SUCCESS", "WARNING", "ERROR", "CRITICAL")
_TRAITS = {"verbosity": ("standard", "minimal"), "interrupt_tendency": ("waits", "interrupts")}


def is_chatty(level: str) -> bool:
    if level.upper() not in _LEVELS:
        raise unknown("--log-level", level, _LEVELS)
    return level.upper() in _LEVELS[:3]


def split_of(domain: str, task_set: str | None, split: str) -> str:
    sets = {domain: split}
    if domain.startswith("telecom"):
        sets |= {"telecom": split, "telecom_small": "small", "telecom_full": "full"}
    if (task_set or domain) not in sets:
        raise unknown(f"--task-set-name for {domain}", task_set or "", sets)
    return sets[task_set or domain]


def persona_of(persona: str | None, seed: int) -> dict[str, str]:
    """A trait may be a map of weights, which is drawn once for the run. Text never interrupts."""
    from pydantic import Field

    from tautau.files import parse_json, validate

    kind: Any = dict[str, str | dict[str, Annotated[float, Field(ge=0, le=1e9)]] | None]
    given = validate(kind, parse_json(persona or "{}", "--user-persona"), "--user-persona")
    drawn: dict[str, str] = {}
    for trait, value in given.items():
        if trait not in _TRAITS:
            raise unknown("trait in --user-persona", trait, _TRAITS)
        if value is None:
            continue
        weights = value if isinstance(value, dict) else {value: 1}
        if odd := [choice for choice in weights if choice not in _TRAITS[trait]]:
            raise unknown(f"{trait} in --user-persona", odd[0], _TRAITS[trait])
        if not sum(weights.values()):
            raise InputError(f"--user-persona: the weights of {trait} add up to nothing.")
        [drawn[trait]] = random.Random(seed).choices(list(weights), list(weights.values()))
    return drawn
