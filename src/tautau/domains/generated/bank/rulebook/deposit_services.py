"""Looking after checking accounts, savings accounts and certificates."""

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.desk import at_rate, decline, share
from tautau.domains.generated.bank.rulebook.fields import dollars_in
from tautau.domains.generated.bank.rulebook.procedure import AT, UNLISTED, Area, Procedure
from tautau.domains.generated.bank.rulebook.products import CERTIFICATES, CHECKING, SAVINGS, rate
from tautau.policy.facts import Policy, count, days, either, money, percent
from tautau.policy.rules import Outcome, do

AREA = Area("deposit-services")
FUNDED = {"balance_cents": dollars_in(60_000, 90_000)}

REFUND = Procedure(
    AREA,
    "refund_overdraft_fee",
    "the refund of an overdraft fee",
    wishes=(
        "I was charged an overdraft fee and I'd like it back.",
        "Can you reverse an overdraft charge?",
    ),
    details="entry",
    holds=CHECKING,
    tool="refund_fee",
    standing="""The refund is the entry's amount, or a share of it where a rule says so, and is then
    held to the account's cap.""",
    checks="posted_on claimed_before opened_on waivers waived_on overdrafts",
    usual={"amount_cents": dollars_in(12, 19)},
)
REFUND_CAP = REFUND.column(
    "overdraft_refund_cap",
    money(20, 45),
    "cap on an overdraft fee refund",
    amount_cents=dollars_in(46, 70),
    waivers=0,
)
REPEAT_SHARE = REFUND.fact(
    "repeat_share",
    percent(30, 80, 5),
    "An account that has had a fee refunded in the past year gets only {} of an overdraft fee "
    "back.",
    waivers=1,
)
PAY_EXEMPT = REFUND.fact(
    "direct_deposit_whole",
    either(
        "An account that receives direct deposit is spared the cut in overdraft refunds for "
        "having had a fee refunded.",
        "Direct deposit does not spare an account the cut in overdraft refunds for having had a "
        "fee refunded.",
    ),
    waivers=1,
    direct_deposit=True,
)


@REFUND
def refund_overdraft_fee(policy: Policy, case: BankCase) -> Outcome:
    credit = case["amount_cents"]
    if case["waivers"] and not (case["direct_deposit"] and policy[PAY_EXEMPT]):
        credit = share(policy, credit, REPEAT_SHARE)
    return do(case.settle("refund_fee", credit_cents=min(credit, policy[REFUND_CAP[case.product]])))


WIRE = Procedure(
    AREA,
    "send_wire",
    "a wire transfer",
    wishes=("I need to send a wire to my saved payee.", "Please wire some money for me."),
    details="amount destination",
    holds=CHECKING,
    tool="send_wire",
    guide="Tell the date by which it will arrive.",
    standing="""The fee is the account's fee for that kind of wire, with the exchange charge added
    for a wire abroad. The balance must cover the amount and the fee together.""",
    checks="opened_on phone_changed_on wires_today dormant watch_list legal_hold",
    usual={"amount": dollars_in(400, 1900), **FUNDED},
)
WIRE.bound("least", "amount", money(50, 250, 10), "the amount")
WIRE.product_bound(
    "most", "amount", "wire_limit", money(10_000, 50_000, 1000), "largest wire allowed"
)
WIRE.reason("insufficient_funds", balance_cents=dollars_in(100, 390))
WIRE.second_proof_above("amount", money(2000, 8000, 250))
WIRE_FEE = {
    "domestic": WIRE.column(
        "wire_fee", money(10, 32), "fee for a domestic wire", destination="domestic"
    ),
    "international": WIRE.column(
        "foreign_wire_fee", money(33, 60), "fee for a wire abroad", destination="international"
    ),
}
EXCHANGE = WIRE.fact(
    "exchange_rate",
    rate(25, 150),
    "The exchange charge on a wire abroad is {} of the amount.",
    destination="international",
)
WIRE_DAYS = {
    "domestic": WIRE.fact(
        "domestic_days",
        days(1, 3),
        "A domestic wire arrives by {} after it is sent.",
        destination="domestic",
    ),
    "international": WIRE.fact(
        "foreign_days",
        days(4, 10),
        "A wire abroad arrives by {} after it is sent.",
        destination="international",
    ),
}
WIRE.free_for("tier military")


