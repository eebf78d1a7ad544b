"""Rules that every desk has, over facts that each business words for itself.

Standard library only.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from types import ModuleType
from typing import Any, ClassVar

from tautau.policy.facts import Fact, Kind, Policy, Section, one_of
from tautau.policy.rules import Case, Intent, Outcome, Write, refuse
from tautau.world.gold import Tell

Record = dict[str, Any]
Rule = Callable[[Policy, Any], Outcome]

ROUNDINGS = one_of(
    down="down to a whole cent",
    up="up to a whole cent",
    nearest="to the nearest cent, a half going up",
)
MEANINGS = {
    "not_verified": "the first proof of identity was wrong or missing",
    "second_proof_failed": "a second proof was needed, and was wrong or missing",
}
HANDING_OFF = """\
To hand a request off, open a case with the right team and do nothing else about it. Give the
customer the case id and the date by which the team will reply. A case has normal priority unless a
rule makes it urgent."""


def reply_days(section: Section, normal: Kind[int], urgent: Kind[int]) -> dict[str, Fact[int]]:
    template = "A team replies to {} case by {{}} after it is opened."
    return {
        "normal": section.fact("handoff.reply_days", normal, template.format("a normal")),
        "urgent": section.fact("handoff.urgent_reply_days", urgent, template.format("an urgent")),
    }


def sections_in(*modules: ModuleType) -> list[Section]:
    """In the order declared. One that a later module imports stays where it was."""
    values = (value for module in modules for value in vars(module).values())
    return list({each.title: each for each in values if isinstance(each, Section)}.values())


class DeskCase(Case):
    """For a business with a read that gives `today`, and `find_customer` by email address."""

    clock: ClassVar[str]  # that read

    @cached_property
    def today(self) -> date:
        return date.fromisoformat(self.look(self.clock)["today"])

    @cached_property
    def customer(self) -> Record:
        customer: Record = self.look("find_customer", email=self.detail("email"))
        return customer

    @property
    def account(self) -> Record:
        return {"customer_id": self.customer["customer_id"]}

    def days_since(self, day: str) -> int:
        return (self.today - date.fromisoformat(day)).days

    def in_days(self, days: int, label: str) -> Tell:
        return days_after(self.today.isoformat(), days, label)


def days_after(day: str, days: int, label: str) -> Tell:
    return Tell("date", (date.fromisoformat(day) + timedelta(days)).isoformat(), label)


@dataclass(frozen=True)
class Desk:
    first_proof: Fact[str]  # its values are the names of details; so too the next
    second_proof: Fact[str]
    rounding: Fact[str]  # of the kind ROUNDINGS
    reply_days: Mapping[str, Fact[int]]  # for "normal" and "urgent" cases
    meanings: Mapping[str, str]  # of the reason codes that several intents use
    always_urgent: Callable[[Policy, Any], bool] = lambda policy, case: False

    def fails_second_proof(self, policy: Policy, case: Case) -> bool:
        return not case.proves(policy[self.second_proof])

    def divide(self, policy: Policy, cents: int, by: int) -> int:
        """A result rests on the rounding only if there is something to round."""
        whole, rest = divmod(cents, by)
        if not rest:
            return whole
        return whole + {"down": 0, "up": 1, "nearest": int(2 * rest >= by)}[policy[self.rounding]]

    def share(self, policy: Policy, cents: int, percent: Fact[int]) -> int:
        return self.divide(policy, cents * policy[percent], 100)

    def hand_off(
        self, policy: Policy, case: DeskCase, team: str, reason: str, urgent: bool = False
    ) -> Outcome:
        priority = "urgent" if urgent or self.always_urgent(policy, case) else "normal"
        arguments = {**case.account, "intent": case.intent, "team": team, "priority": priority}
        reply = case.in_days(policy[self.reply_days[priority]], "date by which the team will reply")
        return Outcome("handed_off", reason, Write("open_case", arguments, "case_id"), (reply,))

    def intent(
        self,
        rule: Rule,
        details: tuple[str, ...],
        wishes: tuple[str, ...],
        procedure: str,
        reasons: tuple[str, ...] = (),
        meanings: Mapping[str, str] | None = None,
        gate: Callable[[Any], str | None] = lambda case: None,
    ) -> Intent:
        """An intent, named after its rule, that runs only for a verified caller.

        `gate` may give a reason to refuse before the rule runs; list it first among `reasons`.
        """

        def decide(policy: Policy, case: Case) -> Outcome:
            if not case.proves(policy[self.first_proof]):
                return refuse("not_verified")
            return refuse(reason) if (reason := gate(case)) else rule(policy, case)

        known = {**MEANINGS, **self.meanings, **(meanings or {})}
        explained = {code: known[code] for code in ("not_verified", *reasons)}
        return Intent(rule.__name__, decide, details, wishes, procedure, explained)
