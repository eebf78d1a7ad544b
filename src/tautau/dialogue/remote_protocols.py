"""Speaking to an agent at an address: as a Chat Completions endpoint, or over A2A."""

import asyncio
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from tautau.dialogue.tool_server import LARGEST_BODY, parsed
from tautau.models.chat import from_wire, to_wire
from tautau.models.keys import redact, shortened
from tautau.models.wires.base import objects
from tautau.world.data import Json
from tautau.world.messages import Message
from tautau.world.transcript import Failed, Failure

CARD = "/.well-known/agent-card.json"
POLL_SECONDS = 0.25
PARTING = "Goodbye."  # for a customer who left without a word
_OUTAGES = (408, 429, 502, 503, 504)
_MISADDRESSED = (301, 302, 303, 307, 308, 401, 403, 404, 405)


@dataclass(frozen=True)
class Line:
    session: aiohttp.ClientSession
    url: str
    headers: dict[str, str]
    seconds: float
    places: dict[str, str]  # the conversation's id, and the addresses of its tools

    async def send(self, url: str, body: Json | None, **more: str) -> Json:
        """Nothing is sent twice, since the agent may have acted on it. After an outage the whole
        conversation is held again."""
        places = {f"Tautau-{k.replace('_', '-').title()}": v for k, v in self.places.items()}
        try:
            async with self.session.request(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers=self.headers | places | more,
                timeout=aiohttp.ClientTimeout(total=self.seconds),
                allow_redirects=False,
            ) as reply:
                status, data = reply.status, bytearray()
                async for chunk in reply.content.iter_any():
                    if len(data := data + chunk) > LARGEST_BODY:
                        raise self.broken(f"a reply of more than {LARGEST_BODY:,} bytes")
        except aiohttp.ClientConnectorError as error:
            problem = f"the agent at {url} cannot be reached: {error.strerror}"
            raise Failed(Failure("provider", problem, outlook="fatal")) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = self._redacted(str(error)) or f"no reply in {self.seconds:g} s"
            raise Failed(Failure("provider", f"the agent at {url}: {cause}")) from None
        said = f"HTTP {status}: {self._redacted(data.decode(errors='replace'))[:500]}"
        if status in _MISADDRESSED:
            hint = " A chat endpoint's address ends with /v1." * (body is None)
            problem = f"the agent at {url} answered {said.strip()}.{hint}"
            raise Failed(Failure("provider", problem, outlook="fatal"))
        if status in _OUTAGES:
            raise Failed(Failure("provider", f"the agent at {url} answered {said}"))
        try:
            if status < 300 and isinstance(answer := parsed(bytes(data)), dict):
                return answer
        except ValueError:
            pass
        raise self.broken(said)

    def broken(self, what: str) -> Failed:
        return Failed(Failure("agent", f"the agent answered {self._redacted(what)}"))

    def _redacted(self, text: str) -> str:
        return redact(text, {"headers": self.headers})


class Chat:
    """It may call tools at their address, or answer with tool calls as a model does."""

    def __init__(self, line: Line, model: str | None, tools: list[Json]) -> None:
        self._line = line
        self._url = f"{line.url.removesuffix('/chat/completions')}/chat/completions"
        self._extras = {"model": model or "agent", "tools": tools, "metadata": line.places}

    async def reply(self, heard: Sequence[Message]) -> Message:
        spoken = [replace(m, text=m.words or PARTING) if m.stops else m for m in heard]
        request = {**self._extras, "messages": to_wire(spoken, "agent")}
        choices = objects((await self._line.send(self._url, request)).get("choices"))
        if not (choices and isinstance(message := choices[0].get("message"), dict)):
            raise self._line.broken("with no choices[0].message")
        return from_wire(message, "agent", len(heard))


