"""The carrier's tools. Their order, messages and the order of their checks are the original's."""

from itertools import count
from typing import Annotated

from tautau.domains.official import common
from tautau.domains.official.common import Listing, formed
from tautau.domains.official.telecom.records import (
    Bill,
    Customer,
    DataUsage,
    Device,
    Line,
    LineChange,
    Plan,
    Refuelling,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Conflict, NotFound, ToolError, Toolkit, about, found

tools = Toolkit(checked=False)

TODAY, END_OF_CYCLE = "2025-02-25", "2025-02-28"
LAST_MONTH, NEXT_MONTH = "2025-01", "2025-03"  # both have 31 days
_BY_INITIAL = {"L": "lines", "D": "devices", "B": "bills", "C": "customers", "P": "plans"}
_LINE = "/v1/customers/{customer_id}/lines/{line_id}"

CustomerId = Annotated[str, about("A customer's id: 'C0001'.")]
LineId = Annotated[str, about("The id of one of that customer's lines: 'L0001'.")]


@tools.read("GET /v1/customers/search/by-phone", Customer)
def get_customer_by_phone(
    db: Records, phone_number: Annotated[str, about("With its dashes: '555-000-0000'.")]
) -> Json:
    """Find the customer whose contact number this is, or who has a line with this number."""
    for customer in db.all("customers"):
        owned = (customer, *(record(db, "lines", name) for name in customer["line_ids"]))
        if any(each["phone_number"] == phone_number for each in owned):
            return customer
    raise NotFound(f"Customer with phone number {phone_number} not found")


@tools.read("GET /v1/customers/{customer_id}", Customer)
def get_customer_by_id(db: Records, customer_id: CustomerId) -> Json:
    """Read a customer's account, with the ids of their lines and bills."""
    return record(db, "customers", customer_id)


@tools.read("GET /v1/customers/search/by-name", Listing[Customer])
def get_customer_by_name(
    db: Records,
    full_name: Annotated[str, about("Given name, then family name.")],
    dob: Annotated[str, about("The date of birth, as YYYY-MM-DD.")],
) -> list[Json]:
    """Find the customers who have both this name and this date of birth."""
    return [
        customer
        for customer in db.all("customers")
        if (customer["full_name"].lower(), customer["date_of_birth"]) == (full_name.lower(), dob)
    ]


@tools.read("GET /v1/records/{id}", Line | Device | Bill | Customer | Plan)
def get_details_by_id(db: Records, id: Annotated[str, about("The record's id.")]) -> Json:
    """Read any one record: a line, a device, a bill, a customer or a plan."""
    for initial, table in _BY_INITIAL.items():
        if id.startswith(initial):
            return record(db, table, id)
    raise NotFound(f"Unknown ID format or type: {id}")


@tools.write(f"POST {_LINE}/suspensions", LineChange)
def suspend_line(
    db: Records, customer_id: CustomerId, line_id: LineId, reason: Annotated[str, about("Why.")]
) -> Json:
    """Suspend an active line, for six months at most. Holding it costs $5 a month."""
    line = _line(db, customer_id, line_id)
    if line["status"] != "Active":
        raise Conflict("Line must be active to suspend")
    line.update(status="Suspended", suspension_start_date=TODAY)
    message = "Line suspended successfully. $5/month holding fee will apply."
    return {"message": message, "line": line}


@tools.write(f"POST {_LINE}/resumptions", LineChange)
def resume_line(db: Records, customer_id: CustomerId, line_id: LineId) -> Json:
    """Make a line active that is suspended or awaits activation."""
    line = _line(db, customer_id, line_id)
    if line["status"] not in ("Suspended", "Pending Activation"):
        raise Conflict("Line must be suspended to resume")
    line.update(status="Active", suspension_start_date=None)
    return {"message": "Line resumed successfully", "line": line}


@tools.read("GET /v1/customers/{customer_id}/bills", Listing[Bill])
def get_bills_for_customer(
    db: Records, customer_id: CustomerId, limit: Annotated[int, about("How many at most.")] = 12
) -> list[Json]:
    """List a customer's bills, the latest first."""
    held = bills(db, record(db, "customers", customer_id))
    return sorted(held, key=lambda bill: bill["issue_date"], reverse=True)[:limit]


@tools.write("POST /v1/customers/{customer_id}/bills/{bill_id}/payment-requests")
def send_payment_request(
    db: Records, customer_id: CustomerId, bill_id: Annotated[str, about("One of their bills.")]
) -> str:
    """Ask a customer, on their phone, to pay a bill. Only one of their bills can await payment at
    a time. Make sure that the bill is due: even a paid one is accepted here."""
    customer = record(db, "customers", customer_id)
    if bills(db, customer, "Awaiting Payment"):
        raise Conflict("A bill is already awaiting payment for this customer")
    if bill_id not in customer["bill_ids"]:
        raise NotFound(f"Bill {bill_id} not found for customer {customer_id}")
    db.edit("bills", bill_id)["status"] = "Awaiting Payment"
    return f"Payment request sent to the customer for bill {bill_id}"


@tools.read(f"GET {_LINE}/data-usage", DataUsage)
def get_data_usage(db: Records, customer_id: CustomerId, line_id: LineId) -> Json:
    """Read how much data a line has used in this cycle, its limit, and what was bought on top."""
    line = _line(db, customer_id, line_id)
    known = {**line, **record(db, "plans", line["plan_id"]), "cycle_end_date": END_OF_CYCLE}
    return {name: str(known[name]) for name in DataUsage.model_fields}  # Quirk.PYTHON_WORDING


@tools.write(f"POST {_LINE}/roaming/enable")
def enable_roaming(db: Records, customer_id: CustomerId, line_id: LineId) -> str:
    """Allow a line to roam abroad."""
    return _set_roaming(_line(db, customer_id, line_id), True, "enabled")


@tools.write(f"POST {_LINE}/roaming/disable")
def disable_roaming(db: Records, customer_id: CustomerId, line_id: LineId) -> str:
    """Stop a line from roaming abroad."""
    return _set_roaming(_line(db, customer_id, line_id), False, "disabled")


tools.read(common.TRANSFERS)(common.transfer_to_human_agents)


@tools.write(f"POST {_LINE}/data-refuels", Refuelling)
def refuel_data(
    db: Records,
    customer_id: CustomerId,
    line_id: LineId,
    gb_amount: Annotated[float, about("How many gigabytes to add.")],
) -> Json:
    """Add data to a line, and charge the plan's price for it to the customer's next bill."""
    line = _line(db, customer_id, line_id)
    if gb_amount <= 0:
        raise ToolError("Refuel amount must be positive")
    rate = record(db, "plans", line["plan_id"])["data_refueling_price_per_gb"]
    charge = gb_amount * rate
    line["data_refueling_gb"] += gb_amount
    _charge(_draft(db, customer_id), charge, f"Data refueling: {gb_amount} GB at ${rate}/GB")
    added = f"{gb_amount} GB of data for line {line_id}"
    return {
        "message": f"Successfully added {added} for ${charge:.2f}",
        "new_data_refueling_gb": str(line["data_refueling_gb"]),  # Quirk.PYTHON_WORDING
        "charge": str(charge),
    }


@tools.backstage
def get_available_plan_ids(db: Records) -> list[str]:
    return [plan["plan_id"] for plan in db.all("plans")]


@tools.backstage
def set_data_usage(db: Records, customer_id: str, line_id: str, data_used_gb: float) -> None:
    _line(db, customer_id, line_id)["data_used_gb"] = data_used_gb


@tools.backstage
def suspend_line_for_overdue_bill(
    db: Records, customer_id: str, line_id: str, new_bill_id: str, contract_ended: bool
) -> None:
    if record(db, "lines", line_id)["status"] != "Active":
        raise Conflict(f"Line {line_id} is not active")
    line = db.edit("lines", line_id)
    price = record(db, "plans", line["plan_id"])["price_per_month"]
    if price <= 0:
        raise Conflict(f"Line {line_id} is free of charge")
    if bills(db, record(db, "customers", customer_id), "Overdue"):
        raise Conflict("Customer already has an overdue bill")
    bill = _open_bill(db, customer_id, new_bill_id, LAST_MONTH, "Overdue")
    _charge(bill, price, f"Charge for line {line_id}")
    line.update(status="Suspended", suspension_start_date=TODAY)
    if contract_ended:
        line["contract_end_date"] = bill["period_end"]


@tools.backstage
def assert_data_refueling_amount(
    db: Records, customer_id: str, line_id: str, expected_amount: float
) -> bool:
    return bool(abs(_line(db, customer_id, line_id)["data_refueling_gb"] - expected_amount) < 1e-6)


@tools.backstage
def assert_line_status(db: Records, customer_id: str, line_id: str, expected_status: str) -> bool:
    return bool(_line(db, customer_id, line_id)["status"] == expected_status)


@tools.backstage
def assert_overdue_bill_exists(db: Records, customer_id: str, overdue_bill_id: str) -> bool:
    """Never false: the original raises instead."""
    overdue = bills(db, record(db, "customers", customer_id), "Overdue")
    if not any(bill["bill_id"] == overdue_bill_id for bill in overdue):
        raise Conflict(f"Customer {customer_id} has no overdue bill {overdue_bill_id}")
    return True


@tools.backstage
def assert_no_overdue_bill(db: Records, overdue_bill_id: str) -> bool:
    named = (bill for bill in db.all("bills") if bill["bill_id"] == overdue_bill_id)
    return next((bill["status"] == "Paid" for bill in named), True)


def record(db: Records, table: str, key: str) -> Json:
    held = db.get(table, key) if isinstance(key, str) else None
    return found(held, f"{table.removesuffix('s').capitalize()} with ID {key} not found")


def bills(db: Records, customer: Json, status: str | None = None) -> list[Json]:
    held = (record(db, "bills", name) for name in customer["bill_ids"])
    return [bill for bill in held if status in (None, bill["status"])]


def _line(db: Records, customer_id: str, line_id: str) -> Json:
    if line_id not in record(db, "customers", customer_id)["line_ids"]:
        raise NotFound(f"Line {line_id} not found for customer {customer_id}")
    record(db, "lines", line_id)
    return db.edit("lines", line_id)


def _set_roaming(line: Json, wanted: bool, state: str) -> str:
    was, line["roaming_enabled"] = line["roaming_enabled"], wanted
    return f"Roaming was already {state}" if was == wanted else f"Roaming {state} successfully"


def _draft(db: Records, customer_id: str) -> Json:
    for bill in bills(db, record(db, "customers", customer_id), "Draft"):
        return db.edit("bills", bill["bill_id"])
    names = (f"B{number:08}" for number in count(1))  # Quirk.COUNTED_BILLS
    new_id = next(name for name in names if not db.get("bills", name))
    return _open_bill(db, customer_id, new_id, NEXT_MONTH, "Draft")


def _open_bill(db: Records, customer_id: str, bill_id: str, month: str, status: str) -> Json:
    days = {"period_start": 1, "period_end": 31, "issue_date": 1, "due_date": 15}
    dates = {name: f"{month}-{day:02}" for name, day in days.items()}
    given = {"bill_id": bill_id, "customer_id": customer_id, "total_due": 0, "status": status}
    bill, key = formed(Bill, given | dates), bill_id
    while db.get("bills", key):  # in the original's list, a second of one id is never found
        key += "'"
    db.edit("customers", customer_id)["bill_ids"].append(bill_id)
    return db.put("bills", key, bill)


def _charge(bill: Json, amount: float, description: str) -> None:
    entry = {"description": description, "amount": amount, "date": TODAY, "item_type": "Charge"}
    bill["line_items"].append(entry)
    bill["total_due"] += amount
