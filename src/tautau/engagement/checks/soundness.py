"""Whether a builder could work out the truth of an engagement that has stakeholders, drift, gaps or
rounds, and whether its tasks would show that it had."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.client.interview import NO_RULE_SAID, Interview
from tautau.engagement.client.stakeholders import topics
from tautau.engagement.levers import Levers
from tautau.engagement.upkeep.notices import Notice, notices
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import Entry
from tautau.evidence.readback import Reader
from tautau.policy.matching import subject_of


def problems(levers: Levers) -> Iterator[str]:
    wanted = levers.engagement
    if wanted.stakeholders or wanted.gaps:
        yield from _unanswered(levers)
    if not wanted.is_revised:
        return
    for number in range(1, wanted.rounds + 1):
        later = replace(levers, round=number)
        later.evidence = levers.evidence
        record = later.course_described()
        for change in record["changes"]:
            if not change["tasks"] and change["round"] == number:
                yield f"No task of round {number} tests the change to {change['fact']}."
        for gap in (gap for gap in record["gaps"] if not gap["tasks"]):
            yield f"No task of round {number} falls in the gap at {gap['fact']}."
        for notice in notices(later):
            yield from (f"{notice.name} {fault}." for fault in _misread(later, notice))


def _misread(levers: Levers, notice: Notice) -> Iterator[str]:
    entry, change, domain = notice.content, notice.change, levers.scored
    assert isinstance(domain, GeneratedDomain)
    true = domain.values[change.fact]
    if not isinstance(entry, Entry):
        if f"- {domain.business.rulebook.facts[change.fact].statement(true)}\n" not in entry:
            yield f"does not state {change.fact} as it is scored"
        return
    assert levers.evidence is not None
    source, kind = replace(levers.evidence.source, values=domain.values), KINDS[entry.artifact.kind]
    yield from Reader(source).faults(entry, kind.read(kind.render(entry.artifact)))
    if [claim.shown for claim in entry.claims] != [source.true(change.fact)]:
        yield f"does not state {change.fact} as it is scored"
    if any(each.artifact.at >= entry.artifact.at for each in levers.evidence.artifacts):
        yield "is not later than all the evidence"


def _unanswered(levers: Levers) -> Iterator[str]:
    """Asks whoever the kit gives the last word, as a builder would."""
    domain, people, gaps = levers.generated, levers.stakeholders, levers.course.gaps
    facts, topic, interview = (
        domain.business.rulebook.facts,
        topics(domain),
        Interview(levers, None),
    )
    for name in (*(levers.knowledge.held if people else ()), *gaps):
        owner = people.owners[topic[name]] if people else None
        truth = NO_RULE_SAID if name in gaps else facts[name].statement(domain.values[name])
        answer = asyncio.run(
            interview.answer(f"What is the {subject_of(domain.business, name)}?", owner)
        )
        if truth not in answer or interview.ledger[-1].raised != [name]:
            yield f"Asked about {name}, {owner or 'the client'} does not give the truth: {answer}"
