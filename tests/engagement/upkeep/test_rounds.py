"""Builds that get news as they go, and go on after delivery, through the real command."""

import json
import shutil
import subprocess
import sys
from itertools import count
from queue import Queue

import pytest

from tautau.runs.store import Store
from tautau.world.transcript import Usage
from tests.engagement.building.test_build import TALKER
from tests.engagement.building.test_resuming import until
from tests.support import Cli, Raw, agent_source, in_turn

SMALL = "bank.card-servicing@7"


def failed(cli, run):
    return {attempt.task_id for attempt, _ in cli.stored(run) if not attempt.verdict.reward}


def test_the_reference_keeps_up_with_everything(cli, sandbox):
    levers = "--rounds 3 --drift 2 --gaps 1 --stakeholders 4 --withhold --num-tasks 6".split()
    report = cli.json("build", "shop@7", "--builder", "reference", *levers, "--out", "run")
    assert report["rounds"] == [1, 1, 1]
    assert [row["regressions"] for row in report["upkeep"]] == [None, [], []]
    assert len({row["digest"] for row in report["upkeep"]}) == 3
    assert report["upkeep"][2]["new_defect"]["kind"]
    assert report["client"]["stakeholders"]["engineering"]["messages"] == 2
    again = cli.json("score", "run/round-3", "run/round-3/submission", "--num-tasks", 1)
    assert (again["digest"], again["score"]) == (report["upkeep"][2]["digest"], 1)


@pytest.mark.long
def test_stale_fails_just_the_tasks_that_the_requests_touch(cli, sandbox):
    report = cli.json("build", SMALL, "--builder", "stale", "--rounds", 2, "--out", "run")
    first, second = report["upkeep"]
    assert (first["score"], second["asked"], second["absorbed"]) == (1, 4, 0)
    assert failed(cli, "run/round-2") == {t for each in second["changes"] for t in each["tasks"]}
    assert (second["regressions"], second["complaints"]) == ([], 0)
    assert "0 of 4 changes absorbed" in cli("report", "run").out
    suspect = cli.json("report", "run/round-2")["diagnosis"]["suspects"][0]
    assert suspect["source"]["summary"] == "a change request of round 2"
    cli("export", "run", "report.html")
    assert f"missed {second['changes'][0]['fact']}" in (cli.folder / "report.html").read_text()


def test_max_cost_is_for_all_rounds_together(cli, sandbox):
    cli("build", SMALL, "--builder", "stale", "--rounds", 2, "--num-tasks", 1, "--out", "run")
    shutil.rmtree(cli.folder / "run/round-2")
    with Store.open(cli.folder / "run", write=True) as store:
        store.spend(Usage("builder", "coder", 1, 1, cost=3.0))
    assert "--max-cost is $2" in cli("resume", "run", "--max-cost", 2, status=1).err
    assert not (cli.folder / "run/round-2").exists()
    rounds = cli.json("resume", "run", "--max-cost", 5)["upkeep"]
    assert [(each["cost"], each["stopped"]) for each in rounds] == [(3, None), (0, None)]
    with Store.open(cli.folder / "run/round-2") as store:
        assert store.about("settings")["max_cost"] == 2


class Building:
    """An external build, and the kit's command."""

    def __init__(self, cli: Cli, *words):
        self.child, self.folder = cli.start(*words), cli.folder / "run/kit"

    def wait_for(self, words):
        def is_ready():
            assert self.child.poll() is None, self.child.communicate()
            address = self.folder / ".address"
            return address.exists() and words in (self.folder / "README.md").read_text()

        until(is_ready)

    def kit(self, *words):
        command = [sys.executable, "-S", self.folder / "kit", *words]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def kill(self):
        self.child.kill()
        self.child.communicate()
        (self.folder / ".address").unlink(missing_ok=True)


@pytest.fixture
def building(cli):
    started = []

    def start(*words):
        started.append(Building(cli, *words))
        return started[-1]

    yield start
    for each in started:
        if each.child.poll() is None:
            each.kill()


@pytest.mark.long
def test_an_external_builder_goes_through_notices_complaints_and_kills(cli, sandbox, building):
    flags = "--rounds", 3, "--drift", 2, "--num-tasks", 4
    cli("build", "shop@7", "--builder", "reference", *flags[2:], "--out", "good")
    build = building("build", "shop@7", "--builder", "external", *flags, "--out", "run")
    build.wait_for("## Upkeep")
    inbox, workspace = build.folder / "inbox", build.folder / "workspace"
    told = [build.kit("reset")[1] for _ in range(6)]
    assert ["inbox/notice-1.md" in each for each in told] == [False] * 5 + [True]
    build.kill()
    assert "has not had all its notices" in cli.error("resume", "run", "--as-is")

    build = building("resume", "run")
    build.wait_for("was interrupted")
    status, said = build.kit("submit")
    assert (status, "notice-1" in said, "notice-2.md\nNot submitted" in said) == (2, False, True)
    assert "From now on" in (inbox / "notice-2.md").read_text()
    assert build.kit("submit")[0] == 0  # the stub, which fails everything

    build.wait_for("## Round 2 of 3")
    complaints = sorted(inbox.glob("round-2/complaint-*"))
    assert len(complaints) == 4 and "    customer: " in complaints[0].read_text()
    shutil.copytree(cli.folder / "good/submission", workspace, dirs_exist_ok=True)
    build.kill()
    assert cli.json("report", "run", status=1)["rounds"] == [0, None, None]

    build = building("resume", "run", "--json")
    build.wait_for("## Round 2 of 3")
    assert build.kit("submit")[0] == 0
    build.wait_for("## Round 3 of 3")
    (workspace / "agent.py").write_text(agent_source("return 'Hello'"))
    assert "The build is over" in build.kit("submit")[1]
    report = json.loads(build.child.communicate(timeout=200)[0])
    assert report["rounds"][::2] == [0, 0] and report["rounds"][1] > 0
    assert (build.folder / "README.md").read_text().count("## Round 2 of 3") == 1
    kept = {attempt.task_id for attempt, _ in cli.stored("run/round-3/control")}
    kept -= failed(cli, "run/round-3/control")
    assert report["upkeep"][2]["regressions"] == sorted(kept) != []
    with Store.open(cli.folder / "run") as store:
        assert len(list(store.attempts())) == 4
    assert cli.json("resume", "run") == report


