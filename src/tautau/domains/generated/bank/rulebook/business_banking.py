"""Accounts, cards and payments for businesses."""

from tautau.domains.generated.bank.rulebook.case import EVERYTHING, BankCase
from tautau.domains.generated.bank.rulebook.desk import at_rate, decline, share
from tautau.domains.generated.bank.rulebook.fields import dollars_in
from tautau.domains.generated.bank.rulebook.procedure import AT, UNLISTED, Area, Procedure
from tautau.domains.generated.bank.rulebook.products import BUSINESS_ACCOUNTS, BUSINESS_CARDS, rate
from tautau.domains.generated.bank.rulebook.recommending import (
    RECOMMENDATION,
    RECOMMENDING,
    SHORT,
    recommend,
)
from tautau.policy.facts import Policy, count, days, either, money, percent
from tautau.policy.rules import Outcome, do
from tautau.world.gold import Tell

AREA = Area("business")

CHOOSE = Procedure(
    AREA,
    "recommend_business_account",
    "a business account recommendation",
    wishes=(
        "Which business account would be cheapest for my company?",
        "Help me compare your accounts for businesses.",
    ),
    details="shortlist usual_balance items cash",
    offers=BUSINESS_ACCOUNTS,
    tool="record_recommendation",
    guide=RECOMMENDATION,
    standing=f"""{RECOMMENDING} Leave out any account whose lowest accepted revenue is above the
    business's. The best account has the lowest monthly cost: the monthly fee, unless the usual
    balance is at least the balance that waives it; the item fee for each transaction beyond the
    free ones; and the cash handling rate on the cash beyond the free allowance.""",
    usual={"usual_balance": dollars_in(1000, 4900)},
)
CHOOSE.reason(
    "none_available",
    "the business qualifies for none of those",
    revenue_cents=range(500_000, 1_900_000, 100_000),
)
MONTHLY = CHOOSE.column("monthly_fee", money(10, 75), "monthly fee")
WAIVER = CHOOSE.column(
    "waiver_balance",
    money(5000, 40_000, 1000),
    "balance that waives the monthly fee",
    usual_balance=AT,
    **SHORT,
)
FREE_ITEMS = CHOOSE.column(
    "free_items", count(50, 400, 25), "number of free transactions each month"
)
ITEM_FEE = CHOOSE.column("item_fee", money(0.2, 0.75, 0.05), "fee for each further transaction")
FREE_CASH = CHOOSE.column(
    "free_cash", money(2000, 15_000, 500), "free allowance of cash deposits each month"
)
CASH_RATE = CHOOSE.column("cash_rate", rate(10, 50), "cash handling rate")
NONPROFIT_OFF = CHOOSE.fact(
    "nonprofit_discount",
    percent(20, 75, 5),
    "A nonprofit gets {} off a business account's monthly fee.",
    nonprofit=True,
    compared=EVERYTHING,
)
STARTUP_DAYS = CHOOSE.limit(
    "startup_days",
    days(180, 540),
    "Within {} of its founding, a business gets the start-up allowance of free transactions.",
    founded_on=AT,
)
STARTUP_ITEMS = CHOOSE.fact(
    "startup_items",
    count(20, 90, 10),
    "The start-up allowance adds {} free transactions a month.",
    founded_on=range(30, 170),
    compared=(4, 5),
)

OPEN = Procedure(
    AREA,
    "open_business_account",
    "the opening of a business account",
    wishes=(
        "I'd like to open an account for my business.",
        "My company needs a bank account with you.",
    ),
    details="product amount",
    offers=BUSINESS_ACCOUNTS,
    tool="open_deposit_account",
    guide="Tell the application id, and the date by which the company's papers are due.",
    standing="The amount is the opening deposit.",
    checks="shares_held employees filings_overdue tax_lien id_expired cash_intensive foreign_owned",
    usual={"amount": dollars_in(2600, 9000)},
)
MIN_REVENUE = OPEN.product_bound(
    "least",
    "revenue_cents",
    "minimum_revenue",
    money(20_000, 500_000, 10_000),
    "lowest yearly revenue accepted",
)
OPEN.product_bound(
    "least", "amount", "opening_minimum", money(100, 2500, 100), "smallest opening deposit"
)
OPEN.second_proof()
PAPERS = OPEN.fact(
    "papers_days", days(10, 30), "A new business account's papers are due {} after it is opened."
)
SOLE_PAPERS = OPEN.fact(
    "sole_papers_days",
    days(35, 60),
    "A sole proprietorship's papers are due {} after its account is opened, instead of the usual "
    "time.",
    sole_proprietor=True,
)


