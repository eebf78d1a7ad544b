"""The viewer's HTTP server. It only reads, and only for a browser on this machine."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

from aiohttp import web

from tautau.errors import InputError
from tautau.viewer import pages, sharing
from tautau.viewer.html import STATIC, render
from tautau.viewer.library import DAMAGE, Library, NotFound
from tautau.viewer.pages import across, calls, files
from tautau.viewer.pages.visit import Visit

HOST, PORT = "127.0.0.1", 8642
HTML = "text/html; charset=utf-8"
_LOCAL = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.I)
_STATIC = {"viewer.css": "text/css", "viewer.js": "text/javascript", "icon.svg": "image/svg+xml"}
_OURS = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "frame-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_THEIRS = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Answer:
    body: bytes
    type: str = HTML
    status: int = 200
    policy: str = _OURS
    headers: Mapping[str, str] = field(default_factory=dict)


def answer(library: Library, path: str, query: Mapping[str, str]) -> Answer:
    try:
        if path in across.PAGES:
            context, template = across.PAGES[path]
            made = context(library, query)
            return Answer(render(template, **made, path=path, query=query, roots=library.roots))
        if not path.startswith("/runs/"):
            raise NotFound("There is no page at this address.")
        name, _, page = path.removeprefix("/runs/").partition("/-/")
        run = library.run(name.rstrip("/"))
        with run.open() as store:
            return _of_a_run(Visit(run, store, page, query))
    except NotFound as error:
        return _error(404, "Not found", str(error))
    except DAMAGE as error:
        return _error(500, "This run cannot be shown", f"{error}" or type(error).__name__)


def _of_a_run(visit: Visit) -> Answer:
    if visit.page == "raw":
        return _raw(visit)
    if visit.page == "recording":
        return Answer(calls.recording(visit), "audio/wav", policy=f"{_THEIRS}; media-src 'self'")
    stem, _, form = visit.page.partition(".")
    if stem == "report" and form in sharing.FORMS:
        data = sharing.FORMS[form](visit.store, bool(visit.get("reveal")))
        return _download(data, f"{PurePosixPath(visit.run.name).name}.{form}")
    page = pages.PAGES.get(visit.page)
    if page is None or not page.applies(visit):
        raise NotFound("This run has no such page.")
    tabs = {
        name: each.tab for name, each in pages.PAGES.items() if each.tab and each.applies(visit)
    }
    frame = {
        "visit": visit,
        "figures": visit.run.headline,
        "engagement": visit.store.about("engagement"),
        "tabs": tabs,
        "tab": visit.page if page.tab else page.under,
        "path": "",
    }
    return Answer(render(page.template, **frame, **page.context(visit)))


def _raw(visit: Visit) -> Answer:
    """A file of the evidence. It gets no origin, script or network, so its markup is inert."""
    name = visit.query.get("name", "")
    data, kind = visit.run.read(files.EVIDENCE, name), files.type_of(name)
    if kind is None or visit.get("download"):
        return _download(data, PurePosixPath(name).name)
    # These are no markup, and a browser's own viewers for them do not start in a sandbox.
    is_media = kind.startswith(("application/pdf", "audio/", "video/"))
    return Answer(
        data, kind, policy=f"{_THEIRS}; " + ("media-src 'self'" if is_media else "sandbox")
    )


def _download(data: bytes, name: str) -> Answer:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Answer(data, "application/octet-stream", 200, f"{_THEIRS}; sandbox", headers)


def _error(status: int, heading: str, message: str) -> Answer:
    return Answer(render("error.html", heading=heading, message=message, path=""), status=status)


def _ranged(request: web.BaseRequest, whole: Answer) -> Answer:
    """A player cannot seek without ranges."""
    with contextlib.suppress(ValueError):
        start, end, _ = request.http_range.indices(size := len(whole.body))
        if "Range" in request.headers and start < end and whole.status == 200:
            span = {"Content-Range": f"bytes {start}-{end - 1}/{size}", "Accept-Ranges": "bytes"}
            headers = {**whole.headers, **span}
            return replace(whole, body=whole.body[start:end], status=206, headers=headers)
    return whole


def _handler(
    library: Library, thread: ThreadPoolExecutor
) -> Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]:
    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        static = request.path.removeprefix("/static/")
        # Another site's name can be made to resolve to this machine.
        if not _LOCAL.fullmatch(request.headers.get("Host", "")):
            made = Answer(b"The viewer answers only as localhost.\n", "text/plain", 403)
        elif request.method not in ("GET", "HEAD"):
            made = Answer(b"The viewer only reads.\n", "text/plain", 405, _OURS, {"Allow": "GET"})
        elif static in _STATIC:
            made = Answer((STATIC / static).read_bytes(), f"{_STATIC[static]}; charset=utf-8")
        else:
            job = thread.submit(answer, library, request.path, dict(request.query))
            made = _ranged(request, await asyncio.wrap_future(job))
        headers = {"Content-Type": made.type, "Content-Security-Policy": made.policy}
        return web.Response(
            body=made.body, status=made.status, headers={**_HEADERS, **headers, **made.headers}
        )

    return handle


@contextlib.asynccontextmanager
async def serving(library: Library, port: int | None = None) -> AsyncIterator[str]:
    """Gives the address. With no port it takes the usual one, or else any that is free."""
    # One thread, since a store is used only by the thread that opened it.
    thread = ThreadPoolExecutor(1)
    server = web.Server(_handler(library, thread), access_log=None)
    listen = partial(asyncio.get_running_loop().create_server, server, HOST)
    try:
        listener = await listen(PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise InputError(f"--port {port}: {os.strerror(error.errno or 0)}.") from None
        listener = await listen(0)
    try:
        yield f"http://{HOST}:{listener.sockets[0].getsockname()[1]}"
    finally:
        listener.close()
        await server.shutdown(0.1)
        thread.shutdown(wait=False, cancel_futures=True)
