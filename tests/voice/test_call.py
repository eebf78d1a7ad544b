import wave
from io import BytesIO

import numpy as np
import pytest

from tautau.dialogue.conversation import Limits
from tautau.formats.ticks import ticks_of
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.voice.customer import NO_REPLY, model_temper, seeded_temper
from tautau.voice.scene import Scene, scene_for
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import from_mulaw, rms
from tautau.world.messages import STOP, Message
from tautau.world.transcript import Transcript
from tests.calling import Puppet, Saying, held, phone, spans, speech, using, words

FIND = using("agent", "get_store")


async def test_the_customer_waits_for_the_agents_silence_and_its_own(shop):
    call, player = phone(shop), Saying("user", words(5), words(5), words(5))
    await held(call, player, Puppet(call, {13: words(5), 45: words(30)}))
    # Over 1 s after the greeting; over 5 s after its own words; over 1 s after the agent's.
    assert spans(call, "user") == [(6, 11), (36, 41), (81, 86)]
    assert call.ended == "user_stop"
    assert player.saw[3][-1].text == "[Nobody has spoken for 5 seconds.]"


async def test_the_thresholds_are_the_flags(shop):
    flags = {"wait_to_respond_other": 0.6, "wait_to_respond_self": 1.1}
    call, player = phone(shop, **flags), Saying("user", words(2), words(2))
    await held(call, player, Puppet(call, {}))
    assert spans(call, "user") == [(4, 6), (11, 13)]
    assert player.saw[1][-1].text == NO_REPLY


async def test_a_customer_gives_way_after_a_second_and_only_what_was_said_counts(shop):
    call, player = phone(shop), Saying("user", f"{words(20)} secret")
    await held(call, player, Puppet(call, {10: words(12, "no")}))
    assert spans(call, "user") == [(6, 15)]
    assert speech(call)[:2] == [("user", words(9)), ("agent", words(12, "no"))]
    assert player.saw[1][1].text == f"{words(9)} [interrupted]"


async def test_a_short_pause_of_the_agents_does_not_end_an_overlap(shop):
    for resumes, end in (15, 17), (17, 22):
        call = phone(shop)
        await held(call, Saying("user", words(30)), Puppet(call, {10: words(3), resumes: words(9)}))
        assert spans(call, "user") == [(6, end)]


async def test_a_customer_who_breaks_in_holds_on_for_five_seconds(shop):
    call, player = phone(shop), Saying("user", "Hi", words(40))
    await held(call, player, Puppet(call, {10: words(60, "so")}), urge="interrupt")
    assert spans(call, "user")[1] == (20, 45)
    assert player.saw[1][-1].text == words(10, "so")


async def test_the_customer_hears_only_what_was_played(shop):
    call, player = phone(shop), Saying("user", "Hi")
    await held(call, player, Puppet(call, {10: f"{words(9)} it costs $15.50", 18: None}))
    heard = player.saw[1][-1].text
    assert heard.startswith("la la") and "$" not in heard
    assert speech(call)[1] == ("agent", heard)


async def test_a_backchannel_finishes_and_is_no_turn(shop):
    call = phone(shop)
    await held(call, Saying("user", "Hi"), Puppet(call, {10: words(25)}), urge="backchannel")
    assert spans(call, "user", "backchannel") == [(20, 21), (30, 31)]
    assert speech(call) == [("user", "Hi"), ("agent", words(25)), ("user", STOP)]


async def test_a_tool_runs_during_speech_and_its_result_comes_a_tick_later(shop):
    call = phone(shop)
    line = Puppet(call, {8: FIND, 20: "aaa bb. ccc ddd eee fff", 24: FIND})
    await held(call, Saying("user", "aa bb cc dd ee"), line)
    assert list(line.results) == [9, 25] and line.results[9][0].answers == "call_get_store"
    assert spans(call, "agent") == [(20, 26)]
    order = [m.text if m.is_speech else "call" for m in call.messages[1:] if not m.answers]
    assert order == ["aa bb cc", "call", "dd ee", "aaa bb.", "call", "ccc ddd eee fff", STOP]


async def test_a_yes_over_the_end_of_a_quote_comes_after_the_quote(shop):
    call, quote = phone(shop), f"Refund is $5. {words(14)}"
    await held(call, Saying("user", "Hi", "Yes"), Puppet(call, {10: quote}), urge="interrupt")
    assert speech(call)[1:3] == [("agent", "Refund is $5."), ("user", "Yes")]


