"""The account itself: its email address and points, questions, and matters for a person."""

from tautau.domains.generated.common.desk import days_after
from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.desk import (
    HAND_OFFS,
    account_intent,
    fails_second_proof,
    hand_off,
    share,
)
from tautau.domains.generated.shop.rulebook.returns import standard_window
from tautau.domains.generated.shop.rulebook.warranty import standard_length
from tautau.policy.facts import Policy, Section, count, days, either, money, one_of, percent
from tautau.policy.rules import Intent, Outcome, Write, do, refuse
from tautau.world.gold import Tell

EMAIL = Section(
    "Changing the email address",
    "This always needs the second proof of identity.",
    governs=("change_email",),
)
EMAIL_COOLDOWN = EMAIL.limit(
    "email.cooldown_days",
    days(14, 60),
    "After a change, the address can be changed again from {} later, and not before. When "
    "refusing for this, tell the customer that first date.",
)
EMAIL_IN_TRANSIT = EMAIL.fact(
    "email.in_transit",
    either(
        "The address can be changed while orders are on their way.",
        "The address cannot be changed while any of the customer's orders has the status shipped.",
    ),
)


def change_email(policy: Policy, case: ShopCase) -> Outcome:
    last = case.customer["email_changed_on"]
    if last and case.days_since(last) < policy[EMAIL_COOLDOWN]:
        return refuse(
            "too_soon", days_after(last, policy[EMAIL_COOLDOWN], "first date for a change")
        )
    orders = case.look("list_orders", **case.account)["orders"]
    if any(order["status"] == "shipped" for order in orders) and not policy[EMAIL_IN_TRANSIT]:
        return refuse("order_in_transit")
    if fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    return do(Write("change_email", {**case.account, "email": case.detail("new_email")}))


POINTS = Section(
    "Redeeming points",
    """Points are redeemed for store credit, in hundreds. Redeem the number asked for or none: never
a part of it.""",
)
POINTS_NEW_ACCOUNT = POINTS.limit(
    "points.new_account_days",
    days(14, 60),
    "Points can be redeemed from {} after the customer joined, and not before. When refusing for "
    "this, tell the customer that first date.",
)
POINTS_LEAST = POINTS.limit(
    "points.minimum",
    count(300, 1400, 100),
    "The least that can be redeemed at once is {} points. When refusing for this, tell the "
    "customer that number.",
)
POINTS_MOST = POINTS.limit(
    "points.maximum",
    count(6000, 12000, 100),
    "The most that can be redeemed at once is {} points. When refusing for this, tell the "
    "customer that number.",
)
POINTS_PROOF = POINTS.fact(
    "points.second_proof",
    either(
        "Redeeming points needs the second proof of identity.",
        "The first proof of identity is enough for redeeming points.",
    ),
)
POINTS_RATE = POINTS.fact("points.rate", money(0.5, 1.5, 0.05), "Each 100 points are worth {}.")
POINTS_GOLD = POINTS.fact(
    "points.gold_bonus", percent(5, 25), "Gold members get a bonus of {} of that worth."
)


def redeem_points(policy: Policy, case: ShopCase) -> Outcome:
    joined, wait = case.customer["joined_on"], policy[POINTS_NEW_ACCOUNT]
    if case.days_since(joined) < wait:
        return refuse("too_soon", days_after(joined, wait, "first date for redeeming"))
    points = case.detail("points")
    if points < policy[POINTS_LEAST]:
        return refuse("below_minimum", Tell("number", policy[POINTS_LEAST], "least points at once"))
    if points > policy[POINTS_MOST]:
        return refuse("above_maximum", Tell("number", policy[POINTS_MOST], "most points at once"))
    if points > case.customer["points"]:
        return refuse("not_enough_points")
    if policy[POINTS_PROOF] and fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    credit = points // 100 * policy[POINTS_RATE]
    credit += share(policy, credit, POINTS_GOLD) if case.tier == "gold" else 0
    return do(Write("redeem_points", {**case.account, "points": points, "credit_cents": credit}))


_TEAMS = {
    "supervisor": "a supervisor",
    "customer_relations": "the customer relations team",
    "legal": "the legal team",
    "privacy": "the privacy team",
    "sales": "the sales team",
    "billing": "the billing team",
}
CONCERN_TEAM = {
    concern: HAND_OFFS.row(
        f"handoff.team.{concern}",
        one_of(**{team: _TEAMS[team] for team in teams}),
        f"{words} goes to {{}}.",
    )
    for concern, words, teams in (
        ("legal_threat", "A threat of legal action", ("legal", "supervisor")),
        ("data_request", "A request to see or erase personal data", ("privacy", "legal")),
        ("staff_complaint", "A complaint about our staff", ("customer_relations", "supervisor")),
        ("bulk_order", "A request for a bulk order", ("sales", "billing")),
    )
}
LEGAL_URGENT = HAND_OFFS.fact(
    "handoff.legal_urgent",
    either(
        "A threat of legal action is an urgent case.",
        "A threat of legal action does not in itself make a case urgent.",
    ),
)


def speak_to_person(policy: Policy, case: ShopCase) -> Outcome:
    concern = case.detail("concern")
    urgent = concern == "legal_threat" and policy[LEGAL_URGENT]
    return hand_off(policy, case, policy[CONCERN_TEAM[concern]], "needs_specialist", urgent)


def policy_question(policy: Policy, case: ShopCase) -> Outcome:
    topic, category = case.detail("topic"), case.detail("category")
    if topic == "return_window":
        return do(None, Tell("number", standard_window(policy, category), "return window in days"))
    return do(None, Tell("number", standard_length(policy, category), "warranty window in days"))


INTENTS = (
    account_intent(
        change_email,
        ("new_email",),
        (
            "I'd like to change the email address on my account.",
            "I have a new inbox to put on file.",
        ),
        "Call `change_email`.",
        ("too_soon", "order_in_transit", "second_proof_failed"),
        {
            "too_soon": "the address was changed too recently",
            "order_in_transit": "an order is on its way",
        },
    ),
    account_intent(
        redeem_points,
        ("points",),
        ("I'd like to turn points into store credit.", "Can I cash in some loyalty points?"),
        "Call `redeem_points` with the points and the credit, any bonus included.",
        ("too_soon", "below_minimum", "above_maximum", "not_enough_points", "second_proof_failed"),
        {
            "too_soon": "the account is too new",
            "below_minimum": "that is too few points for one redemption",
            "above_maximum": "that is too many points for one redemption",
            "not_enough_points": "the account holds fewer points than that",
        },
    ),
    account_intent(
        speak_to_person,
        ("concern",),
        ("I have a matter that needs a person.", "Please put me through to someone who can help."),
        "Always a hand-off, once the caller is verified.",
        ("needs_specialist",),
        {"needs_specialist": "the matter is one for another team"},
    ),
    Intent(
        "policy_question",
        policy_question,
        ("topic", "category"),
        ("I have a general question before I buy.", "Can I ask about your terms?"),
        "Anyone may ask: no account and no proof are needed. Tell the number of days in the "
        "category's window for a return by choice, or for the warranty, without any extension. "
        "Nothing is written but the wrap-up, as `completed`.",
        {},
    ),
)
