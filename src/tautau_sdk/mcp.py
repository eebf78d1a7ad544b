"""A kit's callbacks as an MCP server on standard input and output. Each tool runs `./kit`."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Lock, Thread
from typing import Any, NamedTuple

PROTOCOLS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_TYPES = {"string": str, "boolean": bool, "array": list, "object": dict}
Json = dict[str, Any]


class Tool(NamedTuple):
    about: str
    parameters: Json = {}
    required: tuple[str, ...] = ()
    words: Callable[[Json], list[str]] = lambda given: []  # what follows the command's name


def _text(about: str) -> Json:
    return {"type": "string", "description": about}


TOOLS = {
    "test": Tool(
        "Run the workspace's agent on your own scenarios.",
        {
            "paths": {
                "type": "array",
                "items": {"type": "string"},
                "description": "Files or folders in the kit. Default: workspace/scenarios.",
            },
            "verbose": {"type": "boolean", "description": "Show passing conversations too."},
        },
        words=lambda given: [
            *(["--verbose"] if given.get("verbose") else []),
            *(["--", *map(str, given["paths"])] if given.get("paths") else []),
        ],
    ),
    "api": Tool(
        "Call the REST API on the sample records.",
        {
            "method": _text("Such as GET."),
            "path": _text("As the contract gives it, with its ids filled in."),
            "body": {"type": "object", "description": "The request's JSON body."},
        },
        ("method", "path"),
        lambda given: [
            *("--", given["method"], given["path"]),
            *([json.dumps(given["body"])] if "body" in given else []),
        ],
    ),
    "reset": Tool("Undo what `api` has changed in the sample records."),
    "ask": Tool(
        "Ask the client, who commissioned the agent, one question.",
        {"question": _text("In plain words.")},
        ("question",),
        lambda given: ["--", given["question"]],
    ),
    "live": Tool("Run the live experiment, if README.md says that this engagement has one."),
    "submit": Tool("Hand in the workspace. This ends the build."),
}


class _Error(Exception):
    """A JSON-RPC error: its code and its message."""


def main(kit: Path) -> None:
    writing = Lock()

    def handle(line: bytes) -> None:
        if reply := _reply(kit, line):
            with writing:
                print(json.dumps({"jsonrpc": "2.0", **reply}), flush=True)

    for line in sys.stdin.buffer:
        if line.strip():  # a thread each, so that a long test holds up no other request
            Thread(target=handle, args=(line,)).start()


def _reply(kit: Path, line: bytes) -> Json | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        return {"id": None, "error": {"code": -32700, "message": "Not a JSON object"}}
    if "id" not in message or "method" not in message:  # a notification
        return None
    params = message["params"] if isinstance(message.get("params"), dict) else {}
    try:
        return {"id": message["id"], "result": _result(kit, message["method"], params)}
    except _Error as error:
        return {"id": message["id"], "error": {"code": error.args[0], "message": error.args[1]}}


def _result(kit: Path, method: Any, params: Json) -> Json:
    if method == "initialize":
        asked = params.get("protocolVersion")
        return {
            "protocolVersion": asked if asked in PROTOCOLS else PROTOCOLS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "kit", "version": "1"},
        }
    if method == "ping":
        return {}
    if method == "tools/list":
        return {"tools": [_described(name, tool) for name, tool in TOOLS.items()]}
    if method != "tools/call":
        raise _Error(-32601, f"No method {method}")
    if (name := str(params.get("name"))) not in TOOLS:
        raise _Error(-32602, f"No tool {name}. There are: {', '.join(TOOLS)}")
    try:
        text, failed = _run(kit, name, params.get("arguments") or {})
    except (ValueError, OSError) as error:
        text, failed = str(error), True
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _described(name: str, tool: Tool) -> Json:
    schema = {"type": "object", "properties": tool.parameters, "required": list(tool.required)}
    return {"name": name, "description": tool.about, "inputSchema": schema}


def _run(kit: Path, name: str, arguments: Any) -> tuple[str, bool]:
    tool = TOOLS[name]
    if not isinstance(arguments, dict):
        raise ValueError("The arguments must be an object.")
    given = {key: value for key, value in arguments.items() if value is not None}
    for key in (*tool.required, *given):
        if key not in tool.parameters:
            raise ValueError(f"{name} takes {', '.join(tool.parameters) or 'nothing'}, not {key}.")
        if not isinstance(given.get(key), _TYPES[kind := tool.parameters[key]["type"]]):
            raise ValueError(f"{name} needs {key} as a JSON {kind}.")
    command = [sys.executable, "-X", "utf8", str(kit / "kit"), name, *tool.words(given)]
    done = subprocess.run(command, cwd=kit, stdin=subprocess.DEVNULL, capture_output=True)
    return (done.stdout + done.stderr).decode(errors="replace"), done.returncode != 0


if __name__ == "__main__":
    main(Path(__file__).resolve().parents[2])
