import json

import pytest

from tautau.models.chat import from_wire, to_wire
from tautau.world.messages import Message
from tests.support import calling


@pytest.mark.parametrize(
    ("sent", "parsed"),
    [('{"a": 1}', {"a": 1}), (json.dumps('{"a": 1}'), {"a": 1}), ("", {}), (" ", {})],
)
def test_arguments_are_read_in_the_forms_that_servers_send(sent, parsed):
    [call] = from_wire(calling("f", sent), "agent", 0).calls
    assert (call.arguments, call.unparsed) == (parsed, None)


@pytest.mark.parametrize("sent", ['{"user_id": "raj_', "[1]"])
def test_broken_arguments_are_kept_and_never_sent_back(sent):
    message = from_wire(calling("f", sent), "agent", 0)
    assert message.calls[0].unparsed == sent
    assert to_wire([message], "agent")[0]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_an_empty_list_of_calls_is_speech():
    assert from_wire({"content": "Your id?", "tool_calls": []}, "agent", 0).is_speech


@pytest.mark.parametrize("raw", ["<think>Hm.</think>Your id?", "Hm.</think>\nYour id?"])
def test_reasoning_is_recorded_and_not_delivered(raw):
    message = from_wire({"content": raw, "reasoning_content": "Hm."}, "agent", 0)
    assert message.notes == {"raw": raw, "reasoning_content": "Hm."}
    assert to_wire([message], "user") == [{"role": "user", "content": "Your id?"}]


def test_each_model_sees_its_own_side_as_the_assistant():
    talk = [Message("agent", "Hi"), Message("user", "Help")]
    assert [m["role"] for m in to_wire(talk, "agent")] == ["assistant", "user"]
    assert [m["role"] for m in to_wire(talk, "user")] == ["user", "assistant"]


@pytest.mark.parametrize(
    "content",
    [
        "<thinking>Hm.</thinking>Your id?",
        "<thought>Hm.</thought>\nYour id?",
        "<reasoning>Hm.</reasoning>Your id?",
        "[THINK]Hm.[/THINK]Your id?",
        "◁think▷Hm.◁/think▷Your id?",
        "Your <think>Hm.</think>id?<think>Hm, and cut off",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>"
        "Your id?<|return|>",
        [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "Your id?"}],
        [{"type": "reasoning", "text": "Hm."}, {"type": "text", "text": "Your id?"}],
        [{"thought": True, "text": "Hm."}, {"text": "Your id?"}],
    ],
)
def test_reasoning_in_any_form_is_kept_apart(content):
    message = from_wire({"content": content}, "agent", 0)
    assert message.text == "Your id?" and "Hm." in str(message.notes)


def test_a_refusal_is_speech_and_a_signature_goes_back_with_its_call():
    assert from_wire({"content": None, "refusal": "I cannot."}, "agent", 0).text == "I cannot."
    reply = calling("f", {})
    reply["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "abc"}}
    assert to_wire([from_wire(reply, "agent", 0)], "agent")[0]["tool_calls"] == reply["tool_calls"]
