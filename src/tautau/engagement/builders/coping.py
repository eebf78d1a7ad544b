"""The reference's way to the client's API, with or without its guard up. Standard library only."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any

from tautau_sdk import Api, Response

PAUSE = 1.0  # seconds
MOST_WAITS = 20
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)T00:00:00Z")


class Trusting:
    """Believes the contract."""

    def __init__(self, api: Api) -> None:
        self._api = api

    def read(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        return self._api.call(operation, **arguments)

    def write(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        return self._api.call(operation, **arguments)

    def seems_lost(self, operation: str, arguments: Mapping[str, Any]) -> None:
        """A write succeeded, yet the record does not show it. By the contract, it was lost."""
        self.write(operation, arguments)


class Coping(Trusting):
    """Knows each defect that is deployed."""

    def __init__(self, api: Api, defects: Sequence[Mapping[str, Any]]) -> None:
        super().__init__(api)
        self._defects, self._writes = defects, 0

    def read(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        body = self._page(operation, arguments)
        paged = self._field("pagination", operation)
        while cursor := body.pop("next_cursor", None):
            more = self._page(operation, {**arguments, "cursor": cursor})
            ours, theirs = body[paged], more[paged]
            body = {**more, paged: ours | theirs if isinstance(ours, dict) else ours + theirs}
        return body

    def write(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        self._writes += 1
        reply = self._send(operation, arguments, {"Idempotency-Key": f"write-{self._writes}"})
        if reply.status != 202:
            return reply.result()
        for _ in range(MOST_WAITS):
            time.sleep(PAUSE)
            state = self._api.request("GET", reply.headers["location"]).result()
            if state["status"] != "pending":
                return Response(422 if "error" in state else 200, state, {}).result()["result"]
        raise TimeoutError(f"{operation} is still pending")

    def seems_lost(self, operation: str, arguments: Mapping[str, Any]) -> None:
        """The write's own reply is the truth, and reads will catch up."""
        time.sleep(5 * PAUSE)

    def _send(
        self, operation: str, arguments: Mapping[str, Any], headers: Mapping[str, str]
    ) -> Response:
        for _ in range(MOST_WAITS):
            reply = self._api.send(operation, arguments, headers)
            if reply.status not in (429, 504):
                break
            time.sleep(PAUSE)
        return reply

    def _page(self, operation: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        body = dict(self._send(operation, arguments, {}).result())
        for defect in self._defects:
            if defect["becomes"] in body:
                body[defect["field"]] = body.pop(defect["becomes"])
        return dict(self._mended(body, "", operation))

    def _mended(self, value: Any, key: str, operation: str) -> Any:
        if isinstance(value, dict):
            return {name: self._mended(part, name, operation) for name, part in value.items()}
        if isinstance(value, list):
            return [self._mended(part, key, operation) for part in value]
        if key == self._field("amount-sign", operation):
            return value and abs(value)
        if not isinstance(value, str):
            return value
        lowered = value.lower() if key == self._field("value-map", operation) else value
        return _MIDNIGHT.sub(r"\1", lowered)

    def _field(self, kind: str, operation: str) -> Any:
        struck = (d for d in self._defects if d["kind"] == kind and operation in d["operations"])
        return next((defect["field"] for defect in struck), None)
