"""What must hold at every seed."""

import pytest

import tautau
from tautau.dialogue.listening import asked_for
from tautau.domains.generated.flights.business import BUSINESS
from tautau.engagement.kit.inherited import starting_code
from tautau.policy.description import read_description
from tautau.policy.matching import matcher_for
from tautau.world.messages import Message
from tests import businesses
from tests.inheriting import passes
from tests.support import failures


@pytest.fixture(scope="module")
def flights():
    return tautau.load_domain("flights@7")


def test_the_digest_changes_only_with_the_version(flights):
    assert (BUSINESS.version, flights.digest[:16]) == (1, "c997acd7422b6153")


@pytest.mark.parametrize("seed", range(2))
async def test_the_seed_is_sound_and_calibrated(seed):
    flights = tautau.load_domain(f"flights@{seed}")
    found = businesses.assert_sound(flights, facts=85, tasks=67, intents=15)
    assert found["rules"] >= found["facts"] / 2
    await businesses.assert_calibrated(flights)


async def test_the_text_alone_carries_all_that_the_data_does(flights):
    assert await failures(flights, plain=True) == {}


async def test_each_wrong_belief_fails_a_task_that_rests_on_it(flights):
    await businesses.assert_each_wrong_belief_fails(flights)


def test_customers_err_waver_push_and_lie(flights):
    businesses.assert_customers_vary(flights)


def test_evidence_can_carry_every_fact():
    businesses.assert_described(BUSINESS)


def test_the_client_knows_each_fact_by_the_name_that_the_evidence_gives_it():
    matcher, described = matcher_for(BUSINESS), read_description(BUSINESS.description)
    for name, fact in BUSINESS.rulebook.facts.items():
        assert matcher.match(f"What is the {described.telling(fact).subject}?") == name


async def test_the_starting_agent_scores_from_10_to_40_percent(flights, tmp_path):
    files = starting_code(flights, "workflow")
    won = await passes(flights, files, tmp_path)
    assert 0.10 <= len(won) / len(flights.tasks()) <= 0.40
    assert len(won & await passes(flights, files, tmp_path, plain=True)) >= 0.9 * len(won)


@pytest.mark.parametrize(
    ("intent", "question", "asked"),
    [
        ("book_flight", "Where are you flying from, and where to?", "origin destination"),
        ("book_flight", "What day would you like to leave?", "travel_date"),
        ("book_flight", "How many passengers, and which class?", "travelers cabin"),
        ("book_flight", "Would you like to add travel insurance?", "insurance"),
        ("book_flight", "Would you like to check any bags?", "bags"),
        ("book_flight", "Do you prefer the lowest price or a direct flight?", "preference"),
        ("book_flight", "Would you like to use your travel credit?", "payment"),
        ("book_flight", "With insurance, the total is $312.40. Shall I book it?", "consent"),
        ("add_insurance", "Would you like to add travel insurance for $22.00?", "consent"),
        ("change_flight", "Could I have your confirmation code?", "reservation_id"),
        ("change_flight", "What's your frequent flyer number?", "member_number"),
        ("cancel_trip", "May I ask the reason for cancelling?", "cancel_reason"),
        ("correct_name", "How should the name be spelled?", "new_name"),
        ("correct_name", "Please give the last four digits of your passport.", "passport_last4"),
        ("add_special_item", "What are you planning to bring?", "special_item"),
    ],
)
def test_customers_follow_plain_questions(intent, question, asked):
    book = BUSINESS.rulebook
    heard = asked_for(Message("agent", question), book.phrasebook, book.intents[intent].details)
    assert heard == asked.split()
