import asyncio

import pytest

from tautau.dialogue.conversation import Conversation, Limits
from tautau.dialogue.model_players import model_agent, model_customer
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.world.data import freeze
from tautau.world.environment import Environment
from tautau.world.messages import STOP, Call, Message
from tautau.world.tools import Toolkit
from tests.support import Raw, calling, in_turn

desk, phone = Toolkit(), Toolkit()


@desk.read()
def line_status(db):
    return db.get("phones", "p")


@phone.write()
def reboot(db):
    db.edit("phones", "p")["on"] = True
    return "Rebooted"


def conversation(**limits):
    env = Environment(freeze({"phones": {"p": {"on": False}}}), {"agent": desk, "user": phone})
    return Conversation(env, Limits(**limits))


def call(by, name):
    return Message(by, calls=(Call("1", name, {}),))


def test_both_sides_have_tools_and_neither_sees_the_others():
    talk = conversation()
    for message in (call("user", "reboot"), Message("user", "Done"), call("agent", "line_status")):
        talk.say(message)
    assert [m.text for m in talk.seen["agent"][1:]] == ["Done", "", '{"on": true}']
    assert [m.text for m in talk.seen["user"][1:]] == ["", "Rebooted", "Done"]
    assert (talk.turn, talk.ended) == ("agent", None)
    talk.say(call("agent", "reboot"))
    assert talk.messages[-1].is_error


def test_nobody_speaks_out_of_turn():
    with pytest.raises(ValueError, match="turn"):
        conversation().say(Message("agent", "Again"))


def test_limits_end_it():
    talk = conversation(max_errors=2)
    talk.say(call("user", "nothing"))
    assert talk.ended is None
    talk.say(call("user", "nothing"))
    assert talk.ended == "too_many_errors"
    talk = conversation(max_steps=3)
    talk.say(call("user", "reboot"))
    assert talk.ended is None
    talk.say(Message("user", "Hello"))
    assert talk.ended == "max_steps"


def test_the_agent_has_a_last_word_only_where_the_domain_gives_one():
    official, generated = conversation(), conversation(last_word=True)
    for talk in (official, generated):
        talk.say(Message("user", f"Yes, go ahead. {STOP}"))
    assert (official.ended, generated.ended) == ("user_stop", None)
    generated.say(call("agent", "line_status"))
    generated.say(Message("agent", "Done"))
    assert generated.ended == "user_stop"


async def test_a_timeout_and_our_own_bug_keep_the_messages():
    class Slow:
        async def respond(self, seen):
            await asyncio.sleep(60)

    class Broken:
        async def respond(self, seen):
            raise TimeoutError("not the conversation's")

    slow, broken = conversation(seconds=0.01), conversation(seconds=60)
    await slow.run({"user": Slow()})
    await broken.run({"user": Broken()})
    assert (slow.ended, slow.failure, len(slow.messages)) == ("timeout", None, 1)
    assert (broken.failure.owner, len(broken.messages)) == ("harness", 1)


async def with_models(serve, agent, customer):
    talk, usage = conversation(), []
    servers = {"agent": serve(agent), "customer": serve(customer)}
    async with Client(0) as client:
        callers = {
            role: Caller(client, Model("openai/m", {"api_base": server.url}), role, usage)
            for role, server in servers.items()
        }
        players = {
            "agent": model_agent(callers["agent"], "Be kind.", talk.env.tools()),
            "user": model_customer(callers["customer"], None, "No signal.", talk.env.tools("user")),
        }
        await talk.run(players)
    return talk, usage, servers


async def test_models_play_both_sides_and_the_scenario_stays_with_the_customer(serve):
    customer = in_turn("Help", calling("reboot", {}), "", f"Fixed {STOP}")
    talk, usage, servers = await with_models(serve, in_turn("Reboot it"), customer)
    assert talk.ended == "user_stop"
    assert talk.env.records.changes() == {"phones/p/on": {"before": False, "after": True}}
    assert [u.role for u in usage].count("customer") == 4  # the empty reply was paid for too
    assert "No signal." in str(servers["customer"].requests[0])
    assert "No signal." not in str(servers["agent"].requests)


OVERFLOW = Raw(400, {"error": {"message": "maximum context length is 8 tokens"}})


@pytest.mark.parametrize(
    ("agent", "customer", "owner", "ended"),
    [
        ("", "Help", "agent", "agent_error"),
        (OVERFLOW, "Help", "agent", "context_window_exceeded"),
        (Raw(500), "Help", "provider", "infrastructure_error"),
        ("Hi", "", "customer", "user_error"),
        ("Hi", OVERFLOW, "provider", "infrastructure_error"),
    ],
)
async def test_every_failure_has_an_owner(serve, agent, customer, owner, ended):
    talk, _, _ = await with_models(serve, in_turn(agent), in_turn(customer))
    assert (talk.failure.owner, talk.ended) == (owner, ended)


@pytest.mark.parametrize(
    ("asked", "said", "goes_on"),
    [
        ("Reply to confirm.", "Yes, go ahead.", True),
        ("¿La cancelo?", "Sí.", True),
        ("Shall I cancel it?", "", False),
        ("It is cancelled. Anything else?", "No, thank you.", False),
        ("It is cancelled.", "Thanks.", False),
    ],
)
def test_grace_is_only_for_an_agent_that_may_have_work_left(asked, said, goes_on):
    talk = conversation(grace=True)
    for message in (Message("user", "Hi"), Message("agent", asked), Message("user", said + STOP)):
        talk.say(message)
    assert talk.ended == (None if goes_on else "user_stop")


def test_no_limit_in_the_turn_of_grace_alters_the_ending():
    talk = conversation(grace=True, max_errors=1)
    talk.say(Message("user", f"Yes. {STOP}"))
    talk.say(call("agent", "nothing"))
    assert talk.ended == "user_stop"
    assert ["after_stop" in m.notes for m in talk.messages] == [False, False, True, True]


async def test_words_beside_a_customers_call_are_not_lost_to_its_silence(serve):
    customer = in_turn(calling("reboot", {}) | {"content": "Get me a person"}, "")
    talk, _, servers = await with_models(serve, in_turn("One moment"), customer)
    assert servers["agent"].requests[0]["messages"][-1]["content"] == "Get me a person"
    assert (talk.failure.owner, len(servers["customer"].requests)) == ("customer", 1 + 4 + 4)
