"""Rules that every request shares: identity, money, refusals and hand-offs."""

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.common.desk import HANDING_OFF, ROUNDINGS, Desk, reply_days
from tautau.policy.facts import Fact, Kind, Policy, Section, days, one_of
from tautau.policy.rules import Outcome, refuse
from tautau.world.gold import Tell

IDENTITY = Section(
    "Identity",
    """Find the caller's profile by their email address. That alone proves nothing. A caller who
gives a wrong first proof, or cannot give it, is refused; no other detail can stand in for it. Ask
for the second proof only where a rule demands it, and only once the request is otherwise allowed:
never for one that is refused or handed off anyway. We discuss an account only with its owner.""",
)
FIRST_PROOF = IDENTITY.fact(
    "identity.first_proof",
    one_of(
        zip_code="the ZIP code of the address on the profile",
        phone_last4="the last four digits of the phone number on the profile",
        member_number="the member number",
    ),
    "The first proof of identity, needed for every request, is {}.",
)
SECOND_PROOF = IDENTITY.fact(
    "identity.second_proof",
    one_of(
        ssn_last4="the last four digits of the Social Security number",
        access_code="the telephone access code",
    ),
    "The second proof of identity is {}.",
)

MONEY = Section(
    "Money and refusals",
    """When a request is refused because a figure is beyond a limit that a rule or a product's terms
set, tell the customer that limit: the amount, the count, or the number of days. Where a rule says
that a request is free, its whole fee is nothing, surcharges included; the other amounts stay.""",
)
ROUNDING = MONEY.fact(
    "money.rounding",
    ROUNDINGS,
    "Each percentage or share of an amount is worked out by itself and rounded {}, before it is "
    "added, taken off, multiplied or compared.",
)
REVIEW_DAYS = MONEY.fact(
    "refusals.review_days",
    days(10, 60),
    "A refusal can be reviewed for {} from today. With every refusal, tell the customer that last "
    "date, unless they failed a proof of identity or the account is not theirs.",
)

HAND_OFFS = Section("Hand-offs", HANDING_OFF)
REPLY_DAYS = reply_days(HAND_OFFS, days(5, 20), days(1, 4))
TEAMS = ("fraud", "compliance", "legal", "lending", "disputes", "estates", "customer_relations")


def tiers(nobody: str, members: str) -> Kind[str]:
    """Which tiers have a perk. `members` says so, with {} for their names."""
    return one_of(
        nobody=nobody,
        private=members.format("Private") + " Other tiers do not have this benefit.",
        preferred_private=members.format("Preferred and Private") + " Standard customers do not "
        "have this benefit.",
    )


def has_perk(policy: Policy, case: BankCase, perk: Fact[str]) -> bool:
    tier = case.customer["tier"]
    return tier != "standard" and tier in policy[perk].split("_")


URGENT_TIERS = HAND_OFFS.fact(
    "handoff.urgent_tiers",
    tiers("A customer's tier never makes a case urgent.", "Every case for {} customers is urgent."),
)
DESK = Desk(
    FIRST_PROOF,
    SECOND_PROOF,
    ROUNDING,
    REPLY_DAYS,
    {
        "not_their_account": "the account belongs to another customer",
        "account_restricted": "the account's status is not open",
        "insufficient_funds": "the balance does not cover the amount and its fee together",
    },
    lambda policy, case: has_perk(policy, case, URGENT_TIERS),
)
share = DESK.share


def at_rate(policy: Policy, cents: int, rate: int, days: int = 365) -> int:
    """`rate` is in hundredths of one percent; interest runs for `days` of a 365-day year."""
    return DESK.divide(policy, cents * rate * days, 10_000 * 365)


def decline(policy: Policy, case: BankCase, reason: str, *tell: Tell) -> Outcome:
    return refuse(reason, *tell, case.in_days(policy[REVIEW_DAYS], "last date for a review"))


def the_limit(policy: Policy, fact: Fact[int]) -> Tell:
    if fact.kind.name == "money":
        return Tell("money", policy[fact], "limit")
    return Tell("number", policy[fact], "limit in days" if fact.kind.name == "days" else "limit")
