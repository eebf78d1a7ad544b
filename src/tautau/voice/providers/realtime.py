"""OpenAI's Realtime API, and xAI's, which has its events and a session of another shape."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from tautau.models.wires.base import at
from tautau.voice.providers.live import Live, decoded, encoded, text
from tautau.voice.services import Service
from tautau.voice.sound import Resampler, from_mulaw, to_mulaw
from tautau.world.data import Json
from tautau.world.messages import Message

RATE = 8000
MULAW = {"type": "audio/pcmu"}
_TRUNCATION = "truncate-"  # starts the id of such an event, so that its refusal can be told
_RACES = ("conversation_already_has_active_response", "response_cancel_not_active")
_HOPELESS = ("invalid_api_key", "insufficient_quota", "model_not_found")


class _Realtime(Live):
    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        rate = self.settings.telephony_rate
        self._out, self._in = Resampler(rate, RATE), Resampler(RATE, rate)
        self._is_set_up = self._is_hearing = self._is_cut = self._has_results = False

    @abstractmethod
    def _session(self) -> Json: ...

    @abstractmethod
    async def _barged_in(self) -> None: ...

    def _responded(self, usage: Any) -> None: ...

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self._is_hearing or self._has_results

    def _address(self) -> tuple[str, dict[str, str]]:
        key = self.SERVICE.key()
        url = f"{self.SERVICE.url()}/realtime?{urlencode({'model': self._model})}"
        return url, {"Authorization": f"Bearer {key}"} if key else {}

    async def _set_up(self) -> None:
        await self._until(lambda e: e["type"] in ("session.created", "conversation.created"))
        tools = [{"type": "function", **tool} for tool in self._tools]
        session = {"instructions": self._prompt, "tools": tools, **self._session()}
        await self._send({"type": "session.update", "session": session})
        await self._until(lambda event: event["type"] == "session.updated")
        self._is_set_up = True

    def _packet(self, audio: bytes) -> Json:
        if self.settings.telephony_rate != RATE:
            audio = to_mulaw(self._out(from_mulaw(audio)))
        return {"type": "input_audio_buffer.append", "audio": encoded(audio)}

    async def _report(self, results: Sequence[Message]) -> None:
        for result in results:
            item = {
                "type": "function_call_output",
                "call_id": result.answers,
                "output": result.text,
            }
            await self._send({"type": "conversation.item.create", "item": item})
        self._has_results = True

    async def _tend(self) -> None:
        """One response for all the results, once the one that made the calls is over."""
        if self._has_results and not (self._is_responding or self._is_hearing or self._calls):
            self._has_results, self._is_responding = False, True
            await self._send({"type": "response.create"})

    def _is_news(self, event: Json) -> bool:
        return event.get("type") != "ping"

    async def _handle(self, event: Json) -> None:
        match text(event["type"]):
            case "response.created":
                self._is_responding, self._is_cut = True, False
            case "response.output_audio.delta" if not self._is_cut:
                sound = self._in(from_mulaw(decoded(event["delta"])))
                self.playback.add(text(event["item_id"]), sound=sound)
            case "response.output_audio_transcript.delta" if not self._is_cut:
                self.playback.add(text(event["item_id"]), text(event["delta"]))
            case "response.function_call_arguments.done":
                self._call(event["call_id"], event["name"], event["arguments"])
            case "input_audio_buffer.speech_started":
                self._is_hearing, self._is_cut = True, self._is_responding
                await self._barged_in()
            case "input_audio_buffer.speech_stopped":
                # The server answers the turn by itself, with any results that it has by now.
                self._is_hearing = self._has_results = False
            case "conversation.item.input_audio_transcription.completed":
                self._heard(text(event["transcript"]))
            case "response.done":
                self._is_responding = False
                self.playback.finish()
                self._responded(at(event, "response", "usage"))
                if at(event, "response", "status") == "failed":
                    self._refused(at(event, "response", "status_details", "error") or {})
            case "error":
                self._refused(event.get("error") or event)

    def _refused(self, error: Json) -> None:
        code = error.get("code")
        if code in _RACES or str(error.get("event_id")).startswith(_TRUNCATION):
            return
        is_ours = not self._is_set_up and error.get("type") == "invalid_request_error"
        problem = f"reported an error: {error.get('message') or code}"
        raise self._fault(problem, "fatal" if is_ours or code in _HOPELESS else "retry")


class OpenAi(_Realtime):
    NAME, PRICE_LIST = "OpenAI Realtime", "openai"
    SERVICE = Service("OPENAI", "https://api.openai.com/v1")

    def _session(self) -> Json:
        effort = self.settings.reasoning_effort
        detection = {"threshold": 0.5, "prefix_padding_ms": 300, "silence_duration_ms": 500}
        hearing = {
            "format": MULAW,
            "noise_reduction": {"type": "near_field"},
            "transcription": {"model": "gpt-4o-transcribe", "language": "en"},
            "turn_detection": {"type": "server_vad", **detection},
        }
        return {
            "type": "realtime",
            "output_modalities": ["audio"],
            "audio": {"input": hearing, "output": {"format": MULAW, "voice": "alloy"}},
            **({"reasoning": {"effort": effort}} if effort else {}),
        }

    async def _barged_in(self) -> None:
        """The model is told how much was played, so that it forgets the rest."""
        for cut in self.playback.clear():
            if cut.length:
                await self._send(
                    {
                        "type": "conversation.item.truncate",
                        "event_id": f"{_TRUNCATION}{cut.name}",
                        "item_id": cut.name,
                        "content_index": 0,
                        "audio_end_ms": cut.played * 1000 // self.settings.telephony_rate,
                    }
                )

    def _responded(self, usage: Any) -> None:
        read = at(usage, "input_token_details")
        self._spend(
            input_tokens=at(usage, "input_tokens"),
            output_tokens=at(usage, "output_tokens"),
            input_audio_tokens=at(read, "audio_tokens"),
            output_audio_tokens=at(usage, "output_token_details", "audio_tokens"),
            cache_read_tokens=at(read, "cached_tokens"),
            cache_audio_read_tokens=at(read, "cached_tokens_details", "audio_tokens"),
        )


class Xai(_Realtime):
    NAME, PRICE_LIST = "xAI", "x-ai"
    SERVICE = Service("XAI", "https://api.x.ai/v1")

    def _session(self) -> Json:
        effort = "none" if self.settings.reasoning_effort == "minimal" else "high"
        return {
            "voice": "ara",
            "turn_detection": {"type": "server_vad"},
            "audio": {"input": {"format": MULAW}, "output": {"format": MULAW}},
            "reasoning": {"effort": effort},
        }

    async def _barged_in(self) -> None:
        self.playback.clear()

    def _bill(self) -> None:
        self._spend(audio_seconds=self._timeline.ticks * self._timeline.tick)
