import asyncio
import csv
import json
import threading
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tautau
from tautau.adapters.supply import Stream
from tautau.domains.registry import load_domain
from tautau.viewer.library import Library
from tautau.viewer.server import answer
from tautau.world.transcript import Failure
from tests import playback
from tests.support import Raw, calling, in_turn


@pytest.fixture(scope="module")
def episodes():
    with tautau.Episodes("shop@7") as made:
        yield made


def played(episode, moves):
    for move in moves:
        step = episode.step(move)
    return step


def test_the_requests_and_rewards_are_those_of_a_run(episodes, serve, tmp_path):
    server = serve(playback.as_model)
    model = {"agent_llm": "openai/a", "agent_llm_args": {"api_base": server.url}}
    figures = tautau.run("shop@7", num_tasks=3, out=tmp_path / "run", **model)
    assert playback.rewards_in(tmp_path / "run") == playback.rewards()
    assert figures == tautau.report(tmp_path / "run")
    sent = [(request["messages"], request["tools"]) for request in server.requests]
    for known in playback.known():
        episode = episodes.reset(known.task_id)
        for move in known.moves:
            before = episode.messages
            assert (before, episode.tools) in sent
            assert episode.reward is None
            step = episode.step(move)
            assert episode.messages == [*before, move, *step.messages]
        assert (step.done, step.reward) == (True, known.reward)
        assert min(step.parts.values()) == known.reward
        with pytest.raises(tautau.InputError, match="has ended"):
            episode.step("Hello?")


def test_the_history_keeps_a_message_as_written_and_cannot_be_changed(episodes):
    episode = episodes.reset(seed=1)
    broken = calling("get_store", '{"a": ', id="")
    [result] = episode.step(broken).messages
    assert "not run" in result["content"]
    kept = episode.messages[-2]["tool_calls"][0]
    assert (kept["id"], kept["function"]["arguments"]) == (result["tool_call_id"], '{"a": ')
    episode.step("<think>Hm.</think>What is your email address?")
    episode.messages[-2]["content"] = "changed"
    episode.tools.clear()
    assert episode.messages[-2]["content"].startswith("<think>")
    assert episode.tools


@settings(max_examples=12)
@given(st.data())
def test_a_fork_and_its_parent_leave_each_other_alone(episodes, data):
    known = data.draw(st.sampled_from(playback.known()))
    cut = data.draw(st.integers(0, len(known.moves) - 1))
    parent = episodes.reset(known.task_id)
    for move in known.moves[:cut]:
        parent.step(move)
    stray, twin = parent.fork(), parent.fork()
    stray.step(calling("wrap_up", {"intent": "order_status", "outcome": "withdrawn"}))
    stray.step("What is your email address?")
    assert played(twin, known.moves[cut:]).reward == known.reward
    assert played(parent, known.moves[cut:]).reward == known.reward
    assert twin.messages == parent.messages != stray.messages


def test_a_fork_asks_no_model_again(serve):
    server = serve(in_turn("One.", "Two.", "Three."))
    with tautau.Episodes(
        "shop@7", user_llm="openai/u", user_llm_args={"api_base": server.url}
    ) as e:
        (episode := e.reset(seed=1)).step("Yes?")
        twin = episode.fork()
        assert (len(server.requests), twin.messages) == (2, episode.messages)
        assert twin.step("And?").messages == [{"role": "user", "content": "Three."}]
        assert len(server.requests[-1]["messages"]) == 6


def test_an_outage_gives_no_reward_and_the_agents_own_fault_gives_0(serve, tmp_path):
    server = serve(in_turn("Hello.", "Hello.", Raw(500)))
    options = {"user_llm": "openai/u", "user_llm_args": {"api_base": server.url}, "retry_delay": 0}
    with tautau.Episodes("shop@7", out=tmp_path / "run", **options) as episodes:
        silent, unlucky = episodes.reset(seed=1), episodes.reset(seed=1)
        step = silent.step("")
        assert (step.reward, step.failure.owner) == (0, "agent")
        step = unlucky.step("Yes?")
        assert (step.done, step.reward, step.failure.owner) == (True, None, "provider")
    counts = tautau.report(tmp_path / "run")["conversations"]
    assert (counts["planned"], counts["graded"], counts["failures"]["provider"]) == (2, 1, 1)


def test_a_stream_is_repeatable_and_its_tasks_can_be_passed_kept_and_regraded(cli):
    with tautau.Episodes("shop", out=cli.folder / "run") as episodes:
        assert episodes.size is None
        policies = set()
        for number in (0, 1, 10**12, 0):
            episode = episodes.reset(name := episodes.task_id(number))
            policies.add(episode.messages[0]["content"])
            known = playback.record(*episodes.inner.supply.get(name))
            assert played(episode, known.moves).reward == 1
        assert episodes.reset(seed=1).stop().reward == 0
    assert len(policies) == 3
    figures = cli.json("regrade", "run")
    assert (figures["conversations"]["graded"], figures["conversations"]["passed"]) == (5, 4)
    assert "Wrote 4" in cli("export", "run", "--format", "chat", "--passed", "chat.jsonl").out
    lines = map(json.loads, (cli.folder / "chat.jsonl").read_text().splitlines())
    assert {line["messages"][0]["content"] for line in lines} == policies
    assert "no plan" in cli.error("resume", "run")


