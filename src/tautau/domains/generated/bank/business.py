"""The bank, as the framework takes it."""

from pathlib import Path

from tautau.domains.generated.bank import scenes
from tautau.domains.generated.bank.inherited import workflow
from tautau.domains.generated.bank.probes import PROBES
from tautau.domains.generated.bank.rulebook import book, business_banking, card_servicing
from tautau.domains.generated.bank.rulebook.procedure import Area
from tautau.domains.generated.bank.tools import tools
from tautau.policy.business import Business, Scope
from tautau.policy.rules import WRAP_UP

_AREAS = {area.name: area for area in book.AREAS}
_UNIONS = {
    "cards": ("card-selection", "card-servicing", "debit-security"),
    "deposits-business": ("deposit-opening", "deposit-services", "business"),
}


def _scope(*areas: Area) -> Scope:
    procedures = [each for area in (*areas, book.COMMON) for each in area.procedures]
    needed = {
        WRAP_UP,
        *(tool.name for tool in tools if not tool.mutates),
        *(each.tool for each in procedures),
    }
    if business_banking.AREA not in areas:
        needed.remove("get_business")
    if card_servicing.AREA in areas:
        needed.add("give_retention_credit")
    sections = [*book.COMMON_SECTIONS, *(section for area in areas for section in area.sections)]
    return Scope(sections, [each.name for each in procedures], needed, [workflow.agent(procedures)])


BUSINESS = Business(
    name="bank",
    version=1,
    rulebook=book.RULEBOOK,
    rulebook_module=book.__name__,
    toolkits={"agent": tools},
    probes=PROBES,
    company=scenes.company,
    caller=scenes.caller,
    errand=scenes.errand,
    starting_agents=[workflow.agent(list(book.PROCEDURES.values()))],
    description=Path(__file__).with_name("description"),
    scored=5,
    scopes={
        **{name: _scope(area) for name, area in _AREAS.items()},
        **{name: _scope(*(_AREAS[part] for part in parts)) for name, parts in _UNIONS.items()},
    },
)
