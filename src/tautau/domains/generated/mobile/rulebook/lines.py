"""A line's life: suspending and restoring it, its SIM, its handset's lock, and closing it."""

from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.domains.generated.mobile.rulebook.desk import DESK, is_loyal, line_intent, teams
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Outcome, Write, do, refuse
from tautau.world.gold import Tell

SUSPENSIONS = Section(
    "Suspending a line",
    """A line is suspended free of charge when its phone is lost or stolen, whatever is owed on
it. A stolen handset is always blocked as well. A customer who will be away may instead put the
line on hold for whole months, paid in advance; that never blocks the handset.""",
)
LOST_BLOCK = SUSPENSIONS.fact(
    "suspend.block_lost",
    either("A lost handset is blocked too.", "A handset that is only lost is not blocked."),
)
LOST_PROOF = SUSPENSIONS.fact(
    "suspend.second_proof",
    either(
        "Suspending a line for a lost or stolen phone needs the second proof of identity.",
        "The first proof of identity is enough to suspend a line for a lost or stolen phone.",
    ),
)
HOLD_OVERDUE = SUSPENSIONS.fact(
    "hold.overdue",
    either(
        "A line with an overdue bill cannot be put on hold.",
        "A line can be put on hold even with an overdue bill.",
    ),
)
HOLD_GAP = SUSPENSIONS.limit(
    "hold.gap",
    days(120, 360, 10),
    "A line cannot go on hold within {} of the end of its last hold.",
)
HOLD_MOST = SUSPENSIONS.limit("hold.most", count(4, 9), "A hold may last {} months at most.")
HOLD_FEE = {
    True: SUSPENSIONS.fact(
        "hold.fee_in_contract",
        money(9, 16, 0.5),
        "A hold costs {} a month for a line with months left on its contract.",
    ),
    False: SUSPENSIONS.fact(
        "hold.fee", money(3, 8, 0.25), "A hold costs {} a month for a line that is out of contract."
    ),
}

RESTORING = Section(
    "Restoring a line",
    """A line that was suspended for a lost or stolen phone is restored free, on the second
proof of identity. One on hold is restored free, with nothing refunded. One that was suspended
as unpaid is restored on a payment toward its bill and a reconnection fee, with no late fee or
handling fee.""",
    governs=("restore_line",),
)
FRAUD_TEAM = RESTORING.fact(
    "restore.fraud_team",
    teams("fraud", "security", "supervisor"),
    "A request to restore a line that was suspended for fraud goes to {}, as an urgent case.",
)
RESTORE_WINDOW = RESTORING.limit(
    "restore.window",
    days(30, 90, 5),
    "A line that has been suspended as unpaid for more than {} is handed to the collections team.",
)
RESTORE_SHARE = RESTORING.fact(
    "restore.share",
    percent(40, 90, 5),
    "The payment that restores an unpaid line is {} of the amount owed.",
)
RESTORE_IN_FULL = RESTORING.limit(
    "restore.in_full",
    count(3, 6),
    "A customer with {} or more late payments in the last year must pay all that is owed to have "
    "an unpaid line restored.",
)
RECONNECTION = RESTORING.fact("restore.fee", money(10, 35, 0.5), "The reconnection fee is {}.")
RECONNECTION_LOYAL = RESTORING.fact(
    "restore.loyal",
    either(
        "Loyal customers pay no reconnection fee.", "Loyal customers pay the reconnection fee too."
    ),
)

SIMS = Section(
    "Replacing a SIM",
    """A customer who asks for a new SIM must always give the second proof of identity. An eSIM
is ready at once. For a SIM card, tell the customer the date by which it will arrive.""",
    governs=("replace_sim",),
)
SIM_SUSPENDED = SIMS.fact(
    "sim.suspended",
    either(
        "Of suspended lines, only one whose phone was lost or stolen can have a new SIM.",
        "No suspended line can have a new SIM, even if its phone was lost or stolen.",
    ),
)
SIM_GAP = SIMS.limit(
    "sim.gap",
    days(14, 60),
    "A request for a new SIM within {} of the line's last one goes to the fraud team, as an urgent "
    "case.",
)
SIM_FEE = {
    kind: SIMS.row(f"sim.fee.{kind}", money(low, low + 7, 0.5), f"A new {words} costs {{}}.")
    for kind, words, low in (("card", "SIM card", 9), ("esim", "eSIM", 1.5))
}
SIM_INSURED = SIMS.fact(
    "sim.insured",
    either(
        "A new SIM is free for a line whose handset is insured.",
        "Handset insurance does not cover the cost of a new SIM.",
    ),
)
SIM_DAYS = SIMS.fact(
    "sim.delivery", days(2, 9), "A SIM card arrives by {} after the day that it is ordered."
)

