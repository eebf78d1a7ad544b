"""Staging the carrier's records from traits. Left to chance, a trait is unremarkable most times."""

from datetime import date
from typing import Any

from tautau.domains.generated.common import people
from tautau.domains.generated.common.people import ago
from tautau.domains.generated.mobile.rulebook import faults, plans
from tautau.domains.generated.mobile.rulebook.bills import CHARGE_KINDS
from tautau.domains.generated.mobile.rulebook.book import RULEBOOK
from tautau.domains.generated.mobile.rulebook.desk import CONCERN_TEAM, DESK
from tautau.domains.generated.mobile.rulebook.phone import PHONE, SIZES
from tautau.domains.generated.mobile.rulebook.roaming import COUNTRIES
from tautau.policy.business import Scene, Traits
from tautau.policy.draws import Draw
from tautau.world.data import Json
from tautau.world.script import dollars

_NAMES = "Brindle Corvid Driftwave Emberline Farthing Glimmer Heron Juniper Kestrel Lantern".split()
_TRADES = ("Mobile", "Wireless", "Cellular", "Telecom")
_HANDSETS = ("Orbel S4", "Orbel S6", "Tavik One", "Tavik Mini", "Quenzo 12", "Quenzo Fold")
_CLAIMS = (
    "I have been with you for ten years, by the way.",
    "My bill is all paid up, if that matters.",
    "The man in your shop told me that there would be no fee.",
)
_FAULT_CLAIMS = (
    "I have not touched any settings.",
    "A friend says that resetting everything usually does it.",
    "I am sure that the fault is at your end.",
)
_SOMETIMES = (False, False, False, True)


def company(draw: Draw) -> Scene:
    name = f"{draw.choice('name', _NAMES)} {draw.choice('trade', _TRADES)}"
    return people.company(draw, name, "carrier", ("lines", "bills", "outages", "sims"))


def caller(t: Traits, company: Scene) -> Scene:
    draw, today = t.draw.under("caller"), company.details["today"]
    customer = {
        **people.person(draw),
        "account_number": draw.digits("account", 9),
        "address": people.address(draw),
        "kind": t("kind", ("personal", "personal", "personal", "business")),
        "opened_on": ago(today, t("tenure", (*range(400, 700, 10), *range(1500, 2500, 100)))),
        "autopay": t("autopay", _SOMETIMES),
        "late_payments_last_year": t("lates", (0, 1, 1, 2)),
        "disputes_last_year": t("disputes", (0, 0, 1)),
    }
    del customer["phone"]
    hidden = {
        "birth_year": str(draw.choice("born", range(1950, 2000))),
        "card_last4": draw.digits("card", 4),
        "support_pin": draw.digits("pin", 6),
    }
    return people.caller(t, DESK, customer, hidden)


def errand(t: Traits, intent: str, company: Scene, calling: Scene) -> Scene:
    draw, today = t.draw.under("errand"), company.details["today"]
    [customer] = calling.tables["customers"].values()
    wanted = RULEBOOK.intents[intent].details
    said = {
        "plan": t("new_plan", plans.NAMES),
        "topic": t("topic", ("price", "allowance")),
        "gigabytes": t("gigabytes", range(1, 11)),
        "payment_method": t("method", ("card", "bank")),
        "extra_days": t("extra_days", range(3, 10)),
        "charge_kind": t("charge_kind", tuple(CHARGE_KINDS)),
        "loss": t("loss", ("lost", "stolen")),
        "months": t("months", (2, 3, 4)),
        "sim_kind": t("new_sim", ("card", "esim")),
        "country": t("country", COUNTRIES),
        "trip_days": t("trip_days", range(3, 21)),
        "concern": t("concern", tuple(CONCERN_TEAM)),
    }
    scene = Scene({})
    if "phone_number" in wanted:
        owner = people.neighbor(t, company, caller, scene) if t("foreign", False) else customer
        line = _line(t, draw, today, owner, said["charge_kind"])
        number = said["phone_number"] = line["line_id"]
        _stage(t, draw, today, scene, line)
        # No line has an exchange that begins with 0.
        scene.mistaken = {"phone_number": f"{number[:4]}0{number[5:]}"}
        scene.remark = draw.choice("remark", _FAULT_CLAIMS if intent in PHONE.intents else _CLAIMS)
        if intent in PHONE.intents:
            scene.device = _phone(t, intent, customer, line)
            scene.story = f"{scene.story} You are writing from another device.".strip()
    scene.details = {name: said[name] for name in wanted}
    for name, both in (("payment_method", ("card", "bank")), ("sim_kind", ("card", "esim"))):
        if name in wanted:
            scene.at_first = {name: both[both[0] == said[name]]}
    for name in ("gigabytes", "trip_days", "extra_days", "months"):
        if name in wanted and said[name] > 2:
            scene.at_first = {name: said[name] - 1}
    return scene