def test_what_is_held_out_is_in_the_test_split_alone():
    def drawn(split):
        stream = Stream(["shop", "flights@7"], split, ["flights", "cancel_order"], load_domain)
        pairs = [stream.get(stream.id_at(number)) for number in range(24)]
        asked = {(d.business.name, r.intent) for d, task in pairs for r in task.script.requests}
        return asked, {domain.name for domain, _ in pairs}

    (train, trained_on), (test, tested_on) = drawn("train"), drawn("test")
    assert len(train) > 5
    assert all(business == "shop" and intent != "cancel_order" for business, intent in train)
    assert {each for each in test if each[0] == "shop"} == {("shop", "cancel_order")}
    assert "flights@7" in tested_on
    assert trained_on.isdisjoint(tested_on)


@pytest.mark.parametrize(
    ("domain", "options", "words"),
    [
        ("shop", {"hold_out": ["cancel_ordr"]}, "Did you mean 'cancel_order'"),
        ("shop", {"hold_out": "shop"}, "nothing to train on"),
        ("shop@7", {"hold_out": ["cancel_order"]}, "endless stream"),
        ("shop@7", {"user_lm": "x"}, "Did you mean 'user_llm'"),
        ("shop@7", {"side": "customer"}, "give agent_llm"),
        ([], {}, "at least one"),
    ],
)
def test_bad_arguments_are_named(domain, options, words):
    with pytest.raises(tautau.InputError, match=words):
        tautau.Episodes(domain, **options)


async def test_both_forms_work_inside_a_running_loop_and_leave_no_thread(tmp_path):
    known, threads = playback.known()[0], threading.active_count()
    with tautau.Episodes("shop@7", out=tmp_path / "sync") as episodes:
        assert played(episodes.reset(known.task_id), known.moves).reward == known.reward
    assert threading.active_count() <= threads

    async def rollout(episodes, known):
        episode = await episodes.reset(known.task_id)
        return [await episode.step(move) for move in known.moves][-1].reward

    async with tautau.AsyncEpisodes("shop@7") as episodes:
        found = await asyncio.gather(*(rollout(episodes, each) for each in playback.known()))
    assert found == list(playback.rewards().values())

    class Mute:
        def __init__(self, context):
            self.reply = lambda message: "Hm."

    assert tautau.run("shop@7", agent=Mute, num_tasks=1, out=tmp_path / "run")["score"] == 0


def test_a_run_with_no_episode_plans_none_and_is_locked_until_its_source_closes(cli):
    with tautau.Episodes("shop@7", out=cli.folder / "run"):
        figures = cli.json("report", "run")
        assert "in use by another" in cli.error("regrade", "run")
    assert (figures["conversations"]["planned"], figures["score"]) == (0, None)
    assert "0 passed, 0 graded, 0 planned" in cli("regrade", "run").out


def test_a_task_played_less_often_than_another_lacks_no_trial(cli):
    once = next(known for known in playback.known() if known.reward == 1)
    with tautau.Episodes("shop@7", out=cli.folder / "run") as episodes:
        played(episodes.reset(once.task_id), once.moves)
        often = next(name for n in range(2) if (name := episodes.task_id(n)) != once.task_id)
        for _ in range(3):
            episodes.reset(often).stop()
    cli("report", "run", "--must-pass", once.task_id, "--junit", "junit.xml")
    cases = ElementTree.parse(cli.folder / "junit.xml").find("testsuite").attrib
    assert (cases["tests"], cases["failures"], cases["errors"]) == ("4", "3", "0")
    cli("export", "run", "run.csv")
    rows = csv.DictReader((cli.folder / "run.csv").read_text().splitlines())
    assert [row["passed"] for row in rows] == ["1", "0", "0", "0"]
    grid = answer(Library([cli.folder]), "/runs/run/-/conversations", {}).body.decode()
    assert "1/1" in grid and "0/3" in grid and "cell missing" not in grid


def test_a_stream_is_private_if_any_of_its_businesses_is(cli):
    with tautau.Episodes("shop@private,shop@7", out=cli.folder / "run") as episodes:
        episodes.reset("train-0").stop()
    assert "--reveal" in cli("export", "run", "run.html").out
    assert "train-0" not in (cli.folder / "run.html").read_text()


async def test_an_episode_whose_grading_is_cancelled_is_kept_once(tmp_path, monkeypatch):
    async def cancelled(*given):
        raise asyncio.CancelledError

    async with tautau.AsyncEpisodes("shop@7", out=tmp_path / "run") as episodes:
        episode = await episodes.reset(seed=1)
        with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
            patch.setattr(episodes, "grade", cancelled)
            await episode.stop()
        assert (await episode.fail(Failure("harness", "the server was stopped"))).reward == 0
    counts = tautau.report(tmp_path / "run")["conversations"]
    assert (counts["planned"], counts["graded"]) == (1, 1)
