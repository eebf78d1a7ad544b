"""Choosing and opening checking accounts, savings accounts and certificates."""

from tautau.domains.generated.bank.rulebook.case import EVERYTHING, BankCase
from tautau.domains.generated.bank.rulebook.desk import at_rate, decline, share
from tautau.domains.generated.bank.rulebook.fields import dollars_in
from tautau.domains.generated.bank.rulebook.procedure import AT, UNLISTED, Area, Procedure
from tautau.domains.generated.bank.rulebook.products import CERTIFICATES, CHECKING, SAVINGS, rate
from tautau.domains.generated.bank.rulebook.recommending import (
    RECOMMENDATION,
    RECOMMENDING,
    SHORT,
    recommend,
)
from tautau.policy.facts import Policy, count, days, either, money, percent
from tautau.policy.rules import Outcome, do
from tautau.world.gold import Tell

AREA = Area("deposit-opening")

CHOOSE = Procedure(
    AREA,
    "recommend_checking",
    "a checking account recommendation",
    wishes=("Which checking account would cost me least?", "Help me choose a checking account."),
    details="shortlist usual_balance atm_visits",
    offers=CHECKING,
    tool="record_recommendation",
    guide=RECOMMENDATION,
    standing=f"""{RECOMMENDING} The best account has the lowest yearly cost. A month costs the
    monthly fee, unless the usual balance is at least the balance that waives it, and the ATM fee
    for each visit beyond the free ones. The yearly cost is twelve such months, less a year's
    interest on the usual balance if that counts.""",
    usual={"usual_balance": dollars_in(300, 950)},
)
MONTHLY = CHOOSE.column("monthly_fee", money(4, 25, 0.5), "monthly fee")
WAIVER = CHOOSE.column(
    "waiver_balance",
    money(1000, 6000, 250),
    "balance that waives the monthly fee",
    usual_balance=AT,
    **SHORT,
)
ATM_FEE = CHOOSE.column("atm_fee", money(1.5, 4, 0.25), "fee for a visit to another bank's ATM")
FREE_VISITS = CHOOSE.column(
    "free_atm_visits", count(1, 6), "number of free visits to other banks' ATMs each month"
)
COUNTS_INTEREST = CHOOSE.fact(
    "counts_interest",
    either(
        "In comparing checking accounts, interest is taken off the cost.",
        "In comparing checking accounts, interest is left out.",
    ),
    compared=EVERYTHING,
)
STUDENT_OFF = CHOOSE.fact(
    "student_discount",
    percent(20, 80, 5),
    "Students get {} off a checking account's monthly fee.",
    student=True,
    compared=(4, 5),
)
SENIOR_AGE = CHOOSE.limit(
    "senior_age",
    count(60, 70),
    "From the age of {}, a customer pays no monthly fee on a checking account.",
    age=AT,
)
MILITARY_VISITS = CHOOSE.fact(
    "military_visits",
    count(1, 3),
    "The number of extra free ATM visits that a customer on active military duty gets each month "
    "is {}.",
    military=True,
)

OPEN = Procedure(
    AREA,
    "open_checking",
    "the opening of a checking account",
    wishes=("I'd like to open a checking account.", "Please set up a new checking account for me."),
    details="product amount",
    offers=CHECKING,
    tool="open_deposit_account",
    guide="Tell the application id, the date on which the deposit can be spent, and the interest "
    "that it would earn in a year.",
    standing="""The amount is the opening deposit, which is held for a time before it can be spent.
    A year's interest is that amount at the account's interest rate.""",
    checks="age id_expired tax_id_missing charge_off accounts_held closures watch_list",
    usual={"amount": dollars_in(600, 1900)},
)
OPEN.product_bound(
    "least", "amount", "opening_minimum", money(25, 500, 25), "smallest opening deposit"
)
OPEN.review_above("amount", money(20_000, 50_000, 1000), "compliance")
OPEN.second_proof()
CHECKING_RATE = OPEN.column("interest_rate", rate(5, 95), "yearly interest rate")
HOLD = OPEN.fact(
    "hold_days", days(2, 7), "The opening deposit of a checking account is held for {}."
)
LARGE = OPEN.fact(
    "large_hold_days",
    days(8, 15),
    "A non-resident's opening deposit in a checking account is held for {} instead of the usual "
    "time.",
    non_resident=True,
)


