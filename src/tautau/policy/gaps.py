"""A rulebook with some of its rules never made. Standard library only."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tautau.policy.facts import Fact, Policy, V
from tautau.policy.rules import HAND_OFF, NO_RULE, Case, Intent, Outcome, Rulebook, Write

MEANING = "no rule covers it"


class _NoRule(Exception):
    pass


class _Lacking(Policy):
    def __init__(self, whole: Policy, gaps: Collection[str]) -> None:
        self.values, self.reads, self._gaps = whole.values, whole.reads, gaps

    def __getitem__(self, fact: Fact[V]) -> V:
        if fact.id in self._gaps:
            self.reads[fact.id] = None
            raise _NoRule
        return super().__getitem__(fact)


def with_gaps(rulebook: Rulebook, gaps: Collection[str], team: str) -> Rulebook:
    """A request that comes to one of these facts is handed to `team`."""

    def covered(intent: Intent) -> Intent:
        def decide(policy: Policy, case: Case) -> Outcome:
            try:
                return intent.decide(_Lacking(policy, gaps), case)
            except _NoRule:
                del case.proofs[1:]  # no hand-off needs a second proof
                terms = {"intent": intent.name, "team": team, "priority": "normal"}
                return Outcome(
                    "handed_off", NO_RULE, Write(HAND_OFF, case.account | terms, "case_id")
                )

        return replace(intent, decide=decide, reasons={**intent.reasons, NO_RULE: MEANING})

    if not gaps:
        return rulebook
    return replace(rulebook, intents={k: covered(each) for k, each in rulebook.intents.items()})


def open_question(fact: Fact[Any]) -> str:
    """What was never settled, with no hint of an answer."""
    if fact.kind.grain:
        return f'No figure was ever set for this: "{fact.template.format("[?]")}"'
    options = sorted(f'"{fact.statement(value)}"' for value in fact.kind.values)
    return f"Nobody has chosen among these: {' / '.join(options)}"
