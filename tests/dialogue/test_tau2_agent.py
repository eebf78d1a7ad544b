"""tau2-bench is on no registry, so these use a small stand-in for the classes that we import."""

import json

import pytest

from tests import playback

MESSAGES = """
from pydantic import BaseModel

class ToolCall(BaseModel):
    id: str = ""
    name: str
    arguments: dict

class UserMessage(BaseModel):
    role: str
    content: str | None = None
    tool_calls: list[ToolCall] | None = None
    usage: dict | None = None
    cost: float | None = None
    def validate(self):
        if not (self.content or self.tool_calls):
            raise ValueError("empty")

class AssistantMessage(UserMessage): ...

class ToolMessage(BaseModel):
    id: str
    content: str

class MultiToolMessage(BaseModel):
    tool_messages: list[ToolMessage]
"""
TOOL = """
class Tool:
    def __init__(self, func):
        self.name = func.__name__
"""
AGENT = """
import json
from tau2.data_model.message import AssistantMessage, MultiToolMessage, ToolCall

class Agent:
    def __init__(self, tools, domain_policy, llm=None):
        assert all(tool.openai_schema["function"]["name"] == tool.name for tool in tools)
        assert "handbook" in domain_policy

    def get_init_state(self, message_history=None):
        assert [message.role for message in message_history] == ["assistant"]

    def generate_next_message(self, message, moves):
        move, *rest = moves or json.load(open("moves.json"))[message.content]
        calls = [
            ToolCall(name=f["name"], arguments=json.loads(f["arguments"]))
            for f in (call["function"] for call in move.get("tool_calls", ()))
        ]
        spent = {"usage": {"prompt_tokens": 5, "completion_tokens": 1}, "cost": 0.0}
        said = {"content": move["content"], "tool_calls": calls or None}
        return AssistantMessage(role="assistant", **said, **spent), rest

class Leaving(Agent):
    def generate_next_message(self, message, state):
        if isinstance(message, MultiToolMessage):
            return AssistantMessage(role="assistant", content="Bye"), None
        calls = [ToolCall(name="get_store", arguments={})] * 2
        return AssistantMessage(role="assistant", tool_calls=calls), None

    @classmethod
    def is_stop(cls, message):
        return message.content == "Bye"

def leaving(tools, domain_policy, task, **more):
    assert task is None
    return Leaving(tools, domain_policy)

class Throttled(Agent):
    def generate_next_message(self, message, state):
        raise type("RateLimitError", (Exception,), {"__module__": "litellm.exceptions"})()
"""


@pytest.fixture
def run(cli):
    cli.write("tau2/data_model/message.py", MESSAGES)
    cli.write("tau2/environment/tool.py", TOOL)
    cli.write("theirs.py", AGENT)
    flags = ("run", "--domain", "shop@7", "--num-tasks", 3, "--max-retries", 0, "--out", "run")
    return lambda name, **more: cli.json(*flags, "--agent", f"theirs:{name}", **more)


def test_a_class_earns_the_rewards_of_a_run(cli, run):
    cli.write("moves.json", json.dumps({each.opening: each.moves for each in playback.known()}))
    assert run("Agent")["mean_agent_cost"] is None  # tau2's 0 means unknown
    assert playback.rewards_in(cli.folder / "run") == playback.rewards()


def test_a_factory_gets_no_gold_and_its_agent_may_stop(run):
    assert run("leaving")["conversations"]["ended"] == {"agent_stop": 3}


def test_an_outage_is_not_the_agents(run):
    assert run("Throttled", status=1)["conversations"]["failures"]["provider"] == 3