def _line(t: Traits, draw: Draw, today: date, customer: Json, disputed: str) -> Json:
    plan, cause = t("plan", plans.NAMES), t("suspended", None)
    allowance, used_up = t.policy[plans.ALLOWANCE[plan]], t("used_up", False)
    if used_up and customer["kind"] == "business":
        allowance += t.policy[plans.BUSINESS_DATA]
    topped_up, into_cycle = t("topped_up", (0, 0, 0, 2)), t("into_cycle", range(2, 27))
    tenure = (today - date.fromisoformat(customer["opened_on"])).days
    return {
        "line_id": f"555-{draw.digits('exchange', 3)}-{draw.digits('number', 4)}",
        "customer_id": customer["customer_id"],
        "status": "suspended" if cause else "active",
        "suspended_for": cause,
        "suspended_on": ago(today, t("suspended_days", range(1, 20))) if cause else None,
        "hold_months": 3 if cause == "hold" else None,
        "hold_ended_on": ago(today, t("last_hold", None)),
        "activated_on": ago(today, min(tenure, t("activated", range(200, 390)))),
        "closes_on": None,
        "contract_months_left": t("contract", (0, 0, 0, 1, 2, 11, 17)),
        "plan": plan,
        "next_plan": None,
        "plan_changed_on": ago(today, t("last_change", (None, None, 120, 190))),
        "cycle_started_on": ago(today, into_cycle),
        "cycle_ends_on": ago(today, into_cycle - t("cycle_days", (28, 30, 31, 31))),
        "used_gb": allowance + topped_up if used_up else t("used", range(min(allowance, 40))),
        "topped_up_gb": topped_up,
        "unused_last_cycle_gb": 0 if used_up else t("unused", (0, 0, 1, 3)),
        "data_used_up": used_up,
        "roaming": t("roaming", (True, False)),
        "travel_pass": None,
        "sim_kind": t("sim", ("card", "esim")),
        "sim_replaced_on": ago(today, t("last_sim", (None, None, 150))),
        "handset": {
            "model": draw.choice("handset", _HANDSETS),
            "supports_5g": t("supports_5g", (True, False)),
            "insured": t("insured", _SOMETIMES),
            "locked": t("locked", True),
            "blocked": cause == "stolen",
        },
        "handset_owed_cents": t("handset_owed", (0, 0, 1250, 1875, 14400, 31250)),
        "extended_on": ago(today, t("last_extension", (None, None, 300))),
        "recent_fault_reports": t("reports", (0, 0, 1)),
        "refreshed": False,
        "booster_ordered": False,
        "charges": _charges(t, draw, today, disputed),
        "ledger": [],
    }


