"""Choosing and getting a credit card, and what it first earns."""

from tautau.domains.generated.bank.rulebook.case import EVERYTHING, BankCase
from tautau.domains.generated.bank.rulebook.desk import at_rate, decline, share, the_limit
from tautau.domains.generated.bank.rulebook.fields import dollars_in
from tautau.domains.generated.bank.rulebook.procedure import AT, UNLISTED, Area, Procedure
from tautau.domains.generated.bank.rulebook.products import CARDS, rate
from tautau.domains.generated.bank.rulebook.recommending import (
    RECOMMENDATION,
    RECOMMENDING,
    recommend,
)
from tautau.policy.facts import Policy, count, days, either, money, percent
from tautau.policy.rules import Outcome, do
from tautau.world.gold import Tell

AREA = Area("card-selection")
BONUS_CATEGORIES = ("groceries", "dining", "travel", "fuel")

APPLY = Procedure(
    AREA,
    "apply_for_card",
    "a credit card application",
    wishes=(
        "I would like to apply for a credit card.",
        "Please sign me up for one of your credit cards.",
    ),
    details="product",
    offers=CARDS,
    tool="open_credit_card",
    guide="Tell the application id, and the date by which the card will arrive.",
    standing="""The starting credit limit is the card's share of the customer's yearly income,
    rounded down to the step for limits, and then held to every cap that applies.""",
    checks="age bankruptcy credit_frozen non_resident cards_held inquiries applied_on denied_on "
    "fraud_alert",
)
MIN_SCORE = APPLY.product_bound(
    "least", "credit_score", "minimum_score", count(600, 780), "lowest credit score accepted"
)
MIN_INCOME = APPLY.product_bound(
    "least",
    "income_cents",
    "minimum_income",
    money(20_000, 90_000, 1000),
    "lowest yearly income accepted",
)
APPLY.second_proof()
MODEST = {"income_cents": range(9_100_000, 9_900_000, 10_000)}
LIMIT_SHARE = APPLY.column(
    "limit_share", percent(2, 7), "share of yearly income given as the starting limit", **MODEST
)
LIMIT_CAP = APPLY.column(
    "limit_cap",
    money(8000, 20_000, 500),
    "cap on the starting limit",
    income_cents=range(110_000_000, 120_000_000, 100_000),
)
LIMIT_STEP = APPLY.fact(
    "limit_step",
    money(100, 500, 50),
    "A starting credit limit is rounded down to a multiple of {}.",
    **MODEST,
)
STUDENT_CAP = APPLY.fact(
    "student_cap",
    money(500, 1500, 50),
    "A student's starting credit limit is capped at {}.",
    student=True,
)
ARRIVES = APPLY.fact(
    "arrival_days", days(5, 16), "A newly approved credit card arrives by {} after the application."
)


@APPLY
def apply_for_card(policy: Policy, case: BankCase) -> Outcome:
    limit = share(policy, case["income_cents"], LIMIT_SHARE[case.product])
    limit = min(limit - limit % policy[LIMIT_STEP], policy[LIMIT_CAP[case.product]])
    if case["student"]:
        limit = min(limit, policy[STUDENT_CAP])
    return do(
        case.apply("open_credit_card", limit_cents=limit),
        case.in_days(policy[ARRIVES], "date by which the card will arrive"),
    )