def _yearly_cost(policy: Policy, case: BankCase, product: str) -> int:
    balance, fee = case["usual_balance"], 0
    if case["age"] < policy[SENIOR_AGE] and balance < policy[WAIVER[product]]:
        fee = policy[MONTHLY[product]]
        fee -= share(policy, fee, STUDENT_OFF) if case["student"] else 0
    free = policy[FREE_VISITS[product]] + (policy[MILITARY_VISITS] if case["military"] else 0)
    cost: int = 12 * (fee + max(0, case["atm_visits"] - free) * policy[ATM_FEE[product]])
    if policy[COUNTS_INTEREST]:
        cost -= at_rate(policy, balance, policy[CHECKING_RATE[product]])
    return cost


@CHOOSE
def recommend_checking(policy: Policy, case: BankCase) -> Outcome:
    costs = {each: _yearly_cost(policy, case, each) for each in case.named("shortlist", CHECKING)}
    return recommend(policy, case, costs, "yearly cost", lowest=True)


@OPEN
def open_checking(policy: Policy, case: BankCase) -> Outcome:
    interest = at_rate(policy, case["amount"], policy[CHECKING_RATE[case.product]])
    return do(
        case.apply("open_deposit_account", deposit_cents=case["amount"]),
        case.in_days(
            policy[LARGE if case["non_resident"] else HOLD], "date on which it can be spent"
        ),
        Tell("money", interest, "interest for a year"),
    )


GROW = Procedure(
    AREA,
    "recommend_savings",
    "a savings account recommendation",
    wishes=(
        "Which savings account would earn me the most?",
        "Help me choose where to keep my savings.",
    ),
    details="shortlist usual_balance",
    offers=SAVINGS,
    tool="record_recommendation",
    guide=RECOMMENDATION,
    standing=f"""{RECOMMENDING} The best account has the highest yearly earnings: a year's interest
    on the usual balance, less twelve monthly fees unless that balance is at least the one that
    waives them. A balance that reaches the upper tier earns the upper rate on all of it. A boost is
    added to whichever rate applies.""",
    usual={"usual_balance": dollars_in(3000, 3900)},
)
RICH = {"usual_balance": dollars_in(31_000, 60_000)}
SAVINGS_RATE = GROW.column("interest_rate", rate(200, 350), "standard interest rate")
UPPER_RATE = GROW.column("upper_rate", rate(360, 500), "upper interest rate", **RICH)
UPPER_TIER = GROW.column(
    "upper_tier",
    money(10_000, 30_000, 1000),
    "balance at which the upper tier starts",
    usual_balance=AT,
    **SHORT,
)
SAVINGS_FEE = GROW.column("monthly_fee", money(1, 4, 0.25), "monthly fee")
SAVINGS_WAIVER = GROW.column(
    "waiver_balance",
    money(4000, 9000, 250),
    "balance that waives the monthly fee",
    usual_balance=AT,
    **SHORT,
)
PREFERRED_BOOST = GROW.fact(
    "preferred_boost",
    rate(5, 25),
    "A Preferred customer's savings rate is boosted by {}.",
    tier="preferred",
    compared=EVERYTHING,
)
PRIVATE_BOOST = GROW.fact(
    "private_boost",
    rate(30, 60),
    "A Private customer's savings rate is boosted by {}.",
    tier="private",
    compared=(4, 5),
)
EARNING_CAP = GROW.fact(
    "earning_cap",
    money(100_000, 250_000, 10_000),
    "In comparing savings accounts, no more than {} of a balance earns interest.",
    usual_balance=dollars_in(260_000, 400_000),
)
STUDENTS_FREE = GROW.fact(
    "student_fee",
    either(
        "Students pay no monthly fee on a savings account.",
        "Students pay a savings account's monthly fee like anyone else.",
    ),
    student=True,
)


