"""HTTP to the host, over the Unix socket that is the sandbox's one way out."""

import json
import socket
from collections.abc import Mapping
from http.client import HTTPConnection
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
    # A connection for each request costs little here, and makes the SDK safe to use from threads.
    with socket.socket(socket.AF_UNIX) as channel:
        channel.connect(address)
        connection = HTTPConnection("host")
        connection.sock = channel
        data = None if body is None else json.dumps(body).encode()
        usual = {"Content-Type": "application/json", clock.HEADER: f"{clock.slept:f}"}
        connection.request(method, path, data, {**usual, **(headers or {})})
        with connection.getresponse() as reply:
            named = {name.lower(): value for name, value in reply.getheaders()}
            return Response(reply.status, json.loads(reply.read() or "null"), named)