BONUS = Procedure(
    AREA,
    "claim_card_bonus",
    "a claim for a card's welcome bonus",
    wishes=(
        "My credit card's welcome bonus never came.",
        "I am still waiting for the sign-up bonus on my card.",
    ),
    details="",
    holds=CARDS,
    tool="post_card_bonus",
    guide=f"{UNLISTED} Tell the date by which the credit will show.",
    standing="""The spending toward the bonus must have reached the card's required spending. The
    credit is the card's welcome bonus and any extras. Post it with the operation `post_card_bonus`,
    which is `POST /v1/back-office/card-bonuses/{account_id}`, whose body has `credit_cents`.""",
    checks="past_due employee bonus_paid_on switched_on",
    usual={"opened_on": range(60, 110)},
)
BONUS_WINDOW = BONUS.limit(
    "window",
    days(120, 270),
    "A card's welcome bonus can be claimed within {} of the account's opening.",
    opened_on=AT,
)
BONUS_SPEND = BONUS.product_bound(
    "least",
    "opening_spend_cents",
    "bonus_spend",
    money(1500, 6000, 250),
    "spending required for the welcome bonus",
)
BONUS.reason("outside_window", "the account was opened too long ago")
WELCOME = BONUS.column("welcome_bonus", money(100, 600, 10), "welcome bonus")
AUTOPAY_EXTRA = BONUS.fact(
    "autopay_extra",
    money(10, 50, 5),
    "A card on automatic payment gets {} more with its welcome bonus.",
    autopay=True,
)
BONUS_DAYS = BONUS.fact("days", days(3, 20), "A card's welcome bonus shows by {} after the claim.")


@BONUS
def claim_card_bonus(policy: Policy, case: BankCase) -> Outcome:
    if case["opened_on"] > policy[BONUS_WINDOW]:
        return decline(policy, case, "outside_window", the_limit(policy, BONUS_WINDOW))
    credit = policy[WELCOME[case.product]] + (policy[AUTOPAY_EXTRA] if case["autopay"] else 0)
    return do(
        case.change("post_card_bonus", credit_cents=credit),
        case.in_days(policy[BONUS_DAYS], "date by which it will show"),
    )


REWARDS = Procedure(
    AREA,
    "claim_rewards",
    "a claim for missing cash back",
    wishes=(
        "A purchase of mine earned no cash back.",
        "The rewards for something that I bought are missing.",
    ),
    details="entry",
    holds=CARDS,
    tool="credit_rewards",
    standing="""The cash back is the entry's amount at the card's rate for the entry's category, or
    at its base rate if the category is other, and it is held to the cap. Any apology is added after
    that.""",
    checks="posted_on pending wallet foreign claimed_before past_due",
    usual={"amount_cents": dollars_in(150, 400)},
)
RATES = {
    **{
        name: REWARDS.column(
            f"{name}_rate", rate(200, 600, 25), f"cash back rate on {name}", category=name
        )
        for name in BONUS_CATEGORIES
    },
    "other": REWARDS.column("base_rate", rate(100, 195), "base cash back rate", category="other"),
}
REWARDS_CAP = REWARDS.fact(
    "cap",
    money(30, 75),
    "The cash back credited for one missed purchase is capped at {}.",
    amount_cents=dollars_in(8000, 9000),
)
APOLOGY = REWARDS.fact(
    "private_apology",
    money(2, 15),
    "A Private customer gets {} more, as an apology, with a claim for missing cash back.",
    tier="private",
)


@REWARDS
def claim_rewards(policy: Policy, case: BankCase) -> Outcome:
    earned = at_rate(
        policy, case["amount_cents"], policy[RATES[case.entry["category"]][case.product]]
    )
    credit = min(earned, policy[REWARDS_CAP])
    credit += policy[APOLOGY] if case.customer["tier"] == "private" else 0
    return do(case.settle("credit_rewards", credit_cents=credit))