def _monthly_cost(policy: Policy, case: BankCase, product: str) -> int:
    fee = policy[MONTHLY[product]] if case["usual_balance"] < policy[WAIVER[product]] else 0
    fee -= share(policy, fee, NONPROFIT_OFF) if case["nonprofit"] else 0
    free = policy[FREE_ITEMS[product]]
    free += policy[STARTUP_ITEMS] if case["founded_on"] <= policy[STARTUP_DAYS] else 0
    items: int = max(0, case["items"] - free) * policy[ITEM_FEE[product]]
    cash = max(0, case["cash"] - policy[FREE_CASH[product]])
    return fee + items + at_rate(policy, cash, policy[CASH_RATE[product]])


@CHOOSE
def recommend_business_account(policy: Policy, case: BankCase) -> Outcome:
    costs = {
        product: _monthly_cost(policy, case, product)
        for product in case.named("shortlist", BUSINESS_ACCOUNTS)
        if case["revenue_cents"] >= policy[MIN_REVENUE[product]]
    }
    return recommend(policy, case, costs, "monthly cost", lowest=True)


@OPEN
def open_business_account(policy: Policy, case: BankCase) -> Outcome:
    due = policy[SOLE_PAPERS if case["sole_proprietor"] else PAPERS]
    return do(
        case.apply("open_deposit_account", deposit_cents=case["amount"]),
        case.in_days(due, "date by which the papers are due"),
    )


ADVISE = Procedure(
    AREA,
    "recommend_business_card",
    "a business card recommendation",
    wishes=(
        "Which business credit card would pay my company the most?",
        "Help me compare your cards for businesses.",
    ),
    details="shortlist advertising shipping other_spending staff_cards",
    offers=BUSINESS_CARDS,
    tool="record_recommendation",
    guide=RECOMMENDATION,
    standing=f"""{RECOMMENDING} The best card has the highest yearly value. A year's spending is
    twelve times a month's. The value is the yearly spending on advertising and on shipping at the
    card's rate for each, and other spending at its base rate, less the annual fee and the yearly
    fee for each employee card that is not included.""",
    usual={"other_spending": range(150_000, 400_000, 500)},
)
RATES = {
    "advertising": ADVISE.column(
        "advertising_rate", rate(200, 500, 25), "cash back rate on advertising"
    ),
    "shipping": ADVISE.column("shipping_rate", rate(200, 500, 25), "cash back rate on shipping"),
    "other_spending": ADVISE.column("base_rate", rate(100, 195), "base cash back rate"),
}
ANNUAL_FEE = ADVISE.column("annual_fee", money(0, 300, 10), "annual fee")
STAFF_FEE = ADVISE.column("employee_fee", money(10, 60, 5), "yearly fee for an employee card")
INCLUDED = ADVISE.fact(
    "included_cards",
    count(1, 4),
    "In comparing business cards, the number of employee cards included at no fee is {}.",
    compared=EVERYTHING,
)
ADVERTISING_CAP = ADVISE.fact(
    "advertising_cap",
    money(25_000, 60_000, 2500),
    "In comparing business cards, only {} of advertising a year earns cash back. The rest earns "
    "nothing.",
    advertising=range(520_000, 900_000, 500),
    compared=(4, 5),
)
NONPROFIT_FREE = ADVISE.fact(
    "nonprofit_fee",
    either(
        "A nonprofit pays no annual fee on a business card.",
        "A nonprofit pays a business card's annual fee like any other business.",
    ),
    nonprofit=True,
)


def _card_value(policy: Policy, case: BankCase, card: str) -> int:
    yearly = {name: 12 * case[name] for name in RATES}
    yearly["advertising"] = min(yearly["advertising"], policy[ADVERTISING_CAP])
    back = sum(at_rate(policy, spent, policy[RATES[name][card]]) for name, spent in yearly.items())
    annual = 0 if case["nonprofit"] and policy[NONPROFIT_FREE] else policy[ANNUAL_FEE[card]]
    staff: int = max(0, case["staff_cards"] - policy[INCLUDED]) * policy[STAFF_FEE[card]]
    return back - annual - staff


@ADVISE
def recommend_business_card(policy: Policy, case: BankCase) -> Outcome:
    cards = case.named("shortlist", BUSINESS_CARDS)
    return recommend(policy, case, {c: _card_value(policy, case, c) for c in cards}, "yearly value")


