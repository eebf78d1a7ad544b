import subprocess
import sys
from io import BytesIO
from types import SimpleNamespace

import av
import pytest

from tautau.errors import InputError
from tautau.evidence import media
from tautau.evidence.artifact import Paragraph, Turn
from tautau.evidence.media import KINDS, recordings
from tautau.evidence.wording import amounts
from tautau.speech.audio import silence
from tests.evidence.media.samples import AT, DANA, FIELDS, OMAR, artifact

QUESTION = Turn(OMAR, AT, "Is the label $15?")
ANSWER = Turn(DANA, AT, "No, it costs $7.50, and you have 40 days.")


@pytest.mark.long
def test_a_call_is_heard_with_its_figures():
    kind = KINDS["call_recording"]
    [heard] = kind.read(kind.render(artifact(kind.name, QUESTION, ANSWER)))
    assert amounts(heard) == amounts("$15, $7.50, 40 days")
    assert "label" in heard


@pytest.mark.long
def test_a_screen_recording_speaks_its_turns_and_shows_the_rest():
    kind = KINDS["screen_recording"]
    data = kind.render(artifact(kind.name, FIELDS, QUESTION))
    heard, *seen = kind.read(data)
    assert amounts(heard) == amounts("$15")
    assert amounts(" ; ".join(seen)) == amounts("$9, 49 days")
    with av.open(BytesIO(data)) as file:
        assert [stream.codec_context.name for stream in file.streams] == ["h264", "aac"]
        video, sound = (stream.duration * stream.time_base for stream in file.streams)
        assert abs(video - sound) < 0.5


@pytest.fixture
def studio(monkeypatch):
    """Notes each voice that is asked for, and has the listener report what a test lines up."""
    studio = SimpleNamespace(voices=[], heard=[], takes=[])

    def speak(text, voice, pace):
        studio.voices.append(voice)
        return silence(0.1 / pace)

    def hear(data):
        studio.takes.append(data)
        return studio.heard.pop(0)

    monkeypatch.setattr(recordings, "speak", speak)
    monkeypatch.setattr(recordings, "_heard", hear)
    return studio


def test_each_speaker_keeps_a_voice_of_their_own(studio):
    voices, blocks = studio.voices, (QUESTION, ANSWER, QUESTION, Paragraph("Read by the author."))
    for style in range(12):
        studio.heard = [" ".join(block.text for block in blocks)]
        KINDS["call_recording"].render(artifact("call_recording", *blocks, style=style))
        assert voices[-4] == voices[-2] != voices[-3] == voices[-1]
    assert len(set(voices)) > 2


@pytest.mark.parametrize(
    ("heard", "kept"),
    [
        (["is the label $15.00"], 0),
        (["Is the label $50?", "Is the label $15?"], 1),
        (["Is the cable $15?", "Is the label 15%?", "Is the label $15?"], 2),
        (["Is the label $50?", "Is the cable $15?", "His cable $15?"], 1),
    ],
)
def test_a_misheard_take_is_made_again_and_the_clearest_is_kept(studio, heard, kept):
    studio.heard = list(heard)
    data = KINDS["voicemail"].render(artifact("voicemail", QUESTION))
    assert (len(set(studio.takes)), studio.takes.index(data)) == (len(heard), kept)


@pytest.mark.parametrize("name", ["voicemail", "screen_recording"])
def test_a_recording_is_the_same_each_time_and_its_tags_hold_no_words(name, monkeypatch):
    monkeypatch.setattr(recordings, "_heard", lambda data: "Zebra.")
    given = artifact(name, Turn(DANA, AT, "Zebra."))
    data = KINDS[name].render(given)
    assert data == KINDS[name].render(given)
    assert b"Zebra" not in data
    with av.open(BytesIO(data)) as file:
        assert (file.metadata["artist"], file.metadata["date"]) == (DANA.name, "2025-03-04")


def test_the_kinds_are_known_without_any_library():
    code = "import sys, tautau.evidence.media; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "tautau.evidence.media" in loaded.split()
    assert not {"numpy", "typst", "PIL", "docx", "av", "piper"} & set(loaded.split())


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setattr(media, "find_spec", lambda name: name != "rapidocr")
    media.require(reading=False)
    with pytest.raises(InputError, match=r"rapidocr .* pip install '\.\[evidence\]'"):
        media.require(reading=True)
