"""Debit cards: loss, fraud, blocks, PINs, limits and travel."""

from tautau.domains.generated.bank.rulebook.case import BankCase
from tautau.domains.generated.bank.rulebook.desk import decline, share
from tautau.domains.generated.bank.rulebook.fields import dollars_in
from tautau.domains.generated.bank.rulebook.procedure import AT, UNLISTED, Area, Procedure
from tautau.domains.generated.bank.rulebook.products import CHECKING
from tautau.policy.facts import Policy, count, days, money, percent
from tautau.policy.rules import Outcome, do

AREA = Area("debit-security")

LOST = Procedure(
    AREA,
    "replace_debit_card",
    "the replacement of a missing debit card",
    wishes=("My debit card is gone and I need a new one.", "I no longer have my debit card."),
    details="loss speed",
    holds=CHECKING,
    tool="reissue_card",
    guide="Tell the date by which it will arrive.",
    standing="""The fee is the account's debit card replacement fee, less any discount for theft,
    with its rush fee added for rush delivery.""",
    checks="replacements address_changed_on virtual id_expired breached",
)
LOST.second_proof()
REPLACE_FEE = LOST.column(
    "debit_replacement_fee", money(4, 15, 0.5), "debit card replacement fee", loss="lost"
)
RUSH_FEE = LOST.column("debit_rush_fee", money(12, 35), "rush fee for a debit card", speed="rush")
THEFT_OFF = LOST.fact(
    "theft_discount",
    percent(25, 95, 5),
    "When a debit card was stolen, {} comes off the replacement fee.",
    loss="stolen",
)
LOST_DAYS = LOST.by_speed(
    "A debit card sent by SPEED delivery arrives by {} after the request.",
    standard=days(5, 12),
    rush=days(1, 4),
)
LOST.free_for("tier student")


@LOST
def replace_debit_card(policy: Policy, case: BankCase) -> Outcome:
    speed, fee = case["speed"], policy[REPLACE_FEE[case.product]]
    fee -= share(policy, fee, THEFT_OFF) if case["loss"] == "stolen" else 0
    fee += policy[RUSH_FEE[case.product]] if speed == "rush" else 0
    return do(
        case.change("reissue_card", speed=speed, fee_cents=LOST.fee(policy, case, fee)),
        case.in_days(policy[LOST_DAYS[speed]], "date by which it will arrive"),
    )


FRAUD = Procedure(
    AREA,
    "claim_debit_fraud",
    "a debit card fraud claim",
    wishes=(
        "Someone used my debit card without my permission.",
        "There is a debit on my checking account that I never made.",
    ),
    details="entry",
    holds=CHECKING,
    tool="open_claim",
    guide="Tell the date by which it will be decided.",
    standing="""The credit is the entry's amount less what the customer must bear, and never less
    than nothing. For a prompt report they bear the account's prompt liability, and otherwise its
    late liability, with any additions. A claim is decided within the account's investigation period
    from today, with any extension added.""",
    checks="posted_on pending claimed_before claims recurring fraud_alert",
    usual={"amount_cents": dollars_in(650, 1400)},
)
FRAUD.review_above("amount_cents", money(2500, 7500, 250), "fraud")
FRAUD.second_proof_above("amount_cents", money(1500, 2400, 50))
PROMPT = FRAUD.limit(
    "prompt_days",
    days(2, 9),
    "A report of debit card fraud is prompt if it is made within {} of the entry's posting.",
    posted_on=AT,
)
PROMPT_LIABILITY = FRAUD.column(
    "prompt_liability", money(5, 50, 5), "prompt liability for debit card fraud"
)
LATE_LIABILITY = FRAUD.column(
    "late_liability",
    money(100, 500, 25),
    "late liability for debit card fraud",
    posted_on=range(10, 29),
)
FRAUD_DAYS = FRAUD.column(
    "investigation_days", days(10, 45), "investigation period for debit card fraud"
)
SHARED_PIN = FRAUD.fact(
    "shared_pin_liability",
    money(25, 125, 5),
    "A customer who has shared their PIN bears {} more of a fraudulent entry that was made with "
    "it.",
    pin_shared=True,
    pin_used=True,
)
NEW_ACCOUNT = FRAUD.limit(
    "new_account_days",
    days(30, 90),
    "For fraud claims, an account is new within {} of its opening.",
    opened_on=AT,
)
NEW_LIABILITY = FRAUD.fact(
    "new_account_liability",
    money(10, 60, 5),
    "On a new account the customer bears {} more of a fraudulent entry.",
    opened_on=range(10, 29),
)
FOREIGN_DAYS = FRAUD.fact(
    "foreign_days",
    days(15, 45),
    "A fraud claim over a debit made abroad takes {} longer to decide.",
    foreign=True,
)


