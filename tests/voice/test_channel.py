import json
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tautau.errors import InputError
from tautau.voice import noises
from tautau.voice.channel import Channel, muffled
from tautau.voice.playback import Playback
from tautau.voice.scene import ACCENTED, PLAIN, Scene, scene_for
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import Resampler, at_level, from_mulaw, quiet, rms, to_mulaw, wav
from tautau.world.timeline import Timeline
from tests.calling import hum

CLEAN = Scene("test", "matt_delaney")


def carried(scene, sound, **flags):
    settings, timeline = VoiceSettings(**flags), Timeline(1, 0.2)
    channel, size, data = Channel(scene, settings, timeline), settings.samples(16_000), []
    for start in range(0, len(sound), size):
        data.append(channel.carry(sound[start : start + size]))
        timeline.ticks += 1
    return b"".join(data), timeline


def decibels(one, other):
    return 20 * math.log10(rms(one) / rms(other))


def test_mulaw_is_g711_as_ffmpeg_has_it():
    import av

    codes = bytes(range(256))
    codec = av.CodecContext.create("pcm_mulaw", "r")
    codec.sample_rate, codec.layout = 8000, "mono"
    [frame] = codec.decode(av.Packet(codes))
    assert np.array_equal(from_mulaw(codes) * 32768, frame.to_ndarray()[0])
    assert to_mulaw(from_mulaw(codes)) == codes.replace(b"\x7f", b"\xff")  # there are two zeros
    assert to_mulaw(np.array([-3, 3], "f")) == b"\x00\x80"


@pytest.mark.parametrize(("name", "snr"), [*zip(noises.NAMES, (15, 15, 5, 25), strict=False)])
def test_the_snr_on_the_line_is_within_a_decibel_of_the_setting(name, snr):
    voice = at_level(hum(48, 16_000) + hum(48, 16_000, 1800), 16_000)
    clean = from_mulaw(carried(CLEAN, voice)[0])
    noise = from_mulaw(carried(replace(CLEAN, background=name, snr=snr), voice)[0]) - clean
    assert rms(clean) * 32768 == pytest.approx(3000, rel=0.02)
    assert decibels(clean, noise) == pytest.approx(snr, abs=1)
    drift = [decibels(second, noise) for second in noise.reshape(-1, 8000)]
    assert max(drift) - min(drift) > 3


def test_a_telephone_passes_no_high_notes():
    assert len(data := carried(CLEAN, hum(1, 16_000, 5000))[0]) == 8000
    assert decibels(from_mulaw(data)[100:], hum(1, 8000)) < -40


def test_drops_and_bursts_come_at_their_rates():
    scene = replace(CLEAN, drop_rate=0.02, bursts=("siren",))
    data, timeline = carried(scene, np.full(1200 * 16_000, 0.5, "f"), tick_duration=1)
    drops = len(timeline.of("user", "drop"))
    assert 90 < drops < 150 and 10 < len(timeline.of("user", "burst")) < 32  # 120 and 20 are due
    assert data.count(0x7F) == pytest.approx(drops * 1200, rel=0.01)


def test_muffling_dulls_half_a_second():
    sound = hum(2, 16_000, 3000)
    dull = muffled(sound, 16_000, 8000)
    assert np.array_equal(dull[:8000], sound[:8000]) and np.array_equal(dull[16000:], sound[16000:])
    assert decibels(dull[9600:14400], sound) < -30


@given(st.lists(st.integers(0, 600)), st.sampled_from([(24, 8), (8, 16), (24, 16)]))
def test_a_stream_is_resampled_alike_however_it_is_cut(cuts, rates):
    sound, resample = hum(0.025, 24_000), Resampler(*rates)
    pieces = [resample(sound[a:b]) for a, b in pairwise([0, *sorted(cuts), 600])]
    assert np.allclose(np.concatenate(pieces), Resampler(*rates)(sound), atol=1e-5)


@given(st.text("ab $5.", max_size=40), st.lists(st.integers(0, 40)), st.integers(1, 900))
def test_playback_tells_whole_words_once_and_none_ahead_of_its_sound(text, cuts, step):
    playback, told = Playback(1000), ""
    for a, b in pairwise([0, *sorted(cuts), 40]):
        playback.add("one", text[a:b])
        assert playback.take(step)[1] == ""
    playback.add("one", sound=quiet(2000), last=True)
    while playback.waiting:
        assert not text.split() or told.split() != text.split()
        told += playback.take(step)[1]
        assert told.split() == text.split()[: len(told.split())]
    assert told.split() == text.split()


@pytest.mark.parametrize(
    ("preset", "personas", "noisy", "drop_rate", "fidgets"),
    [
        ("control", PLAIN, False, 0, False),
        ("regular", ACCENTED, True, 0.02, True),
        ("control_audio", PLAIN, True, 0.005, False),
        ("control_accents_behavior", ACCENTED, False, 0, True),
    ],
)
def test_presets(preset, personas, noisy, drop_rate, fidgets):
    settings = VoiceSettings(speech_complexity=preset)
    scenes = [scene_for(settings, "shop", str(task), 0) for task in range(40)]
    assert {scene.persona for scene in scenes} == set(personas)
    found = {
        (bool(s.background), bool(s.bursts), s.muffles, s.drop_rate, s.fidgets) for s in scenes
    }
    assert found == {(noisy, noisy, noisy, drop_rate, fidgets)}


def test_the_official_choices_and_noise_are_read_where_they_are(tmp_path):
    def write(name, data):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    choices = {"persona_name": "wei_lin", "background_noise_file": "people_talking.wav"}
    tasks = {"configs": {"7": {"configs": {"regular": choices}}}}
    write("tau2/domains/retail/tasks_voice.json", json.dumps(tasks).encode())
    sounds = "voice/background_noise_audio_pcm_mono_verified"
    write(f"{sounds}/continuous/people_talking.wav", wav(44_100, hum(1, 44_100, 700)))
    write(f"{sounds}/bursts/siren.wav", b"RIFF and no more")
    scene = scene_for(VoiceSettings(), "retail", "7", 0, tmp_path)
    assert list(scene.described().values()) == ["wei_lin", "people_talking", "official"]
    assert np.abs(np.fft.rfft(scene.sound("people_talking", 16_000))).argmax() == 700
    with pytest.raises(InputError, match=r"siren\.wav cannot be read"):
        scene.sound("siren", 16_000)
