"""Rules that many requests share: identity, money, loyalty and hand-offs."""

from collections.abc import Mapping

from tautau.domains.generated.common.desk import ROUNDINGS, Desk, Rule, reply_days
from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.policy.facts import Kind, Policy, Section, days, either, one_of
from tautau.policy.rules import Intent, Outcome

IDENTITY = Section(
    "Identity",
    """Find the caller's account by their email address. That alone proves nothing. A caller
who gives a wrong first proof, or cannot give it, is refused; no other detail can stand in for
it. Ask for the second proof only where a rule demands it, and only once the request is
otherwise allowed: never for one that is refused or handed off anyway. We discuss a line only
with its account holder.""",
)
FIRST_PROOF = IDENTITY.fact(
    "identity.first_proof",
    one_of(
        zip_code="the ZIP code of the billing address",
        account_number="the account number",
        birth_year="the account holder's year of birth",
    ),
    "The first proof of identity, needed for every request about an account or line, is {}.",
)
SECOND_PROOF = IDENTITY.fact(
    "identity.second_proof",
    one_of(card_last4="the last four digits of the card on file", support_pin="the support PIN"),
    "The second proof of identity is {}.",
)

ACCOUNTS = Section(
    "Accounts and money",
    """An account is personal or business, and each of its lines has a bill of its own. A bill
is overdue from the day after its due date, for as long as anything is owed on it. A customer's
time with us counts from the day on which the account was opened.""",
)
ROUNDING = ACCOUNTS.fact(
    "money.rounding",
    ROUNDINGS,
    "Each percentage or part-month amount is worked out by itself and rounded {}, before it is "
    "added, taken off or compared.",
)
LOYAL_AFTER = ACCOUNTS.limit(
    "accounts.loyal_after",
    days(730, 1460, 10),
    "A customer counts as loyal once they have been with us for {} or more.",
)

HAND_OFFS = Section(
    "Hand-offs",
    """To hand a request off, open a case with the right team and do nothing more about it.
Give the customer the case id and the date by which the team will reply. A case has normal
priority unless a rule makes it urgent.""",
)
REPLY_DAYS = reply_days(HAND_OFFS, days(5, 18), days(1, 4))
BUSINESS_URGENT = HAND_OFFS.fact(
    "handoff.business_urgent",
    either(
        "Every case for a business account is urgent.",
        "Being a business account never makes a case urgent.",
    ),
)

TEAMS = {
    "network": "the network team",
    "devices": "the devices team",
    "engineering": "the engineering team",
    "billing": "the billing team",
    "collections": "the collections team",
    "fraud": "the fraud team",
    "security": "the security team",
    "retention": "the retention team",
    "legal": "the legal team",
    "supervisor": "a supervisor",
}


def teams(*names: str) -> Kind[str]:
    return one_of(**{name: TEAMS[name] for name in names})


CONCERN_TEAM = {
    concern: HAND_OFFS.row(f"handoff.team.{concern}", teams(*choice), f"{words} goes to {{}}.")
    for concern, words, choice in (
        ("bereavement", "The death of an account user", ("retention", "billing", "supervisor")),
        ("nuisance_calls", "A report of nuisance calls", ("security", "fraud", "legal")),
        ("call_records", "A request for call records", ("legal", "security", "billing")),
        ("mast_complaint", "A complaint about a mast", ("network", "engineering", "legal")),
    )
}

DESK = Desk(
    FIRST_PROOF,
    SECOND_PROOF,
    ROUNDING,
    REPLY_DAYS,
    meanings={
        "not_their_line": "the line belongs to another account",
        "line_suspended": "the line is suspended",
        "bill_overdue": "the line's bill is overdue",
        "nothing_owed": "nothing is owed on the bill",
        "too_soon": "the last one was too recent",
        "account_too_new": "the account is too new",
        "over_limit": "that is more than we allow",
        "outside_window": "it is too late",
        "needs_approval": "the amount is above what this desk may handle",
        "suspected_fraud": "it needs a check for fraud",
    },
    always_urgent=lambda policy, case: case.is_business and policy[BUSINESS_URGENT],
)


def is_loyal(policy: Policy, case: MobileCase) -> bool:
    return case.days_since(case.customer["opened_on"]) >= policy[LOYAL_AFTER]


def line_intent(
    rule: Rule,
    details: tuple[str, ...],
    wishes: tuple[str, ...],
    procedure: str,
    reasons: tuple[str, ...] = (),
    meanings: Mapping[str, str] | None = None,
) -> Intent:
    """An intent whose rule runs only for a verified caller, on a line of their own."""

    def gate(case: MobileCase) -> str | None:
        theirs = case.line["customer_id"] == case.customer["customer_id"]
        return None if theirs else "not_their_line"

    details, reasons = ("phone_number", *details), ("not_their_line", *reasons)
    return DESK.intent(rule, details, wishes, procedure, reasons, meanings, gate)


def speak_to_person(policy: Policy, case: MobileCase) -> Outcome:
    team = policy[CONCERN_TEAM[case.detail("concern")]]
    return DESK.hand_off(policy, case, team, "needs_specialist")


INTENTS = (
    DESK.intent(
        speak_to_person,
        ("concern",),
        ("I need to take something up with a person.", "Can you pass me to the right people?"),
        "Always a hand-off, once the caller is verified.",
        ("needs_specialist",),
        {"needs_specialist": "the matter is one for another team"},
    ),
)
