"""Voice runs, through the command."""

import asyncio
import json
import os
import subprocess
import sys
import wave
from pathlib import Path

import pytest

from tautau import speech
from tautau.cli.voice import with_voice
from tautau.engagement.engagement import resolve
from tautau.engagement.scoring.score import Seal, score
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.files import cache_folder
from tautau.runs.store import Store
from tautau.voice import voices
from tautau.voice.settings import VoiceSettings
from tests.calling import Humming
from tests.providers import KEY, Gemini
from tests.running import QUIET
from tests.support import agent_source, calling, in_turn

TASK = ("--domain", "mock", "--task-ids", "create_task_1", "--user-llm", "openai/customer")
WISH = "Please create a task called Important Meeting for user number one."
CREATED = {"user_id": "user_1", "title": "Important Meeting"}
# It knows neither the title nor the user, and must take both from what it hears.
DESK = agent_source(
    """
    if message.last:
        return "Goodbye."
    title, user = re.search(r"called\\W+(\\w+ \\w+)", message.text), re.search(r"\\d", message.text)
    assert message.data is None
    self.context.call("create_task", user_id=f"user_{user[0]}", title=title[1].title())
    return "I have created it."
    """,
    "import re",
)


@pytest.fixture
def customer(cli, serve, data_dir):
    """A model that states its wish and then leaves. It is the judge too."""

    def reply(request):
        system, *said = request["messages"]
        if "<scenario>" not in system["content"]:
            return "NO"
        return "###STOP###" if any(m["role"] == "assistant" for m in said) else WISH

    server = serve(reply)
    cli.env |= {"OPENAI_BASE_URL": server.url, "TAU2_DATA_DIR": data_dir}
    return server


@pytest.fixture
def models(cli):
    """The command has an empty home, so it is shown where the speech models are."""
    cli.env |= {name: value for name, value in os.environ.items() if name.startswith("HF_")}
    cli.env.setdefault("HF_HOME", Path.home() / ".cache/huggingface")
    cli.env["XDG_CACHE_HOME"] = cache_folder().parent
    speech.require()


def test_a_whole_call_with_real_speech_changes_the_records_and_is_graded(cli, customer, models):
    cli.write("desk.py", DESK)
    voice = ("--audio-native", "--audio-native-provider", "cascade")
    agent = ("--agent", "desk:create_agent", "--speech-complexity", "control_audio")
    report = cli.json("run", *TASK, *voice, *agent, "--out", "call")
    [(attempt, transcript)] = cli.stored("call")
    assert report["score"] == 1, transcript.messages
    assert "Important Meeting" in str(transcript.changes) and attempt.verdict.parts["DB"] == 1
    asked = transcript.messages[1]
    assert asked.text == WISH != asked.notes["heard"]
    assert transcript.timeline.scene["noise"] == "synthetic"
    assert report["voice"]["interaction"]["response_rate"] == 1
    assert "VOICE CALL" in customer.requests[0]["messages"][0]["content"]
    with wave.open(str(cli.folder / "call/artifacts/1-call.wav")) as file:
        assert file.getnframes() == transcript.timeline.ticks * 1600 and file.getnchannels() == 2


