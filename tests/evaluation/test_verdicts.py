"""When the judge is asked, and what its failure costs."""

import json

import pytest

import tautau
from tautau.evaluation.verdicts import graded, judge_need
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.world.transcript import Failed
from tautau.world.wording import OURS, Wording
from tests.official import Talk, official
from tests.support import Raw, in_turn

pytestmark = pytest.mark.usefixtures("shared")


def ruling(*met, on=()):
    results = [{"metExpectation": each} for each in met]
    for result, assertion in zip(results, on, strict=False):
        result["expectedOutcome"] = assertion
    return json.dumps({"results": results})


@pytest.fixture
def judged(serve, monkeypatch):
    """The verdict on a talk, given the judge's replies, and the requests that the judge got."""

    async def with_replies(talk, *replies, wording=OURS):
        server = serve(in_turn(*replies))
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        async with Client() as client:
            judge = Caller(client, Model("openai/judge"), "judge", [], wording=wording)
            judge = judge if replies else None
            return await graded(lambda: talk.domain, talk.task, talk.transcript, judge), server

    return with_replies


def test_the_need_follows_the_tasks_basis():
    tasks = [official("retail").task("36"), official("airline").task("0")]
    tasks.append(official("retail").task("69"))
    assert [judge_need(task) for task in tasks] == ["official", "strict", None]


@pytest.mark.parametrize(
    ("replies", "strict"),
    [([ruling(True)], 1), ([ruling(False)], 0), ([ruling()], None), ([Raw(401)], None), ([], None)],
)
async def test_a_judge_that_only_strict_needs_never_costs_the_official_verdict(
    judged, replies, strict
):
    verdict, _ = await judged(Talk("airline", "0").look_up(), *replies)
    assert (verdict.official, verdict.strict) == (1, strict)


async def test_no_judge_is_paid_for_a_verdict_that_is_settled(judged):
    verdict, server = await judged(Talk("airline", "0"), ruling(True))
    assert (verdict.official, verdict.strict, server.requests) == (1, 0, [])


@pytest.mark.parametrize("reply", [ruling(), ruling(True)])
async def test_a_missing_ruling_is_an_error_and_never_a_pass(judged, reply):
    """User report 15."""
    with pytest.raises(Failed, match="did not rule on each assertion"):
        await judged(Talk("retail", "36").act(), reply)
    with pytest.raises(tautau.Ungradable, match="needs a judge"):
        await judged(Talk("retail", "36").act())


async def test_each_ruling_belongs_to_the_assertion_that_it_quotes(judged):
    talk = Talk("retail", "36").act()
    first, second = talk.task.criteria.assertions
    twice, swapped = ruling(True, True, on=[first, first]), ruling(False, True, on=[second, first])
    verdict, server = await judged(talk, twice, swapped)
    assert [finding.expected for finding in verdict.findings] == [second]
    assert len(server.requests) == 2


async def test_the_official_judge_sees_nothing_after_the_stop(judged):
    talk = Talk("retail", "36").act().say("Thanks. ###STOP###", "user")
    talk.notes = {"after_stop": True}
    verdict, server = await judged(
        talk.say("One more thing."), ruling(True, False), ruling(True, True)
    )
    assert (verdict.official, verdict.strict) == (0, 1)
    assert ["One more thing." in json.dumps(request) for request in server.requests] == [
        False,
        True,
    ]


async def test_the_judge_is_asked_in_the_runs_wording(judged):
    talk, wording = Talk("airline", "0").look_up(), Wording(judge=("Rule.", "On {assertions}"))
    _, server = await judged(talk, ruling(True), wording=wording)
    sent = [message["content"] for message in server.requests[0]["messages"]]
    assert sent == ["Rule.", f"On {list(talk.task.criteria.assertions)}"]
