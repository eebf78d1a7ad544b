"""`tautau serve`: episodes over HTTP, each with its tools over MCP too."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import Any

from aiohttp import web

from tautau.adapters import openapi
from tautau.adapters.episodes import AsyncEpisode, AsyncEpisodes
from tautau.adapters.openapi import Move, Saved, Start
from tautau.dialogue.tool_server import (
    Handler,
    Refused,
    application,
    body_of,
    is_loopback,
    listening,
    tool_routes,
)
from tautau.errors import InputError, TautauError, described
from tautau.evaluation.verdicts import transcript_of
from tautau.files import validate
from tautau.world.data import Json
from tautau.world.transcript import Failed, Failure

TOKEN = "TAUTAU_TOKEN"
SHORTEST_TOKEN = 16
PAGES = ("/", "/docs", "/openapi.json")
LISTED = 1000  # of a stream's tasks


class Server:
    def __init__(self, source: AsyncEpisodes, seconds: float, most: int) -> None:
        """An episode expires `seconds` after it was last used."""
        self._source, self._seconds, self._most = source, seconds, most
        self._episodes: dict[str, tuple[AsyncEpisode, float]] = {}  # the longest unused first
        self._starting = 0

    def routes(self) -> list[web.RouteDef]:
        one, document = "/episodes/{episode}", openapi.document()
        page = openapi.page(document)

        async def show_page(_: web.Request) -> web.Response:
            policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
            return web.Response(text=page, content_type="text/html", headers=policy)

        async def show_document(_: web.Request) -> web.Response:
            return web.json_response(document)

        return [
            web.get("/", show_page),
            web.get("/docs", show_page),
            web.get("/openapi.json", show_document),
            web.get("/tasks", self._tasks),
            web.post("/grade", self._grade),
            web.post("/episodes", self._start),
            web.get(one, self._show),
            web.delete(one, self._delete),
            web.post(f"{one}/step", self._step),
            web.post(f"{one}/stop", self._stop),
            web.post(f"{one}/fork", self._fork),
            *tool_routes(one, self._episode),
        ]

    async def expire(self, before: float, why: str = "the episode expired") -> None:
        """One that is unfinished is kept, if episodes are stored, and has no reward."""
        for name in [name for name, (_, used) in self._episodes.items() if used < before]:
            if (entry := self._episodes.get(name)) and entry[1] < before:
                await self._drop(name, why)

    async def sweep(self) -> None:
        while True:
            await asyncio.sleep(min(self._seconds, 10))
            with contextlib.suppress(TautauError):  # a full disk; the next episode to end says so
                await self.expire(time.monotonic() - self._seconds)

    async def _drop(self, name: str, why: str) -> None:
        await self._episodes.pop(name)[0].fail(Failure("harness", why, outlook="final"))

    def _episode(self, request: web.Request) -> AsyncEpisode:
        name, now = request.match_info["episode"], time.monotonic()
        episode, used = self._episodes.get(name, (None, 0.0))
        if episode is None or now - used > self._seconds:
            raise Refused(404, f"There is no such episode. One lasts {self._seconds:g} s unused.")
        del self._episodes[name]
        self._episodes[name] = episode, now
        return episode

    def _open(self, request: web.Request) -> AsyncEpisode:
        if (episode := self._episode(request)).done:
            raise Refused(409, f"The episode has ended ({episode.last.ended}).")
        return episode

    @contextlib.asynccontextmanager
    async def _room(self) -> AsyncIterator[None]:
        """Finished episodes give way to new ones."""
        if len(self._episodes) + self._starting >= self._most:
            done = next((name for name, (each, _) in self._episodes.items() if each.done), None)
            if done is None:
                raise Refused(429, f"{self._most} episodes are open. Finish or delete some.")
            del self._episodes[done]
        self._starting += 1
        try:
            yield
        finally:
            self._starting -= 1

    def _added(self, request: web.Request, episode: AsyncEpisode) -> web.Response:
        self._episodes[name := secrets.token_urlsafe(18)] = episode, time.monotonic()
        return web.json_response(self._described(request, name), status=201)

    def _described(self, request: web.Request, name: str) -> Json:
        episode, home = (
            self._episodes[name][0],
            f"{request.scheme}://{request.host}/episodes/{name}",
        )
        places = {"tools_url": f"{home}/tools", "mcp_url": f"{home}/mcp"}
        whole = {"messages": episode.messages, "tools": episode.tools}
        return {"id": name, "task_id": episode.task_id, **places, **_last(episode), **whole}

    async def _tasks(self, _: web.Request) -> web.Response:
        size = self._source.size
        names = [self._source.task_id(number) for number in range(size or LISTED)]
        return web.json_response({"tasks": names, "endless": size is None})

    async def _start(self, request: web.Request) -> web.Response:
        wanted = validate(Start, await body_of(request), "The body")
        async with self._room():
            return self._added(request, await self._source.reset(wanted.task_id, seed=wanted.seed))

    async def _fork(self, request: web.Request) -> web.Response:
        episode = self._open(request)
        async with self._room():
            return self._added(request, await episode.fork())

    async def _show(self, request: web.Request) -> web.Response:
        self._episode(request)
        return web.json_response(self._described(request, request.match_info["episode"]))

    async def _delete(self, request: web.Request) -> web.Response:
        self._episode(request)
        await self._drop(request.match_info["episode"], "the episode was deleted")
        return web.Response(status=204)

    async def _step(self, request: web.Request) -> web.Response:
        episode, body = self._open(request), await body_of(request)
        move = validate(Move, body, "The body")
        if not (move.content or move.tool_calls or "content" in body):
            raise Refused(400, "Give content or tool_calls, as in an assistant message.")
        await episode.step(body)
        return web.json_response(_last(episode))

    async def _stop(self, request: web.Request) -> web.Response:
        await (episode := self._open(request)).stop()
        return web.json_response(_last(episode))

    async def _grade(self, request: web.Request) -> web.Response:
        saved = validate(Saved, await body_of(request), "The body")
        domain, task = self._source.supply.get(saved.task_id)
        transcript = transcript_of(domain, task, saved.messages, saved.ended)
        verdict = await self._source.grade(domain, task, transcript, [])
        return web.json_response({"reward": verdict.reward, "parts": verdict.parts})


def _last(episode: AsyncEpisode) -> Json:
    step: dict[str, Any] = asdict(episode.last)
    failure = episode.last.failure
    return step | {"failure": failure and {"owner": failure.owner, "message": failure.message}}


@web.middleware
async def _owned(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (InputError, Refused, web.HTTPException):
        raise
    except Failed as error:
        raise Refused(502, str(error)) from None
    except TautauError as error:
        raise Refused(422, str(error)) from None
    except Exception as error:
        raise Refused(500, described(error)) from None


def require_token(host: str, token: str | None) -> None:
    if not token and not is_loopback(host):
        raise InputError(
            f"Others can reach {host or 'every address'}, and could spend on your models. Set "
            f"{TOKEN} to a secret of {SHORTEST_TOKEN} characters or more, or drop --host."
        )
    if token and len(token) < SHORTEST_TOKEN:
        raise InputError(f"The token must have at least {SHORTEST_TOKEN} characters.")


@contextlib.asynccontextmanager
async def serving(
    source: AsyncEpisodes,
    host: str = "127.0.0.1",
    port: int = 0,
    token: str | None = None,
    seconds: float = 1800,
    most: int = 10_000,
) -> AsyncIterator[str]:
    """Gives the address, once the models are known to be there."""
    require_token(host, token)
    server, app = Server(source, seconds, most), application(token, not token, PAGES)
    app.middlewares.append(_owned)
    app.add_routes(server.routes())
    async with source:
        await source.connected()
        sweeping = asyncio.create_task(server.sweep())
        try:
            async with listening(app, host, port) as address:
                yield address
        finally:
            sweeping.cancel()
            await server.expire(float("inf"), "the server was stopped")
