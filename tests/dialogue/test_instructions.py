import pytest

from tautau.dialogue.conversation import Conversation, Limits
from tautau.dialogue.instructions import moves_in
from tautau.dialogue.scripted import PATIENCE, ScriptedCustomer
from tautau.domains.generated.mobile.business import BUSINESS
from tautau.world.environment import Environment
from tautau.world.messages import Message
from tautau.world.script import Move, Request, Script

BOOK = BUSINESS.rulebook.phrasebook
PHONE = BOOK.device


def heard(text, intent="no_data"):
    return moves_in(Message("agent", text), PHONE, intent)


def test_each_instruction_in_the_guide_asks_for_just_its_step():
    for step in PHONE.steps.values():
        for move in (Move(step.name, value) for value in step.choices or [None]):
            assert heard(PHONE.instruction(move)) == [move]


def test_advice_in_a_request_about_something_else_is_not_followed():
    assert heard("Your pass is ready. Turn on data roaming.", "travel_pass") == []


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("Could you turn off Airplane Mode for me?", "set_airplane_mode=off"),
        ("Airplane mode is on. Please switch it off.", "set_airplane_mode=off"),
        ("If airplane mode is on, turn it off.", "set_airplane_mode=off"),
        ("Check airplane mode and turn it off if it's on.", "set_airplane_mode=off"),
        ("Let's disable the VPN on your phone.", "set_vpn=off"),
        ("Turn on the data roaming switch, please.", "set_data_roaming=on"),
        ("Make sure mobile data is enabled.", "set_mobile_data=on"),
        ("Toggle airplane mode on and then off.", "set_airplane_mode=on set_airplane_mode=off"),
        ("Turn airplane mode off and mobile data on.", "set_airplane_mode=off set_mobile_data=on"),
        ("Please turn off data saver, but leave the VPN on.", "set_data_saver=off"),
        ("Change the network mode from 2G to 4G.", "set_network_mode=LTE"),
        ("Go to Settings > Preferred network type and select Auto.", "set_network_mode=automatic"),
        (
            "1. Open the APN screen\n2. Enter **openair**\n3. Reboot",
            "set_apn=openair restart_phone",
        ),
        ("Set the APN to `worklink`, then restart the phone.", "set_apn=worklink restart_phone"),
        ("Take the SIM out and put it back in.", "reseat_sim"),
        ("I'd like you to delete and reinstall your eSIM.", "reinstall_esim"),
        ("Try resetting your network settings.", "reset_network_settings"),
        ("I've refreshed your line. Now please turn your phone off and on.", "restart_phone"),
        ("Give the messaging app permission to use photos.", "allow_photo_access"),
        ("Restart it. If that doesn't help, reset the network settings.", "restart_phone"),
        ("Turn off airplane mode to reconnect to the network.", "set_airplane_mode=off"),
        ("Turn off data saver and the VPN.", "set_data_saver=off set_vpn=off"),
        ("Set the network mode to LTE or automatic.", "set_network_mode=LTE"),
        ("Go to the carrier settings and install the update.", "update_carrier_settings"),
        ("Please manually select our network.", "select_network"),
        ("Don't change anything else, just turn off call forwarding.", "set_call_forwarding=off"),
        ("If the SIM is not detected, reseat it.", ""),
        ("If you're abroad, turn on data roaming.", ""),
        ("Please don't reset the network settings.", ""),
        ("Thanks for turning off airplane mode.", ""),
        ("Turning off the VPN fixed it.", ""),
        ("Did you reset the network settings?", ""),
        ("Is data roaming on?", ""),
        ("I can turn on roaming for $5.00. Shall I go ahead?", ""),
        ("I will turn on roaming for your line.", ""),
        ("Turn off data roaming when you get home.", ""),
        ("You can turn the VPN back on later.", ""),
        ("Open the VPN page. Turn off Bluetooth.", ""),
    ],
)
def test_a_change_needs_a_plain_instruction(text, changes):
    moves = [str(move) for move in heard(text) if PHONE.steps[move.step].action]
    assert " ".join(moves) == changes


@pytest.mark.parametrize(
    ("text", "look"),
    [
        ("How many bars do you have?", "check_status_bar"),
        ("Can you check whether airplane mode is on?", "check_status_bar"),
        ("If the SIM is not detected, reseat it.", "check_status_bar"),
        ("Tell me what the APN screen says.", "check_network_settings"),
        ("Try opening a web page.", "run_speed_test"),
        ("Could you try sending a picture now?", "send_test_picture"),
        ("Is Do Not Disturb enabled?", "check_call_settings"),
    ],
)
def test_a_question_gets_a_look(text, look):
    assert heard(text) == [Move(look)]


class Talk:
    def __init__(self, **device):
        tables = {"lines": {}, "sims": {}, "outages": {}, **BOOK.in_hand(device)}
        self.conversation = Conversation(Environment(tables, BUSINESS.toolkits), Limits())
        script = Script({"email": "a@example.com"}, (Request("no_service"),))
        self.players = {"user": ScriptedCustomer(script, BOOK, lambda intent: False)}

    async def __call__(self, text, *ask):
        await self._listen()
        self.conversation.say(Message("agent", text, data={"ask": list(ask)}))
        await self._listen()
        return self.conversation.messages[-1]

    async def _listen(self):
        while self.conversation.turn == "user" and not self.conversation.ended:
            await self.conversation.step(self.players)


async def test_the_customer_takes_steps_in_order_and_answers_what_is_asked_beside_them():
    talk = Talk(airplane_mode="on", vpn="on")
    said = await talk("Hm.", "set_airplane_mode=off", "check_vpn", "email")
    assert said.data["done"] == ["set_airplane_mode=off", "check_vpn"]
    assert said.data["shows"] == {
        "vpn": "on",
        "airplane_mode": "off",
        "sim": "ready",
        "bars": 5,
        "location": "home",
    }
    assert said.data["details"] == {"email": "a@example.com"} and "a@example.com" in said.text
    assert "VPN is on" in said.text
    assert list(talk.conversation.env.records.changes()) == ["device/in_hand/airplane_mode"]
    assert all(message.is_speech for message in talk.conversation.seen["agent"])


@pytest.mark.parametrize("move", ["set_vpn=sideways", "set_vpn", "reinstall_esim", "check_vpn=on"])
async def test_a_step_that_cannot_be_taken_changes_nothing(move):
    talk = Talk()
    said = await talk("Hm.", move)
    assert said.data["done"] == [] and "can't" in said.text
    assert talk.conversation.env.records.changes() == {}


async def test_looking_again_and_again_is_no_progress():
    talk = Talk()
    said = [await talk("Is a VPN on?") for _ in range(PATIENCE + 3)]
    assert [message.stops for message in said] == [False] * (PATIENCE + 2) + [True]
