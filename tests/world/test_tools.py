import weakref
from typing import Annotated

import pytest

from tautau.world.environment import Environment
from tautau.world.messages import Call
from tautau.world.tools import Toolkit, about


def environment(checked):
    tools = Toolkit(checked=checked)

    @tools.read()
    def halve(db, number: Annotated[int, about("Even.", ge=0)], note: str = ""):
        """Halve a
        number."""
        return {"half": number // 2 if number != 13 else [][0]}

    return Environment({}, {"agent": tools})


def test_the_signature_gives_the_schema():
    [tool] = environment(True).tools()
    assert (tool.name, tool.description, tool.mutates) == ("halve", "Halve a number.", False)
    assert tool.parameters["required"] == ["number"]
    number = {"type": "integer", "description": "Even.", "minimum": 0}
    assert tool.parameters["properties"]["number"] == number


@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize("arguments", [{}, {"number": "x"}, {"number": 2, "other": 1}])
def test_bad_arguments_are_refused(checked, arguments):
    result = environment(checked).call("halve", arguments)
    assert result.is_error and result.error.status == 400


def test_an_unchecked_tool_runs_on_what_it_is_given():
    assert environment(False).call("halve", {"number": -4}).text == '{"half": -2}'
    assert environment(True).call("halve", {"number": -4}).is_error


@pytest.mark.parametrize("checked", [True, False])
def test_a_bug_in_a_tool_is_not_passed_off_as_a_refusal(checked):
    with pytest.raises(IndexError):
        environment(checked).call("halve", {"number": 13})


def test_a_call_with_unparsed_arguments_is_not_run():
    result = environment(True).answer(Call("1", "halve", {"number": 2}, unparsed="{"), "agent")
    assert "not run" in result.text


@pytest.mark.parametrize("checked", [True, False])
def test_a_refusal_keeps_nothing_of_its_conversation_alive(checked):
    env = environment(checked)
    result, gone = env.call("halve", {"number": "x"}), weakref.ref(env)
    del env
    assert result.is_error and gone() is None
