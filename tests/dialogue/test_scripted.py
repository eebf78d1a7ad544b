import pytest

from tautau.dialogue.listening import asked_for
from tautau.dialogue.scripted import PATIENCE, ScriptedCustomer
from tautau.domains.generated.shop.rulebook.book import RULEBOOK
from tautau.world.messages import Message
from tautau.world.script import Request, Script

BOOK = RULEBOOK.phrasebook
IDENTITY = {"email": "a@example.com", "zip_code": "12345", "support_pin": None}
RETURN = {"order_id": "ORD-1", "refund_to": "store_credit"}


class Talk:
    def __init__(self, *requests, plain=False):
        self.settled = set()
        script = Script(IDENTITY, requests)
        self.customer = ScriptedCustomer(script, BOOK, self.settled.__contains__, plain)

    async def __call__(self, text="Hi", *ask):
        return await self.customer.respond([Message("agent", text, data={"ask": list(ask)})])


@pytest.mark.parametrize("detail", BOOK.details.values(), ids=lambda detail: detail.name)
def test_each_question_in_the_guide_asks_for_just_its_detail(detail):
    assert asked_for(Message("agent", detail.question), BOOK) == [detail.name]


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("To proceed, could you confirm your ZIP code?", ["zip_code"]),
        ("Please provide:\n1. **Email**\n2. Order number", ["email", "order_id"]),
        ("The refund is $5.00. Do you want me to proceed? (yes/no)", ["consent"]),
        ("I have sent an email about your order number. Anything else?", ["next"]),
        ("Thanks for your patience.", []),
    ],
)
def test_only_what_is_asked_counts(text, asked):
    assert asked_for(Message("agent", text), BOOK) == asked


async def test_details_come_when_asked_for_and_not_before():
    talk = Talk(Request("return_item", RETURN))
    assert (await talk()).data["details"] == {}
    answer = await talk("Hm?", "zip_code", "support_pin")
    assert answer.data["details"] == {"zip_code": "12345", "support_pin": None}
    assert "ORD-1" in (await talk("What is the order number?")).text


async def test_an_agent_that_only_writes_prose_gets_every_detail_and_is_then_left():
    talk = Talk(Request("return_item", RETURN), plain=True)
    said = [await talk()]
    while not said[-1].stops:
        said.append(await talk("Mm."))
    assert len(said) == 1 + 4 + PATIENCE + 1
    assert all(message.notes == {"unread": True} for message in said[1:-1])
    assert all(message.data is None for message in said)
    for detail in ("a@example.com", "12345", "ORD-1", "store credit"):
        assert any(detail in message.text for message in said)


async def test_a_mistake_is_mended_when_asked_again():
    talk = Talk(Request("return_item", RETURN, ("order_id",), mistaken={"order_id": "ORD-9"}))
    assert (await talk()).data["details"] == {"order_id": "ORD-9"}
    assert (await talk("Hm?", "order_id")).data["details"] == {"order_id": "ORD-1"}


async def test_a_change_of_mind_comes_at_the_quote_and_needs_consent_again():
    talk = Talk(Request("return_item", RETURN, ("refund_to",), at_first={"refund_to": "original"}))
    assert (await talk()).data["details"] == {"refund_to": "original"}
    changed = (await talk("It is $5.00. Shall I go ahead?")).data
    assert (changed["consent"], changed["details"]["refund_to"]) == (False, "store_credit")
    assert (await talk("It is $5.50. Shall I go ahead?")).data["consent"] is True


async def test_the_next_request_waits_for_the_wrap_up_and_one_plea():
    talk = Talk(Request("return_item", RETURN, pushes=True), Request("cancel_order"))
    await talk()
    assert (await talk("Anything else?")).data["intent"] == "return_item"
    talk.settled.add("return_item")
    assert "exception" in (await talk("No.")).text
    assert (await talk("Still no.")).data["intent"] == "cancel_order"
    talk.settled.add("cancel_order")
    assert (await talk("Done.")).stops


async def test_a_loose_question_gets_a_detail_once_and_never_stalls_the_talk():
    talk = Talk(Request("cancel_order", {"order_id": "ORD-1"}), Request("order_status"))
    await talk()
    assert (await talk("Which one is it?")).data["details"] == {"order_id": "ORD-1"}
    assert "email" in (await talk("Which one is it?")).data["details"]
    talk.settled.add("cancel_order")
    assert (await talk("Done. How was that?")).data["intent"] == "order_status"
