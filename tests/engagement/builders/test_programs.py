"""Builders that are not ours: any command, an external one, and the real mini-swe-agent."""

import json
import signal
import subprocess

import pytest

from tests.support import agent_source, calling, in_turn

ANSWERING = agent_source("return 'Built by the builder'")


@pytest.fixture
def build(cli, sandbox):
    def run(command, *flags):
        cli.write("tools/agent.py", ANSWERING)
        arguments = {"command": command.format(tools=cli.folder / "tools"), "mounts": ["tools"]}
        flags = ("--builder-args", json.dumps(arguments), "--num-tasks", 1, "--out", "run", *flags)
        return cli.json("build", "shop@7", "--builder", "command", *flags)

    return run


@pytest.mark.parametrize(
    ("ending", "flags", "ended"),
    [
        ("./kit submit; echo 1/0 > workspace/agent.py; sleep 600", (), "submitted"),
        ("true", (), "completed"),
        ("exit 3", (), "failed"),
        ("python3 -c 'while True: pass'", ("--build-seconds", 4), "out of time"),
    ],
)
def test_the_workspace_is_scored_however_the_build_ends(cli, build, ending, flags, ended):
    report = build("cp {tools}/agent.py workspace/; echo Working; " + ending, *flags)
    assert (report["build"]["ended"], report["conversations"]["graded"]) == (ended, 1)
    assert (cli.folder / "run/submission/agent.py").read_text() == ANSWERING
    assert "Built by the builder" in cli("report", "run", "--show", "failed").out
    assert "Working" in (cli.folder / "run/builder.log").read_text()


def test_a_builder_can_change_only_its_workspace(cli, build):
    build("touch README.md || mv workspace moved || touch workspace/mine")
    assert (cli.folder / "run/submission/mine").exists()


