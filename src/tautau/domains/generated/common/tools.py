"""The tools, and parts of tools, that every business has."""

import re
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

from pydantic import BaseModel, create_model

from tautau.domains.generated.common.desk import Desk
from tautau.domains.generated.common.people import proofs_of
from tautau.policy.rules import NO_RULE, Rulebook
from tautau.world.data import Json, digest
from tautau.world.records import Records
from tautau.world.script import WRAP_UPS
from tautau.world.tools import Conflict, Invalid, Toolkit, about, found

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


def get_customer(db: Records, customer_id: CustomerId) -> Json:
    """Read a customer's record."""
    return found(db.get("customers", customer_id), "Customer not found")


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


def add_identity(
    tools: Toolkit, desk: Desk, form: Any, find: Callable[[Records, str], Json] = customer_with
) -> None:
    """The reads that find a customer, whose record has this `form`, and check a caller."""

    @tools.read("GET /v1/customers", form)
    def find_customer(db: Records, email: str) -> Json:
        """Find a customer by their email address. This verifies nobody."""
        return find(db, email)

    tools.read("GET /v1/customers/{customer_id}", form)(get_customer)

    @tools.read("POST /v1/customers/{customer_id}/verifications", Verification)
    def verify_identity(db: Records, customer_id: CustomerId, **given: str | None) -> Json:
        """Check one or more details that the caller gave against the customer's record."""
        true = proofs_of(get_customer(db, customer_id), db.get("credentials", customer_id) or {})
        return verification((value, true.get(name)) for name, value in given.items())

    # It has an argument for each proof that any seed may ask for.
    proofs = (*desk.first_proof.kind.values, *desk.second_proof.kind.values)
    fixed = (Parameter(name, Parameter.KEYWORD_ONLY) for name in ("db", "customer_id"))
    optional = (Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in proofs)
    vars(verify_identity)["__signature__"] = Signature([*fixed, *optional])
    verify_identity.__annotations__ |= dict.fromkeys(proofs, Proof)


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
        get_customer(db, customer_id)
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