UNLOCKING = Section(
    "Unlocking a handset",
    """Unlocking lets a handset work on other networks. It is never done while the line is
suspended. Tell the customer the date by which it will be done.""",
)
UNLOCK_OWED = UNLOCKING.limit(
    "unlock.owed",
    money(20, 90, 5),
    "A handset cannot be unlocked while more than {} is owed on the handset itself.",
)
UNLOCK_AFTER = UNLOCKING.limit(
    "unlock.after",
    days(40, 180, 5),
    "A handset can be unlocked only from {} after the line was activated.",
)
UNLOCK_FEE = UNLOCKING.fact(
    "unlock.fee",
    money(12, 40),
    "Unlocking costs {} for a line with months left on its contract, and is otherwise free.",
)
UNLOCK_DAYS = UNLOCKING.fact(
    "unlock.days", days(1, 8), "An unlock is done by {} after the day of the request."
)

CLOSING = Section(
    "Closing a line",
    """Closing a line always needs the second proof of identity. The closing charge is whatever
is still owed on the handset, plus any termination fee; the bill is settled separately. Tell
the customer the date on which service ends.""",
    governs=("close_line",),
)
CLOSE_OVERDUE = CLOSING.fact(
    "close.overdue",
    either(
        "A line with an overdue bill cannot be closed.",
        "A line can be closed even with an overdue bill.",
    ),
)
CLOSE_RETENTION = CLOSING.fact(
    "close.retention",
    either(
        "A loyal customer's request to close a line is handed to the retention team.",
        "This desk closes loyal customers' lines like any others.",
    ),
)
COOLING_OFF = CLOSING.limit(
    "close.cooling_off",
    days(10, 35),
    "There is no termination fee within {} of the line's activation.",
)
TERMINATION = CLOSING.fact(
    "close.fee", money(8, 19, 0.5), "The termination fee is {} for each month left on the contract."
)
TERMINATION_CAP = CLOSING.fact(
    "close.cap", money(120, 180, 5), "The termination fee is {} at most."
)
NOTICE = CLOSING.fact(
    "close.notice", days(3, 30), "Service ends {} after the day of the request to close the line."
)


def suspend_line(policy: Policy, case: MobileCase) -> Outcome:
    if not case.is_active:
        return refuse("line_suspended")
    loss = case.detail("loss")
    if policy[LOST_PROOF] and DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    block = loss == "stolen" or policy[LOST_BLOCK]
    return do(Write("suspend_line", {**case.on_line, "reason": loss, "block_handset": block}))


def hold_line(policy: Policy, case: MobileCase) -> Outcome:
    if not case.is_active:
        return refuse("line_suspended")
    if case.days_overdue and policy[HOLD_OVERDUE]:
        return refuse("bill_overdue")
    if case.line["hold_ended_on"] and case.happened_within("hold_ended_on", policy[HOLD_GAP]):
        return refuse("too_soon")
    months = case.detail("months")
    if months > policy[HOLD_MOST]:
        return refuse("over_limit", Tell("number", policy[HOLD_MOST], "longest hold in months"))
    fee = months * policy[HOLD_FEE[case.in_contract]]
    return do(Write("hold_line", {**case.on_line, "months": months, "fee_cents": fee}))


def restore_line(policy: Policy, case: MobileCase) -> Outcome:
    cause, payment, fee = case.line["suspended_for"], 0, 0
    if case.is_active:
        return refuse("not_suspended")
    if cause == "fraud":
        return DESK.hand_off(policy, case, policy[FRAUD_TEAM], "suspected_fraud", urgent=True)
    if cause == "unpaid":
        if not case.happened_within("suspended_on", policy[RESTORE_WINDOW]):
            return DESK.hand_off(policy, case, "collections", "suspended_too_long")
        payment, lates = case.bill["owed_cents"], case.customer["late_payments_last_year"]
        if not lates or lates < policy[RESTORE_IN_FULL]:
            payment = DESK.share(policy, payment, RESTORE_SHARE)
        fee = 0 if is_loyal(policy, case) and policy[RECONNECTION_LOYAL] else policy[RECONNECTION]
    elif cause != "hold" and DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    return do(Write("restore_line", {**case.on_line, "payment_cents": payment, "fee_cents": fee}))


def replace_sim(policy: Policy, case: MobileCase) -> Outcome:
    line = case.line
    gone = line["suspended_for"] in ("lost", "stolen")
    if not case.is_active and not (gone and policy[SIM_SUSPENDED]):
        return refuse("line_suspended")
    if line["sim_replaced_on"] and case.happened_within("sim_replaced_on", policy[SIM_GAP]):
        return DESK.hand_off(policy, case, "fraud", "suspected_fraud", urgent=True)
    kind = case.detail("sim_kind")
    if DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    free = line["handset"]["insured"] and policy[SIM_INSURED]
    return new_sim(policy, case, kind, 0 if free else policy[SIM_FEE[kind]])


