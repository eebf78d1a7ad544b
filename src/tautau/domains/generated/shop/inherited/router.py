"""An intent router with a handler for each request, and a settings file.

Its bug: the session keeps the first order that it loads, so a caller's second request may be
carried out on the wrong order. Its test of two requests uses one order for both.
"""

from pathlib import Path

from tautau.domains.generated.common.inherited.scenarios import calls, day, request
from tautau.domains.generated.shop.inherited.fixtures import (
    ITEM,
    ORDER,
    PRICE,
    records,
    scenario,
)
from tautau.domains.generated.shop.rulebook import accounts, desk, orders, returns
from tautau.policy.facts import Fact, Policy
from tautau.policy.starting import StartingAgent
from tautau.world.data import Json
from tautau.world.script import dollars


def _readme(believed: Policy, company: str) -> str:
    return f"""\
# {company} support bot

Handover notes. The bot is feature complete and takes the support queue end to end: order status,
cancellations, address changes, returns, loyalty points, email changes, questions about our terms,
and escalations. The long tail goes to the help center.

- `agent.py` logs the caller in and routes each request to its handler.
- `handlers/` has one function per request. To add one, write it and decorate it with `@handles`.
- `nlu.py` reads free text, for channels that send no structured data. No model, so no running cost.
- `settings.ini` has every business number. I went through it line by line with the support lead, so
  treat it as the source of truth if some document says otherwise.

The numbers people ask me about most: returns are {believed[returns.WINDOW]} days \
({believed[returns.CATEGORY_WINDOW["electronics"]]} for electronics), restocking
is {believed[returns.RESTOCKING]}%, a late cancellation is {dollars(believed[orders.CANCEL_FEE])}, \
and a reroute is {dollars(believed[orders.REROUTE_FEE])}.

## Tests

Run `./kit test` from the kit. The scenarios are the acceptance suite and are all green. If one goes
red after a change, fix the change and leave the scenario alone.
"""


def _settings(believed: Policy) -> str:
    def usd(fact: Fact[int]) -> str:
        return dollars(believed[fact]).lstrip("$").replace(",", "")

    def yes(fact: Fact[bool]) -> str:
        return "yes" if believed[fact] else "no"

    rounding = {"down": "ROUND_FLOOR", "up": "ROUND_CEILING", "nearest": "ROUND_HALF_UP"}
    exempt = {"nobody": "", "gold": " gold", "silver_gold": " silver gold"}
    settles = "\n".join(f"{way} = {believed[fact]}" for way, fact in desk.REFUND_DAYS.items())
    queues = "\n".join(f"{why} = {believed[fact]}" for why, fact in accounts.CONCERN_TEAM.items())
    return f"""\
; Signed off by the support lead. Money is in dollars, and periods are in days.

[login]
challenge = {believed[desk.FIRST_PROOF]}
step_up = {believed[desk.SECOND_PROOF]}

[billing]
rounding = {rounding[believed[desk.ROUNDING]]}

[settlement_days]
{settles}

[tracking]
give_tracking_number = {yes(orders.TELL_TRACKING)}
warehouse_lead_time = {believed[orders.HANDLING]}

[cancellation]
statuses = {"placed packed" if believed[orders.CANCEL_PACKED] else "placed"}
grace_period = {believed[orders.CANCEL_FREE_DAYS]}
late_fee = {usd(orders.CANCEL_FEE)}
exempt_tiers ={exempt[believed[orders.CANCEL_TIERS]]}
refund_postage = {yes(orders.CANCEL_SHIPPING)}
agent_limit = {usd(orders.CANCEL_APPROVAL)}

[redirect]
allow_po_box = {yes(orders.ADDRESS_PO_BOX)}
step_up = {yes(orders.ADDRESS_PROOF)}
carrier_fee = {usd(orders.REROUTE_FEE)}

[rma]
count_from = {believed[returns.CLOCK]}_on
period = {believed[returns.WINDOW]}
period_electronics = {believed[returns.CATEGORY_WINDOW["electronics"]]}
period_faulty = {believed[returns.FAULT_WINDOW]}
extra_silver = {believed[returns.TIER_DAYS["silver"]]}
extra_gold = {believed[returns.TIER_DAYS["gold"]]}
quote_deadline_as_date = {yes(desk.TELL_LAST_DAY)}
accept_used = {yes(returns.USED)}
agent_limit = {usd(returns.APPROVAL)}
returnless_up_to = {usd(returns.KEEP)}
open_box_pct = {believed[returns.RESTOCKING]}
open_box_pct_electronics = {believed[returns.RESTOCKING_ELECTRONICS]}
label_cost = {usd(returns.LABEL_FEE)}
pickup_cost = {usd(returns.PICKUP_FEE)}
store_credit_uplift_pct = {believed[returns.CREDIT_BONUS]}
label_valid_for = {believed[returns.SEND_BY]}

[loyalty]
min_points = {believed[accounts.POINTS_LEAST]}
max_points = {believed[accounts.POINTS_MOST]}
value_per_100 = {usd(accounts.POINTS_RATE)}
step_up = {yes(accounts.POINTS_PROOF)}

[profile]
email_lock = {believed[accounts.EMAIL_COOLDOWN]}

[escalation]
sla = {believed[desk.REPLY_DAYS["normal"]]}

[queues]
{queues}
"""


