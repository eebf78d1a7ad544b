"""Paying a bill, putting it off, disputing a charge, and credit for an outage."""

from datetime import date

from tautau.domains.generated.common.desk import days_after
from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.domains.generated.mobile.rulebook.desk import DESK, is_loyal, line_intent, teams
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Outcome, Write, do, refuse
from tautau.world.gold import Tell

PAYMENTS = Section(
    "Paying a bill",
    """The desk takes all that is owed on a line's bill, never a part. Any late fee and any
handling fee are added together, and charged as one amount beside the payment.""",
)
GRACE = PAYMENTS.limit(
    "pay.grace", days(2, 12), "A bill that is paid more than {} overdue carries a late fee."
)
LATE_PERCENT = PAYMENTS.fact(
    "pay.late_percent", percent(3, 9), "The late fee is {} of the amount owed."
)
LATE_LEAST = PAYMENTS.fact("pay.late_least", money(4, 9, 0.25), "A late fee is never less than {}.")
FIRST_LATE = PAYMENTS.fact(
    "pay.first_late",
    either(
        "A customer with no late payment in the last year is let off the late fee.",
        "The late fee is due even from a customer with no late payment in the last year.",
    ),
)
HANDLING = {
    method: PAYMENTS.row(
        f"pay.handling.{method}",
        money(low, low + 2.5, 0.25),
        f"A bill paid at this desk {words} carries a handling fee of {{}}.",
    )
    for method, words, low in (("card", "by card", 3.5), ("bank", "from a bank account", 0.5))
}
AUTOPAY = PAYMENTS.fact(
    "pay.autopay",
    either(
        "Customers who are enrolled in autopay pay no handling fee.",
        "The handling fee is due whether or not the customer is enrolled in autopay.",
    ),
)

EXTENSIONS = Section(
    "Payment extensions",
    """An extension moves a bill's due date later by the days that the customer asks for,
counted from the present due date. One that is too long is refused, and not shortened.""",
)
EXTENSION_TENURE = EXTENSIONS.limit(
    "extension.tenure",
    days(60, 180, 10),
    "A customer must have been with us for at least {} to get an extension.",
)
EXTENSION_OVERDUE = EXTENSIONS.limit(
    "extension.overdue", days(4, 15), "A bill that is more than {} overdue cannot be extended."
)
EXTENSION_GAP = EXTENSIONS.limit(
    "extension.gap", days(90, 240, 10), "A line gets no extension within {} of its last one."
)
EXTENSION_LATES = EXTENSIONS.limit(
    "extension.late_payments",
    count(3, 6),
    "A customer with {} or more late payments in the last year gets no extension.",
)
EXTENSION_MOST = EXTENSIONS.limit(
    "extension.most", days(10, 21), "An extension may be {} long at most."
)
EXTENSION_LOYAL = EXTENSIONS.limit(
    "extension.loyal_days", days(3, 10), "A loyal customer's extension may be longer still by {}."
)
EXTENSION_APPROVAL = EXTENSIONS.limit(
    "extension.approval",
    money(250, 480, 10),
    "Where more than {} is owed, hand the request for an extension to the collections team.",
)
EXTENSION_FEE = EXTENSIONS.fact(
    "extension.fee", money(0.2, 0.95, 0.05), "An extension costs {} for each day that it adds."
)

CHARGE_KINDS = {
    "premium_texts": "premium texts",
    "roaming": "roaming",
    "international_calls": "international calls",
    "app_purchases": "app purchases",
}
DISPUTES = Section(
    "Disputed charges",
    """A line's extra charges are listed on it, one of each kind at most. The window for a
dispute counts from the day of the charge. A dispute that is allowed earns a credit.""",
)
DISPUTE_WINDOW = {
    kind: DISPUTES.limit(
        f"dispute.window.{kind}",
        days(20, 95, 5),
        f"A charge for {words} can be disputed within {{}}.",
        in_table=True,
    )
    for kind, words in CHARGE_KINDS.items()
}
DISPUTE_SHARE = {
    kind: DISPUTES.row(
        f"dispute.share.{kind}",
        percent(35, 95, 5),
        f"The credit for a disputed charge for {words} is {{}} of it.",
    )
    for kind, words in CHARGE_KINDS.items()
}
DISPUTE_COUNT = DISPUTES.limit(
    "dispute.count",
    count(2, 5),
    "A customer who has had {} or more disputes in the last year is refused another.",
)
DISPUTE_APPROVAL = DISPUTES.limit(
    "dispute.approval", money(90, 200, 5), "A dispute over a charge of more than {} is handed off."
)
DISPUTE_TEAM = DISPUTES.fact(
    "dispute.team",
    teams("billing", "fraud", "supervisor"),
    "A dispute that is too large for this desk goes to {}.",
)
DISPUTE_SMALL = DISPUTES.limit(
    "dispute.small",
    money(6, 15, 0.5),
    "A disputed charge of {} or less is credited in full, whatever its kind.",
)

