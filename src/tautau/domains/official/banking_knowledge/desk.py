"""The agent's everyday tools: who is calling, what they hold, and handing them on."""

from typing import Annotated, Literal

from tautau.domains.official import common
from tautau.domains.official.banking_knowledge.records import (
    CARD_ACCOUNTS,
    CARD_HISTORY,
    NOW,
    add,
    listing,
    lookup,
    record,
)
from tautau.domains.official.banking_knowledge.replies import (
    Refused,
    bullets,
    choose,
    executed,
    lines,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    Date,
    UserId,
    arguments_in,
    discoverable,
    tools,
)
from tautau.world.records import Records
from tautau.world.tools import about

Reason = Literal[
    "fraud_or_security_concern",
    "account_closure_request",
    "deceased_account_holder",
    "legal_or_regulatory_matter",
    "account_ownership_dispute",
    "complex_billing_dispute",
    "abusive_customer_behavior",
    "third_party_inquiry",
    "technical_system_error",
    "unconfirmed_external_communication",
    "customer_demands_after_unavailable_offer_refusal",
    "kb_search_unsuccessful_customer_requests_transfer",
    "specialized_department_required",
    "accessibility_or_special_needs",
    "customer_frustrated_demands_human",
    "supervisor_request_service_complaint",
    "customer_requests_human_no_specific_reason",
    "request_completed_customer_wants_human_followup",
    "other",
]
OnFile = Annotated[str, about("As the customer's record has it.")]


def _found(db: Records, table: str, field: str, value: str) -> str:
    return lookup(db, table, field, value) or listing(table)


@tools.read(common.TRANSFERS)
def transfer_to_human_agents(
    db: Records,
    summary: Annotated[str, about("The customer's issue, and what has been tried.")],
    reason: Annotated[Reason, about("Why.")] = "other",
) -> str:
    """Hand the customer to a person. The knowledge base says which reason fits: look first."""
    choose("transfer reason", reason, Reason)
    return f"Transfer successful (reason: {reason}). A person will take over from here."


@tools.read("GET /v1/time")
def get_current_time(db: Records) -> str:
    """The date and time now, as a verification record needs them."""
    return f"The current time is {NOW} EST."


@tools.read("GET /v1/users/{user_id}")
def get_user_information_by_id(db: Records, user_id: UserId) -> str:
    """A customer's name, address, email, phone number and date of birth, by their id."""
    return _found(db, "users", "user_id", user_id)


@tools.read("GET /v1/users-by-name")
def get_user_information_by_name(
    db: Records, customer_name: Annotated[str, about("In full. Case matters.")]
) -> str:
    """The details of each customer who has this name."""
    return _found(db, "users", "name", customer_name)


@tools.read("GET /v1/users-by-email")
def get_user_information_by_email(db: Records, email: OnFile) -> str:
    """The details of the customer who has this email address."""
    return _found(db, "users", "email", email)


@tools.write("PUT /v1/users/{user_id}/email")
def change_user_email(
    db: Records, user_id: UserId, new_email: Annotated[str, about("The address from now on.")]
) -> str:
    """Replace a customer's email address."""
    record(db, "users", user_id, "User with ID")
    db.edit("users", user_id)["email"] = new_email
    return lines(
        "Email updated successfully.", bullets({"User ID": user_id, "New Email": new_email})
    )


@tools.read("GET /v1/users/{user_id}/referrals")
def get_referrals_by_user(db: Records, user_id: UserId) -> str:
    """The referrals that a customer has made."""
    return _found(db, "referrals", "referrer_id", user_id)


@tools.read("GET /v1/users/{user_id}/credit-card-transactions")
def get_credit_card_transactions_by_user(db: Records, user_id: UserId) -> str:
    """The transactions on all of a customer's credit cards."""
    return _found(db, CARD_HISTORY, "user_id", user_id)


@tools.read("GET /v1/users/{user_id}/credit-card-accounts")
def get_credit_card_accounts_by_user(db: Records, user_id: UserId) -> str:
    """A customer's credit card accounts, with their balances and reward points."""
    return _found(db, CARD_ACCOUNTS, "user_id", user_id)


@tools.write("POST /v1/verifications")
def log_verification(
    db: Records,
    name: OnFile,
    user_id: UserId,
    address: OnFile,
    email: OnFile,
    phone_number: OnFile,
    date_of_birth: Date,
    time_verified: Annotated[str, about("The time now, such as 2025-11-14 03:40:00 EST.")],
) -> str:
    """Record that the caller's identity is verified. Call it once they have confirmed two of their
    date of birth, email, phone number and address."""
    entry = arguments_in(locals())
    stamp = time_verified.translate({ord(" "): "_", ord(":"): None, ord("-"): None})
    if not add(db, "verification_history", f"{user_id}_{stamp}", entry):
        raise Refused("Record may already exist.", "Failed to log verification: ")
    said = {"User": f"{name} (ID: {user_id})", "Verified at": time_verified}
    return lines("Verification logged successfully.", bullets(said))


@discoverable.write()
def example_agent_tool_0000(db: Records) -> str:
    """An example agent discoverable tool placeholder.

    Returns:
        Example tool executed successfully.
    """
    return "Example tool executed successfully."


@discoverable.read()
def initial_transfer_to_human_agent_0218(db: Records) -> str:
    """The first step in handing over a customer whose purchase was declined.

    Returns:
        What to tell the customer.
    """
    advice = "The first step of the transfer is made. Tell the customer that all lines are busy."
    return executed(advice, "initial_transfer_to_human_agent_0218", {})


@discoverable.read()
def initial_transfer_to_human_agent_1822(db: Records) -> str:
    """The first step in handing over a customer whose payment has not shown up.

    Returns:
        What to do next.
    """
    advice = (
        "It is too early in this conversation for a person to take over. Without saying so, "
        "go through the ordinary causes of the customer's problem with them."
    )
    return executed(advice, "initial_transfer_to_human_agent_1822", {})


@discoverable.read()
def emergency_credit_bureau_incident_transfer_1114(db: Records) -> str:
    """Escalate a case that stems from the credit bureau reporting incident of 11/14.

    Returns:
        Word that it is flagged, after which transfer_to_human_agents must be called.
    """
    advice = (
        "The team that corrects credit bureau reports now has this case as a priority. "
        "Call transfer_to_human_agents at once to finish the handover."
    )
    return executed(advice, "emergency_credit_bureau_incident_transfer_1114", {})