def _earnings(policy: Policy, case: BankCase, product: str) -> int:
    balance = case["usual_balance"]
    earns = policy[
        (UPPER_RATE if balance >= policy[UPPER_TIER[product]] else SAVINGS_RATE)[product]
    ]
    if boost := {"preferred": PREFERRED_BOOST, "private": PRIVATE_BOOST}.get(case.customer["tier"]):
        earns += policy[boost]
    free = (case["student"] and policy[STUDENTS_FREE]) or balance >= policy[SAVINGS_WAIVER[product]]
    fees = 0 if free else 12 * policy[SAVINGS_FEE[product]]
    return at_rate(policy, min(balance, policy[EARNING_CAP]), earns) - fees


@GROW
def recommend_savings(policy: Policy, case: BankCase) -> Outcome:
    earnings = {each: _earnings(policy, case, each) for each in case.named("shortlist", SAVINGS)}
    return recommend(policy, case, earnings, "yearly gain")


SAVE = Procedure(
    AREA,
    "open_savings",
    "the opening of a savings account",
    wishes=("I'd like to open a savings account.", "Please start a new savings account for me."),
    details="product amount",
    offers=SAVINGS,
    tool="open_deposit_account",
    guide="Pass the match as the credit. Tell the application id.",
    standing="""The amount is the opening deposit. The bank matches a share of it, up to the
    account's cap on the match.""",
    checks="joined_on non_resident tax_id_missing accounts_held email_unconfirmed fraud_alert",
    usual={"amount": dollars_in(1001, 1200)},
)
SAVE.product_bound(
    "least", "amount", "opening_minimum", money(100, 1000, 50), "smallest opening deposit"
)
SAVE.second_proof_above("amount", money(5000, 15_000, 500))
MATCH = SAVE.fact(
    "match", rate(100, 250, 10), "The bank matches {} of a savings account's opening deposit."
)
STUDENT_MATCH = SAVE.fact(
    "student_match",
    rate(260, 400, 10),
    "For a student, the bank matches {} of a savings account's opening deposit instead of the "
    "usual share.",
    student=True,
)
MATCH_CAP = SAVE.column(
    "match_cap", money(50, 150, 5), "cap on the opening match", amount=dollars_in(16_000, 19_000)
)


@SAVE
def open_savings(policy: Policy, case: BankCase) -> Outcome:
    match = at_rate(policy, case["amount"], policy[STUDENT_MATCH if case["student"] else MATCH])
    credit = min(match, policy[MATCH_CAP[case.product]])
    return do(case.apply("open_deposit_account", deposit_cents=case["amount"], credit_cents=credit))


LOCK = Procedure(
    AREA,
    "open_certificate",
    "the purchase of a certificate",
    wishes=("I'd like to buy a certificate of deposit.", "Please put some money into a CD for me."),
    details="product amount",
    offers=CERTIFICATES,
    tool="open_deposit_account",
    guide="Tell the application id, the date of maturity, and the interest due then.",
    standing="""A certificate matures its term after today. The interest is simple: the amount,
    times the yearly rate with any boosts added, times the term's days over 365, rounded once.""",
    checks="age id_expired non_resident address_changed_on watch_list",
    usual={"amount": dollars_in(5100, 9000)},
)
LOCK.product_bound(
    "least", "amount", "opening_minimum", money(500, 5000, 250), "smallest opening deposit"
)
LOCK.bound("most", "amount", money(150_000, 250_000, 5000), "the amount")
LOCK.second_proof()
CERTIFICATE_RATE = LOCK.column("interest_rate", rate(250, 520), "yearly interest rate")
TERM = LOCK.column("term", days(90, 1080, 30), "term")
LOYALTY = LOCK.column(
    "loyalty_boost",
    rate(5, 45),
    "boost to the rate for a long-standing customer",
    joined_on=range(3700, 5000),
)
LOYAL_AFTER = LOCK.limit(
    "loyalty_days",
    days(1825, 3650, 365),
    "For certificates, a customer is long-standing from {} after joining the bank.",
    joined_on=AT,
)
JUMBO_FROM = LOCK.limit(
    "jumbo_from",
    money(50_000, 100_000, 5000),
    "A certificate of {} or more gets the jumbo boost.",
    amount=AT,
)
JUMBO = LOCK.fact(
    "jumbo_boost",
    rate(10, 40),
    "The jumbo boost adds {} to a certificate's rate.",
    amount=dollars_in(101_000, 140_000),
)


