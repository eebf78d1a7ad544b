"""A trajectory as numbered steps, and what each tool call seems to do, whatever the harness."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from tautau.engagement.building.trajectory import FILE, VERSION
from tautau.errors import InputError
from tautau.world.data import Json

KINDS = ("read", "search", "write", "test", "api", "ask", "run", "other")

_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_FENCED = re.compile(r"```(?:\w*bash\w*|sh)\n(.*?)```", re.S)
_HEREDOC = re.compile(r"<<-?[ \t]*['\"]?(\w+)['\"]?")
_PATH = r"['\"]?([\w./@+-]*\w\.\w+)"
_REDIRECT = re.compile(rf"(?:(?<![\d=<>-])(>>?)|\btee( -a)?)[ \t]*{_PATH}")
_IN_PLACE = re.compile(r"\b(?:sed|perl) +-\w*i\b[^\n]*")
_REMOVAL = re.compile(r"\brm +([^\n;&|]*)")
_SCRIPTED = re.compile(r"\.write_text\(|open\([^)\n]*['\"]w['\"]")
_PATCHED = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.M)
_TEST_FILE = re.compile(r"(^|/)(scenarios?|tests?)(/|$)|(^|/)test_[^/]*$|_test\.py$")
_READ_ONLY = r"/tmp/|(/kit/)?(evidence|samples|api|sdk)/|menu\.json"
_CALLBACKS = {"test": "test", "live": "test", "ask": "ask", "api": "api", "reset": "api"}
_KIT_CALL = re.compile(r"(?<![a-z])kit(?: +|_+|\.)(test|live|ask|api|reset|submit)\b")
_BY_NAME = {
    "read": r"read|view|cat|open",
    "search": r"grep|glob|search|find|^ls$|list",
    "other": r"todo|plan|task|agent|think",
}
_BY_COMMAND = {
    "test": r"\b(pytest|unittest)\b",
    "api": r"TAUTAU_API_URL",
    "search": r"\b(grep|rg|find|ls|tree|wc)\b",
    "read": r"\b(cat|head|tail|less|sed -n|nl|jq|pdftotext|unzip|git (diff|log|show|status))\b",
}


@dataclass(frozen=True)
class Edit:
    """`old` and `new` are the parts that changed, or None where the call does not show them."""

    path: str
    old: str | None = None
    new: str | None = None
    whole: bool = False  # `new` is all of the file

    @property
    def is_test(self) -> bool:
        return bool(_TEST_FILE.search(self.path))


@dataclass
class Action:
    """One tool call."""

    name: str
    text: str  # its arguments, as they read
    kind: str
    edits: list[Edit] = field(default_factory=list)
    result: str = ""

    @property
    def gist(self) -> str:
        """The files that it changes, or else its first line."""
        paths = ", ".join(dict.fromkeys(edit.path for edit in self.edits))
        return paths or self.text.strip().partition("\n")[0][:200] or self.name


@dataclass
class Step:
    number: int  # from 1, in order of time
    line: Json
    actions: list[Action] = field(default_factory=list)

    @property
    def callback(self) -> str | None:
        """Its name, or `api` for a request to the REST API."""
        if self.line["type"] != "callback":
            return None
        path = str(self.line.get("path"))
        return path.removeprefix("/callbacks/") if path.startswith("/callbacks/") else "api"


def read_steps(run: Path) -> list[Step]:
    """A run without a build has none. A last line that is still being written is left out."""
    path, lines = run / FILE, []
    if path.is_symlink() or not path.is_file():
        return []
    with path.open(encoding="utf-8", errors="replace") as file:
        for number, text in enumerate(file, 1):
            try:
                line = json.loads(text)
                if line["type"] == "start" and line["version"] > VERSION:
                    raise InputError(f"{path} has format {line['version']}. Upgrade tautau.")
                if line["type"] in ("model", "callback"):
                    lines.append(line | {"at": float(line["at"])})
            except (ValueError, KeyError, TypeError, RecursionError):
                if text.endswith("\n"):
                    raise InputError(f"{path}, line {number}: not a step of a build.") from None
    steps = [Step(n, line) for n, line in enumerate(sorted(lines, key=lambda s: s["at"]), 1)]
    _fill(steps)
    return steps


def _fill(steps: list[Step]) -> None:
    waiting: dict[str | None, Action] = {}
    for step in steps:
        for message in step.line.get("input") or ():
            if action := waiting.pop(message.get("call_id"), None):
                action.result = message["text"]
        output = step.line.get("output") or {}
        fenced = _FENCED.findall(output.get("text", "")) if not output.get("calls") else []
        calls = output.get("calls") or [{"name": "bash", "arguments": text} for text in fenced]
        for call in calls:
            step.actions.append(action := _action(call["name"], call["arguments"]))
            waiting[call.get("id")] = action
    if not any(step.actions for step in steps):  # its model is elsewhere, or it has none
        for step in (step for step in steps if step.callback):
            kind, line = _CALLBACKS.get(step.callback or "", "other"), step.line
            step.actions.append(Action(line["path"], line["request"], kind, result=line["reply"]))


def _action(name: str, arguments: str) -> Action:
    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError):
        given = None
    if isinstance(given, dict):
        wanted = [given[key] for key in ("command", "cmd") if key in given] or given.values()
        text = "\n".join(" ".join(_texts(value)) for value in wanted)
    elif "tools." in arguments:  # JavaScript that calls the real tools
        called = re.findall(r"tools\.(\w+)", arguments)
        strings = map(_unquoted, _STRING.findall(re.sub(r'"\w+"\s*:', "", arguments)))
        name, text = " ".join(called), "\n".join(strings)
    else:
        text = arguments
    edits = list(_tool_edits(name, given) if isinstance(given, dict) else ())
    commands, bodies = _without_heredocs(text)
    edits = edits or list(_patches(text)) or list(_shell_edits(commands, bodies))
    return Action(name, text, "write" if edits else _kind(name, commands), edits)


def _texts(value: Any) -> list[str]:
    return [str(part) for part in value] if isinstance(value, list) else [str(value)]


def _unquoted(literal: str) -> str:
    try:
        return str(json.loads(literal))
    except ValueError:
        return literal


def _kind(name: str, commands: str) -> str:
    # Codex names an MCP tool without its server.
    if called := _KIT_CALL.search(f"kit {name}" if name in _CALLBACKS else f"{name} {commands}"):
        return _CALLBACKS.get(called[1], "other")
    if not re.search(r"bash|shell|exec|command|terminal", name, re.I):
        return next((k for k, sign in _BY_NAME.items() if re.search(sign, name, re.I)), "other")
    # The first program says what a pipeline is for.
    found = [(m.start(), k) for k, sign in _BY_COMMAND.items() if (m := re.search(sign, commands))]
    if any(kind == "test" for _, kind in found):
        return "test"
    if script := re.search(r"\b(python3?|node)\b", commands):
        found.append((script.start(), "read" if "evidence/" in commands else "run"))
    return min(found)[1] if found else "run"


def _tool_edits(name: str, given: Json) -> Iterator[Edit]:
    named = {key.lower().replace("_", ""): value for key, value in given.items()}
    path = named.get("filepath") or named.get("path")
    if not isinstance(path, str) or not re.search(r"write|edit|replace|create", name, re.I):
        return
    if isinstance(whole := named.get("content", named.get("filetext")), str):
        yield Edit(path, new=whole, whole=True)
    elif isinstance(old := named.get("oldstring", named.get("oldstr")), str):
        yield Edit(path, old, str(named.get("newstring", named.get("newstr", ""))))
    elif "edits" in named:
        yield Edit(path)


def _patches(text: str) -> Iterator[Edit]:
    parts = _PATCHED.split(text)
    for how, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        lines = body.splitlines()
        old, new = ("\n".join(x[1:] for x in lines if x.startswith(sign)) for sign in "-+")
        yield Edit(path.strip(), old if how == "Update" else None, new, whole=how != "Update")


def _without_heredocs(text: str) -> tuple[str, dict[int, str]]:
    """The commands, and the document that each of their lines is given."""
    commands, bodies, lines = list[str](), {}, iter(text.split("\n"))
    for line in lines:
        if opened := _HEREDOC.search(line):
            body = takewhile(opened[1].__ne__, lines)
            bodies[len(commands)] = "\n".join(body)
        commands.append(line)
    return "\n".join(commands), bodies


def _shell_edits(commands: str, bodies: dict[int, str]) -> Iterator[Edit]:
    for number, line in enumerate(commands.split("\n")):
        line, body = line[:2000], bodies.get(number)
        for arrows, append, path in _REDIRECT.findall(line):
            if path.startswith(("/tmp/", "/dev/")):
                continue
            adds = arrows == ">>" or bool(append)
            yield Edit(path, "" if adds else None, body, whole=not adds and body is not None)
        for command in _IN_PLACE.findall(line):
            yield from (Edit(path) for path in re.findall(_PATH, command)[-1:])
        for names in _REMOVAL.findall(line):
            paths = (n for n in names.split() if not n.startswith(("-", "/tmp/")))
            yield from (Edit(path.strip("'\""), new="", whole=True) for path in paths)
        if _SCRIPTED.search(script := f"{line}\n{body or ''}"):
            named = re.findall(r"['\"]([\w./-]{1,200}\.(?:py|json))['\"]", script)
            yield from (Edit(p) for p in dict.fromkeys(named) if not re.match(_READ_ONLY, p))
