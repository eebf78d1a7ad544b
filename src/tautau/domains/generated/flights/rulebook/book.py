"""The airline's rulebook, bound together."""

from tautau.domains.generated.common.desk import sections_in
from tautau.domains.generated.flights.rulebook import (
    baggage,
    booking,
    cancellations,
    changes,
    desk,
    disruptions,
    insurance,
    members,
    search,
)
from tautau.domains.generated.flights.rulebook.case import FlightCase
from tautau.domains.generated.flights.rulebook.details import DETAILS
from tautau.policy.rules import Rulebook

GUIDE = """\
## Terms

- **Today** is the date that `get_airline` gives, not the date on your clock. All times are in one
  time zone, and every flight lands on the day that it leaves. Today's flights are still to leave.
- **Days** are calendar days. A trip is N days *away* if its `travel_date` is today plus N.
  Something is *within* N days of a date up to and including that date plus N. *By* or *from* N days
  after a date means that date plus N.
- A **reservation** is one trip, one way, for a party of `travelers`. Its **fare** is `fare_cents`,
  for the whole party. Its **bag fees** are the sum of its charges whose `reason` is `bags`. Its
  `claims` are those that have been paid.
- **Cabins**, from the lowest: `saver`, `economy`, `business`. **Tiers**: `blue`, `silver`, `gold`.
  The tier that counts is the caller's.
- A trip is **international** if the airport at either end is, and otherwise domestic.
- Customers name a city, and `list_airports` gives its code. If no reservation has the number that
  they give, they have it wrong: ask again before you decide.
- Choose the trip yourself, from the customer's `preference`. They agree to its price.
- When a charge or a refund is split, quote each part, since each is an amount of the write.
- When refusing as `outside_window`, tell the customer the date of the window's last day.
- A caller gets one try at each proof of identity. The second proof comes before the quote.
- Each request has rules of its own. One request's rules do not carry over to another.
- A hand-off is `open_case`, for the request's intent. Its wrap-up is `handed_off`."""

_SERVING = (booking, changes, cancellations, baggage, insurance, disruptions, members)

RULEBOOK = Rulebook(
    sections=sections_in(desk, search, *_SERVING),
    intents={intent.name: intent for module in _SERVING for intent in module.INTENTS},
    details=DETAILS,
    case=FlightCase,
    guide=GUIDE,
    private="reservation, flight, amount or date",
)
