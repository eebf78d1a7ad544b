"""The reference agent: a rulebook leading a conversation. Standard library only.

It runs sealed, from a copy, like any other submission.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tautau.engagement.builders.coping import Coping, Trusting
from tautau.policy.facts import Policy
from tautau.policy.gaps import with_gaps
from tautau.policy.rules import WITHDRAWN, WRAP_UP, Case, Missing, Outcome, Rulebook, Write
from tautau.world.gold import amounts
from tautau.world.script import (
    AGREES,
    CONSENT,
    NEXT,
    WITHDRAWS,
    Detail,
    Device,
    Move,
    Phrasebook,
    dollars,
)
from tautau_sdk import ApiError, Context, Message, Reply


class _Waiting(Exception):
    """A rule cannot go on until the customer has taken a step, or agreed to a write."""

    def __init__(self, deed: Move | Write) -> None:
        self.deed = deed


class _Journal:
    """What has been done for one request. A rule starts from the top at each turn, and this gives
    it the same answers as before until it comes to something new."""

    def __init__(self, device: Device | None, write: Callable[[Write], Any]) -> None:
        self._device, self._write = device, write
        self._done: list[tuple[Move | Write, Any]] = []  # each with its reply
        self._shown: list[dict[str, Any]] = [{}]  # by the device: at first, and after each deed
        self._at = 0
        self.awaited: Move | None = None
        self.receipts: list[str] = []

    def hear(self, done: list[str], shows: Mapping[str, Any]) -> None:
        if self.awaited and str(self.awaited) in done:
            self._add(self.awaited, None)
        self._shown[-1].update(shows)
        self._at, self.awaited = 0, None

    def read(self, reading: str) -> Any:
        if reading not in self._shown[self._at]:
            assert self._device is not None
            raise _Waiting(self._device.showing(reading))
        return self._shown[self._at][reading]

    def do(self, deed: Move | Write) -> Any:
        if self._at < len(self._done) and self._done[self._at][0] != deed:
            # The customer has changed a detail, and the rule takes another way from here.
            del self._done[self._at :], self._shown[self._at + 1 :]
        if self._at == len(self._done):
            if isinstance(deed, Move):
                self.awaited = deed
                raise _Waiting(deed)
            self._add(deed, self._write(deed))
            self.receipts += _receipt(deed, self._done[-1][1])
        self._at += 1
        return self._done[self._at - 1][1]

    def _add(self, deed: Move | Write, reply: Any) -> None:
        self._done.append((deed, reply))
        self._shown.append({})


class Reference:
    def __init__(self, context: Context, rulebook: Rulebook, beliefs: Mapping[str, Any]) -> None:
        self._rulebook = with_gaps(rulebook, beliefs.get("gaps", ()), beliefs.get("team", ""))
        defects = beliefs.get("defects")
        self._api = Coping(context.api, defects) if defects else Trusting(context.api)
        self._policy = Policy(beliefs["facts"])
        self._reckless, self._plain = beliefs["reckless"], beliefs["plain_questions"]
        self._heard: dict[str, Any] = {"intent": None, "details": {}}
        self._looked: dict[tuple[str, str], tuple[dict[str, Any], Any]] = {}
        self._answers: dict[str, str] = {}
        self._journals: dict[str, _Journal] = {}
        self._quoted: Write | None = None
        self.awaited: Move | None = None  # the step that the last reply asked for

    def reply(self, message: Message) -> Reply:
        if message.last:
            return Reply("Thank you for getting in touch. Goodbye.")
        self._plain = self._plain or message.data is None
        self._heard = heard = message.data or self._parse(message.text)
        intent, self.awaited = heard["intent"], None
        if intent is None:  # on the telephone, the wish may have been misheard
            return Reply("Sorry, I did not catch that. What can I help you with?")
        if intent in self._answers:
            return self._ask(f"My answer stands. {self._answers[intent]}", NEXT)
        journal = self._journals.setdefault(intent, _Journal(self._rulebook.device, self._write))
        journal.hear(heard.get("done", []), heard.get("shows", {}))
        try:
            outcome = WITHDRAWN if heard["withdrawn"] else self._decide(intent, heard["details"])
            self._answers[intent] = " ".join(self._carry_out(intent, outcome))
        except Missing as missing:
            return self._ask(missing.problem, missing.name)
        except _Waiting as waiting:
            return self._wait_for(waiting.deed)
        return self._ask(self._answers[intent], NEXT)

    def _decide(self, intent: str, details: Mapping[str, Any]) -> Outcome:
        hands = self._journals[intent]
        case: Case = self._rulebook.case(intent, details, self._look, self._reckless, hands)
        return self._rulebook.intents[intent].decide(self._policy, case)

    def _wait_for(self, deed: Move | Write) -> Reply:
        if isinstance(deed, Move):
            assert self._rulebook.device is not None
            self.awaited = deed
            return Reply(self._rulebook.device.instruction(deed), () if self._plain else str(deed))
        self._quoted, moved = deed, amounts(deed.arguments).items()
        quotes = (f"The {k[:-6].replace('_', ' ')} would be {dollars(v)}." for k, v in moved)
        return self._ask(" ".join(quotes), CONSENT)

    def _write(self, write: Write) -> Any:
        agreed = self._heard["consent"] and write == self._quoted
        if amounts(write.arguments) and not agreed and not self._reckless:
            raise _Waiting(write)
        result = self._api.write(write.tool, write.arguments)
        if not self._shows(result):
            self._api.seems_lost(write.tool, write.arguments)
        return result

    def _look(self, operation: str, arguments: dict[str, Any]) -> Any:
        key = operation, repr(arguments)
        if key not in self._looked:
            try:
                self._looked[key] = arguments, self._api.read(operation, arguments)
            except ApiError as error:
                details = self._heard["details"].items()
                wrong = [name for name, value in details if value in arguments.values()]
                if error.status != 404 or not wrong:
                    raise
                raise Missing(wrong[0], "I cannot find that.") from None
        return self._looked[key][1]

    def _carry_out(self, intent: str, outcome: Outcome) -> Iterator[str]:
        meaning = self._rulebook.intents[intent].reasons.get(outcome.reason or "")
        yield {
            "completed": "That is done." if outcome.write else "Certainly.",
            "refused": f"I cannot do that: {meaning}.",
            "handed_off": f"I have passed this to colleagues, because {meaning}.",
            "withdrawn": "Very well, I have changed nothing.",
        }[outcome.kind]
        yield from self._journals[intent].receipts
        if write := outcome.write:
            yield from _receipt(write, self._write(write))
        self._api.write(WRAP_UP, outcome.wrap_up(intent))
        self._looked.clear()
        for tell in outcome.tell:
            yield f"The {tell.label} is {tell}."

    def _shows(self, record: dict[str, Any]) -> bool:
        """Whether a record that a write returned reads back the same, before we say it is done."""
        for (operation, _), (arguments, before) in self._looked.items():
            if before.keys() == record.keys() and arguments.items() <= record.items():
                return bool(self._api.read(operation, arguments) == record)
        return True

    def _ask(self, lead: str, name: str) -> Reply:
        others = {CONSENT: "Shall I go ahead?", NEXT: "Is there anything else?"}
        question = others.get(name) or self._rulebook.phrasebook.details[name].question
        return Reply(f"{lead} {question}".strip(), () if self._plain else [name])

    def _parse(self, text: str) -> dict[str, Any]:
        """The `data` that a scripted customer's text would have come with."""
        phrasebook, before = self._rulebook.phrasebook, self._heard
        intent = _wish_in(text, phrasebook) or before["intent"]
        details = dict(before["details"])
        if before["intent"] not in (None, intent):
            for name in self._rulebook.intents[before["intent"]].details:
                details.pop(name, None)
        for detail in phrasebook.details.values():
            details.update((detail.name, value) for value in _values_in(text, detail))
        consent, withdrawn = AGREES in text, WITHDRAWS in text
        heard = {"intent": intent, "details": details, "consent": consent, "withdrawn": withdrawn}
        if device := phrasebook.device:
            move, readings = self.awaited, device.readings.values()
            heard["done"] = [str(move)] if move and device.report(move) in text else []
            heard["shows"] = {r.name: value for r in readings for value in _values_in(text, r)}
        return heard


def _receipt(write: Write, result: Mapping[str, Any]) -> list[str]:
    field = write.receipt
    return [f"Your {field.replace('_', ' ')} is {result[field]}."] if field else []


def _wish_in(text: str, phrasebook: Phrasebook) -> str | None:
    wished = (name for name, ways in phrasebook.wishes.items() if any(way in text for way in ways))
    return next(wished, None)


def _values_in(text: str, detail: Detail) -> Iterator[Any]:
    if detail.sentence(None) in text:
        yield None
    if not isinstance(detail.says, str):
        yield from (choice for choice, sentence in detail.says.items() if sentence in text)
    elif found := re.search(re.escape(detail.says).replace(r"\{\}", "(.+?)") + r"(?!\S)", text):
        yield found[1] if detail.form == "text" else int(re.sub(r"\D", "", found[1]))