@FRAUD
def claim_debit_fraud(policy: Policy, case: BankCase) -> Outcome:
    prompt = case["posted_on"] <= policy[PROMPT]
    borne = policy[(PROMPT_LIABILITY if prompt else LATE_LIABILITY)[case.product]]
    borne += policy[SHARED_PIN] if case["pin_shared"] and case["pin_used"] else 0
    borne += policy[NEW_LIABILITY] if case["opened_on"] <= policy[NEW_ACCOUNT] else 0
    wait = policy[FRAUD_DAYS[case.product]] + (policy[FOREIGN_DAYS] if case["foreign"] else 0)
    return do(
        case.settle("open_claim", credit_cents=max(0, case["amount_cents"] - borne)),
        case.in_days(wait, "date by which it will be decided"),
    )


ATM = Procedure(
    AREA,
    "claim_atm_error",
    "a claim for an ATM error",
    wishes=(
        "An ATM gave me less cash than it took from my account.",
        "The cash machine short-changed me.",
    ),
    details="entry amount",
    holds=CHECKING,
    tool="open_claim",
    guide="Tell the date by which it will be decided.",
    standing="""The amount is the cash that the customer did receive, and the shortfall is the
    entry's amount less that. The credit now is the shortfall, or a share of it for another bank's
    machine, and is then held to the account's cap.""",
    checks="posted_on claimed_before claims foreign opened_on",
    usual={"amount_cents": range(12_000, 20_000, 2000), "amount": range(2000, 10_000, 2000)},
)
ATM.reason("no_shortfall", "the cash received is not less than the entry's amount", amount=20_000)
ATM_CAP = ATM.column(
    "atm_credit_cap",
    money(200, 600, 20),
    "cap on the credit for an ATM error",
    amount_cents=range(72_000, 100_000, 2000),
)
OTHER_SHARE = ATM.fact(
    "other_bank_share",
    percent(40, 90, 5),
    "For an error at another bank's ATM, {} of the shortfall is credited now.",
    other_bank=True,
)
ATM_DAYS = ATM.fact(
    "days",
    days(3, 12),
    "A claim for an error at one of our own ATMs is decided by {} after it is made.",
)
OTHER_DAYS = ATM.fact(
    "other_bank_days",
    days(15, 45),
    "A claim for an error at another bank's ATM is decided by {} after it is made.",
    other_bank=True,
)


@ATM
def claim_atm_error(policy: Policy, case: BankCase) -> Outcome:
    short, other = case["amount_cents"] - case["amount"], case["other_bank"]
    if short <= 0:
        return decline(policy, case, "no_shortfall")
    credit = min(
        share(policy, short, OTHER_SHARE) if other else short, policy[ATM_CAP[case.product]]
    )
    return do(
        case.settle("open_claim", credit_cents=credit),
        case.in_days(policy[OTHER_DAYS if other else ATM_DAYS], "date by which it will be decided"),
    )


