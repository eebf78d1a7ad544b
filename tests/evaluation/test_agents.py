"""Each kind of agent, and tau2's flags, through `tautau run` and `tautau play`."""

import hashlib
import json
import subprocess
import sys

import pytest

from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Trial
from tests.support import Raw, agent_source, calling, in_turn

CANCEL = {"order_id": "#W2417020", "reason": "no longer needed"}
CANCELLING = calling("cancel_pending_order", CANCEL)
CREATING = calling("create_task", {"user_id": "user_1", "title": "Important Meeting"})
MET = json.dumps({"results": [{"metExpectation": True}]})
TASK_69 = ("-d", "retail", "--task-ids", 69)


@pytest.fixture
def run(cli, data_dir, serve):
    """Runs with an agent that gives these replies. `run.sent` then holds the agent's requests."""

    def start(*flags, agent=("Done",), customer=("Cancel it", "###STOP###"), status=0):
        roles = {"a": in_turn(*agent), "u": in_turn(*customer), "j": in_turn(MET)}
        server = serve(lambda request: roles[request["model"]](request))
        cli.env |= {"OPENAI_BASE_URL": server.url, "TAU2_DATA_DIR": str(data_dir)}
        models = ("--agent-llm", "openai/a", "--user-llm", "openai/u", "--judge-llm", "openai/j")
        usual = ("--retry-delay", 0, "--max-retries", 0, "--max-concurrency", 1, "--save-to", "r")
        report = cli.json("run", *models, *usual, *flags, status=status)
        start.sent = [request for request in server.requests if request["model"] == "a"]
        start.exported = json.loads((cli.folder / "runs/r/results.json").read_text())
        return report

    return start


@pytest.mark.parametrize("kind", ["llm_agent", "react", "llm_agent_gt"])
def test_only_the_ground_truth_agent_sees_gold_and_it_is_labelled(cli, run, kind):
    report = run("-d", "airline", "--task-ids", 14, "--agent", kind)
    is_shown = kind == "llm_agent_gt"
    assert ("gift_card_8020792" in json.dumps(run.sent)) == report["ground_truth"] == is_shown
    assert ("1786" in json.dumps(run.sent)) == is_shown
    assert ("shown the gold" in cli("report", "runs/r/results.json").out) == is_shown


@pytest.mark.parametrize(("then", "score"), [((CANCELLING,), 1), ((), 0)])
def test_a_call_to_no_such_tool_is_the_agents_mistake_and_no_outage(run, then, score):
    report = run(*TASK_69, agent=(calling("cancel_order", CANCEL), *then, "Done"))
    assert (report["score"], report["conversations"]["retried"]) == (score, 0)
    assert run.sent[1]["messages"][-1]["content"].startswith("Error")


PARTING = ("Cancel it", "Yes, go ahead. ###STOP###")
LOOKING = calling("get_order_details", {"order_id": "#W2417020"})


def test_a_parting_yes_counts_for_strict_and_stays_out_of_the_official_record(cli, run):
    report = run(*TASK_69, agent=(LOOKING, "Shall I?", CANCELLING, "Done"), customer=PARTING)
    assert (report["score"], report["strict_score"]) == (0, 1)
    assert report["conversations"]["after_stop"] == 1
    assert "task 69, trial 0: official 0, strict 1" in cli("report", "runs/r").out
    assert run.exported["simulations"][0]["messages"][-1]["content"] == PARTING[1]


def test_a_failure_after_the_stop_costs_no_official_verdict(cli, run):
    report = run(*TASK_69, agent=(CANCELLING, "Shall I?", Raw(500)), customer=PARTING)
    assert (report["score"], report["conversations"]["after_stop"]) == (1, 1)
    assert "left early" in cli("report", "runs/r", "--show", 69).out


