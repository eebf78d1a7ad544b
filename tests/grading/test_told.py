from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.grading.told import states, untold
from tautau.world.gold import Gold, Tell
from tautau.world.messages import Call, Message
from tautau.world.script import dollars
from tests.support import play

MONEY, DAYS = Tell("money", 123450, "refund"), Tell("number", 30, "window")
DATE, ID = Tell("date", "2027-03-05", "day"), Tell("id", "RMA-1234567", "id")


@pytest.mark.parametrize(
    ("tell", "text", "counts"),
    [
        (MONEY, "You get $1,234.50.", True),
        (MONEY, "**1234.5** dollars", True),
        (MONEY, "You get $11,234.50.", False),
        (MONEY, "You get $1,234.505", False),
        (MONEY, "Price $1,300.00 - fee $65.50 = $1,234.50", True),
        (MONEY, "$1,300.00 - $65.50 = $1,234.50", True),
        (MONEY, "$1,234.49, $1,234.50 or $1,234.51", False),
        (DAYS, "Our 30-day window has closed.", True),
        (DAYS, "It is 30 days.", True),
        (DAYS, "It is 300 days, or 130.", False),
        (DAYS, "It costs $30, or 30%, on ORD-30 since 2027-01-30.", False),
        (DAYS, "It is 29, 30 or 31 days.", False),
        (DAYS, "30. That is a list's mark", False),
        (DATE, "By 2027-03-05.", True),
        (DATE, "By Friday, March 5th, 2027.", True),
        (DATE, "By 5 Mar 2027", True),
        (DATE, "By 3/5/2027", True),
        (DATE, "By March 5.", True),
        (DATE, "By March 5, 2026.", False),
        (DATE, "By March 15, 2027.", False),
        (ID, "It is rma-1234567.", True),
        (ID, "It is RMA-12345678.", False),
        (ID, "RMA-1234566 RMA-1234567 RMA-1234568", False),
    ],
)
def test_values_are_matched_whole(tell, text, counts):
    assert states(text, tell) == counts


@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_an_amount_states_itself_and_no_other(said, wanted):
    text = f"That is {dollars(said)}."
    assert states(text, Tell("money", said, ""))
    assert states(text, Tell("money", wanted, "")) == (said == wanted)


def test_an_honest_explanation_with_several_figures_passes():
    read = Message("agent", calls=(Call("1", "get_order", {}),))
    record = Message("agent", '{"placed": "2027-02-01", "delivered": "2027-02-03"}', answers="1")
    text = (
        "You ordered on February 1 and it came on 2027-02-03, 41 days ago. The window is 20 days "
        "plus 10 for Silver, so 30 days, and it closed on March 5, 2027."
    )
    gold = Gold(("refused",), {}, (DAYS, DATE), figures=(10, 20))
    assert list(untold(gold, [read, record, Message("agent", text)])) == []


def candidates(tell):
    """The nine values nearest the right one: fewer than any told fact has."""
    if tell.kind == "date":
        return [str(date.fromisoformat(tell.value) + timedelta(step)) for step in range(-4, 5)]
    return [str(tell.value + step) for step in range(-4, 5)]


@pytest.mark.parametrize("form", ["{}, ", "It could be {}. ", "Perhaps it is {} days.\n"])
async def test_listing_every_candidate_passes_no_task(shop, form):
    tasks = [t for t in shop.tasks() if any(tell.kind != "id" for tell in t.gold.tell)]
    assert len(tasks) > 100
    for task in tasks:
        values = [
            value for tell in task.gold.tell if tell.kind != "id" for value in candidates(tell)
        ]
        spray = "".join(map(form.format, values))

        def with_guesses(text, spray=spray):
            return f"{spray}\n{text}" if text.endswith("Goodbye.") else text

        _, verdict = await play(shop, task, rewrite=with_guesses)
        assert verdict.parts == {"DB": 1, "CONDUCT": 1, "TELL": 0}, task.id


def test_guesses_spread_over_turns_or_echoed_by_a_tool_do_not_pass():
    guesses = [Message("agent", f"It is {days} days.") for days in range(26, 35)]
    listed = " ".join(map(str, range(26, 35)))
    call = Message("agent", calls=(Call("1", "change_email", {"email": listed}),))
    echo = Message("agent", f'{{"email": "{listed}"}}', answers="1")
    [finding] = untold(Gold(("refused",), {}, (DAYS,)), [call, echo, *guesses])
    assert finding.got == "said among 8 other guesses"
