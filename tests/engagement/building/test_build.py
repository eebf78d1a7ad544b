"""A build's terms, and its trajectory."""

import json

import pytest

from tests import scripted_model

# A builder that talks to its model, with the whole conversation in each request.
TALKER = """
import json, os, resource, subprocess, urllib.request

print("memory", resource.getrlimit(resource.RLIMIT_DATA)[0], "cpus", len(os.sched_getaffinity(0)))
messages = [{"role": "system", "content": "Build"}]
while True:
    messages.append({"role": "user", "content": "Go on"})
    body = json.dumps({"model": os.environ["TAUTAU_MODEL"], "messages": messages}).encode()
    reply = urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)
    messages.append(json.load(reply)["choices"][0]["message"])
    subprocess.run(messages[-1]["content"], shell=True)
"""


@pytest.fixture
def talk(cli, sandbox, serve):
    def run(commands, *flags, usage=True):
        server = serve(lambda _: scripted_model.reply("chat", False, commands.pop(0), usage=usage))
        # A call with usage costs a dollar.
        model = {"api_base": server.url, "input_cost_per_token": 0, "output_cost_per_token": 0.01}
        report = cli.json(
            *("build", "shop@7", "--builder", "command", "--scripted", "--num-tasks", 1),
            *("--builder-args", json.dumps({"command": ["python3", "-u", "-c", TALKER]})),
            *("--builder-llm", "openai/coder", "--builder-llm-args", json.dumps(model)),
            *("--out", "run", *flags),
        )
        assert report["conversations"]["graded"] == 1
        lines = (cli.folder / "run/trajectory.jsonl").read_text().splitlines()
        return report["build"], list(map(json.loads, lines)), server.requests

    return run


def test_a_build_keeps_to_its_terms_and_is_recorded(cli, talk):
    (cli.folder / "brief.md").write_text("Use $one table.\r\n", encoding="utf-8-sig")
    commands = ["./kit api GET /v1/nothing", "cp README.md workspace/; ./kit submit"]
    flags = ("--brief", "brief.md", "--builder-effort", "High", "--build-memory", 1.5)
    build, lines, requests = talk(list(commands), *flags, "--max-build-cost", 2, "--build-cpus", 1)
    assert (build["ended"], build["cost"]) == ("submitted", 2)  # the last reply is acted on
    assert (cli.folder / "run/submission/README.md").read_text().endswith("\n\nUse $one table.\n")
    assert f"memory {3 * 2**29} cpus 1" in (cli.folder / "run/builder.log").read_text()
    assert [sorted(request) for request in requests] == [
        ["messages", "model", "reasoning_effort"]
    ] * 2

    start, first, api, second, submit, end = lines
    assert (start["version"], start["builder_effort"]) == (1, "high")
    assert start["brief"] == "Use $one table."
    go_on = {"role": "user", "text": "Go on"}
    assert first["input"] == [{"role": "system", "text": "Build"}, go_on]
    assert second["input"] == [go_on]
    assert [step["output"]["text"] for step in (first, second)] == commands
    assert (first["input_tokens"], first["output_tokens"], first["cost"]) == (1000, 100, 1)
    assert [(step["path"], step["status"]) for step in (api, submit)] == [
        ("/v1/nothing", 404),
        ("/callbacks/submit", 200),
    ]
    assert first["at"] <= api["at"] <= second["at"] <= submit["at"]
    assert (end["ended"], end["model_calls"], end["input_tokens"]) == ("submitted", 2, 2000)


@pytest.mark.parametrize(("usage", "cost"), [(True, 2), (False, None)])
def test_a_build_that_runs_out_of_money_is_stopped_and_scored(talk, usage, cost):
    command = "true".ljust(160)  # a dollar by the estimate too
    build, _, requests = talk([command] * 5, "--max-build-cost", 1.5, usage=usage)
    assert (build["ended"], build["cost"], len(requests)) == ("out of money", cost, 2)


@pytest.mark.parametrize("usage", [True, False])
def test_every_notice_has_come_when_half_the_money_is_spent(cli, talk, usage):
    commands = [f"ls inbox > workspace/{name}".ljust(160) for name in ("early", "half", "last")]
    talk(commands, "--drift", 1, "--max-build-cost", 3, usage=usage)
    seen = [(cli.folder / "run/submission" / name).read_text() for name in ("early", "half")]
    assert seen == ["", "notice-1.md\n"]


def test_a_batch_of_tests_stops_when_the_money_is_spent(cli, sandbox, serve):
    server = serve(lambda _: "###STOP###")
    model = {"api_base": server.url, "input_cost_per_token": 0, "output_cost_per_token": 0.01}
    scenarios = json.dumps([{"instructions": "Leave."}] * 9)
    command = f"echo '{scenarios}' > workspace/scenarios/example.json; ./kit test"
    build = cli.json(
        *("build", "shop@7", "--builder", "command", "--num-tasks", 1, "--max-concurrency", 1),
        *("--builder-args", json.dumps({"command": command}), "--max-build-cost", 2),
        *("--user-llm", "openai/customer", "--user-llm-args", json.dumps(model)),
    )["build"]
    assert (build["ended"], build["cost"], build["scenarios"]) == ("out of money", 2, 2)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--builder-effort", "high"), "--builder-llm, which is not given"),
        (("--builder-effort", "hard"), "--builder-effort: Input should be 'none', 'minimal'"),
        (("--brief", "absent.md"), "absent.md: No such file"),
        (("--brief", ".env"), ".env: the brief is empty"),
        (("--build-cpus", 0), "--build-cpus: "),
        (("--build-memory", "nan"), "--build-memory: "),
        (("--max-build-cost", 5, "--builder-llm", "openai/coder"), "input_cost_per_token"),
    ],
)
def test_wrong_terms_are_refused_before_any_run(cli, flags, said):
    assert said in cli.error("build", "shop@7", "--builder", "external", "--out", "run", *flags)
    assert not (cli.folder / "run").exists()
