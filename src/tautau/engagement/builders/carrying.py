"""Copying modules into a workspace, so that the reference is sealed like any other."""

import json
import re
from collections.abc import Mapping
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.M)
_AGENT = """\
import json

from {module} import {name}
from {rulebook} import RULEBOOK


def create_agent(context):
    beliefs = json.loads((context.root / "beliefs.json").read_text())
    for operation, route in beliefs.get("routes", {{}}).items():
        context.api.learn(operation, route)
    return {name}(context, RULEBOOK, beliefs)
"""


def write_agent(workspace: Path, agent: type, rulebook: str, beliefs: Mapping[str, Any]) -> None:
    modules = {"module": agent.__module__, "rulebook": rulebook}
    for module in modules.values():
        _carry(module, {"tautau", rulebook.partition(".")[0]}, workspace)
    inner = {key: _carried(module) for key, module in modules.items()}
    (workspace / "agent.py").write_text(_AGENT.format(name=agent.__name__, **inner), "utf-8")
    (workspace / "beliefs.json").write_text(json.dumps(beliefs, indent=1), "utf-8")


def _carried(module: str) -> str:
    is_ours = module.partition(".")[0] == "tautau"
    return f"carried{module.removeprefix('tautau')}" if is_ours else f"carried.own.{module}"


def _carry(module: str, packages: set[str], workspace: Path) -> None:
    """Copy a module, and what it imports of these packages, into a package named `carried`."""
    spec = find_spec(module)
    target = workspace.joinpath(*_carried(module).split(".")).with_suffix(".py")
    if spec is None or spec.origin is None or target.exists():
        return
    wanted: list[str] = []

    def redirected(line: re.Match[str]) -> str:
        origin = resolve_name(line[1], spec.parent)
        if origin.partition(".")[0] not in packages:
            return line[0]
        found = find_spec(origin)
        is_package = found is not None and found.submodule_search_locations is not None
        inside = [f"{origin}.{name}" for name in re.findall(r"\w+", line[2])]
        wanted.extend(inside if is_package else [origin])
        return f"from {_carried(origin)} import {line[2]}"

    source = Path(spec.origin).read_text(encoding="utf-8-sig")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(_IMPORT.sub(redirected, source), encoding="utf-8")
    for name in wanted:
        _carry(name, packages, workspace)