UNBLOCK = Procedure(
    AREA,
    "unblock_debit_card",
    "the unblocking of a debit card",
    wishes=(
        "My debit card has been blocked and I need it working.",
        "My debit card keeps being declined for security reasons.",
    ),
    details="",
    holds=CHECKING,
    tool="clear_security_block",
    guide=f"{UNLISTED} Tell the date on which the watch ends.",
    standing="""An unblocked card is watched for a time from today, and meanwhile has a reduced
    daily limit: a share of the account's daily purchase limit, but never more than the balance. The
    second proof of identity is always needed. Unblock it with the operation `clear_security_block`,
    which is `POST /v1/back-office/security-blocks/{account_id}`, whose body has the reduced limit
    as `daily_limit_cents`.""",
    checks="risk_score failed_pins unblocked_on phone_changed_on pin_shared breached",
    usual={"balance_cents": dollars_in(300, 9000)},
)
UNBLOCK.second_proof("always")
PURCHASE_LIMIT = UNBLOCK.column("purchase_limit", money(1500, 6000, 250), "daily purchase limit")
WATCH_SHARE = UNBLOCK.fact(
    "limit_share",
    percent(20, 60, 5),
    "While it is watched, an unblocked debit card has {} of its daily purchase limit.",
)
WATCH_DAYS = UNBLOCK.fact("watch_days", days(3, 14), "An unblocked debit card is watched for {}.")
CLAIM_DAYS = UNBLOCK.fact(
    "days_per_claim",
    days(2, 7),
    "An unblocked debit card is watched {} longer for each debit claim in the past year.",
    claims=(1, 2),
)


@UNBLOCK
def unblock_debit_card(policy: Policy, case: BankCase) -> Outcome:
    limit = share(policy, policy[PURCHASE_LIMIT[case.product]], WATCH_SHARE)
    watch = policy[WATCH_DAYS] + (case["claims"] and case["claims"] * policy[CLAIM_DAYS])
    return do(
        case.change("clear_security_block", daily_limit_cents=min(limit, case["balance_cents"])),
        case.in_days(watch, "date on which the watch ends"),
    )


PIN = Procedure(
    AREA,
    "reset_pin",
    "a PIN reset",
    wishes=("I have forgotten my debit card's PIN.", "Please mail me a new PIN."),
    details="",
    holds=CHECKING,
    tool="mail_pin",
    guide="Tell the date by which it will arrive.",
    standing="""A new PIN is sent by mail, for the account's PIN mailer fee and any lockout charge.
    The second proof of identity is always needed.""",
    checks="issued_on pin_changed_on address_changed_on virtual risk_score fraud_alert",
)
PIN.second_proof("always")
PIN_FEE = PIN.column("pin_fee", money(1, 8, 0.25), "PIN mailer fee")
LOCKOUT_FROM = PIN.limit(
    "lockout_from",
    count(3, 6),
    "After {} or more wrong PIN entries, a PIN reset carries the lockout charge.",
    failed_pins=AT,
)
LOCKOUT = PIN.fact(
    "lockout_charge",
    money(2, 10, 0.5),
    "The lockout charge on a PIN reset is {}.",
    failed_pins=(6, 7, 8),
)
PIN_DAYS = PIN.fact("days", days(3, 10), "A new PIN arrives by {} after the request.")
PIN.free_for("military")


@PIN
def reset_pin(policy: Policy, case: BankCase) -> Outcome:
    lockout = policy[LOCKOUT] if case["failed_pins"] >= policy[LOCKOUT_FROM] else 0
    fee = PIN.fee(policy, case, policy[PIN_FEE[case.product]] + lockout)
    return do(
        case.change("mail_pin", fee_cents=fee),
        case.in_days(policy[PIN_DAYS], "date by which it will arrive"),
    )


