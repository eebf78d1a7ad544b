"""The carrier's rulebook, bound together."""

from tautau.domains.generated.common.desk import sections_in
from tautau.domains.generated.mobile.rulebook import bills, desk, faults, lines, plans, roaming
from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.domains.generated.mobile.rulebook.details import DETAILS
from tautau.domains.generated.mobile.rulebook.phone import PHONE
from tautau.policy.rules import Rulebook

GUIDE = """\
## Terms

- **Today** is the date that `get_carrier` gives, not the date on your clock.
- **Days** are calendar days. Something is *within* N days of a date up to and including that date
  plus N. *By* or *from* N days after a date means that date plus N. A bill is N days overdue on its
  due date plus N.
- A **line** is named by its phone number, which is its `line_id`. An account may have several, so
  ask which. If no line has the number that the customer gives, ask again.
- A line is **in contract** while `contract_months_left` is more than zero.
- The amount **owed on a bill** is its `owed_cents`. What is owed on a handset is the line's
  `handset_owed_cents`, and is no part of the bill.
- A caller gets one try at each proof of identity. The second proof comes before the quote.
- Where a write has two amounts, quote each of them.
- Each request has rules of its own. One request's rules do not carry over to another, unless a
  rule says so.
- In troubleshooting, our side's steps are `refresh_line`, `unlock_sim`, `enable_roaming`,
  `add_data`, `restore_line`, `order_sim` and `order_booster`. The call has one wrap-up, under
  its own intent, and it comes only after the last step on either side.
- A hand-off is `open_case`, for the request's intent. Its wrap-up is `handed_off`."""

_MODULES = (desk, plans, bills, lines, roaming, faults)

RULEBOOK = Rulebook(
    sections=sections_in(*_MODULES),
    intents={intent.name: intent for module in reversed(_MODULES) for intent in module.INTENTS},
    details=DETAILS,
    case=MobileCase,
    guide=GUIDE,
    private="line, handset, amount, date or address",
    device=PHONE,
)