ADVISE = Procedure(
    AREA,
    "recommend_card",
    "a credit card recommendation",
    wishes=(
        "Which credit card would suit me best?",
        "Help me pick the most rewarding credit card.",
    ),
    details="shortlist groceries dining travel fuel other_spending abroad",
    offers=CARDS,
    tool="record_recommendation",
    guide=RECOMMENDATION,
    standing=f"""{RECOMMENDING} Leave out any card whose lowest accepted credit score or income is
    above the customer's. The best card has the highest value. A year's spending is twelve times a
    month's. A year's cash back is each category's yearly spending at the card's rate for it, with
    other spending at the base rate. Take off the annual fee, and the foreign transaction fee on the
    yearly spending abroad. Multiply by the years compared, and then add the welcome bonus once if
    it counts.""",
)
ADVISE.reason(
    "none_available", "the customer qualifies for none of those", credit_score=range(560, 595)
)
ANNUAL_FEE = ADVISE.column("annual_fee", money(0, 150, 5), "annual fee")
FOREIGN_FEE = ADVISE.column("foreign_fee", rate(0, 300, 25), "foreign transaction fee")
YEARS = ADVISE.fact(
    "years",
    count(1, 4),
    "The number of years over which credit cards are compared is {}.",
    compared=EVERYTHING,
)
COUNTS_BONUS = ADVISE.fact(
    "counts_bonus",
    either(
        "In comparing credit cards, a welcome bonus counts if three months of the customer's "
        "spending in all categories reach the card's required spending.",
        "In comparing credit cards, welcome bonuses never count.",
    ),
    compared=(5, 6),
)
GROCERY_CAP = ADVISE.fact(
    "grocery_cap",
    money(6000, 9000, 250),
    "In comparing credit cards, only {} of groceries a year earns the grocery rate. The rest is "
    "added to other spending.",
    groceries=range(80_000, 120_000, 500),
    compared=(4, 5),
)
PRIVATE_BOOST = ADVISE.fact(
    "private_boost",
    percent(5, 30),
    "In comparing credit cards, a Private customer's yearly cash back is raised by {}.",
    tier="private",
    compared=EVERYTHING,
)


def _card_value(policy: Policy, case: BankCase, card: str) -> int:
    yearly = {name: 12 * case[name] for name in BONUS_CATEGORIES}
    yearly["other"] = 12 * case["other_spending"]
    quarter, excess = sum(yearly.values()) // 4, max(0, yearly["groceries"] - policy[GROCERY_CAP])
    yearly["groceries"] -= excess
    yearly["other"] += excess
    back = sum(at_rate(policy, spent, policy[RATES[name][card]]) for name, spent in yearly.items())
    if case.customer["tier"] == "private":
        back += share(policy, back, PRIVATE_BOOST)
    fees = policy[ANNUAL_FEE[card]] + at_rate(
        policy, 12 * case["abroad"], policy[FOREIGN_FEE[card]]
    )
    earns_bonus = policy[COUNTS_BONUS] and quarter >= policy[BONUS_SPEND[card]]
    return (back - fees) * policy[YEARS] + (policy[WELCOME[card]] if earns_bonus else 0)


@ADVISE
def recommend_card(policy: Policy, case: BankCase) -> Outcome:
    values = {
        card: _card_value(policy, case, card)
        for card in case.named("shortlist", CARDS)
        if case["credit_score"] >= policy[MIN_SCORE[card]]
        and case["income_cents"] >= policy[MIN_INCOME[card]]
    }
    return recommend(policy, case, values, "value")


SWITCH = Procedure(
    AREA,
    "switch_card",
    "a switch to another credit card",
    wishes=(
        "I want to swap my credit card for a different one of yours.",
        "Can my card be changed to another product?",
    ),
    details="product",
    holds=CARDS,
    offers=CARDS,
    tool="switch_card",
    standing="""The customer needs the new card's lowest accepted credit score. The fee is a share
    of the amount by which the new card's annual fee exceeds the old one's, if it does. The credit
    is the new card's switching credit. A card's series is the first word of its name.""",
    checks="opened_on switched_on past_due promotion late_payments",
)
SWITCH.also_bound(
    "least", "credit_score", "minimum_score", MIN_SCORE, "lowest credit score accepted"
)
SWITCH.reason("other_series", "the new card is in another series")
SAME_SERIES = SWITCH.fact(
    "same_series",
    either(
        "A credit card can be switched only within its own series.",
        "A credit card can be switched to a card of any series.",
    ),
    other_series=True,
)
SWITCH_SHARE = SWITCH.fact(
    "fee_share",
    percent(25, 95, 5),
    "On a switch of credit cards, the fee is {} of the rise in the annual fee.",
)
SWITCH_CREDIT = SWITCH.column("switching_credit", money(10, 90, 5), "credit for switching to it")
SWITCH.free_for("military")


