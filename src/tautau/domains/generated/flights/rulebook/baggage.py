"""Checked bags, special items, and bags that came late."""

from tautau.domains.generated.common.desk import Record
from tautau.domains.generated.flights.rulebook.case import CABINS, TIERS, FlightCase
from tautau.domains.generated.flights.rulebook.desk import (
    hand_off,
    pay_back,
    share,
    too_late,
    trip_intent,
)
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Intent, Outcome, Write, do, refuse
from tautau.world.gold import Tell

BAGS = Section(
    "Checked bags",
    """A party pools its free bags, and every bag beyond the pool is a paid bag. As many paid bags
as there are travelers are at the first rate, and any others at the further rate. To add bags to a
reservation, price all its bags with the new ones, and take off today's price of those that it
already has. Add all the bags asked for, or none.""",
)
_FEWEST_FREE = ((0, 0, 1), (0, 1, 2), (1, 2, 3))
FREE_BAGS = {
    (tier, cabin): BAGS.row(
        f"bags.free.{tier}.{cabin}",
        count(fewest, fewest + 1),
        f"Free bags for each traveler, at the {tier.title()} tier in {cabin.title()}: {{}}.",
    )
    for tier, row in zip(TIERS, _FEWEST_FREE, strict=True)
    for cabin, fewest in zip(CABINS, row, strict=True)
}
COMPANIONS = BAGS.fact(
    "bags.companions",
    either(
        "Everyone in a party gets the free bags of the member's tier.",
        "Only one traveler gets the free bags of the member's tier; the others get those of Blue.",
    ),
)
FIRST_BAG = BAGS.fact("bags.first_rate", money(20, 40), "The first rate for a paid bag is {}.")
FURTHER_BAG = BAGS.fact(
    "bags.further_rate", money(45, 80), "The further rate for a paid bag is {}."
)
ABROAD = BAGS.fact(
    "bags.international", money(10, 30), "On an international trip each paid bag costs {} more."
)
MOST_BAGS = BAGS.limit(
    "bags.maximum", count(5, 7), "A reservation may have at most {} bags for each traveler."
)
LATE_DAYS = BAGS.limit(
    "bags.late_days",
    days(1, 5),
    "Bags are added late when they go on an existing reservation whose trip is {} away or less.",
)
LATE_FEE = BAGS.fact(
    "bags.late_fee",
    money(8, 20),
    "Adding bags late costs {} more, once for the request, even if the bags are free.",
)


def too_many_bags(policy: Policy, bags: int, travelers: int) -> bool:
    return bags > 0 and bags > policy[MOST_BAGS] * travelers


def bag_price(policy: Policy, tier: str, trip: Record, bags: int) -> int:
    if not bags:
        return 0
    travelers, cabin = trip["travelers"], trip["cabin"]
    free = policy[FREE_BAGS[tier, cabin]]
    if travelers > 1:
        others = tier if tier == "blue" or policy[COMPANIONS] else "blue"
        free += (travelers - 1) * policy[FREE_BAGS[others, cabin]]
    paid = max(0, bags - free)
    first: int = min(paid, travelers)
    cents = first and first * policy[FIRST_BAG]
    if paid > first:
        cents += (paid - first) * policy[FURTHER_BAG]
    return cents + (paid * policy[ABROAD] if paid and trip["international"] else 0)


def add_bags(policy: Policy, case: FlightCase) -> Outcome:
    trip, more = case.trip, case.detail("bags")
    had = trip["bags"]
    if too_many_bags(policy, had + more, trip["travelers"]):
        return refuse("too_many_bags")
    cents = bag_price(policy, case.tier, trip, had + more) - bag_price(policy, case.tier, trip, had)
    if case.days_to_go <= policy[LATE_DAYS]:
        cents += policy[LATE_FEE]
    return do(Write("add_bags", {**case.booking, "bags": more, "card_charge_cents": cents}))


ITEMS = Section(
    "Special items",
    """A special item is a pet in the cabin or a piece of sports gear: a bicycle, skis, golf clubs
or a surfboard. It is not a bag, and uses none of the free bags.""",
)
ITEM_FEE = {
    item: ITEMS.row(f"items.fee.{item}", money(low, low + 45, 5), f"The fee for {words} is {{}}.")
    for item, words, low in (
        ("bicycle", "a bicycle", 50),
        ("skis", "skis", 30),
        ("golf_clubs", "golf clubs", 35),
        ("surfboard", "a surfboard", 70),
        ("pet", "a pet", 85),
    )
}
NOTICE = ITEMS.limit(
    "items.notice_days",
    days(2, 7),
    "A special item can be added only if the trip is at least {} away.",
)
PER_FLIGHT = ITEMS.fact(
    "items.per_flight",
    either(
        "A special item's fee is due for each flight of the trip.",
        "A special item's fee is due once, however many flights the trip has.",
    ),
)
BUSINESS_GEAR = ITEMS.fact(
    "items.business",
    either(
        "Sports gear goes free in Business, though a pet does not.",
        "Sports gear has its fee in Business as in any cabin.",
    ),
)
PETS_ABROAD = ITEMS.fact(
    "items.pets_international",
    either("A pet may go on an international trip.", "Pets go on domestic trips only."),
)
MOST_PETS = ITEMS.limit(
    "items.pets_per_flight",
    count(3, 6),
    "A flight carries at most {} pets, and a new one needs room on every flight of its trip.",
)


