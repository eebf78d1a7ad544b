"""Past a limit comes a refusal, and the conversation can still be stored."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.world import limits
from tautau.world.environment import Environment
from tautau.world.tools import Toolkit
from tests.running import JUDGED, fill, settings_for, spoiling
from tests.support import Raw, calling, completion

DATA = st.recursive(st.none(), lambda d: st.lists(d) | st.dictionaries(st.just("k"), d))


def depth(value):
    parts = value.values() if isinstance(value, dict) else value
    return 0 if value is None else 1 + max(map(depth, parts), default=0)


@given(DATA, st.integers(0, 4))
def test_nesting_is_counted_exactly(value, deepest):
    assert limits.exceeds(value, deepest=deepest) == (depth(value) > deepest)


def nested(levels):
    return '{"a":' * levels + "1" + "}" * levels


def spoiled(arguments):
    return calling("get_user_details", arguments, "call_spoiled_1")


TOO_DEEP_A_REPLY = completion({"content": "Hi", "reasoning_details": json.loads(nested(400))})
REFUSED = {
    "deep": (spoiled(nested(400)), "nested more than 32 deep"),
    "deeper than Python reads": (spoiled(nested(100_000)), "not a JSON object"),
    "large": (spoiled({"user_id": "x" * 10**6}), "larger than 1,000,000 characters"),
    "not finite": (spoiled('{"user_id": 1e999}'), "not a JSON object"),
    "deep reasoning": (Raw(200, TOO_DEEP_A_REPLY), ""),
}
BREACHES = {
    "long": ("x" * (10**6 + 1), "longer than 1,000,000 characters"),
    "many calls": ({"tool_calls": spoiled({})["tool_calls"] * 257}, "more than 256 tool calls"),
}


@pytest.mark.parametrize("case", REFUSED | BREACHES)
async def test_a_model_that_goes_past_a_limit_is_told_or_fails(tmp_path, retail, serve, case):
    fault, said = (REFUSED | BREACHES)[case]
    left = [fault]
    server = serve(spoiling("agent", lambda _, right: left.pop() if left else right))
    report, [talk] = await fill(tmp_path, retail, settings_for(server.url, task_ids=[JUDGED]))
    if case in REFUSED:
        assert report["score"] == 1 and any(said in message.text for message in talk.messages)
    else:
        assert (report["score"], talk.failure.owner) == (0, "agent")
        assert said in talk.failure.message


def test_a_result_that_is_too_long_is_refused():
    tools = Toolkit()

    @tools.read()
    def repeat(records, times: int):
        return "x" * times

    env = Environment({}, {"agent": tools})
    assert not env.call("repeat", {"times": limits.LONGEST_RESULT}).is_error
    assert "longer than 4,000,000" in env.call("repeat", {"times": limits.LONGEST_RESULT + 1}).text
