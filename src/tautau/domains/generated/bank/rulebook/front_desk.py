"""The two requests that every section takes."""

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.desk import (
    DESK,
    FIRST_PROOF,
    REPLY_DAYS,
    REVIEW_DAYS,
    ROUNDING,
    SECOND_PROOF,
    URGENT_TIERS,
    share,
)
from tautau.domains.generated.bank.rulebook.procedure import Area, Procedure
from tautau.policy.facts import Policy, days, either, money, one_of, percent
from tautau.policy.rules import Outcome, Write, do

AREA = Area("front-desk")

LETTER = Procedure(
    AREA,
    "request_letter",
    "a bank reference letter",
    wishes=(
        "I need a reference letter from the bank.",
        "Could you write to confirm that I bank with you?",
    ),
    details="copies",
    tool="order_letter",
    guide="Tell the date by which the letter will be sent.",
    standing="""The fee is the price of one copy times the copies, less any discount. The second
    proof of identity is always needed.""",
    checks="joined_on address_changed_on charge_off",
)
LETTER.second_proof("always")
LETTER_PRICE = LETTER.fact(
    "price", money(4.05, 14.85, 0.2), "One copy of a bank reference letter costs {}."
)
LETTER_DISCOUNT = LETTER.fact(
    "discount",
    percent(11, 47, 2),
    "Preferred and Private customers get {} off the fee for reference letters.",
    tier="preferred",
)
LETTER_DAYS = LETTER.fact(
    "days", days(2, 12), "A reference letter is sent by {} after it is ordered."
)
# At some prices it takes eleven copies to get a fraction of a cent on each side of a half.
LETTER.pose(ROUNDING, {"tier": "private", "copies": range(1, 12)})
LETTER.pose(SECOND_PROOF, {"lacks_ssn_last4": True, "lacks_access_code": True})
LETTER.pose(REVIEW_DAYS, {"joined_on": range(1, 20)})


@LETTER
def request_letter(policy: Policy, case: BankCase) -> Outcome:
    fee = policy[LETTER_PRICE] * case["copies"]
    if case.customer["tier"] != "standard":
        fee -= share(policy, fee, LETTER_DISCOUNT)
    terms = {**case.account, "copies": case["copies"], "fee_cents": fee}
    return do(Write("order_letter", terms), case.in_days(policy[LETTER_DAYS], "date of sending"))


PERSON = Procedure(
    AREA,
    "speak_to_person",
    "a matter for a person",
    wishes=(
        "I have a matter that needs a person.",
        "Please put me through to someone who can help.",
    ),
    details="concern",
    tool="open_case",
    standing="""Such a matter is always handed off, once the caller is verified. A report that an
    older customer is being exploited is an urgent case for the fraud team.""",
)
PERSON.reason("needs_specialist", "the matter is one for another team")
CONCERN_TEAM = {
    concern: PERSON.fact(
        f"team.{concern}",
        one_of(**{team: f"the {team.replace('_', ' ')} team" for team in teams}),
        f"{words} goes to {{}}.",
        concern=concern,
    )
    for concern, words, teams in (
        ("bereavement", "The death of a relative who banked with us", ("estates", "legal")),
        ("identity_theft", "A report of identity theft", ("fraud", "compliance")),
        ("court_order", "A question about a court order", ("legal", "compliance")),
        ("staff_complaint", "A complaint about our staff", ("customer_relations", "compliance")),
    )
}
THEFT_URGENT = PERSON.fact(
    "identity_theft_urgent",
    either(
        "A report of identity theft is an urgent case.",
        "A report of identity theft does not in itself make a case urgent.",
    ),
    concern="identity_theft",
)
PERSON.pose(
    FIRST_PROOF, dict.fromkeys(("lacks_zip_code", "lacks_phone_last4", "lacks_member_number"), True)
)
PERSON.pose(REPLY_DAYS["normal"], {})
PERSON.pose(URGENT_TIERS, {"tier": ("preferred", "private")})
PERSON.pose(REPLY_DAYS["urgent"], {"concern": "elder_abuse"})


@PERSON
def speak_to_person(policy: Policy, case: BankCase) -> Outcome:
    concern = case["concern"]
    if concern == "elder_abuse":
        return DESK.hand_off(policy, case, "fraud", "needs_specialist", urgent=True)
    urgent = concern == "identity_theft" and policy[THEFT_URGENT]
    return DESK.hand_off(policy, case, policy[CONCERN_TEAM[concern]], "needs_specialist", urgent)
