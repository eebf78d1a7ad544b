"""The voices that speak, and the ears that a cascade hears with."""

import asyncio
import json
import os
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import quote

import aiohttp

from tautau import speech
from tautau.errors import InputError, unknown
from tautau.models.keys import redact
from tautau.speech.spelling import written
from tautau.voice.scene import personas_of
from tautau.voice.services import Service, refusal
from tautau.voice.settings import VoiceSettings
from tautau.voice.sound import Samples, from_pcm
from tautau.world.transcript import Failed, Failure, Usage

RATE = 16_000  # of every voice and ear
ELEVENLABS = Service("ELEVENLABS", "https://api.elevenlabs.io")
ELEVENLABS_MODEL, TRIES = "eleven_v3", 3
# Each persona's voice and pace. They differ in pitch and speed, and have no accents.
LOCAL = {
    "matt_delaney": ("john", 1.0),
    "lisa_brenner": ("linda", 1.0),
    "mildred_kaplan": ("ruth", 0.88),
    "arjun_roy": ("theo", 1.12),
    "wei_lin": ("mia", 1.05),
    "mamadou_diallo": ("walter", 1.0),
    "priya_patil": ("mia", 1.18),
}


class Voice(Protocol):
    async def speak(self, text: str) -> Samples: ...


class Ears(Protocol):
    def is_speech(self, samples: Samples) -> bool:
        """Of the next stretch of the line."""

    async def transcribe(self, samples: Samples) -> str: ...


@dataclass(frozen=True)
class LocalVoice:
    name: str
    pace: float = 1.0

    async def speak(self, text: str) -> Samples:
        from tautau.speech.synthesis import speak

        return await asyncio.to_thread(speak, text, self.name, self.pace)


class LocalEars:
    def __init__(self, model: str) -> None:
        from tautau.speech.detection import Detector

        self._model, self._detector = model, Detector()

    def is_speech(self, samples: Samples) -> bool:
        return self._detector.chance(samples) > 0.5

    async def transcribe(self, samples: Samples) -> str:
        from tautau.speech.recognition import transcribe

        return written(await asyncio.to_thread(transcribe, samples, self._model))


@dataclass(frozen=True)
class ElevenLabs:
    voice_id: str
    seed: int
    usage: list[Usage]
    seconds: float = 30
    retry_delay: float = 1

    async def speak(self, text: str) -> Samples:
        for earlier in range(TRIES):
            try:
                return await self._ask(text)
            except Failed as error:
                if error.failure.outlook != "retry" or earlier == TRIES - 1:
                    raise
            await asyncio.sleep(self.retry_delay * 2**earlier)
        raise AssertionError

    async def _ask(self, text: str) -> Samples:
        url = f"{ELEVENLABS.url()}/v1/text-to-speech/{quote(self.voice_id, safe='')}"
        timeout = aiohttp.ClientTimeout(total=self.seconds)
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout, trust_env=True) as session,
                session.post(
                    url,
                    params={"output_format": f"pcm_{RATE}"},
                    headers={"xi-api-key": ELEVENLABS.key(), "Content-Type": "application/json"},
                    data=json.dumps(
                        {"text": text, "model_id": ELEVENLABS_MODEL, "seed": self.seed}
                    ),
                    allow_redirects=False,
                ) as reply,
            ):
                data = await reply.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = redact(str(error), {}) or "it did not answer in time"
            raise Failed(Failure("provider", f"ElevenLabs: {cause}")) from error
        if reply.status != 200:
            raise refusal("ElevenLabs", reply.status, data.decode(errors="replace"))
        if (
            not data
            or len(data) % 2
            or reply.content_type.startswith(("text/", "application/json"))
        ):
            raise Failed(Failure("provider", "ElevenLabs sent something other than PCM audio"))
        self.usage.append(Usage("voice", f"elevenlabs/{ELEVENLABS_MODEL}"))
        return from_pcm(data)


def voice_ids() -> dict[str, str]:
    """ElevenLabs' voices, from the variables that tau2 reads."""
    found = {name: os.environ.get(f"TAU2_VOICE_ID_{name.upper()}", "").strip() for name in LOCAL}
    return {name: value for name, value in found.items() if value}


def require(settings: VoiceSettings) -> None:
    """Fetches the local models that the calls need, and names whatever is missing."""
    if settings.user_voice == "elevenlabs":
        ELEVENLABS.key()
        wanted = personas_of(settings.speech_complexity)
        if lacking := [name.upper() for name in wanted if name not in settings.voice_ids]:
            variables = ", ".join(f"TAU2_VOICE_ID_{name}" for name in lacking)
            raise InputError(f"Set {variables} to the ids of voices in your ElevenLabs account.")
    if settings.user_voice == "elevenlabs" and settings.is_live:
        return
    speech.require_extra("voice")
    from tautau.speech import recognition, synthesis

    cascade = settings.cascaded_config
    if cascade.voice not in synthesis.VOICES:
        raise unknown("voice in --cascaded-config", cascade.voice, synthesis.VOICES)
    synthesis.require()
    if not settings.is_live:
        recognition.require(cascade.recogniser)
