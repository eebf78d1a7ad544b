"""What every provider shares: the socket, pacing in real time, and whose failure a fault is."""

import asyncio
import base64
import contextlib
import json
import time
from abc import abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any, ClassVar, Literal, Self

import aiohttp

from tautau.voice.line import Line
from tautau.voice.services import Service, quoted, refusal
from tautau.voice.settings import PACKET, VoiceSettings
from tautau.world.data import Json
from tautau.world.messages import Call, Message
from tautau.world.timeline import Timeline
from tautau.world.transcript import Failed, Failure, Usage

LARGEST_FRAME = 16 * 2**20  # bytes
MOST_QUEUED = 1200  # seconds of the agent's speech
UNANSWERED_TURNS = 2  # with no event of any kind. One short word may just have gone unheard.


class Live(Line):
    NAME: ClassVar[str]
    SERVICE: ClassVar[Service]
    PRICE_LIST: ClassVar[str]

    def __init__(
        self,
        prompt: str,
        tools: Sequence[Json],
        usage: list[Usage],
        settings: VoiceSettings,
        timeline: Timeline,
    ) -> None:
        """`tools` are as Chat Completions lists them."""
        super().__init__(settings, timeline)
        self._prompt, self._usage, self._model = prompt, usage, str(settings.audio_native_model)
        self._tools = [tool["function"] for tool in tools]
        self._inbox: deque[Json | Failed] = deque()
        self._arrival = asyncio.Event()
        self._connection = contextlib.AsyncExitStack()
        self._calls: list[Call] = []
        self._called: set[str] = set()
        self._is_responding = False
        self._due = 0.0  # when the next packet is
        self._idle = self._waited = 0.0  # seconds of the call with no event; with one owed
        self._unanswered = 0

    @abstractmethod
    def _address(self) -> tuple[str, dict[str, str]]:
        """The URL, and the headers."""

    @abstractmethod
    async def _set_up(self) -> None: ...

    @abstractmethod
    def _packet(self, audio: bytes) -> Json: ...

    @abstractmethod
    async def _report(self, results: Sequence[Message]) -> None: ...

    @abstractmethod
    async def _handle(self, event: Json) -> None: ...

    async def _tend(self) -> None:
        """After each tick's events."""

    def _is_news(self, event: Json) -> bool:
        """Whether it shows that the model is at work, and not just that the socket is open."""
        return True

    def _bill(self) -> None:
        """At the end of the call."""

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[Self]:
        async with self._connection:
            await self._connect()
            try:
                yield self
            finally:
                self._bill()

    @property
    def is_busy(self) -> bool:
        return self._is_responding or bool(self.playback.waiting)

    @property
    def seems_dead(self) -> bool:
        return self._unanswered >= UNANSWERED_TURNS

    def addressed(self, seconds: float) -> None:
        self._unanswered += self._idle >= seconds - self.settings.tick_duration

    async def tick(self, audio: bytes, results: Sequence[Message]) -> Message | None:
        if results:
            await self._report(results)
        size = round(PACKET * self.settings.telephony_rate)
        self._due = max(self._due, time.monotonic() - PACKET)  # a pause is not made up for
        for start in range(0, len(audio), size):
            await self._send(self._packet(audio[start : start + size]))
            self._due += PACKET
            await asyncio.sleep(self._due - time.monotonic())
        self._watch()
        while self._inbox:
            await self._take(self._inbox.popleft())
        await self._tend()
        calls, self._calls = self._calls, []
        return Message("agent", calls=tuple(calls)) if calls else None

    def _watch(self) -> None:
        tick, limit = self.settings.tick_duration, self.settings.stall_seconds
        is_owed = (self._is_responding and not self.playback.waiting) or self.seems_dead
        self._idle, self._waited = self._idle + tick, self._waited + tick if is_owed else 0
        if self._waited > limit and not any(
            isinstance(event, Failed) or self._is_news(event) for event in self._inbox
        ):
            raise self._fault(f"stalled: it sent nothing for {limit:g} s")

    async def _take(self, event: Json | Failed) -> None:
        if isinstance(event, Failed):
            raise event
        if self._is_news(event):
            self._idle, self._waited, self._unanswered = 0, 0, 0
        try:
            await self._handle(event)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise self._fault(f"sent a bad frame ({error!r}): {event!r}") from error
        if self.playback.waiting > MOST_QUEUED * self.settings.telephony_rate:
            raise self._fault(f"sent over {MOST_QUEUED} s of speech at once")

    async def _connect(self) -> None:
        """Or connect anew."""
        await self._connection.aclose()
        self._inbox.clear()
        (url, headers), seconds = self._address(), self.settings.stall_seconds
        enter = self._connection.enter_async_context
        try:
            async with asyncio.timeout(seconds):
                session = await enter(aiohttp.ClientSession(trust_env=True))
                self._socket = await session.ws_connect(
                    url, headers=headers, max_msg_size=LARGEST_FRAME
                )
                self._connection.push_async_callback(self._close, asyncio.create_task(self._read()))
                await self._set_up()
        except TimeoutError:
            raise self._fault(f"stalled: it began no session within {seconds:g} s") from None
        except aiohttp.WSServerHandshakeError as error:
            raise refusal(self.NAME, error.status, "it would not open a WebSocket") from error
        except (aiohttp.ClientError, OSError) as error:
            raise self._fault(f"cannot be reached: {error}") from error

    async def _close(self, reader: asyncio.Task[None]) -> None:
        reader.cancel()
        await asyncio.wait([reader])
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._socket.close(), 1)

    async def _read(self) -> None:
        """Also while the customer thinks, so that the provider's pings are answered."""
        while not (self._inbox and isinstance(self._inbox[-1], Failed)):
            self._inbox.append(self._parsed(await self._socket.receive()))
            self._arrival.set()

    def _parsed(self, frame: aiohttp.WSMessage) -> Json | Failed:
        if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            why = " ".join(str(part) for part in (frame.data, frame.extra) if part)
            # 1007 and 1008 refuse the key, the model or the session's settings.
            is_refusal = frame.data in (1007, 1008) and not self._timeline.ticks
            problem = f"dropped the connection{f': {why}' if why else ''}"
            return self._fault(problem, "fatal" if is_refusal else "retry")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(event := json.loads(frame.data), dict):
                return event
        return self._fault(f"sent a bad frame, which is no JSON object: {frame.data!r}")

    async def _until(self, is_wanted: Callable[[Json], bool]) -> None:
        while True:
            while not self._inbox:
                self._arrival.clear()
                await self._arrival.wait()
            await self._take(event := self._inbox.popleft())
            if isinstance(event, dict) and is_wanted(event):
                return

    async def _send(self, event: Json) -> None:
        """On a closed socket it does nothing: the reader gives the cause, after what came first."""
        try:
            async with asyncio.timeout(self.settings.stall_seconds):
                with contextlib.suppress(ConnectionError, aiohttp.ClientError):
                    await self._socket.send_str(json.dumps(event))
        except TimeoutError:
            raise self._fault("stalled: it takes no more audio") from None

    def _call(self, call_id: Any, name: Any, arguments: Any) -> None:
        """A call that is announced twice runs once."""
        if text(call_id) in self._called:
            return
        self._called.add(call_id)
        parsed = arguments
        if isinstance(arguments, str):
            with contextlib.suppress(ValueError, RecursionError):
                parsed = json.loads(arguments or "{}")
        is_sound = isinstance(parsed, dict)
        unparsed = None if is_sound else str(arguments)
        self._calls.append(Call(call_id, text(name), parsed if is_sound else {}, unparsed))

    def _spend(self, **used: Any) -> None:
        """In genai-prices' units. What is not stated is unknown."""
        used = {unit: n for unit, n in used.items() if type(n) in (int, float) and 0 <= n < 1e12}
        read, wrote = (used.get(f"{way}_tokens") for way in ("input", "output"))
        is_known = None not in (read, wrote) or "audio_seconds" in used
        cost = self.price(self._model, **used) if is_known else None
        name = f"{self.settings.audio_native_provider}/{self._model}"
        counts = (None if count is None else int(count) for count in (read, wrote))
        self._usage.append(Usage("agent", name, next(counts), next(counts), cost))

    @classmethod
    def price(cls, model: str, **used: Any) -> float | None:
        import genai_prices

        try:
            usage = genai_prices.Usage(**used)
            listed = genai_prices.calc_price(usage, model, provider_id=cls.PRICE_LIST)
        except (LookupError, ValueError, TypeError):
            return None
        return float(listed.total_price)

    def _fault(self, problem: str, outlook: Literal["retry", "fatal"] = "retry") -> Failed:
        return Failed(Failure("provider", quoted(f"{self.NAME} {problem}"), outlook=outlook))


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"a {type(value).__name__} is not text")
    return value


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def decoded(value: Any) -> bytes:
    """Either alphabet, with or without padding, as JSON made from protocol buffers may have it."""
    plain = text(value).replace("-", "+").replace("_", "/")
    return base64.b64decode(plain + "=" * (-len(plain) % 4), validate=True)
