"""`tautau score`, on submissions that behave and on those that do not."""

import os
import time

import pytest

from tests.support import Raw, agent_source

SPEND = 'self.context.models.chat("m", [{"role": "user", "content": "Hi"}])\n'
ONE_CALL = (1000 * 3 + 100 * 15) / 1e6


@pytest.fixture
def score(cli, serve, sandbox):
    def run(source, *flags, reply=lambda request: "Hello", status=0):
        cli.write("menu.toml", f'[models.m]\nbucket = "large"\nbase_url = "{serve(reply).url}"')
        cli.write("submission/agent.py", source)
        usual = ("--menu", "menu.toml", "--out", "run", "--retry-delay", 0, "--num-tasks", 2)
        return cli.json("score", "shop@7", "submission", *usual, *flags, status=status)

    return run


@pytest.mark.parametrize(
    ("fault", "said", "kept"),
    [
        ("raise ValueError('Oops')", "ValueError: Oops", 'agent.py", line'),
        ("while True: pass", "did not answer within 3 s", 'agent.py", line'),
        ("while True: print('x' * 999)", "printed more than 1 MiB", "bytes left out"),
        ("hoard = []\nwhile True: hoard.append([0] * 10**5)", "MemoryError", 'agent.py", line'),
        ("import os; print('Bye'); os._exit(3)", "ended with status 3", "Bye"),
        ("return {'text': 'Hi'}", "must return a str", ""),
        ("return ' '", "has no text", ""),
        ("return 'x' * 2**21", "larger than 1 MiB", ""),
        ("while True: self.context.api.request('GET', '/v1/store')", "over 256 API calls", ""),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_fails_its_conversation_alone_and_all_is_kept(cli, score, shop, fault, said, kept):
    first, second = (task.script.requests[0].intent for task in shop.tasks()[:2])
    assert first != second
    spared = f"if not hasattr(self, 'spared') and message.data['intent'] == {first!r}:\n"
    body = SPEND + fault
    source = agent_source(
        spared
        + "".join(f"    {line}\n" for line in body.splitlines())
        + "self.spared = 1\nreturn 'Hm'"
    )
    report = score(source, "--turn-seconds", 3 if fault == "while True: pass" else 60)
    assert report["conversations"]["failures"] == {
        "agent": 1,
        "customer": 0,
        "provider": 0,
        "harness": 0,
    }
    assert report["conversations"]["ended"] == {"agent_error": 1, "user_stop": 1}
    assert (report["score"], report["mean_credits"]) == (0, pytest.approx(ONE_CALL / 2))
    [transcript] = [transcript for _, transcript in cli.stored("run") if transcript.failure]
    assert said in transcript.failure.message
    assert kept in transcript.failure.detail + transcript.output
    assert transcript.messages[1].by == "user"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def create_agent(:", "SyntaxError"),
        ("import pydantic", "No module named 'pydantic'"),
        ("import sys; sys.exit()", "SystemExit"),
        ("x = 1", "create_agent"),
    ],
)
def test_a_submission_that_does_not_load_scores_0(cli, score, source, said):
    report = score(source)
    assert (report["score"], report["conversations"]["failures"]["agent"]) == (0, 2)
    assert said in cli("report", "run", "--show", "failed").out


def test_hanging_past_the_conversations_time_is_the_agents_fault(score):
    report = score(agent_source("while True: pass"), "--timeout", 2)
    assert report["conversations"]["failures"]["agent"] == 2


def test_waiting_for_a_slow_model_is_not_hanging(cli, score):
    source = agent_source(f"if message.last: {SPEND}return 'Hm'")
    report = score(source, "--turn-seconds", 3, reply=lambda request: time.sleep(4) or "Hi")
    assert report["conversations"]["ended"] == {"user_stop": 2}
    assert [transcript.output for _, transcript in cli.stored("run")] == ["", ""]


def test_a_call_is_billed_even_if_its_caller_dies_first(score):
    body = f"threading.Timer(1, os._exit, [1]).start()\n{SPEND}"
    report = score(
        agent_source(body, "import os, threading"), reply=lambda r: time.sleep(2) or "Hi"
    )
    assert report["mean_credits"] == pytest.approx(ONE_CALL)


def test_a_providers_outage_is_not_blamed_on_the_agent(score):
    report = score(agent_source(SPEND), "--max-retries", 1, reply=lambda r: Raw(500), status=1)
    counts = report["conversations"]
    assert report["score"] is None
    assert (counts["failures"]["provider"], counts["failures"]["agent"], counts["retried"]) == (
        2,
        0,
        2,
    )


@pytest.mark.parametrize(("budget", "penalty"), [(2, 0), (1, 0), (1 / 1.5, 0.5), (0.1, 9)])
def test_the_penalty_is_the_overspend(cli, score, budget, penalty):
    cli("build", "shop@7", "--builder", "reference", "--num-tasks", 1, "--out", "built")
    (cli.folder / "built/submission").rename(cli.folder / "submission")
    reference = (cli.folder / "submission/agent.py").read_text()
    spending = "    context.models.chat('m', [{'role': 'user', 'content': 'Hi'}])\n    return "
    report = score(reference.replace("    return ", spending), "--budget", budget * ONE_CALL)
    assert report["mean_reward"] == 1
    assert (report["penalty"], report["score"]) == pytest.approx((penalty, max(0, 1 - penalty)))


def test_an_async_agent_works_and_its_prints_cannot_drive_the_terminal(cli, score):
    source = agent_source("print('\\x1b[2J')\nreturn 'Hm \\ud800'").replace(
        "def reply", "async def reply"
    )
    assert score(source)["conversations"]["ended"] == {"user_stop": 2}
    shown = cli("report", "run", "--show", "failed").out
    assert "\\x1b[2J" in shown and "\x1b" not in shown


def test_outside_code_is_refused_where_there_is_no_sandbox(cli):
    cli.env["PATH"] = os.devnull
    cli.write("submission/agent.py", agent_source("return 'Hm'"))
    score = ("score", "shop@7", "submission", "--num-tasks", 1)
    assert "--sandbox none" in cli.error(*score)
    command = ("--builder", "command", "--builder-args", '{"command": "true"}')
    assert "--sandbox none" in cli.error("build", "shop@7", *command)
    assert not (cli.folder / "runs").exists()
    assert "not sealed" in cli(*score, "--sandbox", "none").out
    built = cli("build", "shop@7", "--builder", "reference", "--num-tasks", 2)
    assert "not sealed" in built.out and "2 passed" in built.out
