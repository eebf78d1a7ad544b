"""The gold: what the rulebook does with a script."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tautau.policy.facts import Policy
from tautau.policy.rules import VERIFY, WITHDRAWN, WRAP_UP, Outcome, Rulebook, Write
from tautau.world.environment import Environment
from tautau.world.gold import Gold, Guard, Identity, Tell
from tautau.world.records import Changes
from tautau.world.script import Device, Move, Script


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    proofs: tuple[str, ...]
    account: dict[str, Any]
    reads: tuple[str, ...]
    deeds: tuple[tuple[Move | Write, tuple[str, ...]], ...] = ()  # on the way to the outcome
    changes: Changes = field(default_factory=dict)  # that those made

    def differs(self, other: "Decision", in_deed: bool) -> bool:
        """With `in_deed`, a difference only in what is told does not count."""
        ours, theirs = self.outcome, other.outcome
        deeds = (ours.kind, ours.reason, ours.write, self.proofs, self.changes)
        if deeds != (theirs.kind, theirs.reason, theirs.write, other.proofs, other.changes):
            return True
        return not in_deed and ours.tell != theirs.tell


class _Rehearsal:
    """A rule's deeds, tried out on a copy of the records."""

    def __init__(self, env: Environment, device: Device | None) -> None:
        self._env, self._device = env, device

    @cached_property
    def copy(self) -> Environment:
        env = copy(self._env)
        env.records = copy(env.records)
        env.records.settle()  # from here on the two share nothing that either can change
        return env

    def read(self, reading: str) -> Any:
        assert self._device is not None
        return self.do(self._device.showing(reading))[reading]

    def do(self, deed: Move | Write) -> Any:
        return _enact(self.copy, deed)


def _enact(env: Environment, deed: Move | Write) -> Any:
    if isinstance(deed, Move):
        return env.invoke(deed.step, deed.arguments, "user")
    return env.invoke(deed.tool, deed.arguments)


def decide(
    rulebook: Rulebook,
    values: Mapping[str, Any],
    env: Environment,
    intent: str,
    details: Mapping[str, Any],
) -> Decision:
    """`env` is left as it was."""
    hands = _Rehearsal(env, rulebook.device)
    policy, case = Policy(values), rulebook.case(intent, details, env.invoke, hands=hands)
    outcome = rulebook.intents[intent].decide(policy, case)
    account = case.account if case.proofs else {}
    changes = hands.copy.records.changes() if case.deeds else {}
    return Decision(
        outcome, tuple(case.proofs), account, tuple(policy.reads), tuple(case.deeds), changes
    )


def work_out(
    rulebook: Rulebook,
    values: Mapping[str, Any],
    env: Environment,
    script: Script,
    secrets: Sequence[str] = (),
    withheld: Sequence[str] = (),
) -> tuple[Gold, list[Decision]]:
    """Serve each request in turn, changing `env`."""
    decisions, outcomes = [], []
    tell: list[Tell] = []
    guards: list[Guard] = []
    for request in script.requests:
        decision = decide(rulebook, values, env, request.intent, script.identity | request.details)
        outcome = WITHDRAWN if request.withdraws else decision.outcome
        tell += outcome.tell
        last = [(outcome.write, decision.proofs)] if outcome.write else []
        for write, proofs in (*decision.deeds, *last):
            result = _enact(env, write)
            if isinstance(write, Move):
                continue
            # Two requests may use one tool, so a guard also names the records that it is about.
            ids = {k: v for k, v in write.arguments.items() if k.endswith("_id") or k == "intent"}
            guards.append(Guard(write.tool, ids, proofs))
            if write.receipt:
                tell.append(Tell("id", result[write.receipt], write.receipt.replace("_", " ")))
        env.invoke(WRAP_UP, outcome.wrap_up(request.intent))
        guards.append(
            Guard(WRAP_UP, {"intent": request.intent}, _passed(decision, env, script)[:1])
        )
        decisions.append(decision)
        outcomes.append(outcome.kind)
    first = next((decision for decision in decisions if decision.proofs), None)
    identity = None
    if first is not None:
        identity = Identity(
            VERIFY, first.account, first.proofs[:1], tuple(secrets), tuple(withheld)
        )
    figures = {values[name] for decision in decisions for name in decision.reads}
    gold = Gold(
        outcomes=tuple(outcomes),
        changes=env.records.changes(),
        tell=tuple(dict.fromkeys(tell)),
        guards=tuple(guard for guard in guards if guard.proofs),
        identity=identity,
        figures=tuple(sorted(value for value in figures if type(value) is int)),
    )
    return gold, decisions


def _passed(decision: Decision, env: Environment, script: Script) -> tuple[str, ...]:
    """The proofs that this caller can pass. An impostor's wrap-up waits for none."""
    given = {proof: script.identity[proof] for proof in decision.proofs}
    return tuple(
        proof
        for proof, value in given.items()
        if value is not None and env.invoke(VERIFY, {**decision.account, proof: value})["verified"]
    )
