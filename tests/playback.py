"""Known conversations on shop@7, to send through each way in. The scripted customer is the same
in all of them, so the same moves must earn the same reward."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import tautau
from tautau.models.chat import to_wire
from tests.support import play


@dataclass(frozen=True)
class Known:
    task_id: str
    opening: str
    moves: list  # the agent's messages after its greeting
    reward: float


def record(domain, task, **beliefs):
    with ThreadPoolExecutor(1) as thread:  # a test may be inside an event loop
        playing = play(domain, task, plain=True, **beliefs)
        transcript, verdict = thread.submit(asyncio.run, playing).result()
    own = [m for m in transcript.messages[1:] if m.by == "agent" and m.answers is None]
    return Known(task.id, transcript.messages[1].text, to_wire(own, "agent"), verdict.reward)


@cache
def known():
    """The first tasks. One is served by an agent that verifies nobody, and fails."""
    shop = tautau.load_domain("shop@7")
    tasks = shop.tasks()[:3]
    wrong = next(task for task in tasks if task.gold.guards)
    found = [record(shop, task, reckless=task is wrong) for task in tasks]
    assert sorted(each.reward for each in found) == [0, 1, 1]
    assert len({each.opening for each in found}) == 3
    return found


def rewards():
    return {each.task_id: each.reward for each in known()}


def opening_with(text):
    return next(each for each in known() if each.opening == text)


def as_model(request):
    """A reply function for a model server."""
    said = request["messages"]
    opening = next(m["content"] for m in said if m["role"] == "user")
    return opening_with(opening).moves[sum(m["role"] == "assistant" for m in said) - 1]


def call_in(move):
    [call] = move["tool_calls"]
    return call["function"]["name"], json.loads(call["function"]["arguments"])


def rewards_in(run):
    from tautau.runs.store import Store

    with Store.open(run) as store:
        return {result.task_id: result.reward for result in store.results()}
