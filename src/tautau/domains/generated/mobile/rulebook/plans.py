"""Plans, data allowances and top-ups."""

from datetime import date

from tautau.domains.generated.mobile.rulebook.case import MobileCase
from tautau.domains.generated.mobile.rulebook.desk import DESK, is_loyal, line_intent
from tautau.policy.facts import Policy, Section, count, days, either, money, one_of, percent
from tautau.policy.rules import Intent, Outcome, Write, do, refuse
from tautau.world.gold import Tell

NAMES = ("starter", "everyday", "plus", "max")  # from the lowest to the highest

PLANS = Section(
    "Plans and data",
    """From the lowest to the highest, the plans are Starter, Everyday, Plus and Max. The data
left on a line is its allowance, plus this cycle's top-ups and any data rolled over, less what
it has used, and never less than zero.""",
)
PRICE = {
    plan: PLANS.row(
        f"plans.price.{plan}",
        money(low, low + 12, 0.5),
        f"The list price of the {plan.title()} plan is {{}} a month.",
    )
    for plan, low in zip(NAMES, (15, 31, 47, 66), strict=True)
}
ALLOWANCE = {
    plan: PLANS.row(
        f"plans.allowance.{plan}",
        count(*bounds),
        f"The {plan.title()} plan has an allowance of {{}} GB a cycle.",
    )
    for plan, bounds in zip(NAMES, ((4, 9), (12, 22), (25, 39), (80, 150, 5)), strict=True)
}
BUSINESS_DATA = PLANS.fact(
    "plans.business_data",
    count(2, 10),
    "On a business account each line's allowance is {} GB larger than its plan's.",
)
ROLLOVER = PLANS.fact(
    "plans.rollover",
    count(2, 9),
    "Data left unused in the last cycle rolls over into this one, up to {} GB.",
)
STARTER_ROLLOVER = PLANS.fact(
    "plans.starter_rollover",
    either("Data rolls over on the Starter plan too.", "No data rolls over on the Starter plan."),
)

CHANGES = Section(
    "Changing plan",
    """An upgrade is a move to a higher plan, and starts today. It is charged for the rest of
the cycle: the difference between the two list prices, times the days left, divided by the days
in a month. The days left are the cycle's end date less today's. A downgrade is a move to a
lower plan, and nothing is refunded for it.""",
)
CHANGE_GAP = CHANGES.limit(
    "change.gap",
    days(20, 75, 5),
    "A plan cannot be changed within {} of the line's last change of plan.",
)
UPGRADE_OVERDUE = CHANGES.fact(
    "change.upgrade_overdue",
    either(
        "A line with an overdue bill may not upgrade, though it may downgrade.",
        "An overdue bill does not stand in the way of any change of plan.",
    ),
)
MONTH = CHANGES.fact(
    "change.month_length",
    one_of(
        thirty="thirty days, whatever the cycle",
        actual="the cycle's end date less its start date",
    ),
    "In pricing an upgrade, the length of a month is {}.",
)
DOWNGRADE_CONTRACT = CHANGES.limit(
    "change.contract_months",
    count(2, 9),
    "A line cannot downgrade while more than {} months are left on its contract.",
)
DOWNGRADE_STEPS = CHANGES.fact(
    "change.downgrade_steps",
    either(
        "A downgrade may go only to the next plan down.",
        "A downgrade may skip any number of plans.",
    ),
)
DOWNGRADE_FEE = CHANGES.fact(
    "change.downgrade_fee", money(5, 24, 0.5), "A downgrade carries a fee of {}."
)
DOWNGRADE_LOYAL = CHANGES.fact(
    "change.downgrade_loyal",
    either("Loyal customers pay no downgrade fee.", "Loyal customers pay the downgrade fee too."),
)
DOWNGRADE_START = CHANGES.fact(
    "change.downgrade_start",
    one_of(today="on the day that it is asked for", next_cycle="with the next cycle"),
    "A downgrade starts {}.",
)

TOP_UPS = Section(
    "Data top-ups",
    "A top-up is a whole number of gigabytes for the current cycle, at the plan's price for each.",
)
TOP_UP_PRICE = {
    plan: TOP_UPS.row(
        f"top_up.price.{plan}",
        money(low, low + 2.4, 0.05),
        f"On the {plan.title()} plan a top-up costs {{}} for each GB.",
    )
    for plan, low in zip(NAMES, (6, 4.5, 3, 1.5), strict=True)
}
TOP_UP_OVERDUE = TOP_UPS.limit(
    "top_up.overdue", days(3, 20), "No top-up is sold once the bill is more than {} overdue."
)
TOP_UP_MOST = TOP_UPS.limit(
    "top_up.most",
    count(16, 30),
    "A line's top-ups in one cycle, this one included, may come to {} GB at most.",
)
BULK_FROM = TOP_UPS.limit(
    "top_up.bulk_from", count(6, 10), "A single top-up of {} GB or more earns the bulk discount."
)
BULK_DISCOUNT = TOP_UPS.fact(
    "top_up.bulk_discount", percent(7, 29), "The bulk discount is {} of the top-up's whole price."
)
TOP_UP_PROOF = TOP_UPS.limit(
    "top_up.second_proof",
    count(11, 14),
    "A single top-up of more than {} GB needs the second proof of identity.",
)


