"""A build's trajectory. It is recorded at the host, so it has one form whatever the builder."""

import json
import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tautau.engagement.host.gateway import ModelCall
from tautau.engagement.host.server import Refusal, Reply, Request, Service
from tautau.world.data import Json, digest

FILE = "trajectory.jsonl"
VERSION = 1
LARGEST = 256 * 2**20
QUOTED = 2000  # characters of a callback's request and of its reply


class Trajectory:
    """Each line is written as it happens, so a build that is killed keeps its own."""

    def __init__(self, run: Path, earlier: float = 0.0, **about: Any) -> None:
        """A build that is resumed goes on in the same file, `earlier` seconds in."""
        self._path, self._began = run / FILE, time.monotonic() - earlier
        self._seen: set[str] = set()
        self._size = self._left_out = 0
        started = datetime.now(UTC).isoformat(timespec="seconds")
        if self._reopen():
            self._write({"type": "resume", "started": started, "at": earlier})
        else:
            self._write({"type": "start", "version": VERSION, "started": started, **about})

    def model_call(self, call: ModelCall) -> None:
        usage = call.usage
        self._step(
            "model",
            call.began,
            model=call.model.name,
            format=call.wire.name,
            input=self._new(list(call.wire.heard(call.request))),
            output=call.reply and call.wire.said(call.reply),
            error=call.error,
            input_tokens=usage.input_tokens if usage else 0,
            output_tokens=usage.output_tokens if usage else 0,
            cost=usage.cost if usage else 0,
        )

    def watching(self, service: Service) -> Service:
        """The service, with each request to it recorded."""

        async def watched(request: Request) -> Reply:
            began = time.monotonic()
            try:
                reply = await service(request)
            except Refusal as refusal:
                reply = refusal.reply
            self._step(
                "callback",
                began,
                method=request.method,
                path=request.path[:QUOTED],
                request=request.data[:QUOTED].decode(errors="replace"),
                status=reply.status,
                reply=json.dumps(reply.body)[:QUOTED],
            )
            return reply

        return watched

    def end(self, **outcome: Any) -> None:
        self._write({"type": "end", **outcome, "steps_left_out": self._left_out})

    def _reopen(self) -> bool:
        """Takes off the end, or a line that a kill cut short. False if there is nothing before."""
        data = self._path.read_bytes() if self._path.exists() else b""
        self._size = data.rfind(b"\n") + 1
        if data.startswith(b'{"type": "end"', last := data.rfind(b"\n", 0, self._size - 1) + 1):
            self._size = last
        if data:
            os.truncate(self._path, self._size)
        return self._size > 0

    def _new(self, messages: list[Json]) -> list[Json]:
        """Every request repeats the conversation. New are the messages since the model last spoke,
        and any earlier ones that have changed, as they do when a harness compacts its context."""
        spoke = max((i for i, m in enumerate(messages) if m["role"] == "assistant"), default=-1)
        marks = list(map(digest, messages))
        new = [
            message
            for index, message in enumerate(messages)
            if message["role"] != "assistant" and (index > spoke or marks[index] not in self._seen)
        ]
        self._seen.update(marks)
        return new

    def _step(self, kind: str, began: float, **fields: Any) -> None:
        if self._size > LARGEST:
            self._left_out += 1
            return
        at, seconds = began - self._began, time.monotonic() - began
        self._write({"type": kind, "at": round(at, 3), "seconds": round(seconds, 3), **fields})

    def _write(self, line: Json) -> None:
        with self._path.open("a", encoding="ascii") as file:
            self._size += file.write(json.dumps(line) + "\n")