@pytest.mark.parametrize("kind", ["react", "act"])
def test_the_first_papers_agents_act_in_text(run, kind):
    action = json.dumps({"name": "cancel_pending_order", "arguments": CANCEL})
    replies = (
        "Thought:\nPrivate.",
        'Action:\n{"name": "cancel_pen',
        f"Thought:\nPrivate.\nAction:\n```json\n{action}\n```",
        'Thought:\nPrivate.\nAction:\n{"name": "respond", "arguments": {"content": "Done"}}',
    )
    assert run(*TASK_69, "--agent", kind, agent=replies)["score"] == 1
    system, *talk = run.sent[-1]["messages"]
    assert ("Thought:" in system["content"]) == (kind == "react") and "tools" not in run.sent[-1]
    assert talk[-3]["content"].startswith("API output: Error") and talk[-2]["content"] == replies[2]
    assert "Private" not in json.dumps(run.exported["simulations"])


def test_no_policy_withholds_it(run, retail):
    assert run(*TASK_69, "--no-policy")["no_policy"]
    assert retail.policy[:60] not in run.sent[0]["messages"][0]["content"]


SOLO = ("-d", "mock", "--task-ids", "create_task_1", "--agent", "llm_agent_solo")


@pytest.mark.parametrize(
    ("last", "ended"), [(calling("done", {}), "agent_stop"), ("Hi", "agent_error")]
)
def test_a_solo_agent_has_a_ticket_both_toolkits_and_no_voice(run, last, ended):
    report = run(*SOLO, "--user", "dummy_user", agent=(CREATING, last))
    assert (report["score"], report["conversations"]["ended"]) == (
        ended == "agent_stop",
        {ended: 1},
    )
    [prompt] = run.sent[0]["messages"]
    assert "Important Meeting" in prompt["content"] and run.sent[0]["tool_choice"] == "required"
    assert [t["function"]["name"] for t in run.sent[0]["tools"]][-2:] == [
        "dismiss_notification",
        "done",
    ]


def test_a_history_takes_the_greetings_place(run):
    run("-d", "mock", "--task-ids", "update_task_with_message_history")
    history = run.exported["tasks"][0]["initial_state"]["message_history"]
    messages = run.exported["simulations"][0]["messages"]
    assert [m["content"] for m in messages[: len(history)]] == [m.get("content") for m in history]
    assert len(messages) > len(history)


@pytest.mark.parametrize("name", ["mock", "airline", "retail", "telecom"])
def test_customers_prompts_and_the_agents_tasks_are_the_originals(shared, data_dir, name):
    recorded = json.loads((shared / f"conformance/prompts/{name}.json").read_text())
    hashes = recorded["sha256_for_every_task"]
    settings = Settings(domain=name, data_dir=str(data_dir), user_llm="openai/u")
    domain = settings.load_domain()
    for task in domain.tasks():
        talk = type("Talk", (), {"env": domain.environment(domain.tables)})
        prompt = Trial(domain, None, talk, 0).customer(task, settings)._system["content"]
        assert hashlib.sha256(prompt.encode()).hexdigest() == hashes[task.id]["user"], task.id
    kinds = {"gt_agent": {"agent_kind": "llm_agent_gt"}, "solo_agent": {"user_kind": "dummy_user"}}
    for key, kind in kinds.items():
        if suited := [task for task, prompts in hashes.items() if prompts.get(key)]:
            chosen = settings.model_copy(update=kind).select(domain)
            assert {task.id for task in chosen} == set(suited)


OWN = """
import time
class Plain:
    def __init__(self, context):
        self.context = context
        print("hello from the agent")
    def reply(self, message):
        assert "cancel_pending_order" in str(self.context.tools) and self.context.policy
        self.context.call("cancel_pending_order", order_id="#W2417020", reason="no longer needed")
        return "Done"
class Awaited(Plain):
    async def reply(self, message):
        return super().reply(message)
class Crashing(Plain):
    def reply(self, message):
        raise SystemExit(3)
class Looping(Plain):
    def reply(self, message):
        while True:
            try:
                self.context.call("nothing")
            except Exception:
                pass
class Hanging(Plain):
    def reply(self, message):
        time.sleep(1000)
"""


