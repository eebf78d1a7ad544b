"""The real harnesses, each building in the sandbox for a scripted model on loopback.

Those marked `harness` run with `pytest -m harness`. A harness is installed into the user's cache
the first time that it is needed.
"""

import json
import os
import shutil

import pytest

from tautau.engagement.builders.releases import RELEASES
from tests import scripted_model
from tests.sandbox.support import use
from tests.support import Raw, agent_source, in_turn

AGENT = agent_source("return 'Built by a harness'")
WRITE = f"cat > workspace/agent.py <<'E'\n{AGENT}E"
KEY = "sk-builders-own-key"
large = pytest.mark.harness


def _code_mode(name, arguments):
    """For its newest models Codex has one tool, which runs JavaScript that calls the others."""
    return "exec", f"text(await tools.{name}({json.dumps(arguments)}))"


def _bash(name):
    return lambda command: (name, {"command": command, "description": "A step"})


def _prefixed(prefix):
    return lambda tool, arguments: (prefix + tool, arguments)


def _opencode(model, wire):
    arguments = {"format": wire} if wire == "responses" else {}
    return "opencode", model, arguments, wire, _bash("bash"), _prefixed("kit_")


CASES = [
    pytest.param(
        *("codex", "openai/gpt-5.6-sol", {}, "responses"),
        lambda command: _code_mode("exec_command", {"cmd": command}),
        lambda tool, arguments: _code_mode(f"mcp__kit__{tool}", arguments),
        id="codex",
    ),
    pytest.param(
        *("codex", "openai/coder", {}, "responses"),
        lambda command: ("exec_command", {"cmd": command}),
        _prefixed("mcp__kit."),
        id="codex-unknown-model",
        marks=large,
    ),
    pytest.param(
        *("claude-code", "anthropic/claude-opus-5", {}, "messages"),
        *(_bash("Bash"), _prefixed("mcp__kit__")),
        id="claude-code",
        marks=large,
    ),
    pytest.param(*_opencode("openai/coder", "chat"), id="opencode-chat", marks=large),
    pytest.param(
        *_opencode("openai/gpt-5.6-sol", "responses"), id="opencode-responses", marks=large
    ),
    pytest.param(
        *_opencode("anthropic/claude-opus-5", "messages"), id="opencode-messages", marks=large
    ),
    pytest.param(
        *("kimi-code", "openai/kimi-k3", {}, "chat", _bash("Bash"), _prefixed("mcp__kit__")),
        id="kimi-code",
        marks=large,
    ),
]


@pytest.fixture
def build(cli, sandbox):
    def run(harness, model, server, *flags):
        release = RELEASES[harness]
        if not release.is_installed and not shutil.which("npm"):
            pytest.skip("needs npm, to install the harness")
        if not release.is_installed:
            release.install()
        cli.env["XDG_CACHE_HOME"] = str(release.folder.parents[2])
        settings = json.dumps({"api_base": server.url, "api_key": KEY})
        report = cli.json(
            *("build", "shop@7", "--builder", harness, "--builder-llm", model),
            *("--builder-llm-args", settings, "--build-seconds", 300, *flags),
            *("--scripted", "--num-tasks", 1, "--out", "run"),
        )
        log = (cli.folder / "run/builder.log").read_text()
        assert (cli.folder / "run/submission/agent.py").read_text() == AGENT, log
        assert report["conversations"]["graded"] == 1
        return report, log

    return run


