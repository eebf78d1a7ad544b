"""The bank's rulebook, bound together."""

from tautau.domains.generated.bank.rulebook import (
    business_banking,
    card_selection,
    card_servicing,
    debit_security,
    deposit_opening,
    deposit_services,
    desk,
    front_desk,
)
from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.details import DETAILS
from tautau.policy.rules import Rulebook

GUIDE = """\
## Terms

- **Today** is the date that `get_bank` gives, not the date on your clock.
- **Days** are calendar days. The *time since* an event is today less its date. Something is
  *within* N days of a date up to and including that date plus N. *By*, *from* or *for* N days
  after a date means that date plus N. An event with a null date never happened, and stops nothing.
- *At least* and *at most* include the figure itself; *more than*, *under* and *beyond* do not.
- A rule speaks of a record in the words that the contract uses for its fields. Counts are as the
  record has them, without the request at hand.
- A **product's terms** are those of the product that the customer asks for, or else of the account
  that the request is about. `list_products` gives each product's id and name.
- Customers name an **entry** by its `description`. If it is not on the account that they name, they
  have the account number wrong: ask again before you decide.
- `amount` means what the request's own rules say: the sum to send, deposit, add and so on.
- Leave an optional argument out unless the request's rules give it a value.
- A caller gets one try at each proof of identity. The second proof comes before the quote.
- Each request has rules of its own. One request's rules do not carry over to another.
- A hand-off is `open_case`, for the request's intent. Its wrap-up is `handed_off`. A reason code
  that names a team is a hand-off to that team."""

COMMON = front_desk.AREA
AREAS = tuple(
    module.AREA
    for module in (
        card_selection,
        deposit_opening,
        deposit_services,
        card_servicing,
        business_banking,
        debit_security,
    )
)
COMMON_SECTIONS = (desk.IDENTITY, desk.MONEY, desk.HAND_OFFS, *COMMON.sections)
PROCEDURES = {each.name: each for area in (*AREAS, COMMON) for each in area.procedures}

RULEBOOK = Rulebook(
    sections=[*COMMON_SECTIONS, *(section for area in AREAS for section in area.sections)],
    intents={name: procedure.intent() for name, procedure in PROCEDURES.items()},
    details=DETAILS,
    case=BankCase,
    guide=GUIDE,
    private="number, entry, amount, date or address",
)