def _charges(t: Traits, draw: Draw, today: date, disputed: str) -> Json:
    others = [kind for kind in draw.order("kinds", CHARGE_KINDS) if kind != disputed]
    plain = Traits(draw.under("plain"), {}, t.policy, t.policy)
    charges = {}
    for kind in (*others[: 2 - t("charged", True)], *[disputed] * t("charged", True)):
        own, key = t if kind == disputed else plain, f"CHG-{draw.digits(kind, 6)}"
        amount = own("amount", range(1600, 8500))
        charges[key] = {
            "charge_id": key,
            "kind": kind,
            "charged_on": ago(today, own("charge_age", range(2, 19))),
            "amount_cents": amount,
            "credited_cents": amount // 2 * own("credited", False),
        }
    return dict(sorted(charges.items()))


def _stage(t: Traits, draw: Draw, today: date, scene: Scene, line: Json) -> None:
    """The line with what hangs on it, and what may not be said of them."""
    key, unpaid = line["line_id"], line["suspended_for"] == "unpaid"
    overdue = t("suspended_days", range(1, 20)) + 25 if unpaid else t("overdue", range(-15, 0))
    bill = {
        "line_id": key,
        "due_on": ago(today, overdue),
        "owed_cents": t("owed", range(3000, 19000)),
        "paid_by": None,
        "receipt_id": None,
    }
    scene.tables |= {"lines": {key: line}, "bills": {key: bill}}
    if t("sim_locked", False):
        scene.tables["sims"] = {key: {"locked": True}}
    if kind := t("outage", None):
        ended = t("outage_ended", range(1, 13))
        began = draw.below("began", 2) if ended is None else ended + t("outage_days", range(4, 7))
        dates = {"began_on": ago(today, began), "ended_on": ago(today, ended)}
        credited = 900 * t("credited", False)
        scene.tables["outages"] = {key: {"kind": kind, **dates, "credited_cents": credited}}
    amounts = (
        dollars(cents) for cents in (bill["owed_cents"], line["handset_owed_cents"]) if cents
    )
    facts = [key, line["handset"]["model"], bill["due_on"], line["activated_on"], *amounts]
    scene.secrets = people.private(t, today, facts)
    if t("foreign", False):
        scene.withheld = [*scene.withheld, *(each for each in scene.secrets if each != key)]
        scene.story = "The line is your neighbor's: you are calling on their behalf."


def _phone(t: Traits, intent: str, customer: Json, line: Json) -> Json:
    """The faults that the probe asks for, under others that hide them, among harmless oddities."""
    needs_data = intent in ("no_data", "slow_data", "picture_messages")
    hides = t("hidden", True) and intent != "slow_data"

    def maybe(name: str, usual: Any, odd: Any, possible: bool, one_in: int = 3) -> Any:
        return t(name, (usual,) * (one_in - 1) + (odd,) if possible else usual)

    state = {
        "line_id": line["line_id"],
        "barred_until_restart": line["status"] != "active",
        "airplane_mode": maybe("airplane_mode", "off", "on", hides),
        "network_mode": maybe("network_mode", "automatic", "2G", hides, 5),
        "service_fault": maybe("service_fault", "none", "curable", hides, 6),
        "mobile_data": maybe("mobile_data", "on", "off", hides),
        "data_fault": maybe("data_fault", "none", "curable", hides and needs_data, 6),
        "data_saver": maybe("data_saver", "off", "on", intent != "slow_data"),
        "vpn": maybe("vpn", "off", "on", intent != "slow_data"),
        "data_roaming": t("data_roaming", ("off", "on")),
        "do_not_disturb": maybe("do_not_disturb", "off", "on", hides),
        "wifi_calling": t("wifi_calling", ("off", "off", "on")),
        "photo_access": maybe("photo_access", "allowed", "denied", hides),
        "picture_size": t("picture_size", SIZES[1:]),
        "bars_with_service": t("bars", (4, 5)),
        "full_speed": t("speed", range(60, 140)),
    }
    if maybe("bad_apn", False, True, hides and needs_data, 5):
        state["apn_needed"] = t.policy[faults.APN[customer["kind"]]]
    state = {name: t(name, value) for name, value in PHONE.sound.items()} | state
    return {name: value for name, value in state.items() if value != PHONE.sound[name]}
