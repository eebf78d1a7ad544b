"""Builds that are stopped, and go on."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tautau.engagement.building.scenarios import MOST_PAID_SCENARIOS
from tautau.runs.store import Store
from tautau.sandbox import scratch
from tests import scripted_model
from tests.engagement.building.test_build import TALKER
from tests.support import Raw, agent_source

MARK = f"900.{os.getpid()}"  # seconds that nothing else on the machine sleeps for


def sleepers():
    found = 0
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += path.read_bytes() == f"sleep\0{MARK}\0".encode()
        except OSError:
            continue
    return found


def until(holds):
    deadline = time.monotonic() + 200
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_build_outlives_a_kill_and_a_bad_key_and_leaves_nothing_behind(cli, sandbox, serve):
    steps = [
        f"./kit ask 'What is the returns window?'; echo one > workspace/notes; sleep {MARK}",
        Raw(401, {"error": {"message": "The key has expired"}}),
        "./kit ask 'And the fee?'; cp README.md workspace/; ./kit submit",
    ]

    def reply(request):
        step = steps.pop(0)
        return step if isinstance(step, Raw) else scripted_model.reply("chat", False, step)

    cli.env["OPENAI_BASE_URL"] = serve(reply).url
    child = cli.start(
        *("build", "shop@7", "--builder", "command", "--scripted", "--num-tasks", 1),
        *("--builder-args", json.dumps({"command": ["python3", "-u", "-c", TALKER]})),
        *("--builder-llm", "openai/coder", "--client-facts", 2, "--out", "run"),
    )
    until(lambda: sleepers() or child.poll() is not None)
    assert "in use" in cli.error("resume", "run")
    child.kill()
    child.communicate()
    until(lambda: not sleepers())

    assert "The key has expired" in cli("resume", "run", status=1).err
    assert not (cli.folder / "run/submission").exists()
    report = cli.json("resume", "run")
    build = report["build"]
    assert (build["ended"], build["resumes"], build["model_calls"]) == ("submitted", 2, 2)
    assert (report["client"]["messages"], report["conversations"]["graded"]) == (2, 1)
    assert (cli.folder / "run/submission/notes").read_text() == "one\n"
    assert (cli.folder / "run/submission/README.md").read_text().count("was interrupted") == 1
    lines = list(map(json.loads, (cli.folder / "run/trajectory.jsonl").read_text().splitlines()))
    marks = [line["type"] for line in lines if line["type"] in ("start", "resume", "end")]
    assert marks == ["start", "resume", "resume", "end"]

    (cli.folder / "run/submission/agent.py").write_text(agent_source("return 'Hello'"))
    assert "has changed since the run began" in cli.error("resume", "run")


def test_a_builder_that_dies_of_an_outage_is_resumed_and_not_scored(cli, sandbox, serve):
    replies = [Raw(503, {"error": {"message": "Overloaded"}})]
    cli.env["OPENAI_BASE_URL"] = serve(lambda _: replies[-1]).url
    ended = cli(
        *("build", "shop@7", "--builder", "command", "--scripted", "--num-tasks", 1),
        *("--builder-args", json.dumps({"command": ["python3", "-u", "-c", TALKER]})),
        *("--builder-llm", "openai/coder", "--retry-delay", 0, "--out", "run"),
        status=1,
    )
    assert "Overloaded" in ended.err and "tautau resume run" in ended.err
    assert not (cli.folder / "run/submission").exists()
    replies.append("./kit submit")
    build = cli.json("resume", "run")["build"]
    assert (build["ended"], build["outages"]) == ("submitted", 1)


def test_a_build_stops_when_the_clients_key_is_refused(cli, sandbox, serve):
    server = serve(lambda _: Raw(401, {"error": {"message": "The key has expired"}}))
    cli.env["OPENAI_BASE_URL"] = server.url
    ended = cli(
        *("build", "shop@7", "--builder", "command", "--client-facts", 2, "--out", "run"),
        *("--builder-args", '{"command": "./kit ask Why"}', "--client-llm", "openai/lead"),
        status=1,
    )
    assert "The key has expired" in ended.err and not (cli.folder / "run/submission").exists()


def test_the_limit_on_paid_tests_holds_across_a_resume_and_within_a_batch(cli, sandbox, serve):
    server = serve(lambda _: "###STOP###")
    model = {"api_base": server.url, "input_cost_per_token": 0, "output_cost_per_token": 0.01}
    scenarios = json.dumps([{"instructions": "Leave."}] * 3)
    test = "./kit test >> workspace/said 2>&1; echo status $? >> workspace/said"
    command = f"echo '{scenarios}' > workspace/scenarios/example.json; {test}; {test}"
    cli(
        *("build", "shop@7", "--builder", "command", "--num-tasks", 1, "--max-concurrency", 1),
        *("--builder-args", json.dumps({"command": command}), "--max-cost", 2, "--out", "run"),
        *("--user-llm", "openai/customer", "--user-llm-args", json.dumps(model)),
        status=1,
    )
    with Store.open(cli.folder / "run", write=True) as store:
        assert store.about("paid_scenarios") == 2
        store.note("paid_scenarios", MOST_PAID_SCENARIOS - 1)
    assert cli.json("resume", "run", "--max-cost", 50)["build"]["scenarios"] == 3
    said = (cli.folder / "run/submission/said").read_text()
    assert "2 not run" in said and "status 0" not in said
    assert f"has had its {MOST_PAID_SCENARIOS} tests" in said


def test_a_job_with_no_sandbox_ends_with_its_host_too():
    host = f"""
import asyncio
from tautau.sandbox.base import Job
from tautau.sandbox.unsealed import Unsealed
async def main():
    async with Unsealed().run(Job(["sh", "-c", "sleep {MARK} & wait"], "/", ()), print) as job:
        await job.wait()
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", host]) as child:
        try:
            until(sleepers)
        finally:
            child.kill()
    until(lambda: not sleepers())


def test_only_the_scratch_folders_of_dead_processes_are_swept(tmp_path_factory):
    parent = str(tmp_path_factory.mktemp("s"))
    with scratch.scratch(parent) as live:
        (dead := live.with_name(f"{live.name}-dead")).mkdir()
        scratch._sweep.__wrapped__(str(live.parent))
        assert live.exists() and not dead.exists()
    assert not live.exists()
