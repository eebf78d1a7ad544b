"""Looking after a credit card: limits, disputes, fees, points and closing."""

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.desk import DESK, decline, share, the_limit
from tautau.domains.generated.bank.rulebook.fields import dollars_in
from tautau.domains.generated.bank.rulebook.procedure import AT, UNLISTED, Area, Procedure
from tautau.domains.generated.bank.rulebook.products import CARDS
from tautau.policy.facts import Policy, count, days, either, money, percent
from tautau.policy.rules import Outcome, do

AREA = Area("card-servicing")

RAISE = Procedure(
    AREA,
    "raise_limit",
    "a credit limit increase",
    wishes=("I'd like a higher credit limit.", "Can you give me more room on my credit card?"),
    details="amount",
    holds=CARDS,
    tool="set_credit_limit",
    guide="Pass the new limit.",
    standing="""The amount is the increase asked for. Grant as much of it as is allowed: no more
    than the card's share of the present limit, with any extra share for automatic payment worked
    out by itself and added, and never so much that the new limit passes the card's highest limit.
    If the present limit has already reached that, refuse, and tell the customer what it is.""",
    checks="opened_on limit_raised_on past_due late_payments credit_score credit_frozen hardship",
    usual={
        "amount": range(300_000, 490_000, 10_000),
        "limit_cents": range(300_000, 600_000, 10_000),
        "balance_cents": dollars_in(100, 900),
    },
)
RAISE.bound("least", "amount", money(100, 500, 50), "the increase asked for")
RAISE.review_above("amount", money(10_000, 20_000, 500), "lending")
RAISE.reason("too_much_in_use", "too much of the present limit is in use")
RAISE.reason(
    "at_highest_limit", "the limit is already at or above the card's highest", limit_cents=4_000_000
)
RAISE.second_proof()
IN_USE = RAISE.fact(
    "most_in_use",
    percent(50, 90, 5),
    "A credit limit increase is refused if the balance is more than {} of the present limit.",
    limit_cents=500_000,
    balance_cents=dollars_in(2400, 4700),
)
RAISE_SHARE = RAISE.column(
    "increase_share", percent(10, 45, 5), "largest increase, as a share of the present limit,"
)
HIGHEST = RAISE.column(
    "highest_limit",
    money(20_000, 21_800, 100),
    "highest credit limit",
    limit_cents=range(1_990_000, 1_999_000, 1000),
)
AUTOPAY_SHARE = RAISE.fact(
    "autopay_share",
    percent(3, 12),
    "A card on automatic payment may have its limit raised by a further {} of the present limit.",
    autopay=True,
)


@RAISE
def raise_limit(policy: Policy, case: BankCase) -> Outcome:
    limit = case["limit_cents"]
    if 100 * case["balance_cents"] > limit * policy[IN_USE]:
        return decline(policy, case, "too_much_in_use")
    if limit >= policy[HIGHEST[case.product]]:
        return decline(policy, case, "at_highest_limit", the_limit(policy, HIGHEST[case.product]))
    most = share(policy, limit, RAISE_SHARE[case.product])
    most += share(policy, limit, AUTOPAY_SHARE) if case["autopay"] else 0
    new = min(limit + min(case["amount"], most), policy[HIGHEST[case.product]])
    return do(case.change("set_credit_limit", limit_cents=new))


