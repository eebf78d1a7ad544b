"""Loopback servers that keep to the voice providers' protocols, and hold the client to them.

Each hears turns by their loudness. To the first it gives a long speech, to the second a tool
call, and to the result a short reply.
"""

import asyncio
import base64
import contextlib
import json
import time
from functools import cache

from aiohttp import web
from pydantic import TypeAdapter

from tautau.voice.providers.gemini import PATH
from tautau.voice.sound import from_mulaw, from_pcm, rms, to_mulaw, to_pcm
from tests.calling import hum, words

KEY = "sk-voice-test-key"
LONG, SHORT = f"{words(49)} unheard", "That is done."


def b64(data):
    return base64.b64encode(data).decode()


@cache
def client_events():
    from openai.types.realtime import RealtimeClientEvent

    return TypeAdapter(RealtimeClientEvent)


class Provider:
    def __init__(self, tool=("get_store", {}), fault=None, interruptible=True):
        """`fault(server)` takes the place of the answer to the second turn."""
        self.tool, self.fault = tool, fault
        self.got, self.setups, self.times, self.spoken, self.errors = [], [], [], [], []
        self.turns, self.quiet, self.is_mute = int(not interruptible), None, False

    @contextlib.asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_get(self.path, self._connect)
        app.router.add_post("/v1/text-to-speech/{voice}", self._elevenlabs)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()
        assert not self.errors

    async def _elevenlabs(self, request):
        if request.headers.get("xi-api-key") != KEY:
            return web.json_response({"detail": f"bad {request.headers['xi-api-key']}"}, status=401)
        body = await request.json()
        self.spoken.append((request.match_info["voice"], request.query["output_format"], body))
        return web.Response(body=to_pcm(hum(0.1 * len(body["text"].split()), 16_000)))

    async def _connect(self, request):
        if request.headers.get(self.header[0]) != self.header[1]:
            raise web.HTTPUnauthorized
        self.request, self.socket = request, web.WebSocketResponse()
        await self.socket.prepare(request)
        try:
            await self.opened()
            async for frame in self.socket:
                if not self.is_mute:
                    await self.receive(json.loads(frame.data))
        except ConnectionError:
            pass
        except Exception as error:
            self.errors.append(error)
        return self.socket

    async def opened(self):
        pass

    async def listen(self, samples, rate):
        assert self.setups and len(samples) == rate // 50
        self.times.append(time.monotonic())
        if rms(samples) > 0.03:
            if self.quiet is None:
                await self.started()
            self.quiet = 0
        elif self.quiet is not None:
            self.quiet += 1
            if self.quiet == 5:
                self.quiet, self.turns = None, self.turns + 1
                if self.turns == 2 and self.fault:
                    await self.fault(self)
                else:
                    await self.stopped()


class Realtime(Provider):
    path, header = "/realtime", ("Authorization", f"Bearer {KEY}")
    greeting, is_responding, responses = "session.created", False, 0

    def __init__(self, *given, **more):
        super().__init__(*given, **more)
        self.types = client_events()

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, "event_id": "event", **fields})

    async def opened(self):
        await self.send(self.greeting)

    def check(self, event):
        """Against OpenAI's own types, which must know every field."""
        self.types.validate_python(event, extra="forbid")

    async def receive(self, event):
        self.check(event)
        if event["type"] == "input_audio_buffer.append":
            await self.listen(from_mulaw(base64.b64decode(event["audio"])), 8000)
        elif event["type"] == "session.update":
            self.setups.append(event["session"])
            await self.send("session.updated")
        else:
            self.got.append(event)
        if event["type"] == "response.create":
            assert not self.is_responding
            await self.respond(SHORT)
            await self.done()

    async def started(self):
        await self.send("input_audio_buffer.speech_started")
        if self.is_responding:
            await self.say("too late")  # it was on its way already
            await self.done("cancelled")

    async def stopped(self):
        await self.send("input_audio_buffer.speech_stopped")
        heard = {"transcript": f"turn {self.turns}"}
        await self.send("conversation.item.input_audio_transcription.completed", **heard)
        if self.turns == 1:
            await self.respond(LONG)
        elif self.turns == 2:
            await self.respond("One moment.")
            call = {"call_id": "c1", "name": self.tool[0], "arguments": json.dumps(self.tool[1])}
            await self.send("response.function_call_arguments.done", **call)
            self.later = asyncio.create_task(self.done(after=0.3))

    async def respond(self, text):
        self.is_responding, self.responses = True, self.responses + 1
        await self.send("response.created")
        await self.say(text)

    async def say(self, text):
        item = {"item_id": f"item_{self.responses}"}
        for word in text.split():
            await self.send("response.output_audio_transcript.delta", delta=f"{word} ", **item)
            audio = b64(to_mulaw(hum(0.2, 8000, 660)))
            await self.send("response.output_audio.delta", delta=audio, **item)

    async def done(self, status="completed", after=0):
        await asyncio.sleep(after)
        self.is_responding = False
        usage = {"input_tokens": 100, "output_tokens": 50}
        usage["output_token_details"] = {"audio_tokens": 40}
        await self.send("response.done", response={"status": status, "usage": usage})


class Xai(Realtime):
    greeting = "conversation.created"

    def check(self, event):
        if event["type"] != "session.update":
            return super().check(event)
        known = {"instructions", "voice", "turn_detection", "audio", "tools", "reasoning"}
        assert event["session"].keys() <= known
        return None


class Gemini(Provider):
    path, header = PATH, ("x-goog-api-key", KEY)

    async def send(self, **event):
        await self.socket.send_bytes(json.dumps(event).encode())

    async def receive(self, event):
        [(kind, body)] = event.items()
        if kind == "setup":
            self.setups.append(body)
            await self.send(setupComplete={})
            await self.send(sessionResumptionUpdate={"newHandle": "h1", "resumable": True})
        elif kind == "realtimeInput":
            assert body["audio"]["mimeType"] == "audio/pcm;rate=16000"
            await self.listen(from_pcm(base64.b64decode(body["audio"]["data"])), 16_000)
        else:
            assert kind == "toolResponse"
            self.got.append(body)
            await self.say(SHORT)
            used = {"promptTokenCount": 100, "responseTokenCount": 50}
            used["responseTokensDetails"] = [{"modality": "AUDIO", "tokenCount": 40}]
            await self.send(serverContent={"turnComplete": True}, usageMetadata=used)
            await self.send(goAway={"timeLeft": "50s"})

    async def started(self):
        if self.turns == 1:
            await self.send(serverContent={"interrupted": True})
            await self.send(serverContent={"turnComplete": True})

    async def stopped(self):
        await self.send(serverContent={"inputTranscription": {"text": f"turn {self.turns}"}})
        if self.turns == 1:
            await self.say(LONG)
            await self.send(serverContent={"generationComplete": True})
        elif self.turns == 2:
            await self.say("One moment.")
            call = {"id": "c1", "name": self.tool[0], "args": self.tool[1]}
            await self.send(toolCall={"functionCalls": [call]})

    async def say(self, text):
        for word in text.split():
            blob = {"mimeType": "audio/pcm;rate=24000", "data": b64(to_pcm(hum(0.2, 24_000, 660)))}
            await self.send(serverContent={"modelTurn": {"parts": [{"inlineData": blob}]}})
            await self.send(serverContent={"outputTranscription": {"text": f" {word}"}})


SERVERS = {"openai": Realtime, "xai": Xai, "gemini": Gemini}
