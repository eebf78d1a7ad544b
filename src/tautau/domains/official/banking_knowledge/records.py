"""The bank's tables, whose records are untyped, and the ways in which its tools get at them."""

import hashlib
import json
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from tautau.domains.official.banking_knowledge.replies import Refused, fields, lines
from tautau.world.data import Json
from tautau.world.records import Records

TODAY, NOW, DATE = "11/14/2025", datetime(2025, 11, 14, 3, 40), "%m/%d/%Y"
LIVE = ("ACTIVE", "OPEN")
CARD_ACCOUNTS, CARD_HISTORY = "credit_card_accounts", "credit_card_transaction_history"
BANK_HISTORY = "bank_account_transaction_history"
TABLES = f"""
    users accounts debit_cards referrals credit_card_applications user_discoverable_tools
    user_discoverable_tool_calls verification_history {CARD_HISTORY} cash_back_disputes
    {BANK_HISTORY} {CARD_ACCOUNTS} agent_discoverable_tools task_config human_transfer_requests
    transaction_disputes credit_card_orders debit_card_orders credit_card_closure_reasons
    credit_card_account_flags credit_limit_increase_requests payment_history debit_card_disputes
""".split()

Rows = Sequence[tuple[str, Json]]


class Table(BaseModel):
    data: dict[str, Json] = {}
    notes: str = ""


_FIELDS: dict[str, Any] = dict.fromkeys(TABLES, (Table, Table()))
Database = create_model("Database", __config__=ConfigDict(extra="forbid"), **_FIELDS)

_NOUNS = {
    "users": "User",
    "accounts": "Account",
    "debit_cards": "Debit card",
    CARD_ACCOUNTS: "Credit card account",
    CARD_HISTORY: "Transaction",
    BANK_HISTORY: "Transaction",
}
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "gt", "lt", "contains")},
    "gte": operator.ge,
    "lte": operator.le,
    "in": lambda value, among: value in among,
    "nin": lambda value, among: value not in among,
    "startswith": lambda value, start: value is not None and str(value).startswith(str(start)),
    "endswith": lambda value, end: value is not None and str(value).endswith(str(end)),
}


def record(db: Records, table: str, key: str, noun: str | None = None) -> Json:
    """To read only."""
    if (found := db.get(table, key)) is None:
        raise Refused(f"{noun or _NOUNS[table]} '{key}' not found.")
    return found


def owned(db: Records, table: str, key: str, user_id: str, noun: str | None = None) -> Json:
    if (found := record(db, table, key, noun)).get("user_id") != user_id:
        raise Refused(f"{noun or _NOUNS[table]} '{key}' does not belong to user '{user_id}'.")
    return found


def add(db: Records, table: str, key: str, new: Json) -> bool:
    """False, and nothing changes, if the key is taken."""
    if is_new := db.get(table, key) is None:
        db.put(table, key, new)
    return is_new


def add_once(db: Records, table: str, key: str, new: Json, what: str) -> None:
    if not add(db, table, key, new):
        raise Refused(f"This {what} is already on file as '{key}', so nothing was added.")


def where(db: Records, table: str, **wanted: object) -> Rows:
    rows = db.items(table)
    return [(key, row) for key, row in rows if all(row.get(k) == v for k, v in wanted.items())]


def lookup(db: Records, table: str, field: str, value: object) -> str | None:
    """The listing of the records that have this value, or None if there are none."""
    try:  # Quirk.PASTED_LOOKUP
        conditions = json.loads(f'{{"{field}": "{value}"}}')
    except (ValueError, RecursionError) as error:
        return f"Error: Invalid JSON: {error}"
    rows = [
        (k, row) for k, row in db.items(table) if all(_meets(row, *c) for c in conditions.items())
    ]
    return listing(table, rows) if rows else None


def _meets(row: Json, condition: str, wanted: Any) -> bool:
    field, _, test = condition.rpartition("__") if "__" in condition else (condition, "", "")
    with suppress(TypeError, ValueError):
        return bool(_TESTS[test if test in _TESTS else "eq"](row.get(field), wanted))
    return False


def listing(table: str, rows: Rows = ()) -> str:
    if not rows:
        return f"No records found in '{table}'."
    entries = (
        lines(f"{place}. Record ID: {key}", fields(row, "   ") or None, "")
        for place, (key, row) in enumerate(rows, 1)
    )
    return lines(f"Found {len(rows)} record(s) in '{table}':", "", *entries)


def minted(prefix: str, digits: int, *seed: object) -> str:
    """An id that follows from what the record is about, so that the gold has the same."""
    text = ":".join(map(str, seed))
    return prefix + hashlib.sha256(text.encode()).hexdigest()[:digits]


def figures(length: int, *seed: object) -> str:
    """The decimal digits among the first so many of a minted id."""
    return "".join(filter(str.isdigit, minted("", length, *seed)))


def purchase_id(user_id: str, card: str, merchant: str, amount: float, category: str) -> str:
    # Joined here, since the original refuses a part that is not text.
    return minted(
        "txn_", 12, ":".join(("transaction", user_id, card, merchant, f"{amount:.2f}", category))
    )


def balance_of(account: Json) -> float:
    """Quirk.TEXT_BALANCES: it is a number, or text with or without a dollar sign."""
    held = account.get("current_holdings", account.get("balance", 0))
    if isinstance(held, str):
        return float(held.replace("$", "").replace(",", ""))
    return float(held) if isinstance(held, int | float) else 0.0


def amount_in(value: object, marks: str = "$,") -> float:
    """0 if it does not read as a number once the marks are taken out."""
    try:
        return float("".join(letter for letter in str(value) if letter not in marks))
    except ValueError:
        return 0.0


def age_of(account: Json) -> int | None:
    """In days, if its opening date can be read."""
    try:
        return (NOW - datetime.strptime(account.get("date_opened") or "", DATE)).days
    except ValueError:
        return None


def post(db: Records, key: str, account_id: str, what: str, amount: float, kind: str) -> None:
    """Enter a line in a bank account's history."""
    entry = {"transaction_id": key, "account_id": account_id, "date": TODAY, "description": what}
    db.put(BANK_HISTORY, key, entry | {"amount": amount, "type": kind, "status": "posted"})


def live_account(db: Records, key: str, noun: str = "Account") -> Json:
    if (account := record(db, "accounts", key, noun)).get("status") not in LIVE:
        raise Refused(f"{noun} '{key}' is not active.")
    return account


def require_card_account(db: Records, key: str) -> None:
    """By a lookup, so an id that breaks the lookup passes."""
    if not lookup(db, CARD_ACCOUNTS, "account_id", key):
        raise Refused(f"Credit card account '{key}' not found.")