def plan_question(policy: Policy, case: MobileCase) -> Outcome:
    topic, plan = case.detail("topic"), case.detail("plan")
    if topic == "price":
        return do(None, Tell("money", policy[PRICE[plan]], "monthly price"))
    return do(None, Tell("number", policy[ALLOWANCE[plan]], "allowance in GB"))


def data_balance(policy: Policy, case: MobileCase) -> Outcome:
    line = case.line
    total = policy[ALLOWANCE[line["plan"]]] + line["topped_up_gb"]
    if case.is_business:
        total += policy[BUSINESS_DATA]
    if line["unused_last_cycle_gb"] and (line["plan"] != "starter" or policy[STARTER_ROLLOVER]):
        total += min(line["unused_last_cycle_gb"], policy[ROLLOVER])
    return do(
        None,
        Tell("number", max(0, total - line["used_gb"]), "data left in GB"),
        Tell("date", line["cycle_ends_on"], "end date of the cycle"),
    )


def change_plan(policy: Policy, case: MobileCase) -> Outcome:
    line, plan = case.line, case.detail("plan")
    steps = NAMES.index(plan) - NAMES.index(line["plan"])
    if not case.is_active:
        return refuse("line_suspended")
    if not steps:
        return refuse("same_plan")
    if line["plan_changed_on"] and case.happened_within("plan_changed_on", policy[CHANGE_GAP]):
        return refuse("too_soon")
    if steps > 0:
        if case.days_overdue and policy[UPGRADE_OVERDUE]:
            return refuse("bill_overdue")
        starts, charge = "today", _upgrade_charge(policy, case, plan)
    else:
        if case.in_contract and line["contract_months_left"] > policy[DOWNGRADE_CONTRACT]:
            return refuse("in_contract")
        if steps < -1 and policy[DOWNGRADE_STEPS]:
            return refuse("too_far_down")
        free = is_loyal(policy, case) and policy[DOWNGRADE_LOYAL]
        starts, charge = policy[DOWNGRADE_START], 0 if free else policy[DOWNGRADE_FEE]
    arguments = {**case.on_line, "plan": plan, "starts": starts, "charge_cents": charge}
    price = Tell("money", policy[PRICE[plan]], "monthly price of the new plan")
    return do(Write("change_plan", arguments), price)


def _upgrade_charge(policy: Policy, case: MobileCase, plan: str) -> int:
    start, end = (date.fromisoformat(case.line[f]) for f in ("cycle_started_on", "cycle_ends_on"))
    month = 30 if policy[MONTH] == "thirty" else (end - start).days
    difference = policy[PRICE[plan]] - policy[PRICE[case.line["plan"]]]
    return DESK.divide(policy, difference * (end - case.today).days, month)


def top_up(policy: Policy, case: MobileCase) -> Outcome:
    gigabytes = case.detail("gigabytes")
    if not case.is_active:
        return refuse("line_suspended")
    if case.days_overdue and case.days_overdue > policy[TOP_UP_OVERDUE]:
        return refuse("bill_overdue")
    if case.line["topped_up_gb"] + gigabytes > policy[TOP_UP_MOST]:
        return refuse("over_limit", Tell("number", policy[TOP_UP_MOST], "limit in GB for a cycle"))
    if gigabytes > policy[TOP_UP_PROOF] and DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    price = gigabytes * policy[TOP_UP_PRICE[case.line["plan"]]]
    if gigabytes >= policy[BULK_FROM]:
        price -= DESK.share(policy, price, BULK_DISCOUNT)
    return do(Write("add_data", {**case.on_line, "gigabytes": gigabytes, "charge_cents": price}))


INTENTS = (
    Intent(
        "plan_question",
        plan_question,
        ("topic", "plan"),
        ("I have a question about one of your plans.", "I am comparing carriers, and need a fact."),
        "Anyone may ask: no account and no proof are needed. Tell the plan's list price, or its "
        "own allowance in GB. Nothing is written but the wrap-up, as `completed`.",
        {},
    ),
    line_intent(
        data_balance,
        (),
        ("How much data do I have left?", "I want to know what remains of my data."),
        "Tell the data left, in GB, and the cycle's end date. Nothing is written but the wrap-up.",
    ),
    line_intent(
        change_plan,
        ("plan",),
        ("I'd like to change my plan.", "Please move my line to a different plan."),
        "Call `change_plan` with when it starts and any charge. Tell the new plan's list price.",
        ("line_suspended", "same_plan", "too_soon", "bill_overdue", "in_contract", "too_far_down"),
        {
            "same_plan": "the line is on that plan already",
            "in_contract": "too much of the contract is left for a downgrade",
            "too_far_down": "the downgrade skips a plan",
        },
    ),
    line_intent(
        top_up,
        ("gigabytes",),
        ("I'd like to buy some extra data.", "Please top up the data on my line."),
        "Call `add_data` with the price. If it is refused as `over_limit`, tell the limit in GB.",
        ("line_suspended", "bill_overdue", "over_limit", "second_proof_failed"),
    ),
)
