"""Agents that take audio themselves, over a WebSocket."""

from tautau.voice.providers.gemini import Gemini
from tautau.voice.providers.live import Live
from tautau.voice.providers.realtime import OpenAi, Xai

PROVIDERS: dict[str, type[Live]] = {"openai": OpenAi, "xai": Xai, "gemini": Gemini}
