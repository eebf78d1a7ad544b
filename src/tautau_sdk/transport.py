"""HTTP to the host, over the Unix socket that is the sandbox's one way out."""

import json
import re
import socket
from collections.abc import Mapping
from typing import Any, NamedTuple

from tautau_sdk import clock


class Response(NamedTuple):
    status: int
    body: Any  # parsed JSON
    headers: Mapping[str, str]  # names in lower case

    @property
    def ok(self) -> bool:
        return self.status < 400

    def result(self) -> Any:
        """The body, or ApiError if the status is 400 or more."""
        if not self.ok:
            raise ApiError(self)
        return self.body


class ApiError(Exception):
    def __init__(self, response: Response) -> None:
        error = response.body["error"]
        self.response, self.status = response, response.status
        self.code: str = error["code"]
        self.message: str = error["message"]
        super().__init__(f"{self.status} {self.code}: {self.message}")


def send(
    address: str, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None
) -> Response:
    data = b"" if body is None else json.dumps(body).encode()
    usual = {"Content-Type": "application/json", clock.HEADER: f"{clock.slept:f}"}
    head = _head(method, path, {**usual, **(headers or {}), "Content-Length": len(data)})
    # A connection for each request costs little here, and makes the SDK safe to use from threads.
    with socket.socket(socket.AF_UNIX) as channel, channel.makefile("rb") as reply:
        channel.connect(address)
        channel.sendall(head + data)
        first, named = reply.readline(), {}
        while line := reply.readline().strip():
            name, _, value = line.decode("latin-1").partition(":")
            named[name.lower()] = value.strip()
        length = 0 if method == "HEAD" else int(named.get("content-length", -1))
        data = reply.read(length)
    if not first or len(data) < length:
        raise ConnectionResetError("the host hung up before it had replied")
    return Response(int(first.split()[1]), json.loads(data or "null"), named)


def _head(method: str, path: str, headers: Mapping[str, object]) -> bytes:
    """By hand, since importing `http.client` would be a third of a conversation's cost. In
    HTTP/1.0, whose replies never come in chunks."""
    if re.search(r"[^!-~]", method + path):
        raise ValueError(f"{method} {path!r} has a character that must be URL-encoded")
    lines = [f"{method} {path or '/'} HTTP/1.0", *(f"{k}: {v}" for k, v in headers.items())]
    if broken := [line for line in lines if "\r" in line or "\n" in line]:
        raise ValueError(f"A header cannot hold a line break: {broken[0]!r}")
    return "\r\n".join([*lines, "", ""]).encode("latin-1")