def test_a_program_that_stops_before_the_news_is_started_again(cli, sandbox):
    command = json.dumps({"command": "ls inbox >> workspace/seen; echo end >> workspace/seen"})
    flags = "--builder-args", command, "--drift", 1, "--num-tasks", 1, "--rounds", 2
    cli("build", "shop@7", "--builder", "command", *flags, "--out", "run")
    first = ["end", "notice-1.md", "end"]
    assert (cli.folder / "run/submission/seen").read_text().split() == first
    later = (cli.folder / "run/round-2/submission/seen").read_text().split()
    assert later == [*first, "notice-1.md", "round-2", "end"]


def test_a_key_in_the_builders_settings_serves_every_round_and_is_not_kept(cli, sandbox, serve):
    server, key = serve(lambda _: "./kit submit"), "sk-builders-own"
    report = cli.json(
        *("build", SMALL, "--builder", "command", "--scripted", "--num-tasks", 1, "--rounds", 2),
        *("--builder-args", json.dumps({"command": ["python3", "-c", TALKER]}), "--out", "run"),
        *("--builder-llm", "openai/coder"),
        *("--builder-llm-args", json.dumps({"api_base": server.url, "api_key": key})),
    )
    assert report["rounds"] == [0, 0]
    assert [key in str(headers) for headers in server.headers] == [True, True]
    kept = (path for path in (cli.folder / "run").rglob("*") if path.is_file())
    assert not any(key.encode() in path.read_bytes() for path in kept)


def test_a_later_build_that_halts_points_to_the_run_that_leads_every_round(cli, sandbox, serve):
    expired = Raw(401, {"error": {"message": "The key has expired"}})
    cli.env["OPENAI_BASE_URL"] = serve(in_turn("./kit submit", expired)).url
    ended = cli(
        *("build", SMALL, "--builder", "command", "--scripted", "--num-tasks", 1, "--rounds", 2),
        *("--builder-args", json.dumps({"command": ["python3", "-c", TALKER]}), "--out", "run"),
        *("--builder-llm", "openai/coder"),
        status=1,
    )
    assert ended.err.endswith("To go on: tautau resume run\n")


@pytest.mark.long
def test_a_kill_while_a_later_round_or_its_control_is_scored_loses_nothing(cli, sandbox, serve):
    """The kills come while the customer's server holds back its reply to a chosen call."""
    calls, held, killed = count(1), Queue(), Queue()

    def customer(request):
        if next(calls) in (4, 7):  # the second conversations of round 2, and of its control
            held.put(None)
            killed.get()
        return "###STOP###"

    cli.env["OPENAI_BASE_URL"] = serve(customer).url
    build = (
        *("build", SMALL, "--builder", "command", "--rounds", 2, "--num-tasks", 2, "--out", "run"),
        *("--builder-args", '{"command": "echo built >> workspace/log"}'),
        *("--user-llm", "openai/customer", "--max-concurrency", 1),
    )
    for words in (build, ("resume", "run")):
        with cli.start(*words) as child:
            try:
                until(lambda: not held.empty() or child.poll() is not None)
            finally:
                child.kill()
                killed.put(None)
        held.get_nowait()
        rounds = cli.json("report", "run", status=1)["upkeep"]
        assert [each["finished"] for each in rounds] == [True, False]

    last = cli.json("resume", "run")["upkeep"][1]
    assert (last["finished"], last["regressions"], next(calls)) == (True, [], 9)
    for run, builds in (("run", 1), ("run/round-2", 2), ("run/round-2/control", 1)):
        assert (cli.folder / run / "submission/log").read_text() == "built\n" * builds
        with Store.open(cli.folder / run) as store:
            assert [attempt.verdict.reward for attempt in store.attempts()] == [0, 0]


@pytest.mark.long
def test_workers_score_every_round(cli, sandbox):
    pytest.importorskip("ray")
    flags = "--rounds 2 --drift 1 --gaps 1 --num-tasks 2 --workers 1".split()
    assert cli.json("build", SMALL, "--builder", "reference", *flags)["rounds"] == [1, 1]