@WIRE
def send_wire(policy: Policy, case: BankCase) -> Outcome:
    amount, where = case["amount"], case["destination"]
    exchange = at_rate(policy, amount, policy[EXCHANGE]) if where == "international" else 0
    fee = WIRE.fee(policy, case, policy[WIRE_FEE[where][case.product]] + exchange)
    if amount + fee > case["balance_cents"]:
        return decline(policy, case, "insufficient_funds")
    return do(
        case.change("send_wire", destination=where, amount_cents=amount, fee_cents=fee),
        case.in_days(policy[WIRE_DAYS[where]], "date by which it will arrive"),
    )


STOP = Procedure(
    AREA,
    "stop_payment",
    "a stop payment",
    wishes=(
        "I need to stop a check that I wrote.",
        "Please make sure that a check of mine is not paid.",
    ),
    details="check_number amount",
    holds=CHECKING,
    tool="stop_check",
    guide="Tell the date on which the stop lapses.",
    standing="""The amount is the check's. The fee is the account's stop payment fee, and any
    surcharge. A stop is counted from today.""",
    checks="stops dormant legal_hold",
    usual={"amount": dollars_in(60, 900)},
)
STOP.review_above("amount", money(10_000, 25_000, 500), "fraud")
STOP_FEE = STOP.column("stop_fee", money(12, 36), "stop payment fee")
STOP_DAYS = STOP.column("stop_days", days(90, 360, 15), "length of a stop payment")
STOP_LARGE = STOP.limit(
    "large_from",
    money(1000, 5000, 250),
    "Stopping a check for {} or more carries the large-check surcharge.",
    amount=AT,
)
STOP_SURCHARGE = STOP.fact(
    "large_surcharge",
    money(4, 15),
    "The large-check surcharge on a stop payment is {}.",
    amount=dollars_in(5100, 9000),
)
STOP.free_for("tier student")


@STOP
def stop_payment(policy: Policy, case: BankCase) -> Outcome:
    surcharge = policy[STOP_SURCHARGE] if case["amount"] >= policy[STOP_LARGE] else 0
    fee = STOP.fee(policy, case, policy[STOP_FEE[case.product]] + surcharge)
    return do(
        case.change("stop_check", check_number=case["check_number"], fee_cents=fee),
        case.in_days(policy[STOP_DAYS[case.product]], "date on which the stop lapses"),
    )


HOLD = Procedure(
    AREA,
    "release_hold",
    "the early release of a held deposit",
    wishes=(
        "A check that I deposited is on hold, and I need the money.",
        "Can you free up a deposit early?",
    ),
    details="entry",
    holds=CHECKING,
    tool="lift_deposit_hold",
    guide=f"{UNLISTED} Tell the date on which the whole deposit is free.",
    standing="""A share of the entry's amount is released now, held to the account's cap. The whole
    deposit is free some days after the entry was posted. Release it with the operation
    `lift_deposit_hold`, which is `POST /v1/back-office/holds/{account_id}/{entry_id}`, whose body
    has `release_cents`.""",
    checks="opened_on returned_deposits overdrafts foreign claimed_before fraud_alert",
    usual={"amount_cents": dollars_in(300, 520)},
)
HOLD.review_above("amount_cents", money(12_000, 25_000, 500), "fraud")
HOLD_CAP = HOLD.column(
    "release_cap",
    money(500, 2000, 50),
    "cap on an early release",
    amount_cents=dollars_in(10_500, 11_900),
)
HOLD_SHARE = HOLD.fact("share", percent(20, 55, 5), "Of a held deposit, {} can be released early.")
PAY_SHARE = HOLD.fact(
    "direct_deposit_share",
    percent(60, 90, 5),
    "On an account that receives direct deposit, {} of a held deposit can be released early "
    "instead of the usual share.",
    direct_deposit=True,
)
HOLD_DAYS = HOLD.fact("days", days(5, 12), "A held deposit is wholly free {} after it was posted.")


