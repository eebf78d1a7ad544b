"""Real servers' habits, as users reported them, for agent, customer and judge alike."""

import json
import threading

import pytest

from tautau.evaluation.evaluate import LOSSES_IN_A_ROW
from tests.running import JUDGED, NAMES, fill, script, settings_for, spoiling
from tests.support import Raw, calling, completion

SECRET = "She may not qualify."
each_role = pytest.mark.parametrize("role", NAMES)


@pytest.fixture
def run(tmp_path, retail, serve):
    async def run(reply, **changes):
        run.server = serve(reply)
        settings = settings_for(run.server.url, **{"task_ids": [JUDGED]} | changes)
        return await fill(tmp_path, retail, settings)

    run.asked = lambda role: [r for r in run.server.requests if r["model"] == NAMES[role]]
    return run


def is_of(request, task):
    return f"<task>{task}</task>" in json.dumps([request, script()(request)])


def once(fault):
    left = [fault]
    return lambda request, right: left.pop() if left else right


@each_role
async def test_overflow_is_not_retried_and_the_others_go_on(run, role):
    error = {"code": "context_length_exceeded", "message": "maximum context length is 32768 tokens"}

    def spoil(request, right):
        return Raw(400, {"error": error}) if is_of(request, 2) else right

    report, [talk, _] = await run(spoiling(role, spoil), task_ids=["2", "69"])
    counts = report["conversations"]
    assert sum(is_of(request, 2) for request in run.asked(role)) == 1
    assert (counts["passed"], counts["retried"]) == (1, 0)
    assert "32768 tokens" in report["failure_messages"][0]["message"]
    if role == "agent":
        assert (talk.ended, report["score"]) == ("context_window_exceeded", 0.5)
    else:  # it says nothing of the agent
        assert (counts["failures"]["provider"], report["bounds"]) == (1, [0.5, 1])


@each_role
async def test_thoughts_in_the_text_are_kept_and_reach_nobody(run, role):
    # Read as speech, these would end the conversation or fail it.
    thought = f'<think>{SECRET} ###STOP### {{"results": []}}</think>'

    def spoil(request, right):
        return right | {"content": thought + (right["content"] or "")}

    report, [talk] = await run(spoiling(role, spoil))
    assert report["score"] == 1 and SECRET not in json.dumps(run.server.requests)
    assert any(SECRET in m.notes.get("raw", "") for m in talk.messages) == (role != "judge")


@each_role
async def test_reasoning_goes_back_only_to_its_author_beside_its_call(run, role):
    first = once(calling("get_time", {}) | {"reasoning_content": SECRET})

    def spoil(request, right):
        return first(request, right) if role == "customer" else right

    report, [talk] = await run(spoiling(role, lambda *a: spoil(*a) | {"reasoning_content": SECRET}))
    hearers = {r["model"] for r in run.server.requests if SECRET in json.dumps(r)}
    assert report["score"] == 1 and hearers == {NAMES[role]} - {"judge"}
    assert any(m.notes.get("reasoning_content") for m in talk.messages) == (role != "judge")


@each_role
async def test_what_is_encoded_twice_is_unwrapped(run, role):
    first = once(calling("get_time", json.dumps('{"zone": "UTC"}')))

    def spoil(request, right):
        for call in right.get("tool_calls", ()):
            call["function"]["arguments"] = json.dumps(call["function"]["arguments"])
        if role == "judge":
            right["content"] = json.dumps(right["content"])
        return first(request, right) if role == "customer" else right

    report, [talk] = await run(spoiling(role, spoil))
    assert report["score"] == 1
    if role != "judge":
        calls = [c for m in run.asked(role)[-1]["messages"] for c in m.get("tool_calls", ())]
        assert calls and all(type(json.loads(c["function"]["arguments"])) is dict for c in calls)
        assert sum("encoded_twice" in m.notes for m in talk.messages) == len(calls)


@each_role
@pytest.mark.parametrize("broken", ['{"user_id": "raj_', "[1]"])
async def test_broken_json_may_be_mended(run, role, broken):
    fault = broken if role == "judge" else calling("get_user_details", broken, "call_spoiled_1")
    report, _ = await run(spoiling(role, once(fault)))
    assert (report["score"], report["conversations"]["retried"]) == (1, 0)
    if role != "judge":
        assert "The tool was not run" in run.asked(role)[1]["messages"][-1]["content"]


@each_role
async def test_an_empty_list_of_calls_and_a_null_reply_do_no_harm(run, role):
    first = once({"content": None, "tool_calls": None})
    report, _ = await run(spoiling(role, lambda *a: {"tool_calls": []} | first(*a)))
    assert (report["score"], report["conversations"]["retried"]) == (1, 0)


@each_role
async def test_a_filter_that_leaves_nothing_is_never_a_pass(run, role):
    body = completion({"content": None})
    body["choices"][0]["finish_reason"] = "content_filter"
    report, _ = await run(spoiling(role, lambda *_: Raw(200, body)), max_retries=0)
    [failure] = report["failure_messages"]
    assert failure["owner"] == role.replace("judge", "provider")
    assert "content_filter" in failure["message"]
    assert report["score"] == (0 if role == "agent" else None)


@each_role
async def test_a_stall_ends_one_trial_with_a_reason_and_no_score(run, role):
    over = threading.Event()

    def spoil(request, right):
        return (is_of(request, 2) and over.wait(60) and "") or right

    patience = {"timeout": 1.5}
    try:
        report, _ = await run(spoiling(role, spoil), task_ids=["2", "69"], args=patience)
    finally:
        over.set()
    [failure] = report["failure_messages"]
    assert (failure["owner"], report["bounds"]) == ("provider", [0.5, 1])
    assert "no reply within 1.5 s" in failure["message"]


@pytest.mark.parametrize(("role", "score"), [("agent", 0), ("customer", None)])
async def test_the_time_limit_counts_against_an_agent_only_for_its_own_model(run, role, score):
    over = threading.Event()
    try:
        stall = spoiling(role, lambda request, right: over.wait(60) and right)
        report, [talk] = await run(stall, timeout=1, max_retries=0)
    finally:
        over.set()
    assert (talk.ended, report["score"]) == ("timeout", score)


@each_role
async def test_a_run_that_was_stopped_holds_only_what_it_lacks(run, tmp_path, retail, role):
    broke = Raw(400, {"error": {"message": "Your credit balance is too low"}})

    def spoil(request, right):
        return broke if broke and is_of(request, 2) else right

    tasks = {"task_ids": ["0", "1", "2", "3", "4"], "max_concurrency": 1}
    report, _ = await run(spoiling(role, spoil), **tasks)
    assert report["conversations"]["graded"] == 2 and "credit balance" in report["stopped"]
    broke = None
    run.server.requests.clear()
    report, _ = await fill(tmp_path, retail, settings_for(run.server.url, **tasks))
    assert (report["score"], report["conversations"]["graded"], report["stopped"]) == (1, 5, None)
    held = {n for n in range(5) for request in run.asked("agent") if is_of(request, n)}
    assert held == ({3, 4} if role == "judge" else {2, 3, 4})


@pytest.mark.parametrize("fault", [Raw(502, "<h1>Bad Gateway</h1>"), Raw(400, "Bad temperature")])
async def test_a_server_that_fails_everyone_stops_the_run(run, fault):
    report, held = await run(spoiling("agent", lambda *_: fault), task_ids=None)
    assert LOSSES_IN_A_ROW <= len(held) <= LOSSES_IN_A_ROW + 2
    assert "in a row failed" in report["stopped"] and "Bad " in report["stopped"]