OUTAGE_CREDITS = Section(
    "Credit for an outage",
    """Credit is for an outage in the line's area that is over, and is given once. The outage's
length in days is its end date less its start date.""",
)
PLANNED_CREDIT = OUTAGE_CREDITS.fact(
    "outage_credit.planned",
    either(
        "Planned maintenance earns credit like any other outage.",
        "Planned maintenance earns no credit.",
    ),
)
CREDIT_LEAST = OUTAGE_CREDITS.limit(
    "outage_credit.least", days(2, 4), "An outage must have lasted at least {} to earn credit."
)
CREDIT_WINDOW = OUTAGE_CREDITS.limit(
    "outage_credit.window", days(14, 60), "Credit must be claimed within {} of the outage's end."
)
CREDIT_RATE = {
    kind: OUTAGE_CREDITS.row(
        f"outage_credit.rate.{kind}",
        money(low, low + 2, 0.05),
        f"A {kind} account is credited {{}} for each day of an outage.",
    )
    for kind, low in (("personal", 1.5), ("business", 3.75))
}
CREDIT_CAP = OUTAGE_CREDITS.fact(
    "outage_credit.cap", money(35, 60), "The credit for one outage is {} at most."
)


def pay_bill(policy: Policy, case: MobileCase) -> Outcome:
    owed, customer = case.bill["owed_cents"], case.customer
    if not owed:
        return refuse("nothing_owed")
    method = case.detail("payment_method")
    fee = 0 if customer["autopay"] and policy[AUTOPAY] else policy[HANDLING[method]]
    is_late = case.days_overdue and case.days_overdue > policy[GRACE]
    if is_late and (customer["late_payments_last_year"] or not policy[FIRST_LATE]):
        fee += max(DESK.share(policy, owed, LATE_PERCENT), policy[LATE_LEAST])
    arguments = {**case.on_line, "method": method, "payment_cents": owed, "fee_cents": fee}
    return do(Write("pay_bill", arguments, "receipt_id"))


def extend_due_date(policy: Policy, case: MobileCase) -> Outcome:
    bill, lates = case.bill, case.customer["late_payments_last_year"]
    if not bill["owed_cents"]:
        return refuse("nothing_owed")
    if case.days_since(case.customer["opened_on"]) < policy[EXTENSION_TENURE]:
        return refuse("account_too_new")
    if case.days_overdue and case.days_overdue > policy[EXTENSION_OVERDUE]:
        return refuse("bill_overdue")
    if case.line["extended_on"] and case.happened_within("extended_on", policy[EXTENSION_GAP]):
        return refuse("too_soon")
    if lates and lates >= policy[EXTENSION_LATES]:
        return refuse("poor_record")
    wanted = case.detail("extra_days")
    most = policy[EXTENSION_MOST] + (policy[EXTENSION_LOYAL] if is_loyal(policy, case) else 0)
    if wanted > most:
        return refuse("over_limit", Tell("number", most, "longest extension in days"))
    if bill["owed_cents"] > policy[EXTENSION_APPROVAL]:
        return DESK.hand_off(policy, case, "collections", "needs_approval")
    arguments = {**case.on_line, "days": wanted, "fee_cents": wanted * policy[EXTENSION_FEE]}
    return do(Write("extend_bill", arguments), days_after(bill["due_on"], wanted, "new due date"))


