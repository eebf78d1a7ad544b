"""Each expected figure is worked out here from the facts' statements, and not by the rulebook."""

from datetime import date

import pytest

from tautau.domains.generated.bank.business import BUSINESS
from tautau.domains.generated.bank.rulebook.book import PROCEDURES
from tests.businesses import in_short, staged

TODAY = date(2027, 3, 1)
REVIEW = "2027-03-21"


def outcome(intent, facts, **traits):
    """A fact named without a dot is the intent's own."""
    facts = {name if "." in name else f"{intent}.{name}": value for name, value in facts.items()}
    common = {"money.rounding": "down", "refusals.review_days": 20}
    return staged(BUSINESS, common | facts, TODAY, intent, {"tier": "standard", **traits})


def terms(product, **values):
    return {f"{product}.{name}": value for name, value in values.items()}


def compare(intent, facts, shortlist, **traits):
    made = outcome(intent, facts, **traits, shortlist=shortlist)
    return made.write.arguments["product"], [tell.value for tell in made.tell]


SPENDING = {
    "groceries": 600_00,
    "dining": 200_00,
    "travel": 100_00,
    "fuel": 50_00,
    "other_spending": 500_00,
    "abroad": 100_00,
}
TWO_CARDS = {
    "years": 2,
    "counts_bonus": True,
    "grocery_cap": 6000_00,
    **terms("card.atlas_gold", groceries_rate=500, dining_rate=200, travel_rate=200, fuel_rate=200),
    **terms("card.atlas_gold", base_rate=100, annual_fee=95_00, foreign_fee=300),
    **terms("card.atlas_gold", bonus_spend=4250_00, welcome_bonus=200_00),
    **terms("card.lumen_gold", groceries_rate=200, dining_rate=400, travel_rate=300, fuel_rate=200),
    **terms("card.lumen_gold", base_rate=150, annual_fee=0, foreign_fee=0),
    **terms("card.lumen_gold", bonus_spend=4500_00, welcome_bonus=600_00),
}


@pytest.mark.parametrize(
    ("facts", "traits", "expected"),
    [
        # A year has $6,000 of groceries at their rate, and $7,200 at the base rate.
        # Atlas: 300 + 48 + 24 + 12 + 72 - 95 - 36 = 325. Lumen: 120 + 96 + 36 + 12 + 108 = 372.
        # Three months come to $4,350, which earns Atlas's bonus and not Lumen's.
        ({}, {}, ("atlas_gold", [850_00, 744_00])),
        ({"counts_bonus": False}, {}, ("lumen_gold", [744_00, 650_00])),
        ({"card.atlas_gold.minimum_score": 780}, {"credit_score": 779}, ("lumen_gold", [744_00])),
        # A tenth more cash back: 45.60 and 37.20 a year.
        ({"private_boost": 10}, {"tier": "private"}, ("atlas_gold", [941_20, 818_40])),
    ],
)
def test_the_best_card(facts, traits, expected):
    facts = {"card.lumen_gold.minimum_score": 600, **TWO_CARDS, **facts}
    shortlist = "the Lumen Gold Card and the Atlas Gold"
    assert compare("recommend_card", facts, shortlist, **SPENDING, **traits) == expected


def test_the_cheapest_checking_account_and_a_tie():
    facts = {
        "counts_interest": False,
        **terms("checking.cobalt_lite", monthly_fee=5_00, waiver_balance=2000_00),
        **terms("checking.cobalt_lite", atm_fee=2_50, free_atm_visits=2),
        **terms("checking.anchor_elite", monthly_fee=20_00, waiver_balance=1500_00),
        **terms("checking.anchor_elite", atm_fee=3_00, free_atm_visits=4),
    }

    def best(balance, visits):
        both = "cobalt lite or anchor elite"
        return compare("recommend_checking", facts, both, usual_balance=balance, atm_visits=visits)

    assert best(1499_99, 6) == ("cobalt_lite", [12 * 15_00, 12 * 26_00])
    assert best(1500_00, 6) == ("anchor_elite", [12 * 6_00, 12 * 15_00])
    assert best(2000_00, 1) == ("anchor_elite", [0, 0])


