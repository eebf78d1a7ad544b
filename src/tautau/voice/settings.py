"""How a run's calls are held. The names and defaults are those of tau2's flags."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

Seconds = Annotated[float, Field(ge=0, le=3600, allow_inf_nan=False)]
Provider = Literal["openai", "xai", "gemini", "cascade"]
Preset = Literal[
    "control",
    "regular",
    "control_audio",
    "control_accents",
    "control_behavior",
    "control_audio_accents",
    "control_audio_behavior",
    "control_accents_behavior",
]
PACKET = 0.02  # seconds
MODELS = {
    "openai": "gpt-realtime-1.5",
    "xai": "grok-voice-think-fast-2.0",
    "gemini": "gemini-3.1-flash-live-preview",
}


class CascadeSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    recogniser: Literal["whisper-tiny", "whisper-base", "whisper-small"] = "whisper-base"
    voice: str = "linda"
    silence: Seconds = 0.8  # after which the customer is taken to have finished
    barge_in: Seconds = 0.8  # of the customer's speech, after which the agent stops
    latency: Seconds = 0.0  # added before each reply, since thinking takes no virtual time


class VoiceSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    audio_native_provider: Provider = "openai"
    audio_native_model: Annotated[str, Field(pattern=r"^[\w./:-]+$")] | None = None
    cascaded_config: CascadeSettings = CascadeSettings()
    reasoning_effort: Literal["minimal", "low", "medium", "high", "xhigh"] | None = None
    xml_prompt: bool = False
    stall_seconds: Annotated[Seconds, Field(gt=0)] = 30

    speech_complexity: Preset = "regular"
    snr: Annotated[float, Field(ge=-20, le=60)] | None = None  # dB, in place of the preset's
    interrupt_tendency: Literal["waits", "interrupts"] | None = None  # likewise
    user_voice: Literal["local", "elevenlabs"] = "local"
    voice_ids: dict[str, str] = {}  # ElevenLabs', by persona
    pcm_sample_rate: Literal[16_000, 24_000, 48_000] = 16_000  # at which noise is mixed in
    telephony_rate: Literal[8000, 16_000] = 8000
    audio_debug: bool = False
    audio_taps: bool = False

    tick_duration: Annotated[float, Field(ge=PACKET, le=1)] = 0.2
    max_steps_seconds: Annotated[float, Field(ge=1, le=7200)] = 1200
    wait_to_respond_other: Seconds = 1
    wait_to_respond_self: Seconds = 5
    yield_when_interrupted: Seconds = 1
    yield_when_interrupting: Seconds = 5
    interruption_check_interval: Seconds = 2
    integration_duration: Seconds = 0.5
    silence_annotation_threshold: Seconds = 4

    @field_validator("tick_duration")
    @classmethod
    def _in_packets(cls, seconds: float) -> float:
        if abs(seconds / PACKET - round(seconds / PACKET)) > 1e-6:
            raise ValueError(f"it must be a whole number of packets, of {PACKET} s each")
        return seconds

    @model_validator(mode="after")
    def _has_model(self) -> Self:
        if self.is_live and self.audio_native_model is None:  # stored, since defaults change
            object.__setattr__(self, "audio_native_model", MODELS[self.audio_native_provider])
        return self

    @property
    def is_live(self) -> bool:
        return self.audio_native_provider != "cascade"

    def ticks(self, seconds: float) -> int:
        return ticks_in(seconds, self.tick_duration)

    def samples(self, rate: int) -> int:
        """In one tick."""
        return round(rate * self.tick_duration)


def ticks_in(seconds: float, tick: float) -> int:
    """Rounded down, though 0.6 / 0.2 is a hair under 3."""
    return int(seconds / tick + 1e-9)