LIFT = Procedure(
    AREA,
    "lift_atm_limit",
    "a temporary lift of the ATM limit",
    wishes=(
        "I need to take out more cash than my daily limit allows.",
        "Can you raise my ATM limit for a few days?",
    ),
    details="amount",
    holds=CHECKING,
    tool="lift_atm_limit",
    guide="Tell the date on which the lift ends.",
    standing="""The amount is the daily limit asked for. Grant it, up to the account's daily ATM
    limit raised by the account's largest lift, and never more than the balance. A lift is counted
    from today.""",
    checks="opened_on issued_on lifted_on overdrafts risk_score pin_changed_on",
    usual={"amount": range(210_000, 290_000, 2000), "balance_cents": dollars_in(1500, 9000)},
)
LIFT.review_above("amount", money(5000, 9000, 250), "fraud")
LIFT.second_proof_above("amount", money(3000, 4500, 100))
ATM_LIMIT = LIFT.column("atm_limit", money(300, 1000, 20), "daily ATM limit")
LIFT_SHARE = LIFT.column("atm_lift", percent(25, 100, 5), "largest lift of the daily ATM limit")
LIFT_DAYS = LIFT.fact("days", days(1, 6), "A lift of the ATM limit lasts {}.")
PRIVATE_DAYS = LIFT.fact(
    "private_days",
    days(7, 21),
    "For a Private customer, a lift of the ATM limit lasts {} instead of the usual time.",
    tier="private",
)


@LIFT
def lift_atm_limit(policy: Policy, case: BankCase) -> Outcome:
    usual = policy[ATM_LIMIT[case.product]]
    most = usual + share(policy, usual, LIFT_SHARE[case.product])
    lasts = policy[PRIVATE_DAYS if case.customer["tier"] == "private" else LIFT_DAYS]
    return do(
        case.change(
            "lift_atm_limit", daily_limit_cents=min(case["amount"], most, case["balance_cents"])
        ),
        case.in_days(lasts, "date on which the lift ends"),
    )


TRAVEL = Procedure(
    AREA,
    "set_travel_notice",
    "a travel notice",
    wishes=(
        "I am going away and want my debit card to work there.",
        "Please note that I will be traveling.",
    ),
    details="trip_days destination",
    holds=CHECKING,
    tool="set_travel_notice",
    guide="Pass the days that the notice runs, and tell the date on which it ends.",
    standing="""A notice runs from today for the days of the trip and the days of grace. A domestic
    notice has no fee. One for a trip abroad costs the monitoring fee for each week or part of a
    week of the trip itself.""",
    checks="notices phone_changed_on email_unconfirmed virtual breached",
)
TRAVEL.product_bound(
    "most",
    "trip_days",
    "longest_trip",
    days(30, 120, 5),
    "longest trip that a travel notice covers",
)
TRAVEL.second_proof()
GRACE = TRAVEL.fact("grace_days", days(1, 7), "A travel notice has {} of grace after the trip.")
MONITORING = TRAVEL.fact(
    "weekly_fee",
    money(1, 5, 0.25),
    "The monitoring fee for a trip abroad is {} a week.",
    destination="international",
)
MONITORING_CAP = TRAVEL.fact(
    "fee_cap",
    money(2.1, 4.9, 0.2),
    "A student pays at most {} in all for a travel notice.",
    destination="international",
    student=True,
    trip_days=(29, 30),
)
TRAVEL.free_for("tier", destination="international")


@TRAVEL
def set_travel_notice(policy: Policy, case: BankCase) -> Outcome:
    trip, where = case["trip_days"], case["destination"]
    fee = -(-trip // 7) * policy[MONITORING] if where == "international" else 0
    fee = min(fee, policy[MONITORING_CAP]) if case["student"] else fee
    runs = trip + policy[GRACE]
    return do(
        case.change(
            "set_travel_notice",
            destination=where,
            days=runs,
            fee_cents=TRAVEL.fee(policy, case, fee),
        ),
        case.in_days(runs, "date on which the notice ends"),
    )
