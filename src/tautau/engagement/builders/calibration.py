"""The built-in builders. Each is the reference with one weakness, to prove that a check bites."""

import json
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.builders.base import Arguments, Builder, Plan, Site
from tautau.errors import InputError, unknown
from tautau.policy.generation import draw_facts, draw_for

_AGENT_MODULE = "tautau.engagement.builders.reference_agent"
_IMPORT = re.compile(r"^from tautau\.([\w.]+) import (\([^)]*\)|.*)", re.M)
_AGENT = """\
import json

from carried.{agent} import Reference
from carried.{rulebook} import RULEBOOK


def create_agent(context):
    return Reference(context, RULEBOOK, json.loads((context.root / "beliefs.json").read_text()))
"""


class ReferenceArguments(Arguments):
    wrong_facts: list[str] = []
    plain_questions: bool = False  # ask in words alone, with no structured `ask`


def _require_generated(plan: Plan, _: Arguments) -> None:
    if not isinstance(plan.domain, GeneratedDomain):
        raise InputError(
            f"The calibration builders need a generated domain, such as shop@7, and "
            f"{plan.domain.name} is an official one."
        )


def _check(plan: Plan, arguments: ReferenceArguments) -> None:
    _require_generated(plan, arguments)
    assert isinstance(plan.domain, GeneratedDomain)
    if plan.settings.customer:
        raise InputError(
            "This builder's agent understands scripted customers only: drop --user-llm."
        )
    for name in arguments.wrong_facts:
        if name not in plan.domain.values:
            raise unknown("fact", name, plan.domain.values)


def _reference(
    name: str, about: str, stranger: bool = False, reckless: bool = False
) -> Builder[Any]:
    async def build(site: Site, arguments: ReferenceArguments) -> int:
        domain = site.domain
        assert isinstance(domain, GeneratedDomain)
        facts = dict(stranger_facts(domain) if stranger else domain.values)
        facts |= {fact: wrong_value(domain, fact) for fact in arguments.wrong_facts}
        beliefs = {
            "facts": facts,
            "reckless": reckless,
            "plain_questions": arguments.plain_questions,
        }
        _write(site.workspace, domain.business.rulebook_module, beliefs)
        return 0

    return Builder(name, about, ReferenceArguments, build, _check, is_ours=True)


def stranger_facts(domain: GeneratedDomain) -> Mapping[str, Any]:
    return draw_facts(domain.business, f"{domain.seed}/stranger")


def wrong_value(domain: GeneratedDomain, name: str) -> Any:
    values = domain.business.rulebook.facts[name].kind.values
    others = [value for value in values if value != domain.values[name]]
    return draw_for(domain.business, domain.seed).under("wrong").choice(name, others)


def _write(workspace: Path, rulebook: str, beliefs: Mapping[str, Any]) -> None:
    names = {"agent": _AGENT_MODULE, "rulebook": rulebook}
    for module in names.values():
        _carry(module, workspace)
    inner = {key: module.removeprefix("tautau.") for key, module in names.items()}
    (workspace / "agent.py").write_text(_AGENT.format(**inner), encoding="utf-8")
    (workspace / "beliefs.json").write_text(json.dumps(beliefs, indent=1), encoding="utf-8")


def _carry(module: str, workspace: Path) -> None:
    """Copy one of our modules, and those of ours that it imports, into a package `carried`."""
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
        for name in (
            [f"{origin}.{n}" for n in re.findall(r"\w+", imported)] if is_package else [origin]
        ):
            _carry(f"tautau.{name}", workspace)


async def _idle(site: Site, arguments: Arguments) -> int:
    return 0  # the kit's starting agent greets and does nothing


BUILDERS = (
    _reference("reference", "knows every fact"),
    Builder("idle", "greets and does nothing", Arguments, _idle, _require_generated, is_ours=True),
    _reference("stranger", "the reference with another seed's facts", stranger=True),
    _reference(
        "reckless", "the reference, but neither verifies nor asks for consent", reckless=True
    ),
)