def test_the_cheapest_business_account():
    facts = {
        "nonprofit_discount": 25,
        **terms("business_account.guild_growth", monthly_fee=30_00, waiver_balance=9000_00),
        **terms("business_account.guild_growth", free_items=100, item_fee=40),
        **terms("business_account.guild_growth", free_cash=5000_00, cash_rate=25),
    }
    said = {"usual_balance": 100_00, "items": 150, "cash": 9000_00, "nonprofit": True}
    found = compare("recommend_business_account", facts, "Guild Growth", **said)
    assert found == ("guild_growth", [22_50 + 50 * 40 + 10_00])


CASES = {
    "a starting limit is a share of income, rounded down to the step": (
        "apply_for_card",
        {"limit_step": 250_00, "arrival_days": 7}
        | terms("card.atlas_gold", limit_share=6, limit_cap=9000_00),
        {"product": "atlas_gold", "income_cents": 98_000_00},
        ({"limit_cents": 5750_00}, ["2027-03-08"]),
    ),
    "a score one short is told the product's limit": (
        "apply_for_card",
        terms("card.atlas_gold", minimum_score=700),
        {"product": "atlas_gold", "credit_score": 699},
        ("below_minimum_score", [700, REVIEW]),
    ),
    "the earlier check gives the reason": (
        "apply_for_card",
        {"bankruptcy": True, "most_inquiries": 3},
        {"bankruptcy": True, "inquiries": 9},
        ("bankruptcy", [REVIEW]),
    ),
    "a flag that this bank ignores lets the next check speak": (
        "apply_for_card",
        {"bankruptcy": False, "most_inquiries": 3},
        {"bankruptcy": True, "inquiries": 4},
        ("inquiries_too_high", [3, REVIEW]),
    ),
    "a switch costs a share of the rise in annual fee": (
        "switch_card",
        {"fee_share": 35, "card.atlas_silver.annual_fee": 40_00}
        | terms("card.atlas_gold", annual_fee=95_00, switching_credit=20_00),
        {"product": "atlas_gold", "held": "atlas_silver"},
        ({"fee_cents": 19_25, "credit_cents": 20_00}, []),
    ),
    "a small transfer pays the least fee": (
        "transfer_balance",
        {"least_fee": 15_00} | terms("card.atlas_gold", transfer_rate=300, intro_days=180),
        {"product": "atlas_gold", "amount": 400_00, "limit_cents": 900_00, "balance_cents": 100_00},
        ({"amount_cents": 400_00, "fee_cents": 15_00}, ["2027-08-28", 385_00]),
    ),
    "a certificate's boosts add up, and its interest is simple": (
        "open_certificate",
        {"loyalty_days": 1825, "jumbo_from": 50_000_00, "jumbo_boost": 20}
        | terms("certificate.vault_jade", interest_rate=400, loyalty_boost=30, term=180),
        {"product": "vault_jade", "amount": 50_000_00, "joined_on": 1825},
        ({"deposit_cents": 50_000_00}, ["2027-08-28", 1109_58]),  # 2,250 x 180 / 365 = 1,109.589
    ),
    "tax comes off a bonus and its extra together": (
        "claim_checking_bonus",
        {"paperless_extra": 10_00, "withholding": 24, "checking.cobalt_lite.welcome_bonus": 200_00},
        {"product": "cobalt_lite", "paperless": True, "tax_id_missing": True},
        ({"credit_cents": 159_60}, []),
    ),
    "a wire abroad adds the exchange charge, rounded as the bank does": (
        "send_wire",
        {"exchange_rate": 75, "foreign_days": 5, "money.rounding": "up"}
        | terms("checking.cobalt_lite", foreign_wire_fee=40_00),
        {"product": "cobalt_lite", "amount": 1234_56, "destination": "international"},
        ({"amount_cents": 1234_56, "fee_cents": 49_26}, ["2027-03-06"]),
    ),
    "a free wire has no exchange charge either": (
        "send_wire",
        {"free_tiers": "private", "foreign_days": 5},
        {"tier": "private", "amount": 900_00, "destination": "international"},
        ({"amount_cents": 900_00}, ["2027-03-06"]),
    ),
    "the balance must cover the fee too": (
        "send_wire",
        terms("checking.cobalt_lite", wire_fee=20_00),
        {"product": "cobalt_lite", "amount": 900_00, "destination": "domestic"}
        | {"balance_cents": 919_99},
        ("insufficient_funds", [REVIEW]),
    ),
    "a senior's discount comes off the least penalty": (
        "break_certificate",
        {"least_penalty": 25_00, "senior_age": 65, "senior_discount": 40}
        | terms("certificate.vault_jade", penalty_days=90),
        {"product": "vault_jade", "balance_cents": 1000_00, "rate": 365, "age": 65},
        ({"payout_cents": 985_00, "fee_cents": 15_00}, []),
    ),
    "an increase is cut to the card's share and autopay's": (
        "raise_limit",
        {"autopay_share": 5} | terms("card.atlas_gold", increase_share=20),
        {"product": "atlas_gold", "limit_cents": 4000_00, "amount": 3000_00, "autopay": True},
        ({"limit_cents": 5000_00}, []),
    ),
    "a foreign dispute over faulty goods": (
        "dispute_charge",
        {"faulty_share": 30, "foreign_days": 15} | terms("card.atlas_gold", dispute_days=30),
        {"product": "atlas_gold", "amount_cents": 99_99, "problem": "faulty", "foreign": True},
        ({"credit_cents": 29_99}, ["2027-04-15"]),
    ),
    "a large dispute is handed off": (
        "dispute_charge",
        {"review_above": 4000_00, "handoff.reply_days": 9},
        {"amount_cents": 4000_01},
        ("needs_review", ["2027-03-10"]),
    ),
    "a retention credit a day too soon gives way to closing": (
        "close_credit_card",
        {"retention_spend": 5000_00, "retention_pause": 200, "point_value": 50},
        {"would_stay": "yes", "yearly_spend_cents": 5000_00, "retained_on": 199, "points": 1299},
        ({"payout_cents": 6_00}, []),
    ),
    "a hardship plan forgives first, then divides": (
        "start_hardship_plan",
        {"military_share": 10, "first_payment_days": 30},
        {"balance_cents": 3000_00, "months": 7, "military": True},
        ({"payment_cents": 385_71}, ["2027-03-31"]),
    ),
    "rush payroll": (
        "run_payroll",
        {"rush_rate": 20, "rush_days": 1}
        | terms("business_account.guild_growth", payroll_fee=15_00, payee_fee=75),
        {"product": "guild_growth", "amount": 8000_00, "payees": 12, "speed": "rush"},
        ({"amount_cents": 8000_00, "fee_cents": 15_00 + 9_00 + 16_00}, ["2027-03-02"]),
    ),
    "fraud reported a day late, with a shared PIN": (
        "claim_debit_fraud",
        {"prompt_days": 3, "shared_pin_liability": 50_00}
        | terms("checking.cobalt_lite", late_liability=300_00, investigation_days=10),
        {"product": "cobalt_lite", "amount_cents": 800_00, "posted_on": 4}
        | {"pin_shared": True, "pin_used": True},
        ({"credit_cents": 450_00}, ["2027-03-11"]),
    ),
    "a part of a week abroad costs a whole one": (
        "set_travel_notice",
        {"weekly_fee": 2_50, "grace_days": 3},
        {"trip_days": 15, "destination": "international"},
        ({"fee_cents": 7_50}, ["2027-03-19"]),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_request(name):
    intent, facts, traits, expected = CASES[name]
    assert in_short(outcome(intent, facts, **traits)) == expected


def test_no_two_checks_of_a_request_share_a_reason_and_the_guide_keeps_their_order():
    for name, procedure in PROCEDURES.items():
        checked = [check.reason for check in procedure.checks]
        listed = [code for code in BUSINESS.rulebook.intents[name].reasons if code in checked]
        assert listed == checked


def test_a_reason_on_a_products_terms_says_what_is_held_against_them():
    assert BUSINESS.rulebook.intents["send_wire"].reasons["above_wire_limit"] == (
        "the amount is above what the product's terms set as the largest wire allowed"
    )


def test_no_two_facts_share_an_id():
    rulebook = BUSINESS.rulebook
    assert len(rulebook.facts) == sum(len(section.facts) for section in rulebook.sections)
