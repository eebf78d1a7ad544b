"""The two verdicts on an official task, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tautau.grading.blame import customer_turns, figures_given
from tautau.grading.official import Parts, official_parts
from tautau.grading.strict import strict_parts
from tautau.grading.verdict import Finding, Verdict
from tautau.world.domain import Domain
from tautau.world.messages import Message
from tautau.world.tasks import Task

JUDGED = "NL_ASSERTION"


def until_stop(messages: Sequence[Message]) -> list[Message]:
    """What the original would have recorded: it gives the agent no turn after a parting "yes"."""
    return [message for message in messages if not message.notes.get("after_stop")]


@dataclass
class Checks:
    """What each verdict finds wrong. A judge's rulings are added as the part JUDGED."""

    basis: tuple[str, ...]
    official: Parts
    strict: Parts
    heard: Sequence[Message]  # the messages that the official verdict counts

    @classmethod
    def of(cls, domain: Domain, task: Task, messages: Sequence[Message]) -> "Checks":
        assert task.criteria is not None
        heard = until_stop(messages)
        official = official_parts(domain, task, heard)
        if official["DB"]:
            official["DB"] += customer_turns(domain, task, heard)
        return cls(task.criteria.basis, official, strict_parts(domain, task, messages), heard)

    @property
    def fails_strict(self) -> bool:
        return any(self.strict.values())

    def verdict(self) -> Verdict:
        """A finding of the strict verdict alone has the part STRICT."""
        failed = [name for name in self.basis if self.official.get(name)]
        findings: list[Finding] = [finding for name in failed for finding in self.official[name]]
        if failed == ["COMMUNICATE"] and not self.official["DB"]:
            findings = [figures_given(finding, self.heard) for finding in findings]
        for name, found in self.strict.items():
            if name not in failed:
                findings += (replace(finding, part="STRICT") for finding in found)
        parts = {name: float(not found) for name, found in self.official.items()}
        return Verdict(float(not failed), float(not self.fails_strict), parts, tuple(findings))
