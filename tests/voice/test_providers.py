import asyncio

import pytest

from tautau.dialogue.model_players import functions
from tautau.models.trouble import QUOTED
from tautau.voice.providers import PROVIDERS
from tautau.voice.services import refusal
from tautau.voice.voices import ElevenLabs
from tautau.world.messages import STOP
from tautau.world.transcript import Failed
from tautau.world.wording import OURS
from tests.calling import Saying, held, phone, spans, speech, words
from tests.providers import KEY, SERVERS, SHORT, Realtime

BRISK = {"tick_duration": 0.1, "wait_to_respond_other": 0.1, "interruption_check_interval": 1}


@pytest.fixture
def ring(shop, monkeypatch):
    async def ring(name, server, *lines, key=KEY, patience=1.5, **flags):
        call = phone(
            shop, audio_native_provider=name, wait_to_respond_self=patience, **BRISK, **flags
        )
        call.usage, urges = [], iter(["interrupt"] * (server.turns == 0))

        async def temper(seen, saying):
            return next(urges, None)

        async with server.serving() as url:
            monkeypatch.setenv(f"{name.upper()}_BASE_URL", url)
            monkeypatch.setenv(f"{name.upper()}_API_KEY", key)
            tools = functions(call.env.tools("agent"), OURS)
            line = PROVIDERS[name]("The policy.", tools, call.usage, call.settings, call.timeline)
            async with line.connected():
                call.files = await held(call, Saying("user", *lines), line, temper=temper)
        return call

    return ring


@pytest.mark.parametrize("name", SERVERS)
async def test_a_call_with_an_interruption_and_a_tool(ring, name):
    server = SERVERS[name]()
    call = await ring(name, server, "Hello there", "Wait a moment please", patience=2.5)
    assert (call.ended, call.failure) == ("user_stop", None)
    (start, end), breaks_in = spans(call, "agent")[0], spans(call, "user")[1][0]
    assert start < breaks_in < end < start + 30  # of the 100 ticks that were sent
    said = " ".join(text for by, text in speech(call) if by == "agent")
    assert said.startswith("la la") and said.endswith(f"la One moment. {SHORT}")
    [result] = [message for message in call.messages if message.answers == "c1"]
    assert not result.is_error and call.messages[1].notes["heard"] == "turn 1"
    assert server.times[-1] - server.times[0] > 0.95 * 0.02 * len(server.times)  # in real time
    assert "The policy." in str(server.setups[0]) and "wrap_up" in str(server.setups[0])
    assert "Hello there" not in str([server.got, server.setups])
    if name == "gemini":
        answer = {"id": "c1", "name": "get_store", "response": {"output": result.text}}
        assert server.got == [{"functionResponses": [answer]}]
        assert [setup["sessionResumption"] for setup in server.setups] == [{}, {"handle": "h1"}]
        assert call.usage[0].cost == pytest.approx((100 * 0.75 + 10 * 4.5 + 40 * 12) / 1e6)
        return
    *cuts, output, create = server.got
    assert output["item"] == {
        "type": "function_call_output",
        "call_id": "c1",
        "output": result.text,
    }
    assert create == {"type": "response.create"}
    assert server.request.query["model"] == call.settings.audio_native_model
    if name == "openai":
        assert [(c["item_id"], c["audio_end_ms"]) for c in cuts] == [
            ("item_1", (end - start) * 100)
        ]
        assert [u.cost for u in call.usage] == [pytest.approx((400 + 10 * 16 + 40 * 64) / 1e6)] * 3
    else:
        assert call.usage[0].cost == pytest.approx(call.timeline.ticks * 0.1 * 4.8 / 3600)


async def drop(server):
    server.request.transport.abort()


async def go_mute(server):
    server.is_mute = True


async def stall(server):
    await server.send("response.created")
    server.is_mute = True


def sending(frame):
    return lambda server: server.socket.send_str(frame)


@pytest.mark.parametrize(
    ("name", "fault", "said"),
    [
        ("openai", drop, "dropped the connection"),
        ("gemini", drop, "dropped the connection"),
        ("xai", stall, "stalled"),
        ("gemini", go_mute, "stalled"),
        ("xai", sending("<html>"), "no JSON object"),
        ("openai", sending('{"type": "response.output_audio.delta", "delta": "%"}'), "bad frame"),
        ("gemini", sending('{"serverContent": {"modelTurn": {"parts": [7]}}}'), "bad frame"),
        ("openai", sending(f'{{"type": "error", "error": {{"message": "a {KEY}"}}}}'), "a [key]"),
    ],
)
async def test_a_fault_is_the_providers_and_the_audio_is_kept(ring, name, fault, said):
    server = SERVERS[name](fault=fault, interruptible=False)
    lines = ["Hi"] * 20 if fault is not go_mute else ["Hi", "Hello?", f"Bye. {STOP}"]
    seconds = 1.5 if said == "stalled" else 60  # it bounds connecting too
    call = await ring(name, server, *lines, patience=0.4, stall_seconds=seconds)
    assert (call.ended, call.failure.owner) == ("infrastructure_error", "provider")
    assert said in call.failure.message and call.failure.outlook == "retry"
    assert speech(call)[0] == ("user", "Hi")
    assert len(call.files["call.wav"]) == 44 + call.timeline.ticks * 800 * 4


async def test_a_wrong_key_dooms_the_run_and_a_silent_server_does_not(ring):
    with pytest.raises(Failed, match="401") as refused:
        await ring("xai", SERVERS["xai"](), key="wrong")
    assert refused.value.failure.outlook == "fatal"
    (silent := Realtime()).opened = lambda: asyncio.sleep(0)
    with pytest.raises(Failed, match="stalled") as stalled:
        await ring("openai", silent, stall_seconds=0.3)
    assert stalled.value.failure.outlook == "retry"


async def test_elevenlabs(monkeypatch):
    server, usage = Realtime(), []
    async with server.serving() as url:
        monkeypatch.setenv("ELEVENLABS_BASE_URL", url)
        monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
        assert len(await ElevenLabs("v1", 5, usage).speak(words(3))) == 4800
        monkeypatch.setenv("ELEVENLABS_API_KEY", "not-the-right-key")
        with pytest.raises(Failed, match=r"401.*bad \[key\]"):
            await ElevenLabs("v1", 5, usage).speak("Hi")
    body = {"text": words(3), "model_id": "eleven_v3", "seed": 5}
    assert server.spoken == [("v1", "pcm_16000", body)] and usage[0].cost is None


def test_no_part_of_a_key_survives_the_cut_of_a_long_error(monkeypatch):
    monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
    for before in range(QUOTED):
        message = refusal("ElevenLabs", 401, "." * before + KEY + "." * QUOTED).failure.message
        assert len(message) == QUOTED and KEY[:4] not in message