DISPUTE = Procedure(
    AREA,
    "dispute_charge",
    "a credit card dispute",
    wishes=(
        "I want to dispute a charge on my credit card.",
        "There is a credit card charge that I should not have to pay.",
    ),
    details="entry problem",
    holds=CARDS,
    tool="open_dispute",
    guide="The credit is the provisional credit. Tell the date by which it will be decided.",
    standing="""A dispute earns a provisional credit while it is looked into: the entry's amount for
    a duplicate or unauthorized charge, and a share of it for goods that never came or were faulty.
    The credit is held to the card's cap. A dispute is decided within the card's dispute period from
    today, with any extension added.""",
    checks="posted_on pending claimed_before disputes pin_used",
)
DISPUTE.bound("least", "amount_cents", money(5, 25), "the entry's amount")
DISPUTE.review_above("amount_cents", money(4000, 9000, 250), "disputes")
DISPUTE.reason("cancel_with_merchant", "a recurring payment must be taken up with the merchant")
RECURRING = DISPUTE.fact(
    "recurring_faulty",
    either(
        "A recurring payment cannot be disputed for faulty goods: the customer must go to the "
        "merchant.",
        "A recurring payment can be disputed for faulty goods like any other.",
    ),
    recurring=True,
    problem="faulty",
)
PROVISIONAL_CAP = DISPUTE.column(
    "provisional_cap",
    money(250, 2500, 50),
    "cap on provisional credit in a dispute",
    amount_cents=dollars_in(2600, 3900),
    problem=("duplicate", "unauthorized"),
)
DISPUTE_DAYS = DISPUTE.column("dispute_days", days(20, 75, 5), "dispute period")
PART = {
    "never_came": DISPUTE.fact(
        "never_came_share",
        percent(55, 95, 5),
        "For goods that never came, the provisional credit is {} of the charge.",
        problem="never_came",
    ),
    "faulty": DISPUTE.fact(
        "faulty_share",
        percent(20, 50, 5),
        "For faulty goods, the provisional credit is {} of the charge.",
        problem="faulty",
    ),
}
FOREIGN_DAYS = DISPUTE.fact(
    "foreign_days",
    days(10, 45),
    "A dispute over a charge made abroad takes {} longer to decide.",
    foreign=True,
)


@DISPUTE
def dispute_charge(policy: Policy, case: BankCase) -> Outcome:
    problem, credit = case["problem"], case["amount_cents"]
    if problem == "faulty" and case["recurring"] and policy[RECURRING]:
        return decline(policy, case, "cancel_with_merchant")
    credit = share(policy, credit, PART[problem]) if problem in PART else credit
    wait = policy[DISPUTE_DAYS[case.product]] + (policy[FOREIGN_DAYS] if case["foreign"] else 0)
    return do(
        case.settle(
            "open_dispute",
            problem=problem,
            credit_cents=min(credit, policy[PROVISIONAL_CAP[case.product]]),
        ),
        case.in_days(wait, "date by which it will be decided"),
    )


REPLACE = Procedure(
    AREA,
    "replace_credit_card",
    "a replacement credit card",
    wishes=(
        "My credit card is worn out and I need another.",
        "Please send me a new copy of my credit card.",
    ),
    details="speed",
    holds=CARDS,
    tool="reissue_card",
    guide="Tell the date by which it will arrive.",
    standing="The fee is the card's replacement fee, with its rush fee added for rush delivery.",
    checks="replaced_on address_changed_on fraud_alert",
)
REPLACE.second_proof()
REPLACE_FEE = REPLACE.column("replacement_fee", money(3, 15, 0.5), "replacement fee")
RUSH_FEE = REPLACE.column("rush_fee", money(10, 35), "rush fee for a replacement", speed="rush")
REPLACE_DAYS = REPLACE.by_speed(
    "A replacement credit card sent by SPEED delivery arrives by {} after the request.",
    standard=days(5, 14),
    rush=days(1, 4),
)
ABROAD_DAYS = REPLACE.fact(
    "abroad_days",
    days(3, 12),
    "A replacement credit card takes {} longer to reach a customer who lives outside the United "
    "States.",
    non_resident=True,
)
REPLACE.free_for("tier military")


@REPLACE
def replace_credit_card(policy: Policy, case: BankCase) -> Outcome:
    speed = case["speed"]
    fee = policy[REPLACE_FEE[case.product]] + (
        policy[RUSH_FEE[case.product]] if speed == "rush" else 0
    )
    wait = policy[REPLACE_DAYS[speed]] + (policy[ABROAD_DAYS] if case["non_resident"] else 0)
    return do(
        case.change("reissue_card", speed=speed, fee_cents=REPLACE.fee(policy, case, fee)),
        case.in_days(wait, "date by which it will arrive"),
    )


LATE = Procedure(
    AREA,
    "refund_late_fee",
    "the refund of a late fee",
    wishes=(
        "I was charged a late fee and I'd like it removed.",
        "Could you forgive a late payment charge?",
    ),
    details="entry",
    holds=CARDS,
    tool="refund_fee",
    standing="""The refund is the entry's amount, or a share of it where a rule says so, and is then
    held to the card's cap.""",
    checks="posted_on past_due late_payments bounced_payments waivers waived_on",
    usual={"amount_cents": dollars_in(12, 19)},
)
LATE_CAP = LATE.column(
    "late_refund_cap",
    money(20, 40),
    "cap on a late fee refund",
    amount_cents=dollars_in(41, 60),
    autopay=True,
)
MANUAL_SHARE = LATE.fact(
    "manual_share",
    percent(40, 90, 5),
    "A card that is not on automatic payment gets only {} of a late fee back.",
)


