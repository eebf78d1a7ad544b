"""One episode as an MCP server on standard input and output, for a client that starts programs."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass

from tautau.adapters.episodes import AsyncEpisode, AsyncEpisodes, Step
from tautau.dialogue.human import read_line
from tautau.dialogue.threads import Worker
from tautau.dialogue.tool_server import mcp_reply
from tautau.world.data import Json
from tautau.world.messages import Message
from tautau.world.transcript import Failure

SPEAK = "say_to_customer"
_SPEAKING: Json = {
    "name": SPEAK,
    "description": "Say something to the customer, and hear their answer.",
    "parameters": {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
    },
}


@dataclass
class _Desk:
    """Such a client has only tools, so it speaks through one as well."""

    episode: AsyncEpisode
    has_customer: bool

    @property
    def policy(self) -> str:
        system, *said = self.episode.messages
        opening = [f"The customer says: {m['content']}" for m in said if m["role"] == "user"]
        return "\n\n".join([system["content"], *opening[:1]])

    @property
    def tools(self) -> list[Json]:
        return [*self.episode.tools, *[{"function": _SPEAKING}] * self.has_customer]

    async def call(self, name: str, arguments: Json) -> Message | None:
        if name != SPEAK or not self.has_customer or self.episode.done:
            return await self.episode.call(name, arguments)
        if not (isinstance(text := arguments.get("text"), str) and text.strip()):
            return Message("user", "Error: give some text", is_error=True)
        step = await self.episode.step(text)
        heard = [message["content"] for message in step.messages]
        return Message("user", "\n".join([*heard, *["The conversation has ended."] * step.done]))


async def serve_stdio(source: AsyncEpisodes, task_id: str | None) -> Step:
    """When the client hangs up, the episode is graded as it stands."""
    out = sys.stdout
    async with source:
        with Worker() as worker, redirect_stdout(sys.stderr):  # a user's own tool may print
            episode = await source.reset(task_id)
            desk = _Desk(episode, source.settings.user_kind == "user_simulator")
            try:
                while (line := await worker.do(read_line)) is not None:
                    if line and (reply := await mcp_reply(desk, line.encode())):
                        print(json.dumps(reply), file=out, flush=True)
                return episode.last if episode.done else await episode.stop()
            finally:
                await episode.fail(Failure("harness", "the server was stopped"))
