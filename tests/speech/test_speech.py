import huggingface_hub
import numpy as np
import pytest

from tautau import speech
from tautau.errors import InputError
from tautau.speech import hub
from tautau.speech.audio import RATE, resample, silence
from tautau.speech.recognition import pieces, transcribe
from tautau.speech.synthesis import VOICES, speak


def test_what_is_said_is_heard():
    assert "$15.50" in transcribe(speak("The fee is $15.50 today.", "john"))


def test_voices_differ_and_each_repeats_itself():
    said = {voice: speak("Hello.", voice) for voice in VOICES}
    assert len({samples.tobytes() for samples in said.values()}) == len(VOICES)
    assert np.array_equal(said["linda"], speak("Hello.", "linda"))
    assert len(speak("Hello.", "linda", pace=1.5)) < len(said["linda"])


def test_brackets_are_not_phonemes():
    assert np.array_equal(speak("[[Hello]]\x00"), speak("Hello"))


def test_nothing_is_made_of_nothing():
    assert len(speak(" ... ")) == 0
    assert transcribe(silence(0)) == transcribe(silence(40)) == ""


def test_long_speech_is_cut_in_its_pauses_and_none_is_lost():
    burst = np.random.default_rng(0).uniform(0.1, 0.5, 7 * RATE).astype(np.float32)
    samples = np.tile(np.concatenate([burst, silence(0.6)]), 10)
    parts = list(pieces(samples))
    assert np.array_equal(np.concatenate(parts), samples)
    assert all(len(part) <= 30 * RATE and part[-1] == 0 for part in parts)


def test_resampling_keeps_length_and_pitch():
    tone = np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE).astype(np.float32)
    narrow = resample(tone, RATE, 8000)
    assert (len(narrow), np.abs(np.fft.rfft(narrow)).argmax()) == (8000, 440)


def test_unknown_names_offer_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'john'"):
        speak("Hello", "jon")
    with pytest.raises(InputError, match="Did you mean 'whisper-base'"):
        transcribe(np.ones(RATE, np.float32), "whisper-bass")


def test_a_missing_extra_or_model_names_the_remedy(monkeypatch):
    def offline(*_):
        raise huggingface_hub.errors.LocalEntryNotFoundError("no network")

    monkeypatch.setattr(hub, "hf_hub_download", offline)
    with pytest.raises(InputError, match=r"absent\.onnx .* HF_HOME"):
        hub.fetch("rhasspy/piper-voices", "absent.onnx")
    monkeypatch.setattr(speech, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[speech\]'"):
        speech.require()
