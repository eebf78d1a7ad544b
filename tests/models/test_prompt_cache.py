import copy

import pytest

from tautau.models.model import Model
from tautau.models.prompt_cache import with_breakpoints

TALK = [{"role": role, "content": "Words"} for role in ("system", "user", "assistant", "user")]
CLAUDE = Model("claude-haiku-4-5")


def marked(model, messages):
    before = copy.deepcopy(messages)
    sent = with_breakpoints(model, {"messages": messages})["messages"]
    assert messages == before
    return [index for index, message in enumerate(sent) if "cache_control" in str(message)]


@pytest.mark.parametrize(
    ("model", "places"),
    [
        (CLAUDE, [0, 3]),
        (Model("openrouter/anthropic/claude-haiku-4.5"), [0, 3]),
        (Model("claude-haiku-4-5", {"prompt_cache": False}), []),
        (Model("openai/claude-behind-a-proxy"), []),
        (Model("openai/claude-behind-a-proxy", {"prompt_cache": True}), [0, 3]),
        (Model("gpt-4.1"), []),
    ],
)
def test_marks_go_only_where_they_are_needed_or_asked_for(model, places):
    assert marked(model, TALK) == places
    assert "prompt_cache" not in model.wire_settings | model.litellm_settings


def test_a_lone_question_an_empty_result_and_a_callers_own_marks_are_left():
    assert marked(CLAUDE, TALK[:2]) == [0]
    assert marked(CLAUDE, [*TALK, {"role": "tool", "content": ""}]) == [0]
    own = {"role": "user", "content": [{"type": "text", "text": "A", "cache_control": {}}]}
    assert marked(CLAUDE, [TALK[0], own, *TALK[2:]]) == [1]
