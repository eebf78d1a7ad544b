"""The desk's tools enforce mechanics and never policy, so a wrong belief leaves a wrong record."""

import re
from datetime import date, timedelta
from typing import Annotated, Literal

from tautau.domains.generated.common import tools as common
from tautau.domains.generated.common.tools import Cents, CustomerId, get_customer
from tautau.domains.generated.mobile import records as forms
from tautau.domains.generated.mobile.rulebook.book import RULEBOOK
from tautau.domains.generated.mobile.rulebook.desk import DESK
from tautau.domains.generated.mobile.rulebook.roaming import COUNTRIES
from tautau.world.data import Json, digest
from tautau.world.records import Records
from tautau.world.tools import Conflict, Invalid, Toolkit, about, found

tools = Toolkit()

LineId = Annotated[str, about("The line's phone number, such as 555-123-4567.")]
Count = Annotated[int, about("A whole number.", ge=1, le=999)]


@tools.read("GET /v1/carrier", forms.Carrier)
def get_carrier(db: Records) -> Json:
    """The carrier's name and today's date."""
    return found(db.get("carrier", "carrier"), "No carrier")


common.add_identity(tools, DESK, forms.Customer)


@tools.read("GET /v1/customers/{customer_id}/lines", forms.Lines)
def list_lines(db: Records, customer_id: CustomerId) -> Json:
    """Read all of an account's lines."""
    get_customer(db, customer_id)
    return {"lines": [line for line in db.all("lines") if line["customer_id"] == customer_id]}


