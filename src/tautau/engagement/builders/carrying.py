"""Copying modules of ours into a workspace, so that the reference is sealed like any other."""

import json
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_IMPORT = re.compile(r"^from tautau\.([\w.]+) import (\([^)]*\)|.*)", re.M)
_AGENT = """\
import json

from carried.{module} import {name}
from carried.{rulebook} import RULEBOOK


def create_agent(context):
    beliefs = json.loads((context.root / "beliefs.json").read_text())
    for operation, route in beliefs.get("routes", {{}}).items():
        context.api.learn(operation, route)
    return {name}(context, RULEBOOK, beliefs)
"""


def write_agent(workspace: Path, agent: type, rulebook: str, beliefs: Mapping[str, Any]) -> None:
    modules = {"module": agent.__module__, "rulebook": rulebook}
    for module in modules.values():
        _carry(module, workspace)
    inner = {key: module.removeprefix("tautau.") for key, module in modules.items()}
    (workspace / "agent.py").write_text(_AGENT.format(name=agent.__name__, **inner), "utf-8")
    (workspace / "beliefs.json").write_text(json.dumps(beliefs, indent=1), "utf-8")


def _carry(module: str, workspace: Path) -> None:
    """Copy a module, and those of ours that it imports, into a package named `carried`."""
    spec = find_spec(module)
    target = workspace.joinpath("carried", *module.split(".")[1:]).with_suffix(".py")
    if spec is None or spec.origin is None or target.exists():
        return
    source = Path(spec.origin).read_text(encoding="utf-8")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(_IMPORT.sub(r"from carried.\1 import \2", source), encoding="utf-8")
    for origin, imported in _IMPORT.findall(source):
        found = find_spec(f"tautau.{origin}")
        is_package = found is not None and found.submodule_search_locations is not None
        inside = [f"{origin}.{name}" for name in re.findall(r"\w+", imported)]
        for name in inside if is_package else [origin]:
            _carry(f"tautau.{name}", workspace)