def new_sim(policy: Policy, case: MobileCase, kind: str, fee: int) -> Outcome:
    write = Write("order_sim", {**case.on_line, "kind": kind, "fee_cents": fee})
    if kind == "esim":
        return do(write)
    return do(write, case.in_days(policy[SIM_DAYS], "date by which the SIM card will arrive"))


def unlock_handset(policy: Policy, case: MobileCase) -> Outcome:
    line = case.line
    if not line["handset"]["locked"]:
        return refuse("not_locked")
    if not case.is_active:
        return refuse("line_suspended")
    if line["handset_owed_cents"] and line["handset_owed_cents"] > policy[UNLOCK_OWED]:
        return refuse("handset_unpaid", Tell("money", line["handset_owed_cents"], "amount owed"))
    if (wait := policy[UNLOCK_AFTER] - case.days_since(line["activated_on"])) > 0:
        return refuse("line_too_new", case.in_days(wait, "first day on which it can be unlocked"))
    fee = policy[UNLOCK_FEE] if case.in_contract else 0
    done = case.in_days(policy[UNLOCK_DAYS], "date by which it will be unlocked")
    return do(Write("unlock_handset", {**case.on_line, "fee_cents": fee}), done)


def close_line(policy: Policy, case: MobileCase) -> Outcome:
    line = case.line
    if case.days_overdue and policy[CLOSE_OVERDUE]:
        return refuse("bill_overdue")
    if is_loyal(policy, case) and policy[CLOSE_RETENTION]:
        return DESK.hand_off(policy, case, "retention", "loyal_customer")
    if DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    charge = line["handset_owed_cents"]
    if case.in_contract and not case.happened_within("activated_on", policy[COOLING_OFF]):
        charge += min(line["contract_months_left"] * policy[TERMINATION], policy[TERMINATION_CAP])
    ends = case.in_days(policy[NOTICE], "date on which service ends")
    arguments = {**case.on_line, "ends_on": ends.value, "charge_cents": charge}
    return do(Write("close_line", arguments), ends)


TOO_LONG = {"suspended_too_long": "the line has been suspended as unpaid for too long"}
INTENTS = (
    line_intent(
        suspend_line,
        ("loss",),
        ("My phone is gone, so please suspend the line.", "I no longer have my phone. Cut it off."),
        "Call `suspend_line` with the reason, and whether the handset is blocked.",
        ("line_suspended", "second_proof_failed"),
    ),
    line_intent(
        hold_line,
        ("months",),
        ("I'd like to put my line on hold while I am away.", "Can I pause my line for a while?"),
        "Call `hold_line` with the months and the whole fee. If it is refused as `over_limit`, "
        "tell the most months that a hold may last.",
        ("line_suspended", "bill_overdue", "too_soon", "over_limit"),
    ),
    line_intent(
        restore_line,
        (),
        ("Please restore my suspended line.", "I want my line switched back on."),
        "Call `restore_line` with any payment and fee. Nothing need be done on the phone.",
        ("not_suspended", "suspected_fraud", "suspended_too_long", "second_proof_failed"),
        {"not_suspended": "the line is not suspended", **TOO_LONG},
    ),
    line_intent(
        replace_sim,
        ("sim_kind",),
        ("I need a new SIM for my line.", "Please issue a replacement SIM."),
        "Call `order_sim` with the kind that the customer wants, and the fee.",
        ("line_suspended", "suspected_fraud", "second_proof_failed"),
    ),
    line_intent(
        unlock_handset,
        (),
        ("I'd like my handset unlocked.", "Please free my phone for use on other networks."),
        "Call `unlock_handset` with any fee. For `handset_unpaid`, tell the amount owed on the "
        "handset. For `line_too_new`, tell the first date on which it could be unlocked.",
        ("not_locked", "line_suspended", "handset_unpaid", "line_too_new"),
        {
            "not_locked": "the handset is not locked",
            "handset_unpaid": "too much is owed on the handset",
            "line_too_new": "the line was activated too recently",
        },
    ),
    line_intent(
        close_line,
        (),
        ("I want to close one of my lines for good.", "Please cancel my line."),
        "Call `close_line` with the date on which service ends, and the closing charge.",
        ("bill_overdue", "loyal_customer", "second_proof_failed"),
        {"loyal_customer": "a loyal customer's request is one for the retention team"},
    ),
)
