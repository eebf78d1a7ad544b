"""The bank's tools enforce mechanics and never policy, so a wrong belief leaves a wrong record."""

from tautau.domains.generated.bank.records import Team
from tautau.domains.generated.bank.rulebook.book import RULEBOOK
from tautau.domains.generated.bank.tools import (  # noqa: F401
    accounts,
    credit_cards,
    customers,
    debit_cards,
    deposits,
    lookups,
)
from tautau.domains.generated.bank.tools.toolkit import tools
from tautau.domains.generated.common.tools import add_open_case, add_wrap_up

__all__ = ["tools"]

add_open_case(tools, RULEBOOK, Team)
add_wrap_up(tools, RULEBOOK)