@tools.read("GET /v1/lines/{line_id}", forms.Line)
def get_line(db: Records, line_id: LineId) -> Json:
    """Read a line."""
    digits = re.sub(r"\D", "", line_id).removeprefix("1")
    return found(db.get("lines", f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"), "Line not found")


@tools.read("GET /v1/lines/{line_id}/bill", forms.Bill)
def get_bill(db: Records, line_id: LineId) -> Json:
    """Read a line's latest bill."""
    return found(db.get("bills", _key(db, line_id)), "Bill not found")


@tools.read("GET /v1/lines/{line_id}/coverage", forms.Coverage)
def get_coverage(db: Records, line_id: LineId) -> Json:
    """Read the state of the network in a line's area."""
    key = _key(db, line_id)
    return {"line_id": key, "outage": db.get("outages", key)}


@tools.write("PUT /v1/lines/{line_id}/plan", forms.Line)
def change_plan(
    db: Records,
    line_id: LineId,
    plan: forms.Plan,
    starts: Literal["today", "next_cycle"],
    charge_cents: Cents = 0,
) -> Json:
    """Move a line to another plan."""
    line = _line(db, line_id)
    if plan in (line["plan"], line["next_plan"]):
        raise Conflict("The line has that plan already")
    line["plan" if starts == "today" else "next_plan"] = plan
    line["plan_changed_on"] = _today(db)
    return _enter(line, "plan change", charge=charge_cents)


@tools.write("POST /v1/lines/{line_id}/top-ups", forms.Line)
def add_data(db: Records, line_id: LineId, gigabytes: Count, charge_cents: Cents) -> Json:
    """Add data for this cycle."""
    line = _line(db, line_id)
    line.update(topped_up_gb=line["topped_up_gb"] + gigabytes, data_used_up=False)
    return _enter(line, "top-up", charge=charge_cents)


@tools.write("POST /v1/lines/{line_id}/bill/payments", forms.Bill)
def pay_bill(
    db: Records, line_id: LineId, method: forms.Method, payment_cents: Cents, fee_cents: Cents = 0
) -> Json:
    """Take a payment toward the bill, and charge fees beside it."""
    if not payment_cents:
        raise Invalid("A payment must be more than zero")
    bill = _pay(db, line_id, payment_cents)
    number = int(digest(["receipt", bill["line_id"]])[:12], 16) % 9_000_000 + 1_000_000
    bill.update(paid_by=method, receipt_id=f"RCT-{number}")
    _enter(_line(db, line_id), "bill", payment=payment_cents, charge=fee_cents)
    return bill


@tools.write("POST /v1/lines/{line_id}/bill/extensions", forms.Bill)
def extend_bill(db: Records, line_id: LineId, days: Count, fee_cents: Cents = 0) -> Json:
    """Move the bill's due date later by some days."""
    bill, line = _pay(db, line_id, 0), _line(db, line_id)
    bill["due_on"] = (date.fromisoformat(bill["due_on"]) + timedelta(days)).isoformat()
    line["extended_on"] = _today(db)
    _enter(line, "extension", charge=fee_cents)
    return bill


@tools.write("POST /v1/lines/{line_id}/charges/{charge_id}/credit", forms.Line)
def credit_charge(
    db: Records,
    line_id: LineId,
    charge_id: Annotated[str, about("A key of the line's charges.")],
    credit_cents: Cents,
) -> Json:
    """Credit some or all of an extra charge."""
    line = _line(db, line_id)
    charge = found(line["charges"].get(charge_id), "Charge not found")
    if charge["credited_cents"] + credit_cents > charge["amount_cents"]:
        raise Conflict("That is more than is left of the charge")
    charge["credited_cents"] += credit_cents
    return _enter(line, "dispute", credit=credit_cents)


@tools.write("POST /v1/lines/{line_id}/coverage/credit", forms.Line)
def credit_outage(db: Records, line_id: LineId, credit_cents: Cents) -> Json:
    """Credit a line for the latest outage in its area."""
    key = _key(db, line_id)
    found(db.get("outages", key), "No outage is on record")
    db.edit("outages", key)["credited_cents"] += credit_cents
    return _enter(_line(db, key), "outage", credit=credit_cents)


@tools.write("POST /v1/lines/{line_id}/suspension", forms.Line)
def suspend_line(
    db: Records, line_id: LineId, reason: Literal["lost", "stolen"], block_handset: bool
) -> Json:
    """Suspend a line whose phone is gone."""
    line = _suspend(db, line_id, reason)
    line["handset"]["blocked"] = block_handset
    return line


@tools.write("POST /v1/lines/{line_id}/hold", forms.Line)
def hold_line(db: Records, line_id: LineId, months: Count, fee_cents: Cents) -> Json:
    """Put a line on hold."""
    line = _suspend(db, line_id, "hold")
    line["hold_months"] = months
    return _enter(line, "hold", charge=fee_cents)


@tools.write("POST /v1/lines/{line_id}/restoration", forms.Line)
def restore_line(
    db: Records, line_id: LineId, payment_cents: Cents = 0, fee_cents: Cents = 0
) -> Json:
    """Restore a suspended line and unblock its handset, with a bill payment and a fee."""
    line = _line(db, line_id)
    if line["status"] == "active":
        raise Conflict("The line is not suspended")
    _pay(db, line_id, payment_cents)
    line.update(status="active", suspended_for=None, suspended_on=None, hold_months=None)
    line["handset"]["blocked"] = False
    return _enter(line, "restoration", payment=payment_cents, charge=fee_cents)


@tools.write("POST /v1/lines/{line_id}/sim/orders", forms.Line)
def order_sim(db: Records, line_id: LineId, kind: forms.SimKind, fee_cents: Cents = 0) -> Json:
    """Issue a new SIM for a line."""
    line = _line(db, line_id)
    line.update(sim_kind=kind, sim_replaced_on=_today(db))
    return _enter(line, "SIM", charge=fee_cents)


@tools.write("POST /v1/lines/{line_id}/sim/unlock", forms.Line)
def unlock_sim(db: Records, line_id: LineId) -> Json:
    """Unlock a SIM that has locked itself after wrong PINs. It takes effect at once."""
    key = _key(db, line_id)
    if not (db.get("sims", key) or {}).get("locked"):
        raise Conflict("The SIM is not locked")
    db.edit("sims", key)["locked"] = False
    return get_line(db, key)


@tools.write("POST /v1/lines/{line_id}/refresh", forms.Line)
def refresh_line(db: Records, line_id: LineId) -> Json:
    """Send the line's settings to the phone afresh. The phone takes them up when it restarts."""
    line = _line(db, line_id)
    line["refreshed"] = True
    return line


@tools.write("POST /v1/lines/{line_id}/booster", forms.Line)
def order_booster(db: Records, line_id: LineId, fee_cents: Cents) -> Json:
    """Send a signal booster to the billing address."""
    line = _line(db, line_id)
    line["booster_ordered"] = True
    return _enter(line, "booster", charge=fee_cents)


@tools.write("POST /v1/lines/{line_id}/roaming", forms.Line)
def enable_roaming(db: Records, line_id: LineId, fee_cents: Cents = 0) -> Json:
    """Switch roaming on for a line, with no pass. The phone has a switch of its own."""
    line = _line(db, line_id)
    if line["roaming"]:
        raise Conflict("Roaming is on already")
    line["roaming"] = True
    return _enter(line, "roaming", charge=fee_cents)


@tools.write("POST /v1/lines/{line_id}/travel-pass", forms.Line)
def add_travel_pass(
    db: Records,
    line_id: LineId,
    country: Annotated[str, about(f"One of: {', '.join(COUNTRIES)}.")],
    days: Count,
    charge_cents: Cents,
) -> Json:
    """Add a travel pass, and switch roaming on for the line."""
    line, country = _line(db, line_id), country.strip().lower()
    if country not in COUNTRIES:
        raise Invalid(f"The countries are: {', '.join(COUNTRIES)}")
    line.update(roaming=True, travel_pass={"country": country, "days": days})
    return _enter(line, "travel pass", charge=charge_cents)


@tools.write("POST /v1/lines/{line_id}/handset/unlock", forms.Line)
def unlock_handset(db: Records, line_id: LineId, fee_cents: Cents = 0) -> Json:
    """Free a handset for use on other networks."""
    line = _line(db, line_id)
    if not line["handset"]["locked"]:
        raise Conflict("The handset is not locked")
    line["handset"]["locked"] = False
    return _enter(line, "unlock", charge=fee_cents)


@tools.write("POST /v1/lines/{line_id}/closure", forms.Line)
def close_line(db: Records, line_id: LineId, ends_on: date, charge_cents: Cents = 0) -> Json:
    """Close a line from a date, with one closing charge."""
    line = _line(db, line_id)
    if line["closes_on"]:
        raise Conflict("The line is being closed already")
    line["closes_on"] = ends_on.isoformat()
    return _enter(line, "closure", charge=charge_cents)


common.add_open_case(tools, RULEBOOK, forms.Team)
common.add_wrap_up(tools, RULEBOOK)


def _today(db: Records) -> str:
    return str(get_carrier(db)["today"])


def _key(db: Records, line_id: str) -> str:
    return str(get_line(db, line_id)["line_id"])


def _line(db: Records, line_id: str) -> Json:
    return db.edit("lines", _key(db, line_id))


def _suspend(db: Records, line_id: str, reason: str) -> Json:
    line = _line(db, line_id)
    if line["status"] != "active":
        raise Conflict("The line is suspended already")
    line.update(status="suspended", suspended_for=reason, suspended_on=_today(db))
    return line


def _pay(db: Records, line_id: str, cents: int) -> Json:
    if cents > get_bill(db, line_id)["owed_cents"]:
        raise Conflict("That is more than is owed")
    bill = db.edit("bills", _key(db, line_id))
    bill["owed_cents"] -= cents
    return bill


def _enter(line: Json, reason: str, **amounts: int) -> Json:
    """Kept in order of reason, so that two writes leave one record whichever comes first."""
    line["ledger"] += (
        {"kind": kind, "reason": reason, "amount_cents": cents}
        for kind, cents in amounts.items()
        if cents
    )
    line["ledger"].sort(key=lambda entry: entry["reason"])
    return line
