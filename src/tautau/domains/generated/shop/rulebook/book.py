"""The shop's rulebook, bound together."""

from tautau.domains.generated.common.desk import sections_in
from tautau.domains.generated.shop.rulebook import (
    accounts,
    deliveries,
    desk,
    orders,
    prices,
    returns,
    warranty,
)
from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.details import DETAILS
from tautau.policy.rules import Rulebook

GUIDE = """\
## Terms

- **Today** is the date that `get_store` gives, not the date on your clock.
- **Days** are calendar days. Something is *within* N days of a date, or inside a *window* of N
  days, up to and including that date plus N. *By* or *from* N days after a date means that date
  plus N.
- An order's **status** runs `placed`, `packed`, `shipped`, `delivered`.
- An order's **subtotal** is `subtotal_cents`: its items, without shipping. An item's **price
  paid** is its line's `price_cents`.
- An order is *with* an oversized, personalized or other such item if any of its lines is one. A
  rule about an *item* looks at that line alone.
- Customers name an item by its `name`, and an option as the catalog's `option`. If the item is not
  on the order that they name, they have the order number wrong: ask again before you decide.
- A caller gets one try at each proof of identity. The second proof comes before the quote.
- Each request has rules of its own. One request's rules do not carry over to another.
- A hand-off is `open_case`, for the request's intent. Its wrap-up is `handed_off`."""

_MODULES = (desk, orders, returns, warranty, prices, deliveries, accounts)

RULEBOOK = Rulebook(
    sections=sections_in(*_MODULES),
    intents={intent.name: intent for module in _MODULES[1:] for intent in module.INTENTS},
    details=DETAILS,
    case=ShopCase,
    guide=GUIDE,
    private="order, item, amount, date or address",
)
