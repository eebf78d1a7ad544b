"""Inherited code: a starting agent, made for the engagement's seed, in place of the kit's stub."""

from collections.abc import Collection

from tautau import errors
from tautau.domains.generated.domain import GeneratedDomain


def starting_agents(domain: GeneratedDomain) -> dict[str, str]:
    """The names, each with a one-line description."""
    return {agent.name: agent.about for agent in domain.business.starting_agents}


def starting_code(
    domain: GeneratedDomain, name: str, unknown: Collection[str] = ()
) -> dict[str, str]:
    """A whole workspace, by path. It has each `unknown` fact wrong, or not at all."""
    business, facts = domain.business, domain.business.rulebook.facts
    agents = {agent.name: agent for agent in business.starting_agents}
    if name not in agents:
        raise errors.unknown("starting agent", name, agents)
    for fact in unknown:
        if fact not in facts:
            raise errors.unknown("fact", fact, facts)
    draw = domain.draw.under("inherited").under(name)
    beliefs = agents[name].beliefs(draw, facts, domain.values, unknown)
    return agents[name].files(beliefs, domain.company)
