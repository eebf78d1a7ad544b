"""A builder's own tests: its customers, on the sample records, against its own expectations.

Nothing here consults the policy, so no test can serve as an oracle.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from tautau.dialogue.conversation import Conversation
from tautau.dialogue.scripted import RecitingCustomer
from tautau.errors import InputError, unknown
from tautau.evaluation.display import conversation_lines, finding_lines
from tautau.evaluation.house_rules import noted_breaches
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.files import decode, parse_json, validate
from tautau.grading.conduct import breaches
from tautau.grading.mentions import contains, mentions
from tautau.grading.verdict import Finding, cut_short
from tautau.models.client import Client
from tautau.world.data import Json, freeze, merged
from tautau.world.domain import Domain
from tautau.world.gold import Gold
from tautau.world.records import Tables
from tautau.world.script import Phrasebook, Script
from tautau.world.tasks import Task
from tautau.world.transcript import NORMAL_ENDS, Failure, Transcript, Usage, exchanges

MOST_SCENARIOS = 500  # in one call
MOST_PAID_SCENARIOS = 500  # in one build: those that call a model


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Call(_Strict):
    operation: str
    arguments: Json = {}


class _Expectation(_Strict):
    calls: list[_Call] = []
    no_calls: list[str] = []
    tell: list[str] = []


class Scenario(_Strict):
    name: str = ""
    script: Script | None = None
    say: list[str] | None = None
    instructions: str | None = None
    records: dict[str, dict[str, Json]] = {}
    expect: _Expectation = _Expectation()

    @model_validator(mode="after")
    def _one_customer(self) -> Self:
        if [self.script, self.say, self.instructions].count(None) != 2:
            raise ValueError("give exactly one of script, say and instructions")
        return self


def read_scenarios(
    name: str, data: bytes, domain: Domain, settings: Settings
) -> Iterator[Scenario]:
    """A file holds one scenario, or a list of them."""
    parsed = parse_json(decode(data, name), name)
    listed = isinstance(parsed, list)
    for number, fields in enumerate(parsed if listed else [parsed], 1):
        place = f"{name}, scenario {number}" if listed else name
        scenario = validate(Scenario, fields, place)
        try:
            _require_playable(scenario, domain, settings)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        yield scenario.model_copy(update={"name": f"{place}: {scenario.name}".rstrip(": ")})


def _require_playable(scenario: Scenario, domain: Domain, settings: Settings) -> None:
    if scenario.instructions is not None and settings.customer is None:
        raise InputError("this engagement has no model customer to follow instructions.")
    known = [tool.name for tool in domain.toolkits["agent"] if tool.route]
    for name in (*(call.operation for call in scenario.expect.calls), *scenario.expect.no_calls):
        if name not in known:
            raise unknown("operation", name, known)
    for table in scenario.records:
        if table not in domain.tables:
            raise unknown("table", table, domain.tables)
    if script := scenario.script:
        if domain.phrasebook is None:
            raise InputError("this engagement has no scripted customers. Use say or instructions.")
        _require_sayable(script.identity, domain.phrasebook)
        _require_device(script.device, domain.phrasebook)
        for request in script.requests:
            if request.intent not in domain.phrasebook.wishes:
                raise unknown("intent", request.intent, domain.phrasebook.wishes)
            unasked = dict.fromkeys(request.opens_with)
            for details in (request.details, request.mistaken, request.at_first, unasked):
                _require_sayable(details, domain.phrasebook)


def _require_device(state: Json, phrasebook: Phrasebook) -> None:
    fields = phrasebook.device.fields if phrasebook.device else {}
    for name, value in state.items():
        if name not in fields:
            raise unknown("field of the device", name, fields)
        known = fields[name]
        if isinstance(known, tuple) and value not in known:
            raise unknown(name, str(value), known)
        if not isinstance(known, tuple) and type(value) is not type(known):
            raise InputError(f"{name} must be a value like {json.dumps(known)}.")


def _require_sayable(details: Json, phrasebook: Phrasebook) -> None:
    for name, value in details.items():
        detail = phrasebook.details.get(name)
        if detail is None:
            raise unknown("detail", name, phrasebook.details)
        if value is not None and not isinstance(value, str if detail.form == "text" else int):
            raise InputError(
                f"{name} must be {'text' if detail.form == 'text' else 'a whole number'}."
            )
        if value is not None and not isinstance(detail.says, str) and value not in detail.says:
            raise unknown(name, str(value), detail.says)


async def play(
    scenario: Scenario,
    agent: Agent,
    domain: Domain,
    samples: Tables,
    settings: Settings,
    client: Client,
) -> tuple[Json, list[Usage]]:
    """What the builder is shown, and what it cost."""
    env = domain.environment(freeze(merged(samples, scenario.records)), script=scenario.script)
    trial = Trial(
        domain,
        client,
        Conversation(env, settings.limits(domain)),
        settings.seed,
        wording=settings.words(),
    )
    task = Task(scenario.name, scenario.instructions or "", script=scenario.script)
    if scenario.say is not None:
        await trial.hold(agent, RecitingCustomer(scenario.say))
    else:
        as_asked = settings.model_copy(update={"user_llm": None}) if scenario.script else settings
        await trial.hold(agent, trial.customer(task, as_asked))
    transcript = trial.transcript(task.id, 0)
    if (failure := transcript.failure) and failure.owner != "agent":
        # Our own tracebacks would show our source, and a provider's words its address.
        hint = "Do the scenario's records fit the contract?" if failure.owner == "harness" else ""
        transcript = replace(
            transcript, failure=Failure(failure.owner, f"not your agent's fault. {hint}")
        )
    findings = list(_unmet(scenario.expect, transcript))
    findings += noted_breaches(transcript)
    if domain.phrasebook is not None:  # consent is checked without knowing any fact
        findings += breaches(Gold((), {}), transcript.messages)
    result = {
        "name": scenario.name,
        "passed": not findings,
        "credits": sum(usage.credits or 0 for usage in transcript.usage),
        "changes": transcript.changes,
        "report": "\n".join(
            [*conversation_lines(transcript, width=None), *finding_lines(findings)]
        ),
    }
    return result, transcript.usage


def _unmet(expect: _Expectation, transcript: Transcript) -> Iterator[Finding]:
    if transcript.ended not in NORMAL_ENDS:
        yield cut_short(transcript.ended)
    made = [call for _, call, result in exchanges(transcript.messages) if not result.is_error]
    for wanted in expect.calls:
        tried = [call.arguments for call in made if call.name == wanted.operation]
        if not any(all(got.get(k) == v for k, v in wanted.arguments.items()) for got in tried):
            got = str(tried[-1]) if tried else "no successful call"
            yield Finding("CALL", wanted.operation, str(wanted.arguments), got)
    for call in made:
        if call.name in expect.no_calls:
            yield Finding("CALL", call.name, "no call", str(call.arguments))
    said = [m.text for m in transcript.messages if m.by == "agent" and m.is_speech]
    for phrase in expect.tell:
        if not any(_tells(text, phrase) for text in said):
            yield Finding("TELL", "something to tell", phrase, "not said, or only in a list")


def _tells(text: str, phrase: str) -> bool:
    """As in scoring, a date or an amount counts in any of its spellings."""
    if not (values := mentions(phrase)):
        return contains(text, phrase)
    heard = [mention for mention in mentions(text) if not mention.listed]
    return all(any(m.states(value.kind, value.value) for m in heard) for value in values)
