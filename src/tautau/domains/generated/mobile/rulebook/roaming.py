"""Travel passes."""

from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.domains.generated.mobile.rulebook.desk import line_intent
from tautau.policy.facts import Policy, Section, count, days, either, money, one_of
from tautau.policy.rules import Outcome, Write, do, refuse
from tautau.world.gold import Tell

ZONES = ("blue", "green", "orange")
COUNTRIES = (
    *("canada", "mexico", "france", "iceland", "turkey", "morocco", "kenya", "india"),
    *("japan", "vietnam", "australia", "brazil"),
)
UNSERVED = "antarctica"

PASSES = Section(
    "Roaming",
    """A travel pass covers one country for a number of days, at the daily price of that
country's zone. We sell none for Antarctica. Adding a pass switches roaming on for the line.
Tell the customer how many GB the whole pass holds: the zone's daily data times all the days of
the trip.""",
)
ZONE = {
    country: PASSES.row(
        f"roaming.zone.{country}",
        one_of(**{zone: f"the {zone.title()} zone" for zone in ZONES}),
        f"{country.title()} is in {{}}.",
    )
    for country in COUNTRIES[len(ZONES) :]
}
# These keep every zone in use, whatever the seed.
HOME_ZONES = dict(zip(COUNTRIES, ZONES, strict=False))
PASSES.standing += " " + " ".join(
    f"{country.title()} is in the {zone.title()} zone." for country, zone in HOME_ZONES.items()
)
DAY_PRICE = {
    zone: PASSES.row(
        f"roaming.price.{zone}",
        money(low, low + 3.5, 0.25),
        f"A pass for the {zone.title()} zone costs {{}} a day.",
    )
    for zone, low in zip(ZONES, (2, 6, 10), strict=True)
}
DAY_DATA = {
    zone: PASSES.row(
        f"roaming.data.{zone}",
        count(1, 6),
        f"A pass for the {zone.title()} zone holds {{}} GB for each day.",
    )
    for zone in ZONES
}
TENURE = PASSES.limit(
    "roaming.tenure",
    days(30, 120, 5),
    "A customer must have been with us for at least {} to buy a travel pass.",
)
OVERDUE = PASSES.fact(
    "roaming.overdue",
    either(
        "No travel pass is sold for a line with an overdue bill.",
        "A travel pass may be sold even for a line with an overdue bill.",
    ),
)
STARTER = PASSES.fact(
    "roaming.starter",
    either(
        "A line on the Starter plan can have a travel pass for the Blue zone only.",
        "A line on the Starter plan can have a travel pass for any zone.",
    ),
)
LONGEST = PASSES.limit("roaming.longest", days(21, 45), "A travel pass may be for {} at most.")
PAID_DAYS = PASSES.fact(
    "roaming.paid_days", days(8, 16), "However long a travel pass is, at most {} of it are charged."
)
MAX_FREE_DAYS = PASSES.fact(
    "roaming.max_free_days",
    days(2, 6),
    "On the Max plan, {} are taken off the days that would otherwise be charged for a travel pass, "
    "down to none.",
)
SET_UP_FEE = PASSES.fact(
    "roaming.set_up_fee",
    money(3, 14, 0.5),
    "Switching roaming on for a line that has it off costs {}, which is added to the price of any "
    "pass.",
)


def travel_pass(policy: Policy, case: MobileCase) -> Outcome:
    line, country = case.line, case.detail("country")
    if not case.is_active:
        return refuse("line_suspended")
    if country == UNSERVED:
        return refuse("no_coverage")
    if case.days_since(case.customer["opened_on"]) < policy[TENURE]:
        return refuse("account_too_new")
    if case.days_overdue and policy[OVERDUE]:
        return refuse("bill_overdue")
    zone = HOME_ZONES.get(country) or policy[ZONE[country]]
    if line["plan"] == "starter" and zone != "blue" and policy[STARTER]:
        return refuse("not_on_plan")
    length = case.detail("trip_days")
    if length > policy[LONGEST]:
        return refuse("over_limit", Tell("number", policy[LONGEST], "longest pass in days"))
    charged = min(length, policy[PAID_DAYS])
    if line["plan"] == "max":
        charged = max(0, charged - policy[MAX_FREE_DAYS])
    price = charged * policy[DAY_PRICE[zone]] + (0 if line["roaming"] else policy[SET_UP_FEE])
    arguments = {**case.on_line, "country": country, "days": length, "charge_cents": price}
    data = Tell("number", length * policy[DAY_DATA[zone]], "data on the pass in GB")
    return do(Write("add_travel_pass", arguments), data)


INTENTS = (
    line_intent(
        travel_pass,
        ("country", "trip_days"),
        ("I am going abroad, and want a travel pass.", "Please set my line up for a trip."),
        "Call `add_travel_pass` with the whole price; `enable_roaming` is not needed, nor anything "
        "on the phone. If it is refused as `over_limit`, tell the most days that a pass may have.",
        (
            *("line_suspended", "no_coverage", "account_too_new", "bill_overdue", "not_on_plan"),
            "over_limit",
        ),
        {
            "no_coverage": "we sell no pass for that country",
            "not_on_plan": "the line's plan does not allow that zone",
        },
    ),
)