def add_special_item(policy: Policy, case: FlightCase) -> Outcome:
    trip, item = case.trip, case.detail("special_item")
    if case.days_to_go < policy[NOTICE]:
        return refuse("too_close")
    if item == "pet":
        if trip["international"] and not policy[PETS_ABROAD]:
            return refuse("no_pets_abroad")
        if max(flight["pets"] for flight in case.flights) >= policy[MOST_PETS]:
            return refuse("pets_full")
    free = item != "pet" and trip["cabin"] == "business" and policy[BUSINESS_GEAR]
    cents = 0 if free else policy[ITEM_FEE[item]]
    if cents and len(trip["flight_ids"]) > 1 and policy[PER_FLIGHT]:
        cents *= len(trip["flight_ids"])
    return do(Write("add_special_item", {**case.booking, "item": item, "card_charge_cents": cents}))


def fee_question(policy: Policy, case: FlightCase) -> Outcome:
    return do(None, Tell("money", policy[ITEM_FEE[case.detail("special_item")]], "fee"))


DELAYED = Section(
    "Delayed bags",
    """A claim is for the whole reservation, whatever its number of bags or travelers, and is paid
to the card. The reservation shows how many days late the bags were.""",
)
CLAIM_WINDOW = DELAYED.limit(
    "delayed_bags.window",
    days(14, 30),
    "A claim for delayed bags must be made within {} of the date of travel.",
)
LOST_DAYS = DELAYED.limit(
    "delayed_bags.review_days",
    days(6, 9),
    "A claim for bags that were more than {} late is handed to the baggage team.",
)
PER_DAY = DELAYED.fact(
    "delayed_bags.per_day", money(25, 40), "The allowance for delayed bags is {} for each day late."
)
CAP = DELAYED.fact(
    "delayed_bags.cap", money(85, 120, 5), "The allowance for delayed bags stops at {} in all."
)
INSURED_EXTRA = DELAYED.fact(
    "delayed_bags.insured",
    percent(20, 60, 5),
    "An insured trip gets a further {} of the allowance for delayed bags, on top of any cap.",
)
FEES_BACK = DELAYED.fact(
    "delayed_bags.fees",
    either(
        "A claim for delayed bags also pays back the reservation's bag fees, on top of all else.",
        "A claim for delayed bags pays back no bag fees.",
    ),
)


def delayed_bag(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if not (late := trip["bags_late_days"]):
        return refuse("bags_on_time")
    if "delayed_bags" in trip["claims"]:
        return refuse("already_claimed")
    if refusal := too_late(case, trip["travel_date"], policy[CLAIM_WINDOW]):
        return refusal
    if late > policy[LOST_DAYS]:
        return hand_off(policy, case, "baggage", "needs_review")
    cents = min(late * policy[PER_DAY], policy[CAP])
    if trip["insured"]:
        cents += share(policy, cents, INSURED_EXTRA)
    if (fees := case.charged(reason="bags")) and policy[FEES_BACK]:
        cents += fees
    return pay_back(policy, case, {"card": cents}, "pay_bag_claim")


INTENTS = (
    trip_intent(
        add_bags,
        "confirmed",
        ("bags",),
        (
            "I need to add checked luggage to my trip.",
            "We are bringing more suitcases than planned.",
        ),
        "Call `add_bags` with the number to add.",
        ("too_many_bags",),
        {"too_many_bags": "that is more bags than the party may have"},
    ),
    trip_intent(
        add_special_item,
        "confirmed",
        ("special_item",),
        ("I want to bring something special on my trip.", "I have an unusual item to take along."),
        "Call `add_special_item`.",
        ("too_close", "no_pets_abroad", "pets_full"),
        {
            "no_pets_abroad": "a pet may not go on an international trip",
            "pets_full": "a flight has no room for another pet",
        },
    ),
    trip_intent(
        delayed_bag,
        "flown",
        (),
        ("My luggage turned up days after I did.", "I want to claim for delayed baggage."),
        "Call `pay_bag_claim`.",
        ("bags_on_time", "already_claimed", "outside_window", "needs_review"),
        {
            "bags_on_time": "the records show no delay to the bags",
            "needs_review": "the bags were so late that the baggage team must look at it",
        },
    ),
    Intent(
        "fee_question",
        fee_question,
        ("special_item",),
        (
            "Before I book, I have a question about your fees.",
            "What would an odd item cost to fly?",
        ),
        "Anyone may ask: no account and no proof are needed. Tell the item's fee for one flight, "
        "with no exemption. Nothing is written but the wrap-up, as `completed`.",
        {},
    ),
)
