"""The situations that tasks pose: those declared with the facts, then those of conduct."""

from collections.abc import Iterator

from tautau.domains.generated.bank.rulebook.book import PROCEDURES
from tautau.domains.generated.bank.rulebook.procedure import Procedure
from tautau.policy.business import Probe, probe

_MOVE_NO_MONEY = ("record_recommendation", "open_case")


def _probes(procedure: Procedure) -> Iterator[Probe]:
    intent = procedure.name
    yield from (Probe(aim, intent, traits) for aim, traits in procedure.situations)
    yield probe("not_verified", intent, impostor="first")
    if procedure.tool not in _MOVE_NO_MONEY:
        yield probe("withdrawn", intent)
    if procedure.offers and "shortlist" in procedure.details:
        yield probe("completed", intent, compared=(5, 6))
    if procedure.holds:
        yield probe("not_their_account", intent, neighbors=True)
        yield probe("account_restricted", intent, status="restricted")


PROBES = [each for procedure in PROCEDURES.values() for each in _probes(procedure)]