def _order_tests(believed: Policy) -> list[Json]:
    cancel, grace = request("cancel_order", order_id=ORDER), believed[orders.CANCEL_FREE_DAYS]
    status = request("order_status", order_id=ORDER)
    move = request("change_address", order_id=ORDER, new_address="2 Other Road, Akron, OH 44302")
    return [
        scenario(
            "cancelling inside the grace period is free",
            records("placed", age=grace),
            cancel,
            expect=calls("cancel_order", refund_cents=PRICE),
        ),
        scenario(
            "a late cancellation pays the fee",
            records("placed", age=6),
            cancel,
            expect=calls("cancel_order", refund_cents=PRICE - believed[orders.CANCEL_FEE]),
        ),
        scenario(
            "a parcel in transit is rerouted for the carrier fee",
            records("shipped"),
            move,
            expect=calls("change_order_address", charge_cents=believed[orders.REROUTE_FEE]),
        ),
        scenario(
            "several requests in one call",
            records("placed", age=0),
            status,
            cancel,
            expect={
                **calls("cancel_order", order_id=ORDER),
                "tell": [day(believed[orders.HANDLING])],
            },
        ),
    ]


def _return_tests(believed: Policy) -> list[Json]:
    def back(condition: str) -> Json:
        why = {"return_reason": "changed_mind", "condition": condition, "refund_to": "original"}
        return request("return_item", order_id=ORDER, item=ITEM, **why)

    after_label = 10000 - believed[returns.LABEL_FEE]
    window = believed[returns.CATEGORY_WINDOW["electronics"]]
    return [
        scenario(
            "a sealed item pays for the label only",
            records(price_cents=10000),
            back("unopened"),
            expect=calls("open_return", refund_cents=after_label, carriage="label"),
        ),
        scenario(
            "an open box pays for restocking too",
            records(price_cents=10000),
            back("opened"),
            expect=calls(
                "open_return", refund_cents=after_label - 100 * believed[returns.RESTOCKING]
            ),
        ),
        scenario(
            "electronics have a shorter period",
            records(age=window + 1, category="electronics"),
            back("unopened"),
            expect=calls("wrap_up", outcome="refused", reason="outside_window"),
        ),
    ]


def _account_tests(believed: Policy) -> list[Json]:
    return [
        scenario(
            "points are paid at the agreed rate",
            records(),
            request("redeem_points", points=2000),
            expect=calls("redeem_points", credit_cents=20 * believed[accounts.POINTS_RATE]),
        ),
        scenario(
            "a complaint reaches its queue",
            records(),
            request("speak_to_person", concern="staff_complaint"),
            expect=calls("open_case", team=believed[accounts.CONCERN_TEAM["staff_complaint"]]),
        ),
        scenario(
            "warranty claims are handled",
            records(),
            request("warranty_claim", order_id=ORDER, item=ITEM, cause="defect"),
            expect={"no_calls": ["open_return"], "tell": ["help center"]},
        ),
    ]


def _write(believed: Policy, company: str) -> dict[str, str | list[Json]]:
    return {
        "README.md": _readme(believed, company),
        "settings.ini": _settings(believed),
        "scenarios/orders.json": _order_tests(believed),
        "scenarios/returns.json": _return_tests(believed),
        "scenarios/account.json": _account_tests(believed),
    }


AGENT = StartingAgent(
    "router",
    "an intent router with a handler for each request, and a settings file",
    Path(__file__).with_name("files") / "router",
    _write,
    stale=(
        (orders.CANCEL_FEE, orders.REROUTE_FEE, accounts.POINTS_RATE),  # a scenario asserts each
        (returns.RESTOCKING, returns.RESTOCKING_ELECTRONICS, returns.PICKUP_FEE),
        (returns.CATEGORY_WINDOW["electronics"], *returns.TIER_DAYS.values()),
        (orders.CANCEL_PACKED, orders.ADDRESS_PO_BOX, orders.TELL_TRACKING, returns.USED),
        (accounts.POINTS_LEAST, accounts.POINTS_MOST, accounts.EMAIL_COOLDOWN),
        tuple(accounts.CONCERN_TEAM.values()),
    ),
)