@LATE
def refund_late_fee(policy: Policy, case: BankCase) -> Outcome:
    paid = case["amount_cents"]
    credit = paid if case["autopay"] else share(policy, paid, MANUAL_SHARE)
    return do(case.settle("refund_fee", credit_cents=min(credit, policy[LATE_CAP[case.product]])))


REDEEM = Procedure(
    AREA,
    "redeem_points",
    "a redemption of points",
    wishes=(
        "I'd like to cash in some reward points.",
        "Please turn my points into a statement credit.",
    ),
    details="points_wanted",
    holds=CARDS,
    tool="redeem_points",
    standing="""Points are redeemed in hundreds, for a credit at the card's value for each hundred.
    Any bonus is a share of that credit. Redeem the number asked for or none.""",
    checks="past_due open_dispute phone_changed_on",
)
REDEEM.product_bound(
    "least",
    "points_wanted",
    "least_points",
    count(500, 2500, 100),
    "smallest number of points in a redemption",
)
REDEEM.bound("most", "points_wanted", count(40_000, 55_000, 100), "the number of points")
REDEEM.reason("not_enough_points", "the card holds fewer points than that", points=range(100, 2500))
REDEEM.second_proof()
POINT_VALUE = REDEEM.column("point_value", money(0.5, 1.6, 0.05), "value of a hundred points")
BONUS_FROM = REDEEM.limit(
    "bonus_from",
    count(15_000, 30_000, 100),
    "A redemption of {} points or more earns the large-redemption bonus.",
    points_wanted=AT,
)
POINT_BONUS = REDEEM.fact(
    "bonus",
    percent(3, 15),
    "The large-redemption bonus is {}.",
    points_wanted=range(30_100, 39_000, 100),
)


@REDEEM
def redeem_points(policy: Policy, case: BankCase) -> Outcome:
    points = case["points_wanted"]
    if points > case["points"]:
        return decline(policy, case, "not_enough_points")
    credit = points // 100 * policy[POINT_VALUE[case.product]]
    credit += share(policy, credit, POINT_BONUS) if points >= policy[BONUS_FROM] else 0
    return do(case.change("redeem_points", points=points, credit_cents=credit))


CLOSE = Procedure(
    AREA,
    "close_credit_card",
    "the closing of a credit card",
    wishes=("I want to close my credit card.", "Please cancel my credit card for good."),
    details="would_stay",
    holds=CARDS,
    tool="close_account",
    guide="There is no fee. Where a retention credit is due, call `give_retention_credit` "
    "instead; that too is `completed`.",
    standing="""A customer who would stay for an offer, and who qualifies for one, gets the card's
    retention credit and keeps the card. Otherwise the card is closed, and its points are paid out
    at the closing value for each whole hundred. The checks and proofs
    are the same either way.""",
    checks="open_dispute promotion hardship legal_hold",
    usual={"balance_cents": 0},
)
CLOSE.bound("most", "balance_cents", money(1, 25), "the balance owed")
CLOSE.second_proof()
STAYING = {"would_stay": "yes", "yearly_spend_cents": dollars_in(12_100, 30_000)}
RETENTION = CLOSE.column("retention_credit", money(25, 200, 5), "retention credit", **STAYING)
RETAIN_SPEND = CLOSE.limit(
    "retention_spend",
    money(5000, 12_000, 500),
    "To qualify for a retention credit, a card's spending in the past year must be at least {}.",
    would_stay="yes",
    yearly_spend_cents=AT,
)
RETAIN_PAUSE = CLOSE.limit(
    "retention_pause",
    days(180, 540),
    "To qualify for a retention credit, at least {} must have passed since the last one.",
    **STAYING,
    retained_on=AT,
)
CLOSING_VALUE = CLOSE.fact(
    "point_value",
    money(0.2, 0.8, 0.05),
    "When a credit card is closed, each hundred points is paid out at {}.",
    would_stay="no",
)