async def test_a_customer_who_reports_a_tools_result_is_slow_to_give_way(shop):
    call, player = phone(shop), Saying("user", using("user", "look"), words(40))
    await held(call, player, Puppet(call, {10: words(40)}))
    assert spans(call, "user", "tool") == [(6, 7)] and spans(call, "user") == [(7, 35)]
    assert player.saw[1][-1].answers == "call_look"


@pytest.mark.parametrize(
    ("plan", "ended", "ticks"),
    [
        ({}, "max_steps", 20),
        ({9: using("agent", "transfer_to_human_agents")}, "agent_stop", 10),
        ({n: using("agent", "nothing") for n in (8, 9, 10)}, "too_many_errors", 11),
    ],
)
async def test_endings(shop, plan, ended, ticks):
    call = phone(shop, limits=Limits(max_errors=3), max_steps_seconds=4)
    await held(call, Saying("user", "Hi"), Puppet(call, plan))
    assert (call.ended, call.timeline.ticks) == (ended, ticks)


async def test_a_turn_of_grace_is_marked(shop):
    call = phone(shop, limits=Limits(grace=True))
    await held(call, Saying("user", f"Yes please. {STOP}"), Puppet(call, {10: FIND}))
    assert [bool(m.notes.get("after_stop")) for m in call.messages] == [False, False, True, True]
    assert call.ended == "user_stop"


async def test_the_recording_has_a_side_on_each_channel_as_the_other_heard_it(shop):
    call = phone(shop, audio_debug=True, audio_taps=True)
    line = Puppet(call, {12: words(3)})
    files = await held(call, Saying("user", words(4)), line)
    with wave.open(BytesIO(files["call.wav"])) as file:
        assert file.getparams()[:4] == (2, 2, 8000, call.timeline.ticks * 1600)
        sound = np.frombuffer(file.readframes(-1), "<i2").reshape(-1, 1600, 2) / 32768

    def loud(ticks):
        return [n for n, tick in enumerate(ticks) if rms(tick) > 0.03]

    assert loud(sound[..., 0]) == [6, 7, 8, 9] and loud(sound[..., 1]) == [12, 13, 14]
    assert np.array_equal(from_mulaw(line.audio), sound[:-2, :, 0].ravel())
    assert b"2.40\t3.00\tagent speech: la la la\n" in files["labels.txt"]
    assert {"tap-speech.wav", "tap-mixed.wav", "tap-coded.wav", "user.wav"} < files.keys()


async def test_a_regular_call_has_every_effect_and_repeats_itself(shop):
    async def once(seed, seconds):
        scene = scene_for(VoiceSettings(), "shop", "task", seed)
        call = phone(shop, scene, max_steps_seconds=seconds)
        line = Puppet(call, {n: words(22) for n in range(20, 3000, 60)})
        player = Saying("user", *[words(5)] * 200)
        return call.timeline, await held(call, player, line, temper=seeded_temper(scene))

    timeline, _ = await once(1, 600)
    kinds = {"speech", "backchannel", "vocal_tic", "non_directed", "burst", "muffling", "drop"}
    assert {span.kind for span in timeline.spans} == kinds
    assert await once(1, 30) == await once(1, 30) != await once(2, 30)


@pytest.mark.parametrize(
    ("answers", "urge"), [("Yes.", "interrupt"), ("NO YES", "backchannel"), ("No no", None)]
)
async def test_a_model_customer_is_asked_and_interrupting_wins(serve, answers, urge):
    replies, usage = iter(answers.split()), []
    server = serve(lambda request: next(replies))
    async with Client() as client:
        caller = Caller(client, Model("openai/m", {"api_base": server.url}), "customer", usage)
        temper = model_temper(caller, Scene("", "", fidgets=True, interrupts=True))
        assert await temper([Message("user", "Hello")], "Let me {explain}") == urge
    assert len(usage) == len(answers.split())
    assert (
        "You: Hello\nAgent, so far: Let me {explain}"
        in server.requests[0]["messages"][0]["content"]
    )


def test_a_call_that_never_began_can_be_stored_and_exported(shop):
    call = phone(shop, audio_debug=True, audio_taps=True)
    assert len(call.close()["call.wav"]) == 44
    assert ticks_of(Transcript("t", 0, call.messages, "x", timeline=call.timeline)) == []
