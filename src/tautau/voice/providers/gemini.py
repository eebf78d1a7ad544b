"""Google's Gemini Live API."""

import re
from collections.abc import Sequence
from typing import Any

from tautau.models.wires.base import at
from tautau.voice.providers.live import Live, decoded, encoded, text
from tautau.voice.services import Service
from tautau.voice.sound import Resampler, from_mulaw, from_pcm, to_pcm
from tautau.world.data import Json
from tautau.world.messages import Message
from tautau.world.transcript import Failed

RATE_IN, RATE_OUT = 16_000, 24_000
PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"


class Gemini(Live):
    NAME, PRICE_LIST = "Gemini Live", "google"
    SERVICE = Service("GEMINI", "https://generativelanguage.googleapis.com")

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        rate = self.settings.telephony_rate
        self._out, self._in = Resampler(rate, RATE_IN), Resampler(RATE_OUT, rate)
        self._turn = 0
        self._awaited: dict[str, str] = {}  # the names of the calls that want a result, by id
        self._token: str | None = None  # with which the session can be taken up again
        self._can_resume = self._must_move = False

    def _address(self) -> tuple[str, dict[str, str]]:
        key = self.SERVICE.key()
        return self.SERVICE.url() + PATH, {"x-goog-api-key": key} if key else {}

    async def _set_up(self) -> None:
        declared = [
            {key: tool[key] for key in ("name", "description") if key in tool}
            | {"parametersJsonSchema": tool["parameters"]}
            for tool in self._tools
        ]
        effort = self.settings.reasoning_effort or "high"
        setup = {
            "model": f"models/{self._model.removeprefix('models/')}",
            "generationConfig": {
                "responseModalities": ["AUDIO"],
                "speechConfig": {"voiceConfig": {"prebuiltVoiceConfig": {"voiceName": "Zephyr"}}},
                "thinkingConfig": {"thinkingLevel": effort.upper()},
            },
            "systemInstruction": {"parts": [{"text": self._prompt}]},
            "tools": [{"functionDeclarations": declared}] if declared else [],
            "inputAudioTranscription": {},
            "outputAudioTranscription": {},
            "sessionResumption": {"handle": self._token} if self._token else {},
            "contextWindowCompression": {"slidingWindow": {}},  # or it ends after 15 minutes
        }
        await self._send({"setup": setup})
        await self._until(lambda event: "setupComplete" in event)

    def _packet(self, audio: bytes) -> Json:
        data = encoded(to_pcm(self._out(from_mulaw(audio))))
        return {"realtimeInput": {"audio": {"data": data, "mimeType": f"audio/pcm;rate={RATE_IN}"}}}

    async def _report(self, results: Sequence[Message]) -> None:
        responses = [
            {
                "id": result.answers,
                "name": self._awaited.pop(str(result.answers)),
                "response": {"error" if result.is_error else "output": result.text},
            }
            for result in results
            if result.answers in self._awaited
        ]
        if responses:
            await self._send({"toolResponse": {"functionResponses": responses}})

    async def _tend(self) -> None:
        """A connection lasts about ten minutes. After its notice, move at the first lull."""
        if self._must_move and self._can_resume and not (self._is_responding or self._awaited):
            await self._move()

    async def _take(self, event: Json | Failed) -> None:
        if isinstance(event, Failed) and self._must_move and self._can_resume:
            await self._move()
        else:
            await super()._take(event)

    async def _move(self) -> None:
        self._must_move = self._is_responding = False
        await self._connect()

    def _is_news(self, event: Json) -> bool:
        return not event.keys() <= {"sessionResumptionUpdate", "goAway"}

    async def _handle(self, event: Json) -> None:
        if content := event.get("serverContent"):
            self._content(content)
        for call in at(event, "toolCall", "functionCalls") or ():
            name = call.get("id") or f"call_{len(self._called)}"
            self._call(name, call["name"], call.get("args") or {})
            self._awaited[name] = call["name"]
        for name in at(event, "toolCallCancellation", "ids") or ():
            self._awaited.pop(name, None)
            self._calls = [call for call in self._calls if call.id != name]
        if (update := event.get("sessionResumptionUpdate")) is not None:
            self._can_resume = bool(update.get("resumable") and update.get("newHandle"))
            self._token = update["newHandle"] if self._can_resume else self._token
        self._must_move |= "goAway" in event
        if usage := event.get("usageMetadata"):
            self._spend(
                input_tokens=usage.get("promptTokenCount", 0),
                output_tokens=usage.get("responseTokenCount", 0)
                + usage.get("thoughtsTokenCount", 0),
                input_audio_tokens=_audio(usage.get("promptTokensDetails")),
                output_audio_tokens=_audio(usage.get("responseTokensDetails")),
            )
        if error := event.get("error"):
            raise self._fault(f"reported an error: {at(error, 'message') or error}")

    def _content(self, content: Json) -> None:
        turn = f"turn-{self._turn}"
        self._heard(text(at(content, "inputTranscription", "text") or ""))
        for part in at(content, "modelTurn", "parts") or ():
            self._is_responding = True
            if blob := part.get("inlineData"):
                if not re.fullmatch(rf"audio/pcm(;\s*rate={RATE_OUT})?", blob["mimeType"]):
                    raise ValueError(f"audio as {blob['mimeType']}")
                self.playback.add(turn, sound=self._in(from_pcm(decoded(blob["data"]))))
        if words := at(content, "outputTranscription", "text"):
            self.playback.add(turn, text(words))
        if content.get("interrupted"):
            self.playback.clear()
        if any(map(content.get, ("generationComplete", "turnComplete", "interrupted"))):
            self._is_responding = False
            self.playback.finish()
        self._turn += bool(content.get("turnComplete") or content.get("interrupted"))


def _audio(details: list[Json] | None) -> int:
    return sum(part.get("tokenCount", 0) for part in details or () if part["modality"] == "AUDIO")