@SWITCH
def switch_card(policy: Policy, case: BankCase) -> Outcome:
    old, new = case.held["product"], case.product
    if old.split("_")[0] != new.split("_")[0] and policy[SAME_SERIES]:
        return decline(policy, case, "other_series")
    rise = max(0, policy[ANNUAL_FEE[new]] - policy[ANNUAL_FEE[old]])
    fee = SWITCH.fee(policy, case, share(policy, rise, SWITCH_SHARE))
    return do(
        case.change(
            "switch_card", product=new, fee_cents=fee, credit_cents=policy[SWITCH_CREDIT[new]]
        )
    )


TRANSFER = Procedure(
    AREA,
    "transfer_balance",
    "a balance transfer",
    wishes=(
        "I'd like to move a debt from another lender onto my card.",
        "Can I do a balance transfer?",
    ),
    details="amount",
    holds=CARDS,
    tool="transfer_balance",
    guide="Tell the date on which the interest-free period ends, and the credit then left unused.",
    standing="""The fee is the amount at the card's transfer rate, or the least fee if that is more.
    The balance, the amount and the fee together may not exceed the credit limit. The interest-free
    period is counted from today.""",
    checks="opened_on past_due hardship transfers credit_score",
    usual={"amount": dollars_in(1200, 2400)},
)
TRANSFER.bound("least", "amount", money(100, 300, 10), "the amount")
TRANSFER.review_above("amount", money(6000, 9500, 250), "lending")
TRANSFER.reason(
    "over_credit_limit",
    "it would take the card over its credit limit",
    balance_cents=dollars_in(11_000, 11_900),
    limit_cents=1_200_000,
)
TRANSFER.second_proof_above("amount", money(2500, 5000, 100))
TRANSFER_RATE = TRANSFER.column(
    "transfer_rate", rate(200, 500, 25), "rate charged on a balance transfer"
)
INTRO_DAYS = TRANSFER.column(
    "intro_days", days(180, 540, 15), "interest-free period on a balance transfer"
)
LEAST_FEE = TRANSFER.fact(
    "least_fee",
    money(9, 20),
    "The fee for a balance transfer is never less than {}, unless it is free.",
    amount=dollars_in(301, 350),
)
TRANSFER.free_for("tier")


@TRANSFER
def transfer_balance(policy: Policy, case: BankCase) -> Outcome:
    amount = case["amount"]
    fee = max(at_rate(policy, amount, policy[TRANSFER_RATE[case.product]]), policy[LEAST_FEE])
    fee = TRANSFER.fee(policy, case, fee)
    left = case["limit_cents"] - case["balance_cents"] - amount - fee
    if left < 0:
        return decline(policy, case, "over_credit_limit")
    ends = case.in_days(policy[INTRO_DAYS[case.product]], "end of the interest-free period")
    write = case.change("transfer_balance", amount_cents=amount, fee_cents=fee)
    return do(write, ends, Tell("money", left, "credit left unused"))


REFER = Procedure(
    AREA,
    "refer_friend",
    "a referral reward",
    wishes=(
        "A friend got a card on my recommendation, and I'd like my reward.",
        "I referred someone to you.",
    ),
    details="",
    holds=CARDS,
    tool="reward_referral",
    guide="Tell the date by which the credit will show.",
    standing="The credit is the referral reward of the caller's own card, and any extra.",
    checks="opened_on referrals employee past_due email_unconfirmed",
)
REFERRAL = REFER.column("referral_reward", money(25, 150, 5), "reward for referring a friend")
FIRST_REFERRAL = REFER.fact(
    "first_extra",
    money(5, 40, 5),
    "A customer with no referral rewarded yet this year gets {} more for this one.",
    referrals=0,
)
REFERRAL_DAYS = REFER.fact(
    "days", days(10, 45), "A referral reward shows by {} after it is claimed."
)


@REFER
def refer_friend(policy: Policy, case: BankCase) -> Outcome:
    credit = policy[REFERRAL[case.product]] + (0 if case["referrals"] else policy[FIRST_REFERRAL])
    return do(
        case.change("reward_referral", credit_cents=credit),
        case.in_days(policy[REFERRAL_DAYS], "date by which it will show"),
    )
