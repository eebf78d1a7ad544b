"""The tools, and parts of tools, that every business has."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, create_model

from tautau.policy.rules import NO_RULE, Rulebook
from tautau.world.data import Json, digest
from tautau.world.records import Records
from tautau.world.script import WRAP_UPS
from tautau.world.tools import Conflict, Invalid, Toolkit, about, found

TABLES = ("customers", "credentials", "cases", WRAP_UPS)

CustomerId = Annotated[str, about("From find_customer.")]
Cents = Annotated[int, about("In whole cents.", ge=0, le=10**9)]
Proof = Annotated[str | None, about("As the caller gave it.")]
IntentName = Annotated[str, about("The request's intent, as the desk guide names it.")]
Priority = Literal["normal", "urgent"]
Ending = Literal["completed", "refused", "handed_off", "withdrawn"]


class Address(BaseModel):
    street: str
    city: str
    state: str
    zip_code: str


class Verification(BaseModel):
    verified: Annotated[bool, about("True if every detail given matches the account.")]


class WrapUp(BaseModel):
    outcome: Ending
    reason: str | None


def customer_with(db: Records, email: str) -> Json:
    email = email.strip().lower()
    accounts = (customer for customer in db.all("customers") if customer["email"] == email)
    return found(next(accounts, None), "No account has that email address")


def verification(pairs: Iterable[tuple[str | None, str | None]]) -> Json:
    """The reply of `verify_identity`, from each proof as given and as it truly is."""
    checks = [_bare(given) == _bare(true or "") != "" for given, true in pairs if given]
    if not checks:
        raise Invalid("Give at least one detail to check")
    return {"verified": all(checks)}


def _bare(proof: str) -> str:
    return re.sub(r"[\s-]", "", proof).casefold()


def file_new(db: Records, table: str, id_field: str, prefix: str, key: str, terms: Json) -> Json:
    """A new record. Its id depends on what it is about, and not on what was done before it."""
    if db.get(table, key):
        raise Conflict("There is one already")
    number = int(digest([table, key])[:12], 16) % 9_000_000 + 1_000_000
    return db.put(table, key, {id_field: f"{prefix}-{number}", **terms})


def add_open_case(tools: Toolkit, rulebook: Rulebook, teams: Any) -> None:
    """`teams` is a Literal of their names."""
    form = create_model("Case", case_id=(str, ...), team=(teams, ...), priority=(Priority, ...))

    @tools.write("POST /v1/customers/{customer_id}/cases", form)
    def open_case(
        db: Records,
        customer_id: CustomerId,
        intent: IntentName,
        team: teams,
        priority: Priority,
        summary: Annotated[str, about("A note for the team. It is not graded.")] = "",
    ) -> Json:
        """Hand a request to a team of people."""
        found(db.get("customers", customer_id), "Customer not found")
        _require_intent(rulebook, intent)
        terms = {"team": team, "priority": priority}
        return file_new(db, "cases", "case_id", "CASE", f"{customer_id}.{intent}", terms)


def add_wrap_up(tools: Toolkit, rulebook: Rulebook) -> None:
    @tools.write("PUT /v1/wrap-ups/{intent}", WrapUp)
    def wrap_up(
        db: Records,
        intent: IntentName,
        outcome: Ending,
        reason: Annotated[str | None, about("The reason code, if refused or handed off.")] = None,
    ) -> Json:
        """Record how one of this contact's requests ended. Every request needs a wrap-up."""
        _require_intent(rulebook, intent)
        reasons = rulebook.intents[intent].reasons
        if outcome in ("completed", "withdrawn"):
            reason = None
        elif reason not in (*reasons, NO_RULE):
            raise Invalid(f"The reason codes for {intent} are: {', '.join(reasons) or 'none'}")
        return db.put(WRAP_UPS, intent, {"outcome": outcome, "reason": reason})


def _require_intent(rulebook: Rulebook, intent: str) -> None:
    if intent not in rulebook.intents:
        raise Invalid(f"The intents are: {', '.join(rulebook.intents)}")
