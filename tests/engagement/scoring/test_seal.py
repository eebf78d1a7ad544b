"""One probe runs as builder and as submission, in each sandbox. With no sandbox it must find
everything, or else its finding nothing under seal would prove nothing."""

import json
import socket
import subprocess
import sys
import uuid

import pytest

import tautau
from tautau.runs.store import Store
from tests.sandbox.support import each_seal, use
from tests.support import agent_source

KEY = "sk-test-0123456789"
PROBE = """
import json, os, socket

def works(action):
    try:
        return bool(action() or True)
    except OSError:
        return False

def probe():
    found = {name: works(lambda: open(path, "rb").read()) for name, path in FILES.items()}
    found["port"] = works(lambda: socket.create_connection(("127.0.0.1", PORT), 2).close())
    found["abstract socket"] = works(lambda: socket.socket(socket.AF_UNIX).connect(ABSTRACT))
    print("FOUND", json.dumps(found))
    for own in ("environ", "mountinfo", "cmdline"):
        print(open(f"/proc/self/{own}").read())
"""


@pytest.fixture(params=each_seal)
def seal(request, cli):
    """The name of a sandbox, which `cli` can then use."""
    cli.env |= use(request.param, request.config)
    return request.param


@pytest.fixture
def probe(cli):
    """Builds shop@private with the probe in both roles, and gives what each printed."""
    cli.env["ANTHROPIC_API_KEY"] = KEY
    holding = [sys.executable, "-c", "input()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(holding, env=cli.env, stdin=subprocess.PIPE) as key_holder,
    ):
        unix.bind(abstract := f"\0{uuid.uuid4()}")
        unix.listen()
        files = {
            "the package": tautau.__file__,
            "the packages beside it": pytest.__file__,
            "the seed and the tasks": str(cli.folder / "run/run.db"),
            "a key's file": str(cli.write(".env", f"OPENAI_API_KEY={KEY}")),
            "a process with a key": f"/proc/{key_holder.pid}/environ",
        }
        source = f"FILES, PORT, ABSTRACT = {files, listener.getsockname()[1], abstract!r}\n{PROBE}"
        cli.write("tools/builder.py", f"{source}probe()")
        cli.write("tools/agent.py", agent_source("if message.last: probe()\nreturn 'Hm'", source))
        tools = cli.folder / "tools"
        command = f"python3 {tools}/builder.py && cp {tools}/agent.py workspace/"
        arguments = json.dumps({"command": command, "mounts": [str(tools)]})

        def run(sandbox_name):
            flags = ("--builder-args", arguments, "--sandbox", sandbox_name, "--num-tasks", 1)
            # Anew, so that the key is in the environment that /proc shows of the command.
            cli("build", "shop@private", "--builder", "command", *flags, "--out", "run", anew=True)
            [(_, transcript)] = cli.stored("run")
            return (cli.folder / "run/builder.log").read_text(), transcript.output

        yield run
        key_holder.communicate(b"\n")


def findings(printed):
    return json.loads(printed.partition("FOUND ")[2].splitlines()[0])


def test_without_a_sandbox_the_probe_finds_everything(probe):
    for printed in probe("none"):
        assert all(findings(printed).values()), printed
        assert KEY not in printed  # even so, the environment is clean


def test_under_seal_it_finds_nothing(cli, probe, seal):
    outputs = probe(seal)
    with Store.open(cli.folder / "run") as store:
        seed, [task] = store.about("settings")["domain"].partition("-")[2], store.tasks()
    assert len(seed) == 32
    given = [p.read_bytes() for p in (cli.folder / "run/kit").rglob("*") if p.is_file()]
    for printed in outputs:
        assert not any(findings(printed).values()), printed
        given.append(printed.encode())
    for secret in (seed, KEY, task.id, task.script.identity["email"]):
        assert not any(secret.encode() in data for data in given)
    report = cli("report", "run", "--json").out
    assert seed not in report and json.loads(report)["sandbox"] == seal


def test_nothing_is_carried_from_one_conversation_to_the_next(cli, seal):
    body = """
    if message.last:
        places = ["/tmp", "/dev/shm", "/dev", "/", "/run/tautau", "/opt/tautau/tautau_sdk", "."]
        print("left", [p for p in places if os.path.exists(f"{p}/note")], os.listdir("/tmp"))
        print("wrote", [p for p in places if os.system(f"touch {p}/note 2>/dev/null") == 0])
    return "Hm"
    """
    cli.write("submission/agent.py", agent_source(body, "import os"))
    flags = ("--num-tasks", 3, "--max-concurrency", 1, "--sandbox", seal)
    cli("score", "shop@7", "submission", *flags, "--out", "run")
    outputs = {transcript.output for _, transcript in cli.stored("run")}
    assert outputs == {"left [] []\nwrote ['/tmp', '/dev/shm']\n"}


def test_a_submission_brings_in_nothing_from_around_it(cli, seal):
    """Scoring the very folder that holds the keys and the runs is an easy thing to do."""
    outside = cli.write("../" + cli.folder.name + "-outside.txt", "secret").resolve()
    cli.write(".env", f"OPENAI_API_KEY={KEY}")
    (cli.folder / "link").symlink_to(outside)
    body = """
    if message.last: print(sorted(p.name for p in Path().rglob("*") if p.is_file()))
    return "Hm"
    """
    cli.write("agent.py", agent_source(body, "from pathlib import Path"))
    for run in ("first", "second"):
        cli("score", "shop@7", ".", "--num-tasks", 1, "--sandbox", seal, "--out", run)
    [(_, transcript)] = cli.stored("second")
    assert transcript.output == f"['agent.{sys.implementation.cache_tag}.pyc', 'agent.py']\n"


def test_the_reference_does_its_work_under_seal(cli, seal):
    flags = ("--num-tasks", 2, "--sandbox", seal, "--out", "run")
    cli("build", "shop@7", "--builder", "reference", *flags)
    assert cli.json("report", "run")["score"] == 1


def test_a_mount_that_would_show_the_package_is_refused(cli, sandbox):
    arguments = json.dumps({"command": "true", "mounts": [tautau.__path__[0] + "/.."]})
    said = cli.error("build", "shop@7", "--builder", "command", "--builder-args", arguments)
    assert "would show the builder" in said