@pytest.mark.long
async def test_a_providers_run_is_reported_compared_and_exported(cli, customer, serve):
    server = Gemini(("create_task", CREATED), interruptible=False)
    flags = "--audio-native --audio-native-provider gemini --user-voice elevenlabs --xml-prompt"
    flags += " --speech-complexity control --wait-to-respond-self 2 --reasoning-effort low"
    async with server.serving() as url:
        for name in ("GEMINI", "ELEVENLABS"):
            cli.env |= {f"{name}_BASE_URL": url, f"{name}_API_KEY": KEY}
        assert "TAU2_VOICE_ID_MATT_DELANEY" in cli.error("run", *TASK, *flags.split())
        cli.env |= {"TAU2_VOICE_ID_MATT_DELANEY": "v", "TAU2_VOICE_ID_LISA_BRENNER": "v"}
        shown = await asyncio.to_thread(cli, "run", *TASK, *flags.split(), "--out", "voice")
    assert "gemini, control, elevenlabs voices" in shown.out and "100% of 1 turns" in shown.out
    assert "<policy>" in str(server.setups[0]) and "'LOW'" in str(server.setups[0])
    assert KEY.encode() not in (cli.folder / "voice/run.db").read_bytes()
    report = cli.json("regrade", "voice")
    assert report["score"] == 1 and report["usage"]["agent"]["cost"] > 0

    agent = json.dumps({"api_base": serve(in_turn(calling("get_users", {}), "No.")).url})
    cli("run", *TASK, "--agent-llm", "openai/a", "--agent-llm-args", agent, "--out", "text")
    for pair in ("text", "voice"), ("voice", "text"):
        assert cli.json("compare", *pair)["voice_drop"]["drop"] == -1
    assert "--audio-native" in cli.error("run", *TASK, "--out", "voice", "--auto-resume")

    cli("export", "voice", "out", "--format", "tau2-dir")
    [file] = (cli.folder / "out/simulations").iterdir()
    simulation = json.loads(file.read_text())
    assert (simulation["mode"], simulation["messages"]) == ("full_duplex", None)
    [tick] = [tick for tick in simulation["ticks"] if tick["agent_tool_calls"]]
    assert tick["agent_tool_calls"][0]["arguments"] == CREATED and tick["agent_tool_results"]
    said = "".join(tick["user_chunk"]["content"] or "" for tick in simulation["ticks"])
    assert said.strip() == WISH
    assert (
        cli.folder / f"out/artifacts/task_create_task_1/sim_{file.stem}/audio/both.wav"
    ).exists()
    measured = report["voice"]["interaction"]
    assert cli.json("report", "out")["voice"]["interaction"] == measured
    assert cli.json("submit", "interaction-metrics", "out")["overall"] == measured
    assert "no voice call" in cli.error("submit", "interaction-metrics", "text")

    who = "--model-organization o --submitting-organization o --email e@example.com -o entry"
    cli("submit", "prepare", "voice", "text", "--no-verify", *who.split(), status=1)
    results = cli.folder / "out/results.json"  # the leaderboard has no place for mock
    results.write_text(results.read_text().replace('_name": "mock"', '_name": "airline"'))
    cli("submit", "prepare", "out", "--no-verify", *who.split())
    [entry] = (cli.folder / "entry").iterdir()
    stated = json.loads((entry / "submission.json").read_text())
    assert (stated["modality"], stated["interaction_metrics"]["overall"]) == ("voice", measured)
    assert "speech-complexity regular" in cli("submit", "validate", entry, status=1).out


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--audio-native-provider xai", "Set XAI_API_KEY"),
        ("--audio-native-provider livekit", "cascade is a local one"),
        ("--speech-complexity noisy", "--speech-complexity: Input should be 'control'"),
        ("--tick-duration 0.03", "whole number of packets"),
        ('--cascaded-config {"voise":"x"}', "voise"),
        ("--audio-native-provider cascade --reasoning-effort low", "is for a provider"),
        ("--task-ids update_task_with_message_history", "mid-conversation"),
        ("--audio-native-model unheard-of --max-cost 1", "price of unheard-of"),
    ],
)
def test_what_cannot_be_done_is_refused_before_a_run_is_made(cli, customer, flags, said):
    assert said in cli.error("run", *TASK, "--audio-native", *flags.split())
    assert not (cli.folder / "runs").exists()


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setattr(speech, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[voice\]'"):
        voices.require(VoiceSettings())


def test_text_mode_imports_none_of_it(cli):
    cli.write("desk.py", agent_source("return 'No.'"))
    script = """
import sys
from tautau.cli.main import main
sys.argv[1:] = "run -d shop@7 --agent desk:create_agent --num-tasks 1 --save-to text".split()
try:
    main()
except SystemExit as ended:
    heavy = ("tautau.voice", "tautau.speech.", "piper", "faster_whisper", "onnxruntime")
    print(ended.code, [name for name in sys.modules if name.startswith(heavy)])
"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=cli.folder, env=cli.env, capture_output=True, text=True)
    assert done.stdout.endswith("0 []\n"), done


async def test_a_sealed_submission_takes_a_call(sandbox, tmp_path, monkeypatch):
    """With stand-ins for the speech models."""

    class Ears:
        def __init__(self, model):
            self.is_speech = lambda samples: True

        async def transcribe(self, samples):
            return "A muddle"

    monkeypatch.setattr(voices, "require", lambda settings: None)
    monkeypatch.setattr(voices, "LocalEars", Ears)
    monkeypatch.setattr(voices, "LocalVoice", lambda *given: Humming())
    body = "self.context.api.call('get_store')\nreturn f'{message.text}, with {message.data}.'"
    (tmp_path / "built").mkdir()
    (tmp_path / "built/agent.py").write_text(agent_source(body))
    voice = with_voice({"audio_native": True, "speech_complexity": "control"})["voice"]
    settings = Settings(domain="shop@7", num_tasks=1, voice=voice)
    given = tmp_path / "built", settings, Seal(), tmp_path / "run", False, QUIET
    with Store.open(await score(resolve("shop@7")[0], *given)) as store:
        [attempt] = store.attempts()
        messages = store.transcript(attempt).messages
        assert (attempt.ended, attempt.verdict.reward) == ("user_stop", 0) and store.files(attempt)
    assert (messages[2].calls[0].name, messages[4].text) == ("get_store", "A muddle, with None.")
    assert attempt.unread_turns