@CLOSE
def close_credit_card(policy: Policy, case: BankCase) -> Outcome:
    if case["would_stay"] == "yes" and case["yearly_spend_cents"] >= policy[RETAIN_SPEND]:
        since = case["retained_on"]
        if since is None or since >= policy[RETAIN_PAUSE]:
            return do(
                case.change("give_retention_credit", credit_cents=policy[RETENTION[case.product]])
            )
    payout = case["points"] // 100 * policy[CLOSING_VALUE]
    return do(case.change("close_account", payout_cents=payout, fee_cents=0))


USER = Procedure(
    AREA,
    "add_authorized_user",
    "the addition of an authorized user",
    wishes=(
        "I'd like to add someone to my credit card.",
        "Can a relative get a card on my account?",
    ),
    details="user_age",
    holds=CARDS,
    tool="add_cardholder",
    guide="Pass a spending limit of nothing unless a rule sets one.",
    standing="The fee is the card's fee for an authorized user.",
    checks="opened_on past_due address_changed_on fraud_alert",
)
USER.bound("least", "user_age", count(13, 16), "the new user's age in years")
USER.product_bound(
    "most",
    "extra_cards",
    "other_users",
    count(2, 7),
    "largest number of other users that it may already have when one is added",
)
USER.second_proof()
USER_FEE = USER.column("user_fee", money(5, 75, 5), "fee for an authorized user")
ADULT_AGE = USER.limit(
    "adult_age",
    count(18, 23),
    "An authorized user younger than {} gets the young user's spending limit.",
    user_age=AT,
)
YOUNG_SHARE = USER.fact(
    "young_share",
    percent(3, 15),
    "The young user's spending limit is {} of the card's credit limit.",
    user_age=(16, 17),
)
USER.free_for("tier")


@USER
def add_authorized_user(policy: Policy, case: BankCase) -> Outcome:
    young = case["user_age"] < policy[ADULT_AGE]
    limit = share(policy, case["limit_cents"], YOUNG_SHARE) if young else 0
    fee = USER.fee(policy, case, policy[USER_FEE[case.product]])
    return do(case.change("add_cardholder", spending_limit_cents=limit, fee_cents=fee))


PLAN = Procedure(
    AREA,
    "start_hardship_plan",
    "a hardship plan",
    wishes=(
        "I have lost income and can't keep up with my card payments.",
        "Is there a payment plan for people in difficulty?",
    ),
    details="months",
    holds=CARDS,
    tool="enroll_in_hardship",
    guide=f"{UNLISTED} Tell the date of the first payment.",
    standing="""Any forgiven share comes off the balance first. The monthly payment is what remains
    divided by the months asked for, rounded like any share, or the least payment if that is more.
    Enroll the card with the operation `enroll_in_hardship`, which is `POST
    /v1/back-office/hardship-plans/{account_id}`, whose body has `months` and `payment_cents`.""",
    checks="opened_on plan_ended_on bounced_payments promotion bankruptcy",
    usual={"balance_cents": dollars_in(2500, 7000)},
)
PLAN.bound("least", "balance_cents", money(200, 450, 25), "the balance owed")
PLAN.bound("most", "months", count(24, 48), "the number of months")
PLAN.review_above("balance_cents", money(8000, 11_500, 250), "lending")
FORGIVEN = PLAN.fact(
    "military_share",
    percent(5, 20),
    "On a hardship plan, {} of the balance is forgiven for a customer on active military duty.",
    military=True,
)
LEAST_PAYMENT = PLAN.fact(
    "least_payment",
    money(25, 60),
    "The least monthly payment on a hardship plan is {}.",
    balance_cents=dollars_in(451, 500),
    months=24,
)
FIRST_PAYMENT = PLAN.fact(
    "first_payment_days",
    days(20, 60),
    "The first payment on a hardship plan is due {} after it starts.",
)


@PLAN
def start_hardship_plan(policy: Policy, case: BankCase) -> Outcome:
    owed, months = case["balance_cents"], case["months"]
    owed -= share(policy, owed, FORGIVEN) if case["military"] else 0
    payment = max(DESK.divide(policy, owed, months), policy[LEAST_PAYMENT])
    return do(
        case.change("enroll_in_hardship", months=months, payment_cents=payment),
        case.in_days(policy[FIRST_PAYMENT], "date of the first payment"),
    )
