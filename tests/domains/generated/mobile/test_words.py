"""Whether the offline client and the scripted customers understand the carrier's words."""

import pytest

from tautau.dialogue.listening import asked_for
from tautau.domains.generated.mobile.business import BUSINESS
from tautau.policy.description import read_description
from tautau.policy.glossary import glossary_of
from tautau.policy.matching import matcher_for
from tautau.world.messages import Message

BOOK = BUSINESS.rulebook


def test_each_question_in_the_guide_asks_for_just_its_detail():
    heard = {d.name: asked_for(Message("agent", d.question), BOOK.phrasebook) for d in BOOK.details}
    assert heard == {name: [name] for name in heard}


@pytest.mark.parametrize(
    ("text", "intent", "asked"),
    [
        ("Which of your lines is this about?", "no_data", ["phone_number"]),
        ("Could you give me your date of birth?", "no_data", ["birth_year"]),
        ("Where are you headed, and for how long?", "travel_pass", ["country", "trip_days"]),
        ("How long will you be away?", "hold_line", ["months"]),
        ("How much data would you like to add?", "top_up", ["gigabytes"]),
        ("Would you like to pay by card or bank transfer?", "pay_bill", ["payment_method"]),
        ("Would you like a physical SIM or an eSIM?", "replace_sim", ["sim_kind"]),
        ("Which plan would you like to switch to?", "change_plan", ["plan"]),
    ],
)
def test_customers_follow_other_wordings(text, intent, asked):
    assert asked_for(Message("agent", text), BOOK.phrasebook, BOOK.intents[intent].details) == asked


def test_the_client_can_be_asked_for_every_fact():
    matcher, described = matcher_for(BUSINESS), read_description(BUSINESS.description)
    samples = glossary_of(BUSINESS).questions

    def ways(fact):
        return [f"What is the {described.telling(fact).subject}?", *samples.get(fact.id, ())]

    assert [k for k, fact in BOOK.facts.items() if k not in map(matcher.match, ways(fact))] == []
