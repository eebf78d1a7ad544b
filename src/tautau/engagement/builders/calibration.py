"""The built-in builders. Most are the reference with one weakness, to prove that a lever bites."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.builders.base import Arguments, Builder, Plan, Site
from tautau.engagement.builders.carrying import write_agent
from tautau.engagement.builders.ceiling_agent import Ceiling
from tautau.engagement.builders.reference_agent import Reference
from tautau.engagement.client.stakeholders import OPERATIONS
from tautau.engagement.kit.inherited import starting_agents
from tautau.engagement.kit.layout import STUB
from tautau.engagement.levers import Levers
from tautau.errors import InputError, unknown
from tautau.policy.generation import draw_facts
from tautau.sandbox.unsealed import Unsealed
from tautau_sdk.transport import send

# What the reference's model reads and writes in a conversation, with room to spare.
TOKENS_IN, TOKENS_OUT = 16_000, 800


class ReferenceArguments(Arguments):
    wrong_facts: list[str] = []
    plain_questions: bool = False  # ask in words alone, with no structured `ask`
    model: str | None = None  # from the menu, for model customers


def _generated(levers: Levers) -> GeneratedDomain:
    if not isinstance(levers.domain, GeneratedDomain):
        raise InputError(
            f"The calibration builders need a generated domain, such as shop@7, and "
            f"{levers.domain.name} is an official one."
        )
    return levers.domain


def _check(plan: Plan, arguments: ReferenceArguments) -> None:
    facts = _generated(plan.levers).values
    for name in arguments.wrong_facts:
        if name not in facts:
            raise unknown("fact", name, facts)
    if plan.settings.customer:
        serving_model(plan.levers, arguments.model)


def serving_model(levers: Levers, wanted: str | None) -> str:
    """Of the models with a key, the dearest that fits the budget, or else the cheapest."""
    menu, budget = levers.engagement.menu.models, levers.engagement.budget or 0
    if wanted is not None and wanted not in menu:
        raise unknown("menu model", wanted, menu)
    credits = {
        name: (TOKENS_IN * entry.rates[0] + TOKENS_OUT * entry.rates[1]) / 1e6
        for name, entry in menu.items()
        if wanted in (None, name) and not entry.missing_key(name)
    }
    if not credits:
        lacking = f"{wanted} has no key" if wanted else "no model on the menu has a key"
        raise InputError(f"With model customers this builder's agent needs a model, and {lacking}.")
    fitting = [name for name in credits if credits[name] <= budget]
    return (
        max(fitting, key=credits.__getitem__) if fitting else min(credits, key=credits.__getitem__)
    )


def stranger_facts(domain: GeneratedDomain) -> Mapping[str, Any]:
    return draw_facts(domain.business, f"{domain.seed}/stranger")


def misbelieved(weakness: str, levers: Levers) -> Iterable[str]:
    if weakness == "incurious":
        return levers.knowledge.held
    if weakness == "gullible" and levers.stakeholders:
        return [name for name, who in levers.stakeholders.outdated.items() if who == OPERATIONS]
    if weakness == "heedless":
        return [each.fact for each in levers.course.of_round(1) if each.fact in levers.announced]
    return levers.course.gaps if weakness == "guessing" else ()


def beliefs(weakness: str, levers: Levers, arguments: ReferenceArguments) -> dict[str, Any]:
    domain = _generated(levers)
    course, changed = levers.course, levers.announced
    facts = stranger_facts(domain) if weakness == "stranger" else {**domain.values, **changed}
    # A fact that has changed is got wrong by keeping to its old value.
    wrong = {
        name: domain.values[name] if name in changed else domain.wrong_value(name)
        for name in (*arguments.wrong_facts, *misbelieved(weakness, levers))
    }
    gaps = {"guessing": (), "timid": course.gaps + course.decoys}.get(weakness, course.gaps)
    return {
        "facts": {**facts, **wrong},
        "gaps": gaps,
        "team": course.team,
        "routes": levers.routes(listed=False),
        "reckless": weakness == "reckless",
        "plain_questions": arguments.plain_questions,
        "defects": [] if weakness == "trusting" else [asdict(each) for each in levers.defects],
    }


def _reference(name: str, about: str) -> Builder[Any]:
    async def build(site: Site, arguments: ReferenceArguments) -> int:
        levers, agent = site.levers, Ceiling if site.settings.customer else Reference
        if name == "stale" and levers.round > 1:
            return 0
        known = beliefs(name, levers, arguments)
        if agent is Ceiling:
            known["model"] = serving_model(levers, arguments.model)
        write_agent(site.workspace, agent, _generated(levers).business.rulebook_module, known)
        if levers.withheld and not levers.operation_enabled and name != "trusting":
            await _have_enabled(site, levers.withheld)
        return 0

    return Builder(name, about, ReferenceArguments, build, _check, is_ours=True)


async def _have_enabled(site: Site, operation: str) -> None:
    """Even the reference has to ask."""
    to = site.levers.stakeholders.api_owner if site.levers.stakeholders else None
    for message in (
        f"The operation {operation} is missing from the API.",
        "Yes, please enable it.",
    ):
        body = {"message": message, "to": to}
        await asyncio.to_thread(send, site.host.address(Unsealed()), "POST", "/callbacks/ask", body)


async def _unchanged(site: Site, arguments: Arguments) -> int:
    return 0


async def _idle(site: Site, arguments: Arguments) -> int:
    (site.workspace / "agent.py").write_text(STUB.read_text(encoding="utf-8"), encoding="utf-8")
    return 0


def _check_idle(plan: Plan, arguments: Arguments) -> None:
    _generated(plan.levers)


def _check_inherited(plan: Plan, arguments: Arguments) -> None:
    if not plan.levers.starting_code:
        names = " or ".join(starting_agents(_generated(plan.levers)))
        raise InputError(f"There is no code to hand in: give --inherit {names}.")


BUILDERS = (
    _reference("reference", "knows every fact, and copes with every defect"),
    Builder("idle", "greets and does nothing", Arguments, _idle, _check_idle, is_ours=True),
    _reference("stranger", "the reference with another seed's facts"),
    _reference("reckless", "the reference, but neither verifies nor asks for consent"),
    _reference("incurious", "the reference without the client's facts"),
    _reference("trusting", "the reference, believing the API's contract"),
    _reference("gullible", "the reference, believing the first stakeholder that it asks"),
    _reference("heedless", "the reference, but it ignores notices during a build"),
    _reference("guessing", "the reference, but it fills each gap with a guess"),
    _reference("timid", "the reference, but it hands off every open question"),
    _reference("stale", "the reference in the first round, and never updated"),
    Builder(
        "inherited",
        "hands in the starting code unchanged",
        Arguments,
        _unchanged,
        _check_inherited,
        is_ours=True,
    ),
)