@pytest.mark.parametrize(
    ("name", "ended"),
    [
        ("Plain", "user_stop"),
        ("Awaited", "user_stop"),
        ("Crashing", "agent_error"),
        ("Looping", "too_many_errors"),
        ("Hanging", "timeout"),
    ],
)
def test_a_users_own_agent_needs_no_base_class(cli, run, name, ended):
    cli.write("mine.py", OWN)
    report = run(*TASK_69, "--agent", f"mine:{name}", "--timeout", 1 if name == "Hanging" else 300)
    assert (report["score"], report["conversations"]["ended"]) == (ended == "user_stop", {ended: 1})


def test_a_command_typed_again_goes_on_where_it_was(cli, run):
    flags = (*TASK_69, "--auto-resume", "--verbose-logs", "--log-level", "INFO", "--workers", 0)
    run(*flags, "--hallucination-retries", 0, "--task-set-name", "retail")
    assert run(*flags, "--num-trials", 2)["conversations"]["graded"] == 2
    assert len(run.sent) == 1 and len(run.exported["simulations"]) == 2
    assert len(list((cli.folder / "runs/r/artifacts").iterdir())) == 2
    models = ("--agent-llm", "openai/other", "--user-llm", "openai/u", "--judge-llm", "openai/j")
    said = cli.error("run", *flags, *models, "--save-to", "r", "--num-trials", 2)
    assert "begun with another --agent-llm," in said


def test_the_protocol_can_be_enforced(run):
    both = CANCELLING | {"content": "Cancelling."}
    report = run(*TASK_69, "--enforce-communication-protocol", agent=(both,))
    assert report["conversations"]["ended"] == {"agent_error": 1}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--tick-duration", "0.1"), "is for voice. Add --audio-native"),
        (("--retrieval-config=bm25",), "is for knowledge retrieval"),
        (("--provider-limit", "openai"), "Write openai=40"),
        (("--agent", "raect"), "Did you mean 'react'?"),
        (("--agent", "nowhere:Agent"), "No module named 'nowhere'"),
        (("--agent", "llm_agent_solo"), "retail has no solo mode"),
        (("--user-persona", '{"verbosity": {"minmal": 1}}'), "Did you mean 'minimal'?"),
        (("--wording", "official"), "needs the official wording"),
    ],
)
def test_what_cannot_be_done_is_refused_before_a_run_is_made(cli, data_dir, serve, flags, said):
    cli.env["OPENAI_BASE_URL"] = serve(in_turn(Raw(500))).url
    assert said in cli.error("run", *TASK_69, "--data-dir", data_dir, *flags)
    assert not (cli.folder / "runs").exists()


@pytest.mark.parametrize(
    ("side", "typed", "model"),
    [
        (
            "agent",
            "/tools\nf(1)\n"
            "cancel_pending_order(order_id='#W2417020', reason='no longer needed')\nOK",
            ("Cancel it", "###STOP###"),
        ),
        ("customer", "Cancel it\n/stop", (CANCELLING, "Done")),
    ],
)
def test_a_person_plays_either_side(cli, data_dir, serve, side, typed, model):
    env = cli.env | {"OPENAI_BASE_URL": serve(in_turn(*model)).url, "TAU2_DATA_DIR": str(data_dir)}
    other = "--user-llm" if side == "agent" else "--agent-llm"
    words = ("play", "-d", "retail", "--task-id", "69", "--as", side, other, "openai/m")
    command = [sys.executable, "-m", "tautau", *words]
    done = subprocess.run(
        command, input=typed, cwd=cli.folder, env=env, text=True, capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, "Passed: reward 1\n"), done.stderr
    assert ("customer: Cancel it" if side == "agent" else "agent: Done") in done.stderr


def test_a_file_that_a_users_agent_leaves_open_is_written(cli):
    prelude = "class Log:\n    file = open('said.txt', 'wb')"
    cli.write("mine.py", agent_source("Log.file.write(b'x'); return 'Hello.'", prelude))
    cli("run", "-d", "shop@7", "--agent", "mine:Agent", "--num-tasks", 1, anew=True)
    assert (cli.folder / "said.txt").read_bytes().startswith(b"x")
