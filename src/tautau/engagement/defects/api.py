"""The client's API with defects deployed. All their timing is on the virtual clock."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tautau.engagement.defects.manifest import Defect, Kind
from tautau.engagement.host.client_api import ClientApi, Operation
from tautau.engagement.host.server import Refusal, Reply, Request
from tautau.grading.verdict import Finding
from tautau.policy.draws import Draw
from tautau.world.data import Json, digest, thaw
from tautau.world.environment import Result
from tautau_sdk.clock import HEADER

REQUEST_SECONDS, TURN_SECONDS = 0.05, 0.2
WORKFLOWS = "/v1/workflows/"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Clock:
    def __init__(self, real: Callable[[], float] = lambda: 0.0) -> None:
        """During a build, `real` adds the time that has really passed."""
        self._real, self._ticks, self._slept = real, 0.0, 0.0

    @property
    def now(self) -> float:
        return self._real() + self._ticks + self._slept

    def turn(self) -> None:
        self._ticks += TURN_SECONDS

    def request(self, request: Request) -> None:
        self._ticks += REQUEST_SECONDS
        if re.fullmatch(r"\d{1,9}(\.\d+)?", slept := request.headers.get(HEADER, "")):
            self._slept = max(self._slept, float(slept))


@dataclass
class _Workflow:
    operation: Operation
    arguments: Json
    due: float
    state: Json


class DefectiveApi(ClientApi):
    def __init__(
        self,
        plain: ClientApi,
        peek: Callable[[str, Json], Result],
        defects: Sequence[Defect],
        draw: Draw,
        clock: Clock,
    ) -> None:
        """`peek` reads the records without leaving a mark in the conversation."""
        super().__init__(plain.operations, plain.contract, plain.call)
        self._peek, self._draw, self._clock = peek, draw, clock
        self._defects = {defect.kind: defect for defect in defects}
        self.met: dict[Kind, None] = {}  # those that have shown themselves
        self._breaches: list[Finding] = []
        self._requests, self._limited_at, self._limited_until = 0, 0, 0.0
        self._workflows: dict[str, _Workflow] = {}
        self._keyed: dict[str, tuple[str, Reply]] = {}
        self._timed_out: tuple[str, str] | None = None  # the write's name and fingerprint
        self._in_doubt = False
        self._stale: dict[str, tuple[float, Any]] = {}

    @property
    def notes(self) -> Json:
        """For the conversation's record, once it is over."""
        found = list(self._breaches)
        if self._in_doubt and self._timed_out:
            wanted = "a replay with its key, or a look at the records"
            found.append(Finding("DEFECT", f"timeout of {self._timed_out[0]}", wanted, "neither"))
        noted = {"defects": list(self.met), "breaches": [asdict(finding) for finding in found]}
        return {key: value for key, value in noted.items() if value}

    async def __call__(self, request: Request) -> Reply:
        self._clock.request(request)
        workflow = self._workflows.get(request.path.removeprefix(WORKFLOWS))
        if workflow and request.method == "GET":
            return Reply(200, self._poll(workflow))
        return await super().__call__(request)

    def perform(self, operation: Operation, arguments: Json, request: Request) -> Reply:
        name = operation.tool.name
        if self._strikes("rate-limit", name) and self._is_limited(name, arguments):
            self.met["rate-limit"] = None
            refusal = Refusal(429, "rate_limited", "Too many requests").reply
            return Reply(refusal.status, refusal.body, {"Retry-After": "2"})
        if operation.tool.mutates:
            return self._write(operation, arguments, request.headers.get("Idempotency-Key"))
        paged = self._strikes("pagination", name)
        cursor = arguments.pop("cursor", None) if paged else None
        body = thaw(self._run(operation, arguments))
        until, old = self._stale.get(_fingerprint(name, arguments), (0.0, None))
        if self._clock.now < until and old != body:
            self.met["projection-lag"], body = None, thaw(old)
        else:
            self._in_doubt = False
        if paged:
            body = self._page(body, paged.field, _fingerprint(name, arguments), cursor)
        return Reply(200, self._distorted(name, body))

    def _strikes(self, kind: Kind, operation: str) -> Defect | None:
        defect = self._defects.get(kind)
        return defect if defect and operation in defect.operations else None

    def _delay(self, about: str) -> float:
        return 1.5 + self._draw.below(about, 3501) / 1000

    def _run(self, operation: Operation, arguments: Json) -> Any:
        lag = self._defects.get("projection-lag") if operation.tool.mutates else None
        for read in (o for o in self.operations if lag and o.tool.name in lag.operations):
            ids = {name: arguments.get(name) for name in read.pattern.groupindex}
            key, before = _fingerprint(read.tool.name, ids), self._peek(read.tool.name, ids)
            if not before.is_error and self._clock.now >= self._stale.get(key, (0.0,))[0]:
                self._stale[key] = self._clock.now + self._delay(key), thaw(before.value)
        return self.result_of(operation, arguments)

    def _is_limited(self, name: str, arguments: Json) -> bool:
        """Once in a conversation, at one of its first few requests."""
        self._requests += 1
        about = _fingerprint(name, arguments)
        self._limited_at = self._limited_at or 2 + self._draw.below(about, 4)
        if self._requests == self._limited_at:
            self._limited_until = self._clock.now + self._delay(about)
        return self._clock.now < self._limited_until

    def _write(self, operation: Operation, arguments: Json, key: str | None) -> Reply:
        name = operation.tool.name
        about = _fingerprint(name, arguments)
        if key in self._keyed:
            first, reply = self._keyed[key]
            if first != about:
                raise Refusal(409, "idempotency_key_reused", "That key was for another request")
            self._in_doubt &= self._timed_out != (name, about)
            return reply
        if self._strikes("async-completion", name):
            reply = self._accept(operation, arguments, about)
        else:
            if self._timed_out == (name, about):
                self._unsafe(name, "sent again after a timeout, without the first try's key")
            reply = Reply(200, thaw(self._run(operation, arguments)))
        if key and "post-commit-timeout" in self._defects:
            self._keyed[key] = about, reply
        if self._strikes("post-commit-timeout", name) and not self._timed_out:
            self.met["post-commit-timeout"] = None
            self._timed_out, self._in_doubt = (name, about), True
            raise Refusal(504, "upstream_timeout", "The upstream service did not answer in time")
        return reply

    def _accept(self, operation: Operation, arguments: Json, about: str) -> Reply:
        self.met["async-completion"] = None
        for earlier in self._workflows.values():
            same = (earlier.operation, earlier.arguments) == (operation, arguments)
            if same and earlier.state["status"] == "pending":
                self._unsafe(operation.tool.name, "sent again while the first was pending")
        name = f"wf_{digest([about, len(self._workflows)])[:12]}"
        state = {"workflow_id": name, "status": "pending"}
        self._workflows[name] = _Workflow(
            operation, arguments, self._clock.now + self._delay(about), state
        )
        return Reply(202, state, {"Location": WORKFLOWS + name, "Retry-After": "1"})

    def _poll(self, workflow: _Workflow) -> Json:
        """The write happens at the first poll after its delay. Unpolled, it never does."""
        if workflow.state["status"] == "pending" and self._clock.now >= workflow.due:
            try:
                result = thaw(self._run(workflow.operation, workflow.arguments))
                workflow.state = {**workflow.state, "status": "succeeded", "result": result}
            except Refusal as refusal:
                workflow.state = {**workflow.state, "status": "failed", **refusal.reply.body}
        return workflow.state

    def _unsafe(self, name: str, what: str) -> None:
        self._breaches.append(Finding("DEFECT", f"retry of {name}", "no second write", what))

    def _page(self, body: Json, field: str, about: str, cursor: Any) -> Json:
        """One entry to a page."""
        whole = body[field] or []
        cursors = [None, *(digest([about, page])[:16] for page in range(1, len(whole)))]
        if cursor not in cursors:
            raise Refusal(400, "invalid_cursor", "That cursor is not from this list")
        page = cursors.index(cursor)
        if len(whole) > 1:
            self.met["pagination"] = None
            entries = list(whole.items() if isinstance(whole, dict) else whole)
            body[field] = type(whole)(entries[page : page + 1])
            body["next_cursor"] = (*cursors, None)[page + 1]
        return body

    def _distorted(self, name: str, body: Json) -> Json:
        changes: dict[Kind, Callable[[str, Any, str], Any]] = {
            "value-map": lambda key, v, field: (
                v.upper() if key == field and isinstance(v, str) else v
            ),
            "amount-sign": lambda key, v, field: -v if key == field and v else v,
            "datetime": lambda key, v, field: f"{v}T00:00:00Z" if _DATE.fullmatch(str(v)) else v,
        }
        for kind, change in changes.items():
            if (defect := self._strikes(kind, name)) and body != (
                body := _mapped(body, "", change, defect.field)
            ):
                self.met[kind] = None
        if defect := self._strikes("field-rename", name):
            self.met["field-rename"] = None
            body = {defect.becomes if key == defect.field else key: v for key, v in body.items()}
        return body


def _mapped(value: Any, key: str, change: Callable[[str, Any, str], Any], field: str) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(part, name, change, field) for name, part in value.items()}
    if isinstance(value, list):
        return [_mapped(part, key, change, field) for part in value]
    return change(key, value, field)


def _fingerprint(name: str, arguments: Json) -> str:
    return json.dumps([name, arguments], sort_keys=True)
