"""Drift, gaps and change requests: what they do to the gold, the kit and the check."""

import re
from dataclasses import replace

import pytest

import tautau
from tautau.engagement.builders.calibration import ReferenceArguments, beliefs, misbelieved
from tautau.engagement.checks import soundness
from tautau.engagement.engagement import Engagement, resolve
from tautau.engagement.levers import Levers
from tautau.engagement.suites.definition import suites
from tautau.engagement.upkeep import notices
from tautau.errors import InputError
from tautau.policy.matching import subject_of
from tests.support import play

ALL = {"stakeholders": 3, "drift": 4, "gaps": 3}


def levers_of(domain, **levers):
    return Levers(Engagement(domain=domain.name, **levers), domain)


@pytest.fixture(scope="module")
def levers(shop):
    return levers_of(shop, evidence="text", rounds=2, **ALL)


async def failed_by(builder, levers, tasks=None):
    known = beliefs(builder, levers, ReferenceArguments()) | {
        "defects": []
    }  # there is no REST here
    domain = levers.scored
    # The agent carries the whole rulebook, and learns of the gaps from its beliefs alone.
    served = replace(domain, business=levers.domain.business)
    verdicts = [(t.id, (await play(served, t, **known))[1]) for t in tasks or domain.tasks()]
    return {name for name, verdict in verdicts if not verdict.reward}


def resting_on(levers, names):
    return {task.id for task in levers.scored.tasks() if set(names) & set(task.facts)}


def test_with_the_levers_off_nothing_is_different(shop):
    bare = levers_of(shop, client_facts=19)
    assert bare.scored is shop
    assert not {"stakeholders", "drift", "gaps", "rounds"} & bare.engagement.model_dump().keys()


async def test_each_weakness_fails_only_the_tasks_that_its_lever_touches(levers):
    record = levers.course_described()
    changed = {task for change in record["changes"] for task in change["tasks"]}
    in_gaps = {task for gap in record["gaps"] for task in gap["tasks"]}
    assert len(changed) >= 4 and len(in_gaps) >= 3
    assert await failed_by("reference", levers) == set()
    assert await failed_by("heedless", levers) == changed
    assert await failed_by("guessing", levers) == in_gaps
    assert set() < await failed_by("timid", levers) <= resting_on(levers, levers.course.decoys)
    disputed = resting_on(levers, misbelieved("gullible", levers))
    assert set() < await failed_by("gullible", levers) <= disputed


@pytest.mark.parametrize("name", ["flights@7", "mobile@7", "bank.card-servicing@7"])
async def test_any_business_has_gaps_that_only_a_hand_off_passes(name):
    levers = levers_of(tautau.load_domain(name), gaps=2)
    in_gaps = resting_on(levers, levers.course.gaps)
    tasks = [levers.scored.task(each) for each in sorted(in_gaps)]
    assert len(tasks) >= 2 and all("handed_off" in task.gold.outcomes for task in tasks)
    assert await failed_by("reference", levers, tasks) == set()
    assert await failed_by("guessing", levers, tasks) == in_gaps


def test_a_later_round_has_new_customers_and_keeps_the_earlier_changes(levers):
    first, second = levers.scored, replace(levers, round=2).scored
    assert not {task.id for task in first.tasks()} & {task.id for task in second.tasks()}
    assert first.edition.changed.items() < second.edition.changed.items()
    parts = [*second.edition.changed, *levers.course.gaps, *levers.knowledge.held]
    assert len(set(parts)) == len(parts) == 8 + 3 + 9


def test_the_evidence_has_the_old_values_and_nothing_on_a_gap(levers, shop):
    claims = [claim for entry in levers.evidence.artifacts for claim in entry.claims]
    assert not {claim.fact for claim in claims} & set(levers.course.gaps)
    facts, asked = shop.business.rulebook.facts, notices.open_questions(levers)
    for name in levers.course.gaps:
        assert (
            facts[name].statement(shop.values[name]) not in levers.handbook + levers.scored.policy
        )
        assert subject_of(shop.business, name) in asked
    assert asked.count("\n- ") == 9
    for change in levers.course.changes:
        assert facts[change.fact].statement(change.old) in levers.handbook


def test_the_check_refuses_a_truth_that_cannot_be_worked_out(levers, shop, monkeypatch):
    assert list(soundness.problems(levers)) == []

    # The kit gives the last word to one person, and the truth is with another.
    misled = levers_of(shop, stakeholders=2)
    name = next(iter(misled.stakeholders.outdated))
    wrongly = dict.fromkeys(
        shop.values, {who: t for t, who in misled.stakeholders.owners.items()}["operations"]
    )
    monkeypatch.setattr(soundness, "topics", lambda domain: wrongly)
    assert any(f"about {name}, operations does not" in each for each in soundness.problems(misled))
    monkeypatch.undo()

    stating = notices.points.stating
    monkeypatch.setattr(
        notices.points, "stating", lambda *given, new: stating(*given[:-1], "99 days", new)
    )
    one = levers_of(shop, evidence="text", drift=4)
    one.evidence, one.scored = levers.evidence, levers.scored
    monkeypatch.setattr(soundness.Reader, "faults", lambda *_: ())
    assert sum("as it is scored" in problem for problem in soundness.problems(one)) == 4


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("shop@7", {"stakeholders": 1}, "stakeholders"),
        ("shop@7", {"rounds": 0}, "rounds"),
        ("shop@7", {"drift": 500}, r"can change \d+ at most"),
        ("shop@7", {"gaps": 500}, r"can have \d+ at most"),
    ],
)
def test_a_lever_that_cannot_be_set_says_why(shop, name, given, cause):
    with pytest.raises(InputError, match=cause):
        _ = Levers(resolve(name, **given)[0], shop).course


def test_an_official_domain_has_none_of_these(retail):
    with pytest.raises(InputError, match="needs a generated domain"):
        _ = levers_of(retail, rounds=2).scored


def test_the_second_suite_has_two_engagements_for_each_business():
    names = list(suites()["upkeep"].engagements)
    assert sorted(re.sub(r"-upkeep-\d", "", name) for name in names) == sorted(
        ["shop", "flights", "mobile", "bank"] * 2
    )
    assert all(resolve(name)[0].is_revised for name in names)
