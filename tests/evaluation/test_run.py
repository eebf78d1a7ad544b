"""`tautau run`, against loopback model servers."""

import json
import signal
import threading

import pytest

from tests.support import Raw, calling

MODELS = ("--agent-llm", "openai/mock-agent", "--user-llm", "openai/mock-user")
KEY = "sk-test-0123456789"


@pytest.fixture
def run_retail(cli, data_dir):
    cli.env["TAU2_DATA_DIR"] = str(data_dir)
    return ("run", "--domain", "retail", *MODELS, "--retry-delay", 0, "--out", "run")


def test_retail_scores_1_against_the_stand_in(cli, run_retail, stand_in):
    cli.env["OPENAI_BASE_URL"] = stand_in()
    report = cli.json(*run_retail, "--judge-llm", "openai/judge")
    assert (report["score"], report["pass_hat_k"]) == (1, {"1": 1})
    assert report["conversations"]["graded"] == report["conversations"]["planned"] == 114
    assert report["usage"]["judge"]["calls"] == 40
    assert report["usage"]["agent"]["cost"] is None
    assert report["penalty"] is report["mean_credits"] is None


def test_spoiled_replies_lose_no_conversation(cli, run_retail, stand_in):
    cli.env["OPENAI_BASE_URL"] = stand_in("--fail-rate", "0.1")
    report = cli.json(*run_retail, "--judge-llm", "openai/judge", "--num-tasks", 30)
    assert (report["score"], report["conversations"]["graded"]) == (1, 30)


def cancelling(request):
    """Plays both sides of retail 69, rightly."""
    last = request["messages"][-1]
    if request["model"] == "mock-user":
        return "###STOP###" if last["content"] == "Done" else "Cancel it"
    if last["role"] == "tool":
        return "Done"
    return calling("cancel_pending_order", {"order_id": "#W2417020", "reason": "no longer needed"})


def test_an_outage_is_counted_in_plain_sight_and_can_be_resumed(cli, run_retail, serve):
    down = True
    cli.env["OPENAI_BASE_URL"] = serve(
        lambda request: Raw(500) if down and request["seed"] != 626729 else cancelling(request)
    ).url
    shown = cli(*run_retail, "--task-ids", 69, "--num-trials", 4, "--max-retries", 1, status=1).out
    assert "on 1 of 4 graded" in shown and "0.25 if the ungraded all fail" in shown
    report = cli.json("report", "run", status=1)
    assert (report["bounds"], report["conversations"]["retried"]) == ([0.25, 1], 3)
    owners = {"agent": 0, "customer": 0, "provider": 3, "harness": 0}
    assert report["conversations"]["failures"] == owners
    down = False
    report = cli.json("resume", "run")
    assert report["pass_hat_k"] == {"1": 1, "2": 1, "3": 1, "4": 1}
    assert report["usage"]["agent"]["calls"] == 4 * 2  # the finished trial was not held again


def test_a_failed_judge_costs_no_conversation(cli, run_retail, serve):
    ruling = "I would rather not say."
    server = serve(lambda request: ruling if request["model"] == "judge" else cancelling(request))
    cli.env["OPENAI_BASE_URL"] = server.url
    report = cli.json(*run_retail, "--task-ids", 2, "--judge-llm", "openai/judge", status=1)
    assert report["score"] is None and report["conversations"]["failures"]["provider"] == 1
    server.requests.clear()
    ruling = json.dumps({"results": [{"metExpectation": True}]})
    assert cli.json("resume", "run")["score"] == 0
    assert [request["model"] for request in server.requests] == ["judge"]


def test_a_bad_key_stops_the_run_and_reaches_no_file(cli, run_retail, serve):
    server = serve(lambda request: Raw(401, {"error": {"message": f"No such key: {KEY}"}}))
    cli.write(".env", f"OPENAI_BASE_URL={server.url}\nOPENAI_API_KEY={KEY}\n")
    done = cli(*run_retail, "--agent-llm-args", json.dumps({"api_key": KEY}), status=1)
    assert "No such key" in done.out and len(server.requests) <= 3
    assert KEY not in done.out + done.err
    assert not any(KEY.encode() in path.read_bytes() for path in (cli.folder / "run").iterdir())


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--judge-llm", "openrouter/x"), "The judge's model: openrouter/x needs a key"),
        (("--data-dir", "nowhere"), "does not exist"),
        (("--task-ids", 1, 1000), "Unknown task of retail '1000'"),
        (("--task-split-name", "tset"), "Did you mean 'test'?"),
        (("--num-trials", 0), "--num-trials: Input should be greater than 0"),
        (("--user-llm-args", "{"), "--user-llm-args, line 1"),
    ],
)
def test_bad_input_is_reported_before_any_token_is_spent(cli, run_retail, serve, flags, said):
    server = serve(cancelling)
    cli.env["OPENAI_BASE_URL"] = server.url
    assert said in cli.error(*run_retail, *flags)
    assert server.requests == [] and not (cli.folder / "run").exists()


def test_ctrl_c_keeps_even_the_conversation_under_way(cli, run_retail, serve):
    stuck, release = threading.Event(), threading.Event()

    def reply(request):
        if request["messages"][-1]["role"] == "tool":
            stuck.set()
            release.wait(60)
        return cancelling(request)

    cli.env["OPENAI_BASE_URL"] = serve(reply).url
    child = cli.start(*run_retail, "--task-ids", 69)
    assert stuck.wait(60)
    child.send_signal(signal.SIGINT)
    child.communicate(timeout=60)
    release.set()
    [(attempt, transcript)] = cli.stored("run")
    assert (child.returncode, attempt.failure.owner, len(attempt.usage)) == (130, "harness", 2)
    assert transcript.changes
    assert cli.json("resume", "run")["score"] == 1


@pytest.mark.parametrize("customer", [(), ("--user-llm", "openai/customer")])
def test_a_model_agent_serves_either_kind_of_customer_in_the_shop(cli, serve, shop, customer):
    task = next(t for t in shop.tasks() if len(t.gold.outcomes) == 1 and not t.gold.identity)

    def reply(request):
        last = request["messages"][-1]
        if request["model"] == "customer":
            return "Thanks. ###STOP###" if "days" in last["content"] else "How long?"
        assert shop.handbook in request["messages"][0]["content"]
        if last["role"] == "tool" or "STOP" in last["content"]:
            return f"It is {task.gold.tell[0]} days."
        return calling("wrap_up", {"intent": "policy_question", "outcome": "completed"})

    cli.env["OPENAI_BASE_URL"] = serve(reply).url
    flags = ("--agent-llm", "openai/agent", *customer, "--task-ids", task.id)
    shown = cli("run", "--domain", "shop@7", *flags).out
    assert ("Policy recovery" in shown) == (not customer)
    [run] = (cli.folder / "runs").iterdir()
    assert cli.json("report", run)["score"] == 1


def test_the_judge_may_be_on_a_server_of_its_own(cli, run_retail, serve):
    players = serve(cancelling)
    judge = serve(lambda request: json.dumps({"results": [{"metExpectation": True}]}))
    cli.env["OPENAI_BASE_URL"] = players.url
    address = json.dumps({"api_base": judge.url})
    cli(*run_retail, "--task-ids", 2, "--judge-llm", "openai/j", "--judge-llm-args", address)
    assert [request["model"] for request in judge.requests] == ["j"]
    assert "j" not in [request["model"] for request in players.requests]