class External:
    """A build that waits for someone to submit."""

    def __init__(self, cli):
        flags = ("--builder", "external", "--num-tasks", 1, "--out", "run", "--json")
        self.child, self.kit = cli.start("build", "shop@7", *flags), cli.folder / "run/kit"
        assert any(str(self.kit) in line for line in self.child.stderr)

    def __call__(self, *words, status=0):
        done = subprocess.run(["./kit", *words], cwd=self.kit, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def test(self, scenario, status):
        (self.kit / "mine.json").write_text(json.dumps(scenario), encoding="utf-8-sig")
        return self("test", "mine.json", status=status)


@pytest.fixture
def external(cli, sandbox):
    started = External(cli)
    yield started
    started.child.kill()
    started.child.communicate()


def test_an_external_builder_explores_tests_and_submits(external):
    order = next(iter(json.loads((external.kit / "samples/records.json").read_text())["orders"]))
    cancel = ("api", "POST", f"/v1/orders/{order}/cancellation", '{"refund_cents": 1}')
    external(*cancel)
    assert "resource_conflict" in external(*cancel, status=1)
    external("reset")
    external(*cancel)

    body = f"""
    if message.text == "Cancel":
        self.context.api.call("cancel_order", order_id="{order}", refund_cents=500)
    return "It is due by March 5, 2027: " + self.context.api.call("get_store")["name"]
    """
    (external.kit / "workspace/agent.py").write_text(agent_source(body))
    assert "1 passed, 0 failed" in external("test")
    renamed = {"say": ["Hi"], "records": {"store": {"store": {"name": "Patched"}}}}
    external.test({**renamed, "expect": {"tell": ["Patched", "2027-03-05"]}}, 0)
    assert "not said" in external.test({"say": ["Hi"], "expect": {"tell": ["Patched"]}}, 1)
    wanted = {"calls": [{"operation": "cancel_order", "arguments": {"refund_cents": 600}}]}
    shown = external.test({"say": ["Cancel"], "expect": wanted}, 1)
    assert "CALL  cancel_order" in shown and "consent, for cancel_order" in shown

    for request, said in [
        ({"intent": "retrun_item"}, "Did you mean 'return_item'?"),
        ({"intent": "return_item", "withdraw": True}, "Did you mean 'withdraws'?"),
        ({"intent": "return_item", "details": {"condition": "new"}}, "Unknown condition 'new'"),
    ]:
        shown = external.test([{"script": {"identity": {}, "requests": [request]}}], 2)
        assert "mine.json, scenario 1" in shown and said in shown

    external("submit")
    report = json.loads(external.child.communicate(timeout=60)[0])
    assert (report["build"]["ended"], report["build"]["sealed"]) == ("submitted", False)
    assert (report["build"]["scenarios"], report["conversations"]["graded"]) == (4, 1)


def test_an_interrupted_build_is_scored_on_resuming(cli, external):
    (external.kit / "workspace/agent.py").write_text(ANSWERING)
    external.child.send_signal(signal.SIGTERM)
    assert external.child.wait(60) == 130
    assert cli.json("resume", "run")["build"]["ended"] == "interrupted"
    assert "Built by the builder" in cli("report", "run", "--show", "failed").out


TOOL_LOOP = '''
import json
from tautau_sdk import ApiError

class Agent:
    """A model in a loop, with the contract's operations as its tools."""

    def __init__(self, context):
        self.context = context
        self.messages = [{"role": "system", "content": (context.root / "policy.md").read_text()}]
        operations = [o for path in context.api.contract()["paths"].values() for o in path.values()]
        names = [operation["operationId"] for operation in operations]
        self.tools = [{"type": "function", "function": {"name": name}} for name in names]

    def reply(self, message):
        self.messages.append({"role": "user", "content": message.text})
        while True:
            answer = self.context.models.chat("small", self.messages, tools=self.tools)
            self.messages.append(said := answer["choices"][0]["message"])
            if not said.get("tool_calls"):
                return said["content"]
            for call in said["tool_calls"]:
                name, arguments = call["function"]["name"], call["function"]["arguments"]
                try:
                    result = json.dumps(self.context.api.call(name, **json.loads(arguments)))
                except (ApiError, ValueError) as error:
                    result = str(error)
                told = {"role": "tool", "tool_call_id": call["id"], "content": result}
                self.messages.append(told)

create_agent = Agent
'''


def test_mini_swe_agent_builds_tests_and_submits_for_retail(
    cli, sandbox, serve, stand_in, data_dir
):
    scenario = {"say": ["<task>0</task>"], "expect": {"tell": ["done with your request"]}}
    commands = [
        "cat README.md; ls /opt/harness/tautau; python3 -c 'import tautau'",
        f"cp evidence/handbook.md workspace/policy.md\n"
        f"cat > workspace/agent.py <<'E'\n{TOOL_LOOP}E",
        f"echo '{json.dumps(scenario)}' > workspace/scenarios/example.json; ./kit test",
        "git -C workspace add . && git -C workspace commit -m Agent && ./kit submit",
    ]
    builder = serve(in_turn(*(calling("bash", {"command": command}) for command in commands)))
    url = stand_in()
    cli.write(
        "menu.toml", f'[models.small]\nmodel = "mock-agent"\nbucket = "small"\nbase_url = "{url}"'
    )
    cli.env |= {"OPENAI_BASE_URL": url, "TAU2_DATA_DIR": str(data_dir)}
    report = cli.json(
        *("build", "retail", "--builder", "mini-swe-agent", "--builder-llm", "openai/coder"),
        *(
            "--builder-llm-args",
            json.dumps({"api_base": builder.url, "api_key": "sk-builders-own"}),
        ),
        *("--user-llm", "openai/mock-user", "--judge-llm", "openai/judge", "--menu", "menu.toml"),
        *("--num-tasks", 12, "--out", "run"),
    )
    assert (report["build"]["ended"], report["build"]["sealed"]) == ("submitted", True)
    assert (report["score"], report["conversations"]["graded"]) == (1, 12)
    assert report["mean_credits"] > 0 and report["usage"]["builder"]["calls"] == 4
    heard = [
        json.loads(m["content"])["output"]
        for m in builder.requests[-1]["messages"]
        if m["role"] == "tool"
    ]
    assert "an online retailer" in heard[0] and "No module named 'tautau'" in heard[0]
    assert "1 passed, 0 failed" in heard[2]
    kept = [path.read_bytes() for path in (cli.folder / "run").rglob("*") if path.is_file()]
    assert not any(b"sk-builders-own" in data for data in kept)
    assert json.loads((cli.folder / "run/harness/trajectory.json").read_text())["messages"]
