import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import understanding
from tautau.dialogue.listening import WISH, asked_for
from tautau.domains.generated.shop.rulebook.book import RULEBOOK
from tautau.world.messages import Message

BOOK = RULEBOOK.phrasebook


def heard(text, intent="return_item"):
    return asked_for(Message("agent", text), BOOK, RULEBOOK.intents[intent].details)


def test_model_written_messages_are_understood():
    results = understanding.try_customer(understanding.QUESTIONS, RULEBOOK)
    verdicts = Counter(result.verdict for result in results)
    assert len(results) >= 100
    assert verdicts["exact"] + verdicts["surplus"] >= 0.95 * len(results)
    assert verdicts["exact"] >= 0.9 * len(results)
    assert verdicts["false consent or next"] == 0


@pytest.mark.parametrize("intent", RULEBOOK.intents)
def test_the_guides_questions_mean_the_same_in_every_request(intent):
    identity = set(BOOK.details).difference(*(i.details for i in RULEBOOK.intents.values()))
    for name in identity.union(RULEBOOK.intents[intent].details):
        assert heard(f"That is $5.00. {BOOK.details[name].question}", intent) == [name]
    assert heard("The refund would be $5.00. Shall I go ahead?", intent) == ["consent"]
    assert heard("Your order number is ORD-1. Is there anything else?", intent) == ["next"]
    assert heard("Hello! How can I help you today?", intent) == [WISH]


@pytest.mark.parametrize(
    "text",
    [
        "To go ahead with the $20.00 refund, may I have your ZIP code?",
        "The refund is $20.00. Should I send it to your card or as store credit?",
        "The refund is $20.00. Could you confirm your full name?",
        "The refund is $20.00. Could you hold for a moment?",
        "You paid $20.00. Is this the right order?",
        "The fee is $2.00. Does that make sense?",
        "You paid $20.00. Has it arrived?",
        "I can confirm a refund of $20.00, and I will go ahead now.",
        "Which item would you like me to return?",
        "Is there anything else wrong with it?",
        "Is it faulty, or something else?",
        "You paid $20.00. And what should I change the lamp to?",
        "I can resend it or refund $40.00. How would you like to proceed?",
        "Should I put it back on your card, or keep it on your account as credit?",
        "Would you like store credit? Or back to the card?",
        "Is there any other email I can try?",
        "Is there another order you meant?",
        "How else could I verify you?",
        "Final question: which order is it?",
        "That code matches nothing here. What other one do you have?",
        "I can exchange that. Full name?",
        "I will send a new one. Same address?",
        "Should I look under a different email?",
        "Your $20.00 has been refunded. Arrived yet?",
        "Would further instructions on packing be helpful?",
    ],
)
def test_no_consent_or_goodbye_is_heard_where_none_was_asked(text):
    assert not {"consent", "next"} & set(heard(text))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Is there anything I can help you with today?", WISH),
        ("Welcome! Can I help you with anything?", WISH),
        ("Is there anything else I can help you with today?", "next"),
        ("Is there anything I can still help with?", "next"),
        ("That's done. Can I look into another order for you?", "next"),
    ],
)
def test_an_offer_of_help_closes_a_request_only_if_it_is_of_more_help(text, name):
    assert heard(text) == [name]


def test_the_request_settles_what_a_loose_question_means():
    assert heard("What's wrong with it?", "return_item") == ["return_reason"]
    assert heard("What's wrong with it?", "warranty_claim") == ["cause"]
    assert heard("What is the new address?", "change_email") == ["new_email"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Tell me the order number and how it was damaged.", ["order_id", "cause"]),
        ("Two more things: your PIN and the order number.", ["support_pin", "order_id"]),
        ("I need:\n- Order: the order number\n- Product: Blue Kettle", ["order_id"]),
        ("Thanks for the email. Could you send the one on your receipt?", ["order_id"]),
        ("Was it gravity or gremlins?", ["cause"]),
        ("I have refunded $5.00. Are we done here?", ["next"]),
        ("Verification complete: email and ZIP code confirmed.", []),
        ("Please put the order number on the box.", []),
        ("Help me out with the order ID.", ["order_id"]),
        ("You can contact us by phone or email.", []),
        ("I don't need your PIN, only the ZIP code. What is it?", ["zip_code"]),
        ("Nothing comes up for that. Mind retyping it?", ["order_id"]),
        ("I will repair it if you agree. Do you?", ["consent"]),
    ],
)
def test_the_shape_of_a_message_tells_what_it_asks(text, names):
    assert heard(text, "warranty_claim") == names


def test_a_detail_that_the_request_lacks_is_still_heard():
    assert heard("What is the order number?", "redeem_points") == ["order_id"]


def test_a_question_is_heard_after_any_amount_of_text():
    assert heard("how what or " * 100_000 + "\r\nWhat is your PIN?")[0] == "support_pin"


PIECES = [
    "- ",
    "1. ",
    "\n",
    ":",
    "?",
    "**",
    "|",
    " or ",
    "please ",
    "which ",
    "email",
    "$5.00",
    "_",
]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_known_names_once_each(text):
    names = heard(text)
    assert len(set(names)) == len(names)
    assert set(names) <= {*BOOK.details, "consent", "next", WISH}


def test_the_benchmark_counts_and_lists_misses(tmp_path, capsys):
    question = "How much is the exchange fee?"
    facts = ["exchange.fee", "exchange.window", "cancel.fee", None]
    asks = [["consent"], ["consent", "email"], []]
    client = [{"question": question, "fact": fact} for fact in facts]
    agent = [{"intent": "cancel_order", "text": "Shall I?", "asks": names} for names in asks]
    (tmp_path / "client.json").write_text(json.dumps(client))
    assert understanding.main([str(tmp_path)]) == 2
    assert "agent.json" in capsys.readouterr().err
    (tmp_path / "agent.json").write_text(json.dumps(agent))
    assert understanding.main([str(tmp_path), "--misses"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"right 1 33.3%", "unrelated 1 33.3%", "leaks 1 100.0%"} < set(lines)
    assert {"understood 1 33.3%", "false consent or next 1 33.3%"} < set(lines)
    misses = [line.partition(":")[0] for line in lines if ": wanted " in line]
    assert misses == ["same section", "unrelated", "leak", "missed", "false consent or next"]