APPLY = Procedure(
    AREA,
    "apply_for_business_card",
    "a business card application",
    wishes=(
        "My company would like to apply for a business credit card.",
        "Please issue a credit card to my business.",
    ),
    details="product",
    offers=BUSINESS_CARDS,
    tool="open_credit_card",
    guide="Tell the application id.",
    standing="""The starting credit limit is the card's share of the business's yearly revenue, less
    any cut for seasonal trade, and is then held to the card's cap.""",
    checks="founded_on shares_held credit_score bankruptcy tax_lien nonprofit denied_on",
)
APPLY.product_bound(
    "least",
    "business_score",
    "minimum_score",
    count(45, 78),
    "lowest business credit score accepted",
)
APPLY.second_proof()
LIMIT_SHARE = APPLY.column(
    "limit_share", rate(100, 300, 25), "share of yearly revenue given as the starting limit"
)
LIMIT_CAP = APPLY.column(
    "limit_cap",
    money(30_000, 90_000, 2500),
    "cap on the starting limit",
    revenue_cents=range(950_000_000, 990_000_000, 1_000_000),
)
SEASONAL_CUT = APPLY.fact(
    "seasonal_cut",
    percent(10, 45, 5),
    "A business that trades only part of the year has its starting credit limit cut by {}.",
    seasonal=True,
)


@APPLY
def apply_for_business_card(policy: Policy, case: BankCase) -> Outcome:
    limit = at_rate(policy, case["revenue_cents"], policy[LIMIT_SHARE[case.product]])
    limit -= share(policy, limit, SEASONAL_CUT) if case["seasonal"] else 0
    return do(
        case.apply("open_credit_card", limit_cents=min(limit, policy[LIMIT_CAP[case.product]]))
    )


STAFF = Procedure(
    AREA,
    "add_employee_card",
    "an employee card",
    wishes=(
        "One of my staff needs a company card.",
        "Please add an employee to our business card.",
    ),
    details="amount",
    holds=BUSINESS_CARDS,
    tool="add_cardholder",
    standing="""The amount is the spending limit asked for. Grant it, up to the largest share of the
    account's credit limit that an employee may have. The fee is the card's yearly fee for an
    employee card, and the setup charge.""",
    checks="opened_on past_due late_payments shares_held sole_proprietor",
    usual={"amount": range(50_000, 150_000, 5000)},
)
STAFF.product_bound(
    "most",
    "extra_cards",
    "other_users",
    count(5, 25),
    "largest number of employee cards that it may already have when one is added",
)
STAFF.second_proof_above("amount", money(2000, 5000, 250))
STAFF_SHARE = STAFF.fact(
    "limit_share",
    percent(15, 50, 5),
    "An employee's spending limit may be at most {} of the business card's credit limit.",
    amount=range(850_000, 1_100_000, 5000),
)
SETUP = STAFF.fact(
    "setup_charge", money(2, 12, 0.5), "The setup charge for an employee card is {}."
)
STAFF.free_for("tier")


@STAFF
def add_employee_card(policy: Policy, case: BankCase) -> Outcome:
    limit = min(case["amount"], share(policy, case["limit_cents"], STAFF_SHARE))
    fee = STAFF.fee(policy, case, policy[STAFF_FEE[case.product]] + policy[SETUP])
    return do(case.change("add_cardholder", spending_limit_cents=limit, fee_cents=fee))


PAYROLL = Procedure(
    AREA,
    "run_payroll",
    "a payroll run",
    wishes=("I need to run payroll.", "Please send out my staff's wages."),
    details="amount payees speed",
    holds=BUSINESS_ACCOUNTS,
    tool="run_payroll",
    guide="Tell the date by which staff will be paid.",
    standing="""The fee is the account's fee for a run, its fee for each person paid, and for rush
    delivery the rush rate on the amount. The balance must cover the amount and the fee
    together.""",
    checks="opened_on overdrafts returned_deposits tax_lien legal_hold",
    usual={"amount": dollars_in(4000, 9500), "balance_cents": dollars_in(160_000, 240_000)},
)
PAYROLL.bound("most", "payees", count(40, 120), "the number of people paid")
PAYROLL.product_bound(
    "most", "amount", "payroll_limit", money(30_000, 150_000, 5000), "largest payroll run allowed"
)
PAYROLL.reason("insufficient_funds", balance_cents=dollars_in(1000, 3900))
PAYROLL.second_proof_above("amount", money(10_000, 25_000, 1000))
RUN_FEE = PAYROLL.column("payroll_fee", money(5, 35), "fee for a payroll run")
PAYEE_FEE = PAYROLL.column("payee_fee", money(0.25, 2, 0.05), "payroll fee for each person paid")
RUSH_RATE = PAYROLL.fact(
    "rush_rate", rate(10, 60), "The rush rate on a payroll run is {}.", speed="rush"
)
PAY_DAYS = PAYROLL.by_speed(
    "A SPEED payroll run pays staff by {} after it is sent.", standard=days(3, 7), rush=days(1, 2)
)
PAYROLL.free_for("nonprofit")


