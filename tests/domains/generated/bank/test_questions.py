"""The offline client among three thousand facts. The questions are model-written."""

import pytest

from tautau.domains.generated.bank.business import BUSINESS
from tautau.policy.description import read_description
from tautau.policy.matching import matcher_for

QUESTIONS = {
    "What's the annual fee on the Summit Gold card?": "card.summit_gold.annual_fee",
    "How much cashback does Harbor Silver give on groceries?": "card.harbor_silver.groceries_rate",
    "What FICO does someone need for the Atlas Platinum?": "card.atlas_platinum.minimum_score",
    "What is the sign-up bonus for Lumen Bronze?": "card.lumen_bronze.welcome_bonus",
    "What do we charge for an international wire from Cobalt Elite?": (
        "checking.cobalt_elite.foreign_wire_fee"
    ),
    "What's the daily ATM limit on Anchor Lite checking?": "checking.anchor_lite.atm_limit",
    "How long is the term of the Vault Jade CD?": "certificate.vault_jade.term",
    "How many free withdrawals does Willow Prime allow?": "savings.willow_prime.free_withdrawals",
    "What is the terminal price for Guild Growth?": "business_account.guild_growth.terminal_price",
    "Can a customer who is past due get a credit limit increase?": "raise_limit.past_due",
    "Do we need the second proof to close a checking account?": "close_checking.second_proof",
    "How many days of grace does a travel notice get?": "set_travel_notice.grace_days",
    "How long does a new PIN take to arrive?": "reset_pin.days",
    "Does a bankruptcy stop a hardship plan?": "start_hardship_plan.bankruptcy",
    "How many late payments are allowed for a late fee refund?": (
        "refund_late_fee.most_late_payments"
    ),
    "Is a wire free for military customers?": "send_wire.free_military",
    "What is the rush rate for payroll?": "run_payroll.rush_rate",
    "How long must the account have been open for a balance transfer?": (
        "transfer_balance.least_opened"
    ),
    "Which team takes identity theft reports?": "speak_to_person.team.identity_theft",
    "What share of a held deposit can be released early?": "release_hold.share",
}


@pytest.fixture(scope="module")
def match():
    return matcher_for(BUSINESS).match


def test_questions_find_their_facts_among_look_alikes(match):
    found = {question: match(question) for question in QUESTIONS}
    missed = {question: name for question, name in found.items() if name != QUESTIONS[question]}
    assert len(missed) <= 2, missed


@pytest.mark.parametrize("question", ["What is the annual fee?", "What's the Summit annual fee?"])
def test_a_question_that_fits_many_products_finds_none(match, question):
    assert match(question) is None


def test_the_subject_that_the_evidence_uses_finds_its_fact(match):
    description = read_description(BUSINESS.description)
    facts = list(BUSINESS.rulebook.facts.values())
    sample = [*[f for f in facts if not f.in_table][::6], *[f for f in facts if f.in_table][::53]]
    found = [match(f"What is the {description.telling(f).subject}?") == f.id for f in sample]
    assert sum(found) >= 0.9 * len(sample)