def dispute_charge(policy: Policy, case: MobileCase) -> Outcome:
    kind, earlier = case.detail("charge_kind"), case.customer["disputes_last_year"]
    charge = next((c for c in case.line["charges"].values() if c["kind"] == kind), None)
    if charge is None:
        return refuse("no_such_charge")
    if charge["credited_cents"]:
        return refuse("already_credited")
    window = policy[DISPUTE_WINDOW[kind]]
    if case.days_since(charge["charged_on"]) > window:
        return refuse("outside_window", Tell("number", window, "length of the window in days"))
    if earlier and earlier >= policy[DISPUTE_COUNT]:
        return refuse("too_many_disputes")
    amount = charge["amount_cents"]
    if amount > policy[DISPUTE_APPROVAL]:
        return DESK.hand_off(policy, case, policy[DISPUTE_TEAM], "needs_approval")
    if amount > policy[DISPUTE_SMALL]:
        amount = DESK.share(policy, amount, DISPUTE_SHARE[kind])
    arguments = {**case.on_line, "charge_id": charge["charge_id"], "credit_cents": amount}
    return do(Write("credit_charge", arguments))


def outage_credit(policy: Policy, case: MobileCase) -> Outcome:
    outage = case.outage
    if outage is None:
        return refuse("no_outage")
    if outage["ended_on"] is None:
        return refuse("not_over")
    if outage["credited_cents"]:
        return refuse("already_credited")
    if outage["kind"] == "planned" and not policy[PLANNED_CREDIT]:
        return refuse("planned_work")
    length = (date.fromisoformat(outage["ended_on"]) - date.fromisoformat(outage["began_on"])).days
    if length < policy[CREDIT_LEAST]:
        return refuse("too_short")
    window = policy[CREDIT_WINDOW]
    if case.days_since(outage["ended_on"]) > window:
        return refuse("outside_window", Tell("number", window, "length of the window in days"))
    credit = min(length * policy[CREDIT_RATE[case.customer["kind"]]], policy[CREDIT_CAP])
    return do(Write("credit_outage", {**case.on_line, "credit_cents": credit}))


_TELL_WINDOW = "If it is refused as `outside_window`, tell the window's length in days."
_CREDITED = {"already_credited": "it has been credited already"}
INTENTS = (
    line_intent(
        pay_bill,
        ("payment_method",),
        ("I'd like to pay my bill.", "I am calling to settle what I owe."),
        "Call `pay_bill` with the amount owed and the fees. Give the customer the receipt id. "
        "Paying does not restore a suspended line.",
        ("nothing_owed",),
    ),
    line_intent(
        extend_due_date,
        ("extra_days",),
        ("I need more time to pay my bill.", "Can you push back the due date on my bill?"),
        "Call `extend_bill` with the days and the fee, and tell the new due date. If it is refused "
        "as `over_limit`, tell the most days that this customer could have.",
        (
            *("nothing_owed", "account_too_new", "bill_overdue", "too_soon", "poor_record"),
            *("over_limit", "needs_approval"),
        ),
        {
            "bill_overdue": "the bill is too far overdue",
            "poor_record": "there have been too many late payments",
        },
    ),
    line_intent(
        dispute_charge,
        ("charge_kind",),
        ("There is a charge that I don't accept.", "I want to dispute something I was billed for."),
        f"Call `credit_charge` with the credit. {_TELL_WINDOW}",
        (
            *("no_such_charge", "already_credited", "outside_window", "too_many_disputes"),
            "needs_approval",
        ),
        {
            "no_such_charge": "the line has no charge of that kind",
            "too_many_disputes": "there have been too many disputes",
            **_CREDITED,
        },
    ),
    line_intent(
        outage_credit,
        (),
        ("I want compensation for your outage.", "Your network was down, and I'd like a credit."),
        f"Read `get_coverage`, and call `credit_outage` with the credit. {_TELL_WINDOW}",
        (
            "no_outage",
            "not_over",
            "already_credited",
            "planned_work",
            "too_short",
            "outside_window",
        ),
        {
            "no_outage": "no outage is on record for the area",
            "not_over": "the outage is still going on",
            "planned_work": "it was planned maintenance",
            "too_short": "the outage was too short",
            **_CREDITED,
        },
    ),
)
