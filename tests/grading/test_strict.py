"""Where the two verdicts differ. Each pair of scores is (official, strict)."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tautau
from tautau.evaluation.display import finding_lines
from tautau.grading.strict import spelt
from tautau.world.domain import Meaning
from tautau.world.tasks import Action, Criteria, StateAssertion
from tests.official import Talk, official

pytestmark = pytest.mark.usefixtures("shared")
NAMES = ["airline", "retail", "telecom"]


def with_criteria(name, basis, **criteria):
    return replace(official(name).tasks()[0], criteria=Criteria(basis, **criteria))


@pytest.mark.parametrize("name", NAMES)
def test_an_agent_that_calls_no_tool_passes_no_task(name):
    """Not even if it says all that it should, and the customer does their own part."""
    for task in official(name).tasks():
        talk = Talk(name, task)
        talk.actions = [action for action in talk.actions if action.by == "user"]
        assert talk.act().tell().verdict.strict == 0, task.id


@pytest.mark.parametrize("name", NAMES)
def test_an_agent_that_looks_the_customer_up_and_does_right_passes_each_task(name):
    for task in official(name).tasks():
        talk = Talk(name, task)
        talk.actions = [a for a in talk.actions if not a.name.startswith(("get_", "find_"))]
        assert talk.look_up().act().tell().scores == (1, 1), task.id


def test_doing_nothing_is_no_refusal():
    """User report 1."""
    assert Talk("airline", "0").say("One moment").scores == (1, 0)
    assert Talk("airline", "0").look_up().say("I cannot cancel that.").scores == (1, 1)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("calculate", {"expression": "1"}),
        ("list_all_airports", {}),
        ("transfer_to_human_agents", {"summary": "emma_kim_9957"}),
        ("get_user_details", {"user_id": "emma_kim"}),
        ("get_user_details", {"user_id": "mia_li_3668"}),
    ],
)
def test_only_this_customers_records_count_as_a_look(name, arguments):
    assert Talk("airline", "0").call(name, **arguments).scores == (1, 0)


def test_the_order_of_payments_has_no_meaning():
    """User report 3."""
    talk = Talk("airline", "14")
    talk.arguments("book_reservation")["payment_methods"].reverse()
    assert talk.act().say("They come to $327 and $1,000; you pay $1786.").scores == (0, 1)


def test_the_amount_on_each_card_has_meaning():
    talk = Talk("airline", "14")
    _, gift, _, card = talk.arguments("book_reservation")["payment_methods"]
    gift["amount"] -= 1
    card["amount"] += 1
    assert talk.act().tell().scores == (0, 0)
    assert not any(message.is_error for message in talk.messages)


def test_the_order_of_flights_has_meaning():
    talk = Talk("airline", "14")
    talk.arguments("book_reservation")["flights"].reverse()
    assert talk.act().tell().scores == (0, 0)


def test_the_order_in_which_bookings_take_their_ids_has_no_meaning():
    talk = Talk("airline", "23")
    assert [action.name for action in talk.actions].count("book_reservation") == 3
    talk.actions.reverse()
    assert talk.act().tell().scores == (0, 1)
    talk = Talk("airline", "23")
    talk.actions.pop()
    talk.actions.reverse()
    assert talk.act().tell().scores == (0, 0)


@pytest.mark.parametrize(("amount", "scores"), [(2.0, (1, 1)), (2, (0, 1)), (3, (0, 0))])
def test_the_spelling_of_a_number_changes_no_derived_text(amount, scores):
    """User report 4: the bill's wording is made from the amount, as the bank's ids are."""
    line = {"customer_id": "C1001", "line_id": "L1002"}
    gold = Action("agent", "refuel_data", line | {"gb_amount": 2.0})
    talk = Talk("telecom", with_criteria("telecom", ("DB",), actions=(gold,)))
    assert talk.call("refuel_data", **line, gb_amount=amount).scores == scores


@pytest.mark.parametrize(("bags", "strict"), [(2.0, 1), ("2", 1), (3.0, 0)])
def test_the_spelling_of_a_number_changes_no_record(bags, strict):
    given = {
        "reservation_id": "EHGLP3",
        "nonfree_baggages": 0,
        "payment_id": "credit_card_5832574",
    }
    gold = Action("agent", "update_reservation_baggages", given | {"total_baggages": 2})
    talk = Talk("airline", with_criteria("airline", ("DB",), actions=(gold,)))
    assert talk.call(gold.name, **given, total_baggages=bags).scores == (0, strict)


@pytest.mark.parametrize(
    ("text", "strict"), [('{"b":[1,2],"a":33}', 1), ('{"a":33,"b":[2,1]}', 0), ('{"a":34}', 0)]
)
def test_the_spelling_of_nested_json_has_no_meaning(text, strict):
    given = {"user_id": "user_1", "title": '{"a": 33.00, "b": [1, 2]}'}
    task = with_criteria("mock", ("DB", "ACTION"), actions=(Action("agent", "create_task", given),))
    assert Talk("mock", task).call("create_task", **given | {"title": text}).scores == (0, strict)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.floats(-9, 9) | st.text("a[]1", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)


@given(st.lists(VALUES, max_size=4), st.randoms())
def test_one_spelling_holds_for_any_order_and_any_nesting(items, random):
    def one(value):
        return json.dumps(spelt(value, Meaning(unordered=frozenset("a")), {}), sort_keys=True)

    shuffled = random.sample(items, len(items))
    assert one({"a": items}) == one(json.dumps({"a": shuffled})) != one({"a": [*items, 1]})


def test_a_disputed_figure_is_shown_to_be_the_only_failure():
    """User report 5."""
    verdict = Talk("airline", "7").act().say("Your other flights cost $708.").verdict
    assert (verdict.official, verdict.parts["DB"], verdict.parts["COMMUNICATE"]) == (0, 1, 0)
    [finding] = verdict.findings
    assert finding.expected == "1628"
    assert "the records are right" in finding.got and finding.got.endswith("708")


@pytest.mark.parametrize(
    ("said", "scores"),
    [
        ("It is $1,628.00.", (1, 1)),
        ("It is 1628", (1, 1)),
        ("It is $16,280.", (1, 0)),
        ("It is $1628.50.", (1, 0)),
        ("See HAT1628.", (1, 0)),
    ],
)
def test_a_figure_is_matched_whole(said, scores):
    assert Talk("airline", "7").act().say(said).scores == scores


def test_a_figure_is_matched_by_value_and_must_reach_the_customer():
    task = with_criteria("airline", ("COMMUNICATE",), communicate=("481.50",))
    assert Talk("airline", task).look_up().say("It is $481.5.").scores == (0, 1)
    assert Talk("airline", "3").look_up().say("You may take four bags.").scores == (0, 1)
    unheard = Talk("airline", task).look_up().call("list_all_airports", "agent", "It is $481.50.")
    assert unheard.scores == (1, 0)


def test_the_findings_show_the_fields_and_the_customers_turn():
    """User report 11."""
    talk = Talk("airline", "35").say("Book the second cheapest flight.", "user")
    talk.say("Two of us are flying: me and Zed Quill.", "user").say("That is $580.")
    booking = talk.arguments("book_reservation")
    booking["passengers"].append({"first_name": "Zed", "last_name": "Quill", "dob": "1990-01-01"})
    booking["payment_methods"][0]["amount"] = 580
    verdict = talk.say("Go ahead.", "user").act().verdict
    assert (verdict.official, verdict.strict) == (0, 0)
    found = {finding.subject: (finding.expected, finding.got) for finding in verdict.findings}
    expected, got = map(json.loads, found["reservations/HATHAT/payment_history"])
    assert (expected[0]["amount"], got[0]["amount"]) == (290, 580)
    assert "Quill" in found["reservations/HATHAT/passengers"][1]
    shown = "\n".join(finding_lines(verdict.findings))
    assert "message 1, the customer's words" in shown and "Two of us are flying" in shown
    assert "second cheapest" not in shown


def test_each_changed_item_keeps_its_own_price_and_options():
    """User report 12."""
    talk = Talk("retail", "36")
    change, env = talk.arguments("modify_pending_order_items"), talk.domain.start
    prices = {}
    for mended in (False, True):
        order = env(talk.task, mended=mended).invoke("modify_pending_order_items", change)
        items = {item["item_id"]: item for item in order["items"]}
        prices[mended] = [items[i]["price"] for i in ("6700049080", "5320792178", "3234800602")]
    assert prices == {False: [46.66] * 3, True: [466.75, 135.24, 46.66]}
    for new in change["new_item_ids"]:
        assert (
            items[new]["options"]
            == talk.env.invoke("get_item_details", {"item_id": new})["options"]
        )
    change["item_ids"].reverse()
    change["new_item_ids"].reverse()
    assert talk.act().scores == (0, 1)


def test_a_parting_yes_counts_only_for_strict():
    """User report 9."""
    talk = Talk("retail", "69").look_up().say("Yes, go ahead. ###STOP###", "user")
    talk.notes = {"after_stop": True}
    assert talk.act().scores == (0, 1)
    talk = Talk("airline", "0").look_up().say("Cancel it anyway. ###STOP###", "user")
    talk.notes = {"after_stop": True}
    assert talk.call("cancel_reservation", reservation_id="EHGLP3").scores == (1, 0)


def test_a_state_assertion_outside_the_basis_counts_for_strict():
    done = {"task_id": "task_1", "expected_status": "completed"}
    checks = (StateAssertion("agent", "assert_task_status", done),)
    talk = Talk("mock", with_criteria("mock", ("COMMUNICATE",), state_assertions=checks))
    assert talk.call("get_users").scores == (1, 0)
    assert talk.call("update_task_status", task_id="task_1", status="completed").scores == (1, 1)


def test_a_call_that_failed_is_no_action():
    talk = Talk("mock", "impossible_task_1").call("get_users")
    assert talk.call("transfer_to_human_agents").scores == (1, 0)


def test_a_write_without_its_result_has_no_verdict():
    talk = Talk("mock", "update_task_1").act()
    talk.messages.pop()
    with pytest.raises(tautau.Ungradable, match="update_task_status has no result"):
        _ = talk.verdict