@pytest.mark.parametrize(("harness", "model", "arguments", "wire", "shell", "mcp"), CASES)
@pytest.mark.long
def test_a_harness_reads_writes_tests_and_submits(
    cli, build, serve, harness, model, arguments, wire, shell, mcp
):
    steps = [
        shell("tail -n 3 README.md"),
        shell(WRITE),
        mcp("api", {"method": "GET", "path": "/v1/store"}),
        mcp("test", {}),
        mcp("submit", {}),
    ]
    left = list(steps)
    server = serve(
        lambda request: scripted_model.reply(
            wire, request.get("stream"), "Next.", left.pop(0) if left else None
        )
    )
    cli.write("brief.md", "Keep every rule in one table.")
    flags = ("--builder-effort", "high", "--brief", "brief.md", "--build-memory", 2)
    report, log = build(harness, model, server, "--builder-args", json.dumps(arguments), *flags)
    assert (report["build"]["ended"], report["build"]["sealed"]) == ("submitted", True), log

    run = cli.folder / "run"
    lines = [json.loads(line) for line in (run / "trajectory.jsonl").read_text().splitlines()]
    assert lines[0]["harness_version"] == RELEASES[harness].version
    calls = [line for line in lines if line["type"] == "model"]
    assert [call["error"] for call in calls] == [None] * len(steps)
    assert [call["output"]["calls"][0]["name"] for call in calls] == [
        name.rpartition(".")[2] for name, _ in steps
    ]
    results = [m["text"] for call in calls for m in call["input"] if m["role"] == "tool"]
    assert len(results) == 4
    assert "Keep every rule in one table." in results[0] and "1 passed, 0 failed" in results[3]
    paths = [line["path"] for line in lines if line["type"] == "callback"]
    assert paths == ["/v1/store", "/callbacks/test", "/callbacks/submit"]
    assert (lines[-1]["input_tokens"], lines[-1]["output_tokens"]) == (5000, 500)

    for request in server.requests:
        nested = request.get("reasoning") or request.get("output_config") or {}
        assert (request.get("reasoning_effort") or nested["effort"], request["stream"]) == (
            "high",
            True,
        )
    assert all(KEY in str(headers) for headers in server.headers)
    kept = [path for path in run.rglob("*") if path.is_file() and not path.is_symlink()]
    assert not any(KEY.encode() in path.read_bytes() for path in kept)


@pytest.mark.parametrize("seal", ["bubblewrap", pytest.param("podman", marks=large)])
@pytest.mark.long
def test_a_harness_that_dies_has_its_workspace_scored_and_its_log_kept(
    cli, build, serve, request, seal
):
    cli.env |= use(seal, request.config)
    writing = scripted_model.reply("responses", True, "Next.", ("exec_command", {"cmd": WRITE}))
    server = serve(in_turn(writing, Raw(400, "No such setting")))
    report, log = build("codex", "openai/coder", server, "--sandbox", seal)
    assert (report["build"]["ended"], report["build"]["exit_status"]) == ("failed", 1)
    assert "No such setting" in log and report["sandbox"] == seal
    assert list((cli.folder / "run/harness/sessions").rglob("*.jsonl"))


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("codex",), "codex needs a model"),
        (("codex", "--builder-llm", "gpt-5"), "Run `tautau harness install codex`"),
        (("opencode", "--builder-args", '{"format": "soap"}'), "'chat', 'responses' or 'messages'"),
    ],
)
def test_a_harness_that_cannot_start_says_why_before_any_run(cli, flags, said):
    assert said in cli.error("build", "shop@7", "--scripted", "--out", "run", "--builder", *flags)
    assert not (cli.folder / "run").exists()


def fake_npm(cli, script):
    cli.write("bin/npm", f"#!/bin/sh\n{script}").chmod(0o755)
    cli.env["PATH"] = f"{cli.folder / 'bin'}{os.pathsep}{cli.env['PATH']}"


def test_installing_asks_for_the_pinned_version_once(cli, sandbox):
    made = '"$3/node_modules/harness"'
    fake_npm(cli, f'echo "$@" >> asked; mkdir -p {made}; touch {made}/claude')
    for _ in range(2):
        assert "claude-code 2.1.219 is in" in cli("harness", "install", "Claude-Code").out
    [asked] = (cli.folder / "asked").read_text().splitlines()
    assert "--ignore-scripts" in asked and asked.endswith("@2.1.219")
    assert "home/.cache/tautau/harnesses/claude-code-2.1.219" in cli("harness", "list").out
    flags = ("--builder", "claude-code", "--builder-llm", "gemini/gemini-3-pro", "--scripted")
    assert "cannot be called in the Messages format" in cli.error("build", "shop@7", *flags)


def test_a_failed_install_says_why_and_leaves_nothing(cli):
    fake_npm(cli, 'touch "$3/half"; echo The registry is down; exit 1')
    assert "The registry is down" in cli("harness", "install", "codex", status=1).err
    assert not list((cli.folder / "home/.cache/tautau/harnesses").iterdir())
    assert "Did you mean 'codex'?" in cli.error("harness", "install", "codec")
