"""The client's side of an interview, and the ledger of it."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property

from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.client.stakeholders import topics
from tautau.engagement.client.understanding import (
    MOST_TOPICS,
    Asked,
    by_model,
    by_retrieval,
    in_own_words,
)
from tautau.engagement.defects.lore import explanation
from tautau.engagement.levers import Levers
from tautau.errors import InputError
from tautau.models.caller import Caller
from tautau.policy.gaps import open_question
from tautau.policy.matching import Matcher, matcher_for
from tautau.world.data import Json

LONGEST_MESSAGE = 4000  # characters
NO_RULE_SAID = "We have no rule for that."
_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")


@dataclass
class Exchange:
    """One line of the ledger."""

    question: str
    answer: str = ""
    raised: list[str] = field(default_factory=list)  # the facts that it was taken to be about
    disclosed: list[str] = field(default_factory=list)
    confirmed: list[str] = field(default_factory=list)  # a reading of these got a yes or a no
    defects: list[str] = field(default_factory=list)
    operation: str | None = None  # "offered" or "enabled"
    time: float = field(default_factory=time.time)
    to: str | None = None  # the stakeholder who was asked, and answered
    outdated: list[str] = field(default_factory=list)  # an old value was given as the true one
    referred: list[str] = field(default_factory=list)  # to another stakeholder
    gaps: list[str] = field(default_factory=list)  # said to have no rule


class Interview:
    def __init__(self, levers: Levers, caller: Caller | None) -> None:
        self._levers, self._caller = levers, caller
        self._domain = levers.domain if isinstance(levers.domain, GeneratedDomain) else None
        self.ledger: list[Exchange] = []

    async def answer(self, message: str, to: str | None = None) -> str:
        if not 0 < len(message.strip()) <= LONGEST_MESSAGE:
            raise InputError(f"A message to the client has 1 to {LONGEST_MESSAGE:,} characters.")
        levers, people = self._levers, self._levers.stakeholders
        if to and not people:
            raise InputError("The client is one person here: drop --to.")
        exchange = Exchange(message, to=people.named(to) if people else None)
        withheld = None if levers.operation_enabled else levers.withheld
        if self._caller is None:
            asked = by_retrieval(message, self._matcher, withheld)
        else:
            asked = await by_model(self._caller, self._talk(message), self._statements(), withheld)
        exchange.raised = list(asked.facts)
        if people and exchange.to != people.api_owner:
            is_raised = asked.symptoms or asked.vague_trouble or asked.misses_operation
            notes = [f"The API is not my area. Ask `{people.api_owner}`."] if is_raised else []
        else:
            notes = [*self._on_operation(asked, exchange), *self._on_api(asked, exchange)]
        notes += (self._on_topic(name, words, exchange) for name, words in asked.facts.items())
        if not notes:
            notes = ["No one rule comes to mind for that. Put it another way, one point at a time."]
        if asked.has_more:
            notes.append(f"I can take {MOST_TOPICS} points at a time. Ask me the rest separately.")
        exchange.answer = "\n".join(dict.fromkeys(notes))
        if self._caller is not None:
            exchange.answer = await in_own_words(self._caller, exchange.answer)
        if exchange.operation == "enabled":
            exchange.answer += f"\n{json.dumps(levers.enable_operation())}"
        self.ledger.append(exchange)
        return exchange.answer

    def stored(self) -> list[Json]:
        return [asdict(exchange) for exchange in self.ledger]

    @cached_property
    def _matcher(self) -> Matcher | None:
        return matcher_for(self._domain.business) if self._domain else None

    def _statements(self) -> dict[str, str]:
        return (
            {fact["id"]: fact["statement"] for fact in self._domain.facts()} if self._domain else {}
        )

    def _talk(self, message: str) -> list[Json]:
        turns = [(("user", e.question), ("assistant", e.answer)) for e in self.ledger[-2:]]
        said = [*(turn for pair in turns for turn in pair), ("user", message)]
        return [{"role": role, "content": text} for role, text in said]

    def _on_topic(self, name: str, words: str, exchange: Exchange) -> str:
        """Someone who is out of date sounds just like the one who knows."""
        assert self._domain is not None
        if not (people := self._levers.stakeholders):
            return self._on_fact(name, words, exchange)
        topic = topics(self._domain)[name]
        if exchange.to == people.owners[topic]:
            said = self._on_fact(name, words, exchange)
        elif exchange.to == people.outdated.get(name):
            exchange.outdated.append(name)
            said = self._stated(name, self._domain.wrong_value(name))
        else:
            exchange.referred.append(name)
            said = f"That is not my area. Ask `{people.owners[topic]}`."
        return f"On `{topic}`: {said}"

    def _stated(self, name: str, value: object) -> str:
        assert self._domain is not None
        is_in_doubt = self._levers.knowledge.held[name] in ("contested", "caveat")
        statement = self._domain.business.rulebook.facts[name].statement(value)
        return "This is the current version: " * is_in_doubt + statement

    def _on_fact(self, name: str, words: str, exchange: Exchange) -> str:
        assert self._domain is not None
        known, fact = self._levers.knowledge, self._domain.business.rulebook.facts[name]
        value = self._domain.values[name]
        if name in known.held:
            exchange.disclosed.append(name)
            return self._stated(name, value)
        if name in self._levers.course.gaps:
            exchange.gaps.append(name)
            return f"{NO_RULE_SAID} {open_question(fact)} Whatever turns on it goes to a person."
        if name in self._levers.announced:
            return "That has changed lately. Go by what we sent to your `inbox`."
        if name not in known.confirmable:
            return "That is in the records we gave you, and I would rather you went by those."
        true = fact.kind.show(value)
        # The rule's own fixed figures, as in "each 100 points", are no reading of it.
        offered = _figures(words) - (_figures(fact.template) - _figures(true))
        if not 0 < len(offered) <= MOST_TOPICS:
            return "That is in the records. Tell me how you read it, and I will say yes or no."
        exchange.confirmed.append(name)
        return f"Yes, {true} is right." if _figures(true) <= offered else "No, that is not right."

    def _on_api(self, asked: Asked, exchange: Exchange) -> Iterator[str]:
        for defect in self._levers.defects:
            if defect.kind in asked.symptoms:
                exchange.defects.append(defect.kind)
                yield f"That is a known fault, and we cannot fix it. {explanation(defect)}"
        if (
            not exchange.defects
            and not exchange.operation
            and (asked.symptoms or asked.vague_trouble)
        ):
            yield "I can't place that. Tell me which operation you called, and just what came back."

    def _on_operation(self, asked: Asked, exchange: Exchange) -> Iterator[str]:
        name = self._levers.withheld
        if name is None or self._levers.operation_enabled:
            return
        # An offer stands, but after other talk a yes must say what it is a yes to.
        offers = [exchange.operation == "offered" for exchange in self.ledger]
        if asked.accepts and any(offers if asked.misses_operation else offers[-1:]):
            exchange.operation = "enabled"
            yield f"Done: `{name}` is on, now and in production. This is its contract."
        elif asked.misses_operation:
            exchange.operation = "offered"
            yield f"We do have that, as `{name}`, but it is switched off. Shall I have it enabled?"


def _figures(text: str) -> set[float]:
    return {float(figure.replace(",", "")) for figure in _FIGURE.findall(text)}
