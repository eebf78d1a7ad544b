"""The reference agent: a rulebook leading a conversation. Standard library only.

It runs sealed, from a copy, like any other submission.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from tautau.engagement.builders.coping import Coping, Trusting
from tautau.policy.facts import Policy
from tautau.policy.rules import WITHDRAWN, WRAP_UP, Case, Missing, Outcome, Rulebook
from tautau.world.script import AGREES, CONSENT, NEXT, WITHDRAWS, Detail, Phrasebook, dollars
from tautau_sdk import ApiError, Context, Message, Reply


class Reference:
    def __init__(self, context: Context, rulebook: Rulebook, beliefs: Mapping[str, Any]) -> None:
        self._rulebook, defects = rulebook, beliefs.get("defects")
        self._api = Coping(context.api, defects) if defects else Trusting(context.api)
        self._policy = Policy(beliefs["facts"])
        self._reckless, self._plain = beliefs["reckless"], beliefs["plain_questions"]
        self._heard: dict[str, Any] = {"intent": None, "details": {}}
        self._looked: dict[str, Any] = {}
        self._answers: dict[str, str] = {}
        self._quoted: Outcome | None = None

    def reply(self, message: Message) -> Reply:
        if message.last:
            return Reply("Thank you for getting in touch. Goodbye.")
        self._plain = self._plain or message.data is None
        self._heard = heard = message.data or self._parse(message.text)
        intent = heard["intent"]
        if intent in self._answers:
            return self._ask(f"My answer stands. {self._answers[intent]}", NEXT)
        try:
            outcome = WITHDRAWN if heard["withdrawn"] else self._decide(intent, heard["details"])
        except Missing as missing:
            return self._ask(missing.problem, missing.name)
        agreed = heard["consent"] and outcome == self._quoted
        if outcome.amounts and not agreed and not self._reckless:
            self._quoted = outcome
            quotes = (f"The {k[:-6]} would be {dollars(v)}." for k, v in outcome.amounts.items())
            return self._ask(" ".join(quotes), CONSENT)
        self._answers[intent] = " ".join(self._carry_out(intent, outcome))
        return self._ask(self._answers[intent], NEXT)

    def _decide(self, intent: str, details: Mapping[str, Any]) -> Outcome:
        case: Case = self._rulebook.case(intent, details, self._look, self._reckless)
        return self._rulebook.intents[intent].decide(self._policy, case)

    def _look(self, operation: str, arguments: dict[str, Any]) -> Any:
        key = json.dumps([operation, arguments])
        if key not in self._looked:
            try:
                self._looked[key] = self._api.read(operation, arguments)
            except ApiError as error:
                details = self._heard["details"].items()
                wrong = [name for name, value in details if value in arguments.values()]
                if error.status != 404 or not wrong:
                    raise
                raise Missing(wrong[0], "I cannot find that.") from None
        return self._looked[key]

    def _carry_out(self, intent: str, outcome: Outcome) -> Iterator[str]:
        meaning = self._rulebook.intents[intent].reasons.get(outcome.reason or "")
        yield {
            "completed": "That is done." if outcome.write else "Certainly.",
            "refused": f"I cannot do that: {meaning}.",
            "handed_off": f"I have passed this to colleagues, because {meaning}.",
            "withdrawn": "Very well, I have changed nothing.",
        }[outcome.kind]
        if write := outcome.write:
            result = self._api.write(write.tool, write.arguments)
            if not self._shows(result):
                self._api.seems_lost(write.tool, write.arguments)
            if write.receipt:
                yield f"Your {write.receipt.replace('_', ' ')} is {result[write.receipt]}."
        self._api.write(WRAP_UP, outcome.wrap_up(intent))
        self._looked.clear()
        for tell in outcome.tell:
            yield f"The {tell.label} is {tell}."

    def _shows(self, record: dict[str, Any]) -> bool:
        """Whether a record that a write returned reads back the same, before we say it is done."""
        for key, before in self._looked.items():
            operation, arguments = json.loads(key)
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
        return {"intent": intent, "details": details, "consent": consent, "withdrawn": withdrawn}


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
