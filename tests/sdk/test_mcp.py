"""The MCP server, over a `kit` that shows how it was run. test_harnesses.py has the real one."""

import json
import shutil
import subprocess
import sys

import pytest

from tautau_sdk import mcp


@pytest.fixture
def exchange(tmp_path):
    (tmp_path / "sdk/tautau_sdk").mkdir(parents=True)
    server = shutil.copy(mcp.__file__, tmp_path / "sdk/tautau_sdk")
    kit = "import json, sys; print(json.dumps(sys.argv[1:])); sys.exit(sys.argv[1] == 'live')"
    (tmp_path / "kit").write_text(kit)

    def run(*messages):
        lines = "".join(f"{m if isinstance(m, str) else json.dumps(m)}\n" for m in messages)
        command = [sys.executable, "-I", "-S", server]
        done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
        assert not done.stderr
        return {reply["id"]: reply for reply in map(json.loads, done.stdout.splitlines())}

    return run


def calling(id, name, **arguments):
    return {"id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


def test_it_greets_and_lists_the_callbacks(exchange):
    replies = exchange(
        {"id": 0, "method": "initialize", "params": {"protocolVersion": "2025-03-26"}},
        {"method": "notifications/initialized"},
        {"id": "tools", "method": "tools/list"},
    )
    assert replies.keys() == {0, "tools"}
    assert replies[0]["result"]["protocolVersion"] == "2025-03-26"
    names = [tool["name"] for tool in replies["tools"]["result"]["tools"]]
    assert names == ["test", "api", "reset", "ask", "live", "submit"]


def test_each_tool_runs_the_kits_command_with_text_left_as_text(exchange):
    question = "--help: is $5 the fee for a café's `order`?"
    replies = exchange(
        calling(0, "test", paths=["a b.json"], verbose=True),
        calling(1, "api", method="POST", path="/v1/x", body={"n": 1}),
        calling(2, "ask", question=question),
        calling(3, "live"),
    )
    results = [replies[id]["result"] for id in range(4)]
    assert [json.loads(result["content"][0]["text"]) for result in results] == [
        ["test", "--verbose", "--", "a b.json"],
        ["api", "--", "POST", "/v1/x", '{"n": 1}'],
        ["ask", "--", question],
        ["live"],
    ]
    assert [result["isError"] for result in results] == [False, False, False, True]


def test_a_wrong_message_is_answered_and_the_server_goes_on(exchange):
    replies = exchange(
        "{not json",
        {"id": 0, "method": "resources/list"},
        calling(1, "score"),
        calling(2, "ask"),
        calling(3, "submit", force=True),
        calling(4, "ask", question="\0"),
    )
    assert [replies[id]["error"]["code"] for id in (None, 0, 1)] == [-32700, -32601, -32602]
    assert all(replies[id]["result"]["isError"] for id in (2, 3, 4))
    assert "needs question" in replies[2]["result"]["content"][0]["text"]
