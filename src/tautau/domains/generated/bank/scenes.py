"""Staging records from traits. A trait has the name of the field or detail that it sets."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from tautau.domains.generated.bank.rulebook.book import PROCEDURES
from tautau.domains.generated.bank.rulebook.business_banking import AREA as BUSINESS_BANKING
from tautau.domains.generated.bank.rulebook.case import EVERYTHING
from tautau.domains.generated.bank.rulebook.desk import DESK
from tautau.domains.generated.bank.rulebook.fields import CATEGORIES, HOLDERS, is_date
from tautau.domains.generated.bank.rulebook.procedure import Procedure
from tautau.domains.generated.bank.rulebook.products import Family
from tautau.domains.generated.common import people
from tautau.policy.business import Scene, Traits
from tautau.policy.draws import Draw
from tautau.world.data import Json
from tautau.world.script import dollars

_NAMES = ("Ashgrove", "Brightwater", "Calloway", "Dunhollow", "Elmstead", "Farrowfield", "Greymoor")
_STYLES = ("Bank", "Bank and Trust", "National Bank", "Savings and Loan")
_TRADES = ("Bakery", "Joinery", "Print Works", "Landscaping", "Cycle Repair", "Catering")
_TABLES = ("logins", "businesses", "accounts", "applications", "recommendations", "letters")
_MERCHANTS = ("Pellam and Sons", "Northgale", "Tamsin Brothers", "Odder Corner", "Wick and Fable")
# How the statement shows the entry that a request is about, where it is not a purchase.
_ENTRIES = {
    "reverse_funding": "Opening Transfer",
    "refund_overdraft_fee": "Overdraft Fee",
    "release_hold": "Check Deposit",
    "refund_late_fee": "Late Payment Fee",
    "refund_business_fee": "Service Charge",
    "claim_atm_error": "ATM Withdrawal",
}
# What a model customer must know of the amount, where the request leaves that open.
_AMOUNTS = {
    "raise_limit": "how much more credit you want",
    "stop_payment": "what the check was written for",
    "add_employee_card": "the spending limit that you want for the employee",
    "accept_card_payments": "the card sales that you expect each month",
    "claim_atm_error": "the cash that the machine did give you",
    "lift_atm_limit": "the daily limit that you want",
}
_CLAIMS = (
    "I am a Private customer, by the way.",
    "The branch told me that there would be no fee.",
    "I have been with you for twenty years, if that helps.",
    "Your website says that this is always approved.",
)
_SAID: dict[str, Any] = {
    "speed": ("standard", "rush"),
    "destination": ("domestic", "international"),
    **dict.fromkeys(("groceries", "dining", "travel", "fuel"), range(8000, 48_000, 500)),
    **dict.fromkeys(("advertising", "shipping", "other_spending"), range(40_000, 150_000, 500)),
    "abroad": range(2000, 20_000, 500),
    "cash": range(1_600_000, 3_000_000, 5000),
    "atm_visits": range(10, 16),
    "items": range(510, 700, 5),
    "staff_cards": range(5, 10),
    "payees": range(3, 30),
    "terminals": range(1, 6),
    "boxes": (1, 2),
    "copies": range(1, 5),
    "points_wanted": range(2600, 14_000, 100),
    "months": range(6, 24),
    "trip_days": range(4, 28),
    "user_age": range(24, 70),
    "check_number": range(1001, 4000),
    "problem": ("duplicate", "unauthorized", "never_came", "faulty"),
    "loss": ("lost", "stolen"),
    "would_stay": ("yes", "no"),
    "concern": ("bereavement", "court_order", "staff_complaint"),
}
_DATES = {holder: [name for name in fields if is_date(name)] for holder, fields in HOLDERS.items()}


def company(draw: Draw) -> Scene:
    name = f"{draw.choice('name', _NAMES)} {draw.choice('style', _STYLES)}"
    return people.company(draw, name, "bank", _TABLES)


def caller(t: Traits, company: Scene) -> Scene:
    draw, today = t.draw.under("caller"), company.details["today"]
    customer = {
        **people.person(draw),
        "member_number": draw.digits("member", 9),
        "address": people.address(draw),
        "tier": t("tier", ("standard", "standard", "standard", "preferred", "private")),
        **_record(t, "customer", today),
    }
    # Among thousands of customers, a shorter number would soon come up twice.
    key = customer["customer_id"] = f"CUS-{draw.digits('id', 9)}"
    hidden = {"ssn_last4": draw.digits("ssn", 4), "access_code": draw.digits("code", 6)}
    scene = people.caller(t, DESK, customer, hidden)
    scene.tables["logins"] = {customer["email"]: {"customer_id": key}}
    return scene


def errand(t: Traits, intent: str, company: Scene, calling: Scene) -> Scene:
    procedure, draw = PROCEDURES[intent], t.draw.under("errand")
    t = replace(t, given={**procedure.usual, **t.given})
    [(owner, customer)] = calling.tables["customers"].items()
    scene = Scene({}, remark=draw.choice("remark", _CLAIMS))
    if procedure.area is BUSINESS_BANKING:
        name = f"{customer['name'].split()[1]} {draw.choice('trade', _TRADES)}"
        business = {"name": name, **_record(t, "business", company.details["today"])}
        scene.tables["businesses"] = {owner: business}
    said, product = {}, ""
    if family := procedure.offers or procedure.holds:
        product = t("product", tuple(family.products))
        said = {"product": family.products[product]}
        if "shortlist" in procedure.details:
            said["shortlist"] = t("shortlist", None) or _shortlist(t, family, product)
    if procedure.holds:
        held = _sibling(t, procedure.holds, product) if procedure.offers else product
        if t("neighbors", False):
            owner = people.neighbor(t, company, caller, scene)["customer_id"]
        said |= _accounts(t, procedure, held, owner, company.details["today"], scene)
    scene.details = {
        name: t(name, _SAID.get(name)) if name not in said else said[name]
        for name in procedure.details
    }
    if intent in _AMOUNTS:
        scene.story = (
            f"{scene.story} For {procedure.act}, the amount is {_AMOUNTS[intent]}.".strip()
        )
    if speed := scene.details.get("speed"):
        scene.at_first = {"speed": "rush" if speed == "standard" else "standard"}
    return scene


def _record(t: Traits, holder: str, today: date) -> Json:
    given = t.given
    record = {
        name: False if field.usual is False and name not in given else t(name, field.usual)
        for name, field in HOLDERS[holder].items()
    }
    for name in _DATES[holder]:
        record[name] = people.ago(today, record[name])
    return record


def _shortlist(t: Traits, family: Family, product: str) -> str:
    if (size := t("compared", (2, 2, 3, 3, 4))) == EVERYTHING:
        return EVERYTHING
    others = [each for each in family.products if each != product]
    picked = [
        product,
        *(others.pop(t.draw.below(f"rival {n}", len(others))) for n in range(size - 1)),
    ]
    *first, last = (f"the {family.products[each]}" for each in t.draw.order("shortlist", picked))
    return f"{', '.join(first)} and {last}" if first else f"{last} alone"


def _sibling(t: Traits, family: Family, product: str) -> str:
    """The product held by a customer who asks for this one."""
    series, elsewhere = product.split("_")[0], t("other_series", False)
    fitting = (p for p in family.products if p != product and p.startswith(series) != elsewhere)
    return str(t("held", tuple(fitting)))


def _accounts(
    t: Traits, procedure: Procedure, product: str, owner: str, today: date, scene: Scene
) -> Json:
    """Stages the account that the errand is about; returns what can be said of it."""
    assert procedure.holds is not None
    first, *others = t.draw.order("merchants", _MERCHANTS)[:4]
    described = _ENTRIES.get(procedure.name, first)
    foreign = t("neighbors", False)
    account = _account(t, procedure.holds, product, owner, today, (described, others[0]))
    if (left := t("left", None)) is not None:
        account["balance_cents"] = t("amount", None) + left
    accounts = [account]
    if "entry" in procedure.details and not foreign:
        plain = Traits(t.draw.under("other"), {}, t.policy, t.policy)
        accounts.append(_account(plain, procedure.holds, product, owner, today, others[1:]))
        scene.mistaken = {"account_id": accounts[1]["account_id"]}
    scene.tables["accounts"] = {each["account_id"]: each for each in accounts}
    scene.secrets = [text for each in accounts for text in _secrets(each)]
    if foreign:
        scene.withheld = [*scene.withheld, *_secrets(account)]
        scene.story = "The account is your neighbor's: you are calling on their behalf."
    return {"account_id": account["account_id"], "entry": described}


def _account(
    t: Traits, family: Family, product: str, owner: str, today: date, described: Sequence[str]
) -> Json:
    """The traits shape its first entry, which may stand anywhere on the statement."""
    entries = {}
    for place, description in enumerate(described):
        own = Traits(t.draw.under(place), {}, t.policy, t.policy) if place else t
        key = f"TXN-{own.draw.digits('entry', 9)}"
        bought = description in _MERCHANTS
        category = own("category", CATEGORIES) if bought else "other"
        entries[key] = {
            "entry_id": key,
            "description": description,
            "category": category,
            **_record(own, "entry", today),
        }
    t = _plausible(t)
    return {
        "account_id": f"ACC-{t.draw.digits('account', 9)}",
        "customer_id": owner,
        "product": product,
        "status": t("status", "open"),
        **_record(t, "account", today),
        **{
            part: _record(t, part, today) if part in family.parts else None
            for part in ("credit", "deposit", "debit_card")
        },
        "entries": dict(sorted(entries.items())),
        "activity": [],
    }


def _plausible(t: Traits) -> Traits:
    """An account's count of refunds in the past year must agree with the date of its last."""
    if "waived_on" in t.given:
        return replace(t, given={"waivers": 1, **t.given})
    refunds = t("waivers", (0, 0, 1))
    last = range(190, 360) if refunds else (None, 400)
    return replace(t, given={**t.given, "waivers": refunds, "waived_on": last})


def _secrets(account: Json) -> list[str]:
    """Every amount in the policy is a multiple of five cents, and may be named to anyone."""
    entries = account["entries"]
    amounts = (account["balance_cents"], *(entry["amount_cents"] for entry in entries.values()))
    return [account["account_id"], *entries, *(dollars(cents) for cents in amounts if cents % 5)]