@HOLD
def release_hold(policy: Policy, case: BankCase) -> Outcome:
    part = share(policy, case["amount_cents"], PAY_SHARE if case["direct_deposit"] else HOLD_SHARE)
    free = case.in_days(policy[HOLD_DAYS] - case["posted_on"], "date on which all of it is free")
    return do(
        case.settle("lift_deposit_hold", release_cents=min(part, policy[HOLD_CAP[case.product]])),
        free,
    )


DRAW = Procedure(
    AREA,
    "withdraw_savings",
    "a withdrawal from savings",
    wishes=(
        "I'd like to take some money out of savings.",
        "Please move money from my savings to my linked account.",
    ),
    details="amount",
    holds=SAVINGS,
    tool="withdraw_savings",
    standing="""The excess withdrawal fee is due once the withdrawals so far this month have reached
    the account's free number. The low-balance fee is added if the balance less the amount would be
    under the cushion. The balance must cover the amount and the fee together.""",
    checks="dormant address_changed_on collateral",
    usual={"amount": dollars_in(100, 900), "withdrawals": (0, 1, 9, 10), **FUNDED},
)
DRAW.product_bound(
    "most", "amount", "withdrawal_limit", money(5000, 25_000, 500), "largest withdrawal allowed"
)
DRAW.reason("insufficient_funds", balance_cents=dollars_in(10, 90))
DRAW.second_proof_above("amount", money(1000, 4000, 250))
FREE_DRAWS = DRAW.column(
    "free_withdrawals", count(2, 8), "number of free withdrawals each month", withdrawals=AT
)
EXCESS_FEE = DRAW.column(
    "excess_fee", money(3, 15, 0.5), "excess withdrawal fee", withdrawals=(9, 10)
)
CUSHION = DRAW.limit(
    "cushion",
    money(100, 500, 25),
    "The cushion that a savings withdrawal should leave in the account is {}.",
    amount=50_000,
    left=AT,
)
LOW_FEE = DRAW.fact(
    "low_balance_fee",
    money(2, 10, 0.5),
    "The low-balance fee on a savings withdrawal is {}.",
    amount=50_000,
    left=dollars_in(40, 95),
)
DRAW.free_for("tier", withdrawals=9)


@DRAW
def withdraw_savings(policy: Policy, case: BankCase) -> Outcome:
    amount, excess = case["amount"], case["withdrawals"] >= policy[FREE_DRAWS[case.product]]
    left = case["balance_cents"] - amount
    fee = policy[EXCESS_FEE[case.product]] if excess else 0
    fee = DRAW.fee(policy, case, fee + (policy[LOW_FEE] if left < policy[CUSHION] else 0))
    if fee > left:
        return decline(policy, case, "insufficient_funds")
    return do(case.change("withdraw_savings", amount_cents=amount, fee_cents=fee))


BREAK = Procedure(
    AREA,
    "break_certificate",
    "the early redemption of a certificate",
    wishes=("I need to cash in my certificate before it matures.", "Can I break my CD early?"),
    details="",
    holds=CERTIFICATES,
    tool="close_account",
    guide="The fee is the penalty, and the payout is the balance less the fee.",
    standing="""The penalty is interest on the balance at the account's own rate for the
    certificate's penalty period, in days over 365, rounded once. It is then raised to the least
    penalty if it is under that, and any senior's discount comes off last. The second proof of
    identity is always needed.""",
    checks="opened_on joint collateral legal_hold",
    usual={"balance_cents": dollars_in(15_000, 40_000)},
)
BREAK.second_proof("always")
PENALTY_DAYS = BREAK.column(
    "penalty_days", days(60, 360, 15), "penalty period for early redemption"
)
LEAST_PENALTY = BREAK.fact(
    "least_penalty",
    money(15, 35),
    "The least penalty for redeeming a certificate early is {}.",
    balance_cents=dollars_in(250, 300),
)
SENIOR_AGE = BREAK.limit(
    "senior_age",
    count(60, 72),
    "From the age of {}, a customer gets the senior's discount on a certificate's penalty.",
    age=AT,
)
SENIOR_OFF = BREAK.fact(
    "senior_discount",
    percent(20, 60, 5),
    "The senior's discount takes {} off a certificate's penalty.",
    age=range(73, 85),
)
BREAK.free_for("military")


