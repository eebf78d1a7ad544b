"""An agent that runs elsewhere. Each conversation hands it the address of its own tools."""

import asyncio
import contextlib
import os
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import Annotated
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from tautau.dialogue.conversation import Conversation
from tautau.dialogue.remote_protocols import A2a, Chat, Line
from tautau.dialogue.tool_server import Refused, application, listening, tool_routes
from tautau.errors import InputError
from tautau.files import validate
from tautau.world.data import Json
from tautau.world.messages import STOP, Call, Message
from tautau.world.transcript import Failed, Failure

KEY = "TAUTAU_AGENT_API_KEY"


class Options(BaseModel):
    """From --agent-llm-args."""

    model_config = ConfigDict(extra="forbid")

    temperature: float | None = None  # the flag's default; the agent has its own
    api_key: str | None = None
    extra_headers: dict[str, str] = {}
    timeout: Annotated[float, Field(gt=0)] = 600  # seconds for a reply
    listen: Annotated[str, Field(pattern=r"^.+:\d{1,5}$")] = "127.0.0.1:0"
    tools_url: str | None = None  # how the agent reaches that, if by another name


class Remote:
    """One run's way to the agent. Its server listens while any conversation is under way."""

    def __init__(self, url: str, model: str | None, arguments: Json) -> None:
        parts = urlsplit(url)
        if "@" in parts.netloc or not parts.hostname:
            raise InputError(f"--agent: give an address with no login in it. A key goes in {KEY}.")
        self._url, self._model = url.rstrip("/"), model
        self._options = validate(Options, arguments, "--agent-llm-args")
        self._is_chat = parts.path.rstrip("/").endswith(("/v1", "/chat/completions"))
        self._agents: dict[str, RemoteAgent] = {}
        self._users, self._changing, self._open = 0, asyncio.Lock(), contextlib.AsyncExitStack()

    @contextlib.asynccontextmanager
    async def seat(
        self, talk: Conversation, policy: str, tools: list[Json], ticket: str | None
    ) -> AsyncIterator["RemoteAgent"]:
        async with self._serving():
            name = secrets.token_urlsafe(24)  # the address is all the right that a caller needs
            home = f"{self._address}/episodes/{name}"
            places = {"episode": name, "tools_url": f"{home}/tools", "mcp_url": f"{home}/mcp"}
            key, options = self._options.api_key or os.environ.get(KEY), self._options
            headers = options.extra_headers | ({"Authorization": f"Bearer {key}"} if key else {})
            line = Line(self._session, self._url, headers, options.timeout, places)
            protocol = Chat(line, self._model, tools) if self._is_chat else A2a(line)
            self._agents[name] = agent = RemoteAgent(protocol, talk, policy, tools, ticket)
            try:
                yield agent
            finally:
                del self._agents[name]

    @contextlib.asynccontextmanager
    async def _serving(self) -> AsyncIterator[None]:
        async with self._changing:
            if not self._users:
                await self._start()
            self._users += 1
        try:
            yield
        finally:
            async with self._changing:
                self._users -= 1
                if not self._users:
                    await self._open.aclose()

    async def _start(self) -> None:
        def agent_of(request: web.Request) -> RemoteAgent:
            if (agent := self._agents.get(request.match_info["episode"])) is None:
                raise Refused(404, "There is no such conversation, or it is over.")
            return agent

        (app := application()).add_routes(tool_routes("/episodes/{episode}", agent_of))
        host, _, port = self._options.listen.rpartition(":")
        try:
            here = await self._open.enter_async_context(listening(app, host.strip("[]"), int(port)))
        except InputError as error:
            raise Failed(Failure("harness", str(error), outlook="fatal")) from None
        self._address = (self._options.tools_url or here).rstrip("/")
        # No cookies, which would carry one conversation into the next.
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._session = await self._open.enter_async_context(session)


class RemoteAgent:
    def __init__(
        self,
        protocol: Chat | A2a,
        talk: Conversation,
        policy: str,
        tools: list[Json],
        ticket: str | None,
    ) -> None:
        self.policy, self.tools = policy, tools
        self._protocol, self._talk, self._ticket = protocol, talk, ticket
        self._is_replying, self._calling = False, asyncio.Lock()
        self._own: set[int] = set()  # the messages of its calls at the address, by their id()

    async def respond(self, seen: Sequence[Message]) -> Message:
        heard = [message for message in seen if id(message) not in self._own]
        if self._ticket is not None:
            heard.insert(0, Message("user", self._ticket))
        self._is_replying = True
        try:
            message = await self._protocol.reply(heard)
        except Failed:
            if not self._talk.ended:  # or else the first cause stands
                raise
            message = Message("agent")
        finally:
            self._is_replying = False
        async with self._calling:  # a call that is under way belongs before the reply
            if self._ticket is not None and not message.calls:
                return Message("agent", STOP)
            over = self._talk.ended or self._talk.customer_left
            if not (message.calls or message.text.strip() or over):
                raise Failed(Failure("agent", "the agent's reply has no text"))
            return message

    async def call(self, name: str, arguments: Json) -> Message | None:
        talk = self._talk
        async with self._calling:
            if talk.ended or not self._is_replying:
                return None
            before = len(talk.messages)
            call = Call(f"call_{before}", name, arguments)
            try:
                await talk.wait_for(message := Message("agent", calls=(call,)))
                talk.say(message)
            except Exception as error:
                talk.fail(error)
            self._own.update(map(id, talk.messages[before:]))
            return talk.answer_to(call)
