import contextlib
import os
import pty
import subprocess
import sys

import pytest

from tautau.cli.main import spread
from tautau.cli.printing import figure


def test_lists_are_json_with_ids(cli, shop):
    for what, one in (("domains", "shop"), ("engagements", "shop@7"), ("builders", "reckless")):
        assert one in [entry["id"] for entry in cli.json("list", what)]
    facts = {fact["id"]: fact["statement"] for fact in cli.json("list", "facts", "shop@7")}
    assert f"{shop.values['returns.window']} days" in facts["returns.window"]
    tasks = cli.json("list", "tasks", "shop@7")
    assert {fact for task in tasks for fact in task["facts"]} == set(facts)


def test_check_prints_the_contracts_fields(cli, shop):
    found = cli.json("check", "SHOP@7")
    assert (found["ok"], found["digest"], found["tasks"]) == (True, shop.digest, len(shop.tasks()))
    assert found["facts"] == found["facts_tested"] and found["intents"] == 16


BUILD = ("build", "shop@7", "--builder")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("check", "shpo@7"), "Did you mean 'shop'?"),
        (("check", "shop"), "needs a seed"),
        (("list", "fatcs"), "Did you mean 'facts'?"),
        (("report", "nowhere"), "is not a run"),
        (("score", "shop@7", "."), "has no agent.py"),
        ((*BUILD, "refrence"), "Did you mean 'reference'?"),
        ((*BUILD, "reference", "--sandbox", "bubblewarp"), "Did you mean 'bubblewrap'?"),
        (
            (*BUILD, "reference", "--builder-args", '{"wrong_facts": ["return.window"]}'),
            "'returns.window'?",
        ),
        (
            (*BUILD, "reference", "--builder-args", '{"wrong_fact": []}'),
            "Did you mean 'wrong_facts'?",
        ),
        ((*BUILD, "mini-swe-agent"), "give --builder-llm"),
        ((*BUILD, "mini-swe-agent", "--builder-llm", "gpt-5"), "--scripted"),
        (("run", "--domain", "shop@7"), "set OPENAI_API_KEY"),
    ],
)
def test_bad_input_exits_2_with_the_remedy_and_leaves_nothing(cli, words, said):
    assert said in cli.error(*words)
    assert not (cli.folder / "runs").exists()


def test_progress_is_live_on_a_terminal_and_plain_elsewhere(cli):
    words = (*BUILD, "idle", "--num-tasks", "2")
    plain = cli(*words).err
    assert "2/2 conversations, 0 passed" in plain and "\x1b" not in plain
    screen, terminal = pty.openpty()
    command, env = [sys.executable, "-m", "tautau", *words], {**cli.env, "TERM": "xterm"}
    with subprocess.Popen(
        command, cwd=cli.folder, env=env, stdout=subprocess.DEVNULL, stderr=terminal
    ):
        os.close(terminal)
        shown = b""
        # A terminal's end is an error on Linux, and an empty read elsewhere.
        with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as output:
            while data := output.read(4096):
                shown += data
    assert b"2/2 conversations" in shown and b"\x1b[" in shown


def test_task_ids_may_follow_one_flag():
    assert spread(["--task-ids", "1", "2", "--out", "x"]) == [
        *("--task-ids", "1", "--task-ids", "2", "--out", "x")
    ]


def test_a_miss_is_never_rounded_to_perfect():
    assert [figure(share) for share in (1, 0.998, 0.5, 0.002, 0)] == [
        *("1.00", "0.9980", "0.50", "0.0020", "0.00")
    ]


def test_help_loads_none_of_the_heavy_libraries():
    program = "import sys, tautau.cli.main; print({'aiohttp', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"set()\n"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((*BUILD, "idle", "--builds", 2), "drop --builds"),
        (("build", "suite", "--builder", "idle"), "--fail-under is for one engagement"),
        (("report", "suite"), "--fail-under is for one engagement"),
        (("resume", "suite"), "--fail-under is for one engagement"),
        (("report", "study"), "--fail-under is for one of the runs"),
        (("resume", "study"), "--fail-under is for one of the runs"),
        (("report", "run", "--show", "failed"), "drop --show"),
        (("report", "run", "--must-pass", ""), "--must-pass names no task"),
    ],
)
def test_a_gate_that_would_pass_unseen_is_refused(cli, words, said):
    cli.write("suite/suite.json", "{}"), cli.write("study/study.json", "{}")
    assert said in cli.error(*words, "--fail-under", 0)
    assert not (cli.folder / "runs").exists()