@PAYROLL
def run_payroll(policy: Policy, case: BankCase) -> Outcome:
    amount, payees, speed = case["amount"], case["payees"], case["speed"]
    fee = policy[RUN_FEE[case.product]] + payees * policy[PAYEE_FEE[case.product]]
    fee += at_rate(policy, amount, policy[RUSH_RATE]) if speed == "rush" else 0
    fee = PAYROLL.fee(policy, case, fee)
    if amount + fee > case["balance_cents"]:
        return decline(policy, case, "insufficient_funds")
    return do(
        case.change("run_payroll", payees=payees, speed=speed, amount_cents=amount, fee_cents=fee),
        case.in_days(policy[PAY_DAYS[speed]], "date by which staff will be paid"),
    )


MERCHANT = Procedure(
    AREA,
    "accept_card_payments",
    "enrollment in card acceptance",
    wishes=(
        "My business wants to start taking card payments.",
        "Can you set us up with card terminals?",
    ),
    details="amount terminals",
    holds=BUSINESS_ACCOUNTS,
    tool="board_merchant",
    guide=f"{UNLISTED} Tell the expected monthly processing cost.",
    standing="""The amount is the card sales expected each month. The fee is the account's price for
    a terminal times the terminals. The processing rate is the account's, less any volume discount,
    and the expected monthly processing cost is the amount at that rate. Enroll the business with
    the operation `board_merchant`, which is `POST /v1/back-office/merchants/{account_id}`, whose
    body has `terminals`, `rate` (in hundredths of one percent) and `fee_cents`.""",
    checks="founded_on business_score filings_overdue seasonal cash_intensive",
    usual={"amount": dollars_in(4000, 19_000)},
)
MERCHANT.bound("least", "amount", money(500, 3000, 250), "the monthly card sales")
MERCHANT.bound("most", "terminals", count(6, 15), "the number of terminals")
PROCESSING = MERCHANT.column("processing_rate", rate(190, 340), "card processing rate")
TERMINAL = MERCHANT.column("terminal_price", money(40, 300, 10), "price of a card terminal")
VOLUME_FROM = MERCHANT.limit(
    "volume_from",
    money(20_000, 60_000, 2500),
    "Monthly card sales of {} or more earn the volume discount.",
    amount=AT,
)
VOLUME_OFF = MERCHANT.fact(
    "volume_discount",
    rate(10, 50),
    "The volume discount takes {} off the card processing rate, in percentage points.",
    amount=dollars_in(61_000, 90_000),
)


@MERCHANT
def accept_card_payments(policy: Policy, case: BankCase) -> Outcome:
    sales, terminals = case["amount"], case["terminals"]
    pays = policy[PROCESSING[case.product]] - (
        policy[VOLUME_OFF] if sales >= policy[VOLUME_FROM] else 0
    )
    fee = terminals * policy[TERMINAL[case.product]]
    return do(
        case.change("board_merchant", terminals=terminals, rate=pays, fee_cents=fee),
        Tell("money", at_rate(policy, sales, pays), "expected monthly processing cost"),
    )


REFUND = Procedure(
    AREA,
    "refund_business_fee",
    "the refund of a business service charge",
    wishes=(
        "My business was billed a service charge that I'd like refunded.",
        "Can you take a charge off our company's account?",
    ),
    details="entry",
    holds=BUSINESS_ACCOUNTS,
    tool="refund_fee",
    standing="The refund is a share of the entry's amount, and is then held to the account's cap.",
    checks="posted_on claimed_before waivers waived_on filings_overdue",
    usual={"amount_cents": dollars_in(20, 45)},
)
REFUND_CAP = REFUND.column(
    "refund_cap",
    money(50, 150, 5),
    "cap on the refund of a service charge",
    amount_cents=dollars_in(620, 900),
)
REFUND_SHARE = REFUND.fact(
    "share", percent(25, 65, 5), "A business gets {} of a service charge back."
)
VALUED_FROM = REFUND.limit(
    "valued_from",
    money(10_000, 50_000, 2500),
    "A business account with a balance of {} or more gets the valued account's share of a "
    "service charge back.",
    balance_cents=AT,
)
VALUED_SHARE = REFUND.fact(
    "valued_share",
    percent(70, 95, 5),
    "The valued account's share of a service charge is {}.",
    balance_cents=dollars_in(51_000, 90_000),
)


@REFUND
def refund_business_fee(policy: Policy, case: BankCase) -> Outcome:
    valued = case["balance_cents"] >= policy[VALUED_FROM]
    credit = share(policy, case["amount_cents"], VALUED_SHARE if valued else REFUND_SHARE)
    return do(case.settle("refund_fee", credit_cents=min(credit, policy[REFUND_CAP[case.product]])))
