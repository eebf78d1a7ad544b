import json

import pytest

import tautau
from tests.support import in_turn


def ruling(*met):
    return json.dumps({"results": [{"metExpectation": each, "reasoning": "So."} for each in met]})


@pytest.fixture
def grade(retail, serve, monkeypatch):
    """Grades the gold conversation of a task with two assertions, given the judge's replies."""
    task, messages = retail.task("36"), []
    env = retail.start(task)
    for action in task.criteria.actions:
        call = {"id": "1", "name": action.name, "arguments": action.arguments}
        result = env.call(action.name, action.arguments)
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "id": "1", "content": result.text})

    def with_replies(*replies):
        monkeypatch.setenv("OPENAI_BASE_URL", serve(in_turn(*replies)).url)
        return tautau.grade(retail, task, messages, judge="openai/judge")

    return with_replies


def test_each_assertion_counts(grade):
    assert grade(f"```json\n{ruling(True, True)}\n```").official == 1
    verdict = grade(ruling(True, False))
    assert (verdict.official, verdict.parts["DB"], len(verdict.findings)) == (0, 1, 1)


def test_a_judge_that_stumbles_is_asked_again(grade):
    assert grade("Let me think.", ruling(True), ruling(True, True)).official == 1


@pytest.mark.parametrize("reply", [ruling(), ruling(True), ruling("no", "no"), "{}", ""])
def test_a_missing_ruling_is_never_a_pass(grade, reply):
    with pytest.raises(tautau.Ungradable, match="did not rule"):
        grade(reply)
