"""Who calls, from where, and over how bad a line: a preset, drawn for one task."""

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from tautau.errors import InputError
from tautau.files import read_json, validate
from tautau.voice import noises
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import Samples, at_level, read_wav

PLAIN = ("matt_delaney", "lisa_brenner")
ACCENTED = ("mildred_kaplan", "arjun_roy", "wei_lin", "mamadou_diallo", "priya_patil")
SNR = 15.0  # dB
_OFFICIAL_NOISE = "voice/background_noise_audio_pcm_mono_verified"
# Indoors and out: the backgrounds, and the bursts.
_PLACES: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = (
    (("people_talking", "medium_size_room_tv_news_iphone_mic"), ("ringing_phone", "dog_bark")),
    (
        ("busy_street_iphone_mic", "street_and_metro_station_iphone_mic"),
        ("car_horn", "engine_idling", "siren"),
    ),
)


@dataclass(frozen=True)
class Scene:
    key: str  # seeds every event of the call
    persona: str
    background: str | None = None
    snr: float = SNR
    bursts: tuple[str, ...] = ()
    drop_rate: float = 0.0
    muffles: bool = False
    fidgets: bool = False  # tics, asides and backchannels
    interrupts: bool = False
    data: Path | None = None  # where the official noise may be

    def random(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no effect's draws move another's."""
        digest = hashlib.sha256(f"{self.key}\x1f{purpose}".encode(errors="replace")).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def sound(self, name: str, rate: int) -> Samples:
        """As loud as speech."""
        path = self._file(name)
        return _recorded(path, rate) if path else noises.made(name, rate)

    def described(self) -> dict[str, str]:
        about = {"persona": self.persona}
        if self.background:
            source = "official" if self._file(self.background) else "synthetic"
            about |= {"background": self.background, "noise": source}
        return about

    def _file(self, name: str) -> Path | None:
        folders = ("continuous", "bursts") if self.data else ()
        paths = (Path(self.data or "", _OFFICIAL_NOISE, part, f"{name}.wav") for part in folders)
        return next(filter(Path.is_file, paths), None)


def groups_of(preset: str) -> set[str]:
    return {"audio", "accents", "behavior"} if preset == "regular" else set(preset.split("_")[1:])


def personas_of(preset: str) -> tuple[str, ...]:
    return ACCENTED if "accents" in groups_of(preset) else PLAIN


def scene_for(
    settings: VoiceSettings, domain: str, task_id: str, seed: int, data: Path | None = None
) -> Scene:
    """The official data's choices for the task stand, where it has any."""
    preset, key = settings.speech_complexity, f"{seed}\x1f{task_id}"
    groups, random = groups_of(preset), Scene(key, "").random("scene")
    backgrounds, bursts = _PLACES[random.integers(2)]
    background, persona = str(random.choice(backgrounds)), str(random.choice(personas_of(preset)))
    if data and (fixed := _fixed(data, domain).get(task_id, {}).get(preset)):
        persona = fixed.persona_name
        background = Path(fixed.background_noise_file or background).stem
        bursts = tuple(Path(name).stem for name in fixed.burst_noise_files or bursts)
    noisy, tendency = "audio" in groups, settings.interrupt_tendency
    return Scene(
        key,
        persona,
        background if noisy or settings.snr is not None else None,
        SNR if settings.snr is None else settings.snr,
        bursts if noisy else (),
        drop_rate=0.02 if preset == "regular" else 0.005 * noisy,
        muffles=noisy,
        fidgets="behavior" in groups,
        interrupts=tendency == "interrupts" if tendency else "behavior" in groups,
        data=data,
    )


class _Choices(BaseModel):
    persona_name: str
    background_noise_file: str | None = None
    burst_noise_files: list[str] | None = None


class _ForTask(BaseModel):
    configs: dict[str, _Choices]


class _TasksVoice(BaseModel):
    configs: dict[str, _ForTask]


@cache
def _fixed(data: Path, domain: str) -> dict[str, dict[str, _Choices]]:
    path = data / "tau2/domains" / domain.partition("-")[0] / "tasks_voice.json"
    if not path.is_file():
        return {}
    tasks = validate(_TasksVoice, read_json(path), path).configs
    for task, choices in ((task, c) for task, each in tasks.items() for c in each.configs.values()):
        files = [choices.background_noise_file, *(choices.burst_noise_files or ())]
        odd = [name for name in files if name and Path(name).stem not in noises.NAMES]
        if odd or choices.persona_name not in PLAIN + ACCENTED:
            name = odd[0] if odd else choices.persona_name
            raise InputError(f"{path}, task {task}: {name!r} is no persona or noise that we know.")
    return {task: each.configs for task, each in tasks.items()}


@lru_cache(16)
def _recorded(path: Path, rate: int) -> Samples:
    return at_level(read_wav(path, rate), rate)