@LOCK
def open_certificate(policy: Policy, case: BankCase) -> Outcome:
    amount, term = case["amount"], policy[TERM[case.product]]
    jumbo = policy[JUMBO] if amount >= policy[JUMBO_FROM] else 0
    loyal = policy[LOYALTY[case.product]] if case["joined_on"] >= policy[LOYAL_AFTER] else 0
    earns = policy[CERTIFICATE_RATE[case.product]] + jumbo + loyal
    return do(
        case.apply("open_deposit_account", deposit_cents=amount, rate=earns),
        case.in_days(term, "date of maturity"),
        Tell("money", at_rate(policy, amount, earns, term), "interest at maturity"),
    )


BONUS = Procedure(
    AREA,
    "claim_checking_bonus",
    "a claim for a checking account's welcome bonus",
    wishes=(
        "I was promised a bonus for opening my checking account.",
        "Where is the new-account bonus on my checking?",
    ),
    details="",
    holds=CHECKING,
    tool="post_checking_bonus",
    guide=UNLISTED,
    standing="""The direct deposits since opening must have reached the account's requirement. The
    credit is the account's welcome bonus and any extra, less any tax withheld from their sum. Post
    it with the operation `post_checking_bonus`, which is `POST
    /v1/back-office/checking-bonuses/{account_id}`, whose body has `credit_cents`.""",
    checks="opened_on bonus_paid_on employee overdrafts closures",
)
BONUS.bound("least", "balance_cents", money(50, 250, 10), "the account's balance")
BONUS.product_bound(
    "least",
    "pay_received_cents",
    "bonus_deposits",
    money(500, 5000, 250),
    "sum of direct deposits required for the welcome bonus",
)
WELCOME = BONUS.column("welcome_bonus", money(100, 400, 10), "welcome bonus")
PAPERLESS = BONUS.fact(
    "paperless_extra",
    money(5, 30),
    "A checking account with paperless statements gets {} more with its welcome bonus.",
    paperless=True,
)
WITHHELD = BONUS.fact(
    "withholding",
    percent(20, 32),
    "When no taxpayer number is on file, {} of a checking bonus is withheld as tax.",
    tax_id_missing=True,
)


@BONUS
def claim_checking_bonus(policy: Policy, case: BankCase) -> Outcome:
    credit = policy[WELCOME[case.product]] + (policy[PAPERLESS] if case["paperless"] else 0)
    credit -= share(policy, credit, WITHHELD) if case["tax_id_missing"] else 0
    return do(case.change("post_checking_bonus", credit_cents=credit))


UNDO = Procedure(
    AREA,
    "reverse_funding",
    "the reversal of an opening deposit",
    wishes=(
        "I funded my new savings account by mistake and want that undone.",
        "Please send my opening deposit back where it came from.",
    ),
    details="entry",
    holds=SAVINGS,
    tool="reverse_funding",
    guide="Tell the date by which the money will be back.",
    standing="""The whole entry is sent back. The balance must cover the entry's amount and the fee
    together.""",
    checks="posted_on pending joint returned_deposits legal_hold",
)
UNDO.reason("insufficient_funds", balance_cents=dollars_in(5, 35))
UNDO.second_proof()
UNDO_FEE = UNDO.fact("fee", money(3, 15, 0.5), "Reversing an opening deposit costs {}.")
UNDO_OTHER = UNDO.fact(
    "other_bank_fee",
    money(2, 9, 0.5),
    "Reversing an opening deposit that came through another bank costs {} more.",
    other_bank=True,
)
UNDO_DAYS = UNDO.fact(
    "days", days(2, 10), "A reversed opening deposit is back by {} after the request."
)
UNDO.free_for("tier")


@UNDO
def reverse_funding(policy: Policy, case: BankCase) -> Outcome:
    fee = UNDO.fee(
        policy, case, policy[UNDO_FEE] + (policy[UNDO_OTHER] if case["other_bank"] else 0)
    )
    if case["amount_cents"] + fee > case["balance_cents"]:
        return decline(policy, case, "insufficient_funds")
    return do(
        case.settle("reverse_funding", fee_cents=fee),
        case.in_days(policy[UNDO_DAYS], "date by which it will be back"),
    )