@BREAK
def break_certificate(policy: Policy, case: BankCase) -> Outcome:
    balance = case["balance_cents"]
    penalty = at_rate(policy, balance, case["rate"], policy[PENALTY_DAYS[case.product]])
    penalty = max(penalty, policy[LEAST_PENALTY])
    penalty -= share(policy, penalty, SENIOR_OFF) if case["age"] >= policy[SENIOR_AGE] else 0
    fee = BREAK.fee(policy, case, penalty)
    return do(case.change("close_account", payout_cents=balance - fee, fee_cents=fee))


CLOSE = Procedure(
    AREA,
    "close_checking",
    "the closing of a checking account",
    wishes=(
        "I want to close my checking account.",
        "Please shut my checking account and send me what is in it.",
    ),
    details="",
    holds=CHECKING,
    tool="close_account",
    guide="The payout is the balance less the fee. Tell the date by which it will arrive.",
    standing="""The fee is the account's early closing fee if that is due, and the charge for a
    paper check unless the account has paperless statements.""",
    checks="open_dispute joint direct_deposit address_changed_on legal_hold",
)
CLOSE.review_above("balance_cents", money(25_000, 75_000, 2500), "customer_relations")
CLOSE.second_proof()
EARLY = CLOSE.limit(
    "early_days",
    days(90, 270),
    "The early closing fee is due when a checking account is closed within {} of its opening.",
    opened_on=AT,
)
CLOSING_FEE = CLOSE.column(
    "closing_fee", money(10, 50), "early closing fee", opened_on=range(20, 85)
)
PAPER_CHECK = CLOSE.fact(
    "check_charge",
    money(2, 9, 0.5),
    "The charge for paying out a closed checking account by paper check is {}.",
)
CLOSE_DAYS = CLOSE.fact(
    "days",
    days(4, 15),
    "The payout from a closed checking account arrives by {} after the closing.",
)


@CLOSE
def close_checking(policy: Policy, case: BankCase) -> Outcome:
    fee = policy[CLOSING_FEE[case.product]] if case["opened_on"] <= policy[EARLY] else 0
    fee += 0 if case["paperless"] else policy[PAPER_CHECK]
    return do(
        case.change("close_account", payout_cents=case["balance_cents"] - fee, fee_cents=fee),
        case.in_days(policy[CLOSE_DAYS], "date by which it will arrive"),
    )


CHECKS = Procedure(
    AREA,
    "order_checks",
    "an order of checks",
    wishes=("I have run out of checks.", "Please send me more checkbooks."),
    details="boxes speed",
    holds=CHECKING,
    tool="order_checks",
    guide="Tell the date by which they will arrive.",
    standing="""The fee is the account's price for a box times the boxes, less any bulk discount,
    and then the charge for rush delivery if that is wanted.""",
    checks="checks_ordered_on address_changed_on non_resident",
)
CHECKS.bound("most", "boxes", count(7, 12), "the number of boxes")
BOX = CHECKS.column("box_price", money(9, 30, 0.25), "price of a box of checks")
BULK_FROM = CHECKS.limit(
    "bulk_from",
    count(3, 6),
    "An order of {} or more boxes of checks gets the bulk discount.",
    boxes=AT,
)
BULK_OFF = CHECKS.fact(
    "bulk_discount",
    percent(5, 25),
    "The bulk discount takes {} off the price of checks.",
    boxes=(6, 7),
)
RUSH = CHECKS.fact("rush_charge", money(8, 25), "Rush delivery of checks costs {}.", speed="rush")
CHECK_DAYS = CHECKS.by_speed(
    "Checks sent by SPEED delivery arrive by {} after the order.",
    standard=days(7, 18),
    rush=days(2, 5),
)


@CHECKS
def order_checks(policy: Policy, case: BankCase) -> Outcome:
    boxes, speed = case["boxes"], case["speed"]
    fee = boxes * policy[BOX[case.product]]
    fee -= share(policy, fee, BULK_OFF) if boxes >= policy[BULK_FROM] else 0
    fee += policy[RUSH] if speed == "rush" else 0
    return do(
        case.change("order_checks", boxes=boxes, speed=speed, fee_cents=fee),
        case.in_days(policy[CHECK_DAYS[speed]], "date by which they will arrive"),
    )
