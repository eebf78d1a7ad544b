"""What an agent is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from tautau_sdk import watchdog
from tautau_sdk.transport import Response, send


class Message:
    """One turn of the customer's."""

    def __init__(self, text: str, data: dict[str, Any] | None = None, last: bool = False) -> None:
        self.text = text
        self.data = data  # a scripted customer's words, structured; otherwise None
        self.last = last  # the customer is leaving, and this is the agent's final turn

    def __repr__(self) -> str:
        return f"Message({self.text!r}, {self.data!r}, last={self.last})"


class Reply:
    """Words for the customer, with the names of what they ask for."""

    def __init__(self, text: str, ask: Sequence[str] = ()) -> None:
        self.text = text
        self.ask = [ask] if isinstance(ask, str) else list(ask)

    def __repr__(self) -> str:
        return f"Reply({self.text!r}, ask={self.ask!r})"


class Api:
    """The client's REST API."""

    def __init__(self, address: str, routes: Mapping[str, str]) -> None:
        self._address, self._routes = address, routes

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
    ) -> Response:
        """One request, whatever its status. Ids in the path must be URL-encoded."""
        if query := {name: value for name, value in (query or {}).items() if value is not None}:
            path += ("&" if "?" in path else "?") + urlencode(query)
        return send(self._address, method.upper(), path, body, headers)

    def call(self, operation: str, /, **arguments: Any) -> Any:
        """The body of the reply to the contract's operation with this id. Raises ApiError."""
        return self.send(operation, arguments).result()

    def send(
        self, operation: str, arguments: Mapping[str, Any], headers: Mapping[str, str] | None = None
    ) -> Response:
        """Like `call`, with headers, and the whole reply whatever its status."""
        arguments = dict(arguments)
        if operation not in self._routes:
            raise ValueError(f"No operation {operation!r}. There are: {', '.join(self._routes)}")
        method, path = self._routes[operation].split()
        for name in list(arguments):
            if f"{{{name}}}" in path:
                path = path.replace(f"{{{name}}}", quote(str(arguments.pop(name)), safe=""))
        if "{" in path:
            raise ValueError(f"{operation} lacks an argument for {path}")
        if method == "GET":
            return self.request(method, path, query=arguments, headers=headers)
        return self.request(method, path, body=arguments, headers=headers)

    def learn(self, operation: str, route: str) -> None:
        """Lets `call` and `send` reach an operation that the contract lacks: "PUT /v1/x/{id}"."""
        self._routes = {**self._routes, operation: route}

    def contract(self) -> dict[str, Any]:
        """The OpenAPI document."""
        return dict(self.request("GET", "/openapi.json").result())


class Models:
    """The gateway to the menu's models."""

    def __init__(self, address: str, menu: Sequence[str]) -> None:
        self._address, self.menu = address, list(menu)

    def chat(self, model: str, messages: Sequence[Any], **settings: Any) -> dict[str, Any]:
        """A Chat Completions reply, whole. Raises ApiError."""
        if settings.get("stream"):
            raise ValueError("models.chat returns whole replies, and cannot stream")
        body = {"model": model, "messages": list(messages), **settings}
        with watchdog.paused():
            return dict(send(self._address, "POST", "/gateway/v1/chat/completions", body).result())


class Context(NamedTuple):
    api: Api
    models: Models
    root: Path  # the submission's own folder, read-only