class A2a:
    """JSON-RPC, in version 1.0 or 0.3 as the agent's card says."""

    def __init__(self, line: Line) -> None:
        self._line, self._url, self._is_old = line, "", False
        self._thread: Json = {"contextId": line.places["episode"]}
        self._heard: set[str] = set()  # the artifacts that the customer has had

    async def reply(self, heard: Sequence[Message]) -> Message:
        if not self._url:
            await self._read_card()
        words = next(m for m in reversed(heard) if m.by == "user").words or PARTING
        message = {"messageId": uuid.uuid4().hex, **self._thread, "metadata": self._line.places}
        if self._is_old:
            message |= {
                "kind": "message",
                "role": "user",
                "parts": [{"kind": "text", "text": words}],
            }
        else:
            message |= {"role": "ROLE_USER", "parts": [{"text": words}]}
        result = await self._ask("SendMessage", "message/send", {"message": message})
        try:
            async with asyncio.timeout(self._line.seconds):
                while _state(result) in ("submitted", "working"):
                    await asyncio.sleep(POLL_SECONDS)
                    result = await self._ask("GetTask", "tasks/get", {"id": result.get("id")})
        except TimeoutError:
            problem = f"the agent's task was still working after {self._line.seconds:g} s"
            raise Failed(Failure("provider", problem)) from None
        text, state = "\n".join(dict.fromkeys(self._texts(result))), _state(result)
        if state not in ("", "completed", "input-required"):
            raise self._line.broken(f"with a task in the state {state}: {shortened(text, 500)}")
        self._thread = {"contextId": result.get("contextId") or self._thread["contextId"]}
        if state == "input-required":
            self._thread["taskId"] = result.get("id")
        else:
            self._heard.clear()
        return Message("agent", text)

    async def _read_card(self) -> None:
        """Only the card's path is followed: the host that it names may be its own view of itself,
        and the key is for the host that the user named."""
        given = self._line.url
        card = await self._line.send(given if given.endswith(".json") else given + CARD, None)
        offered = objects(card.get("supportedInterfaces"))
        ways = [way for way in offered if str(way.get("protocolBinding")).upper() == "JSONRPC"]
        if not offered and card.get("url"):
            ways = [{"url": card["url"], "protocolVersion": "0.3"}]
        if not ways:
            problem = f"the card of the agent at {given} offers no JSONRPC interface"
            raise Failed(Failure("provider", problem, outlook="fatal"))
        way = max(ways, key=lambda each: str(each.get("protocolVersion") or "1.0"))
        self._is_old = str(way.get("protocolVersion")).startswith("0.")
        self._url = urlsplit(given)._replace(path=urlsplit(str(way.get("url"))).path).geturl()

    async def _ask(self, method: str, old_method: str, params: Json) -> Json:
        method, version = (old_method, "0.3") if self._is_old else (method, "1.0")
        request = {"jsonrpc": "2.0", "id": uuid.uuid4().hex, "method": method, "params": params}
        answer = await self._line.send(self._url, request, **{"A2A-Version": version})
        result: Any = answer.get("result")
        if isinstance(result, dict):
            result = result.get("task") or result.get("message") or result
        if not isinstance(result, dict):
            raise self._line.broken(f"with an error: {shortened(str(answer.get('error')), 500)}")
        return result

    def _texts(self, result: Json) -> Iterator[str]:
        status = result.get("status")
        holders = [result, *objects([status.get("message")] if isinstance(status, dict) else [])]
        for artifact in objects(result.get("artifacts")):
            if (mark := repr(artifact)) not in self._heard:
                self._heard.add(mark)
                holders.insert(-1, artifact)
        for holder in holders:
            if text := "".join(
                str(part.get("text") or "") for part in objects(holder.get("parts"))
            ):
                yield text


def _state(result: Json) -> str:
    """Of a task, in 0.3's spelling. A message has none."""
    status = result.get("status")
    state = str(status.get("state") or "unknown") if isinstance(status, dict) else ""
    return state.lower().removeprefix("task_state_").replace("_", "-")
