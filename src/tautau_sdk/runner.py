"""Runs a submission for one conversation, trading lines of JSON with the host."""

import faulthandler
import json
import os
import socket
import sys
import traceback
from collections.abc import Coroutine
from importlib import import_module
from pathlib import Path
from typing import Any

from tautau_sdk import clock, watchdog
from tautau_sdk.context import Api, Context, Message, Models, Reply


def main() -> None:
    # The channel moves off standard input, so that a stray input() cannot swallow a turn.
    channel = socket.socket(fileno=os.dup(0)).makefile("rwb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def answer(**fields: Any) -> None:
        watchdog.stop()
        channel.write(json.dumps(fields).encode() + b"\n")
        channel.flush()

    start = json.loads(channel.readline())
    answer(started=True)
    faulthandler.enable()
    clock.redirect()
    watchdog.patience = start["seconds"] * 0.8
    spare = bytearray(2**20)  # so that running out of memory can still be reported
    try:
        watchdog.start()
        agent = _load(start)
        answer(ready=True)
        for line in channel:
            watchdog.start()
            clock.new_turn()
            message = Message(**json.loads(line))
            reply = _as_reply(_awaited(agent.reply(message)), message)
            answer(text=reply.text, ask=reply.ask)
    except BaseException as error:
        del spare
        answer(
            error=f"{type(error).__name__}: {error}"[:500], detail=traceback.format_exc()[-20_000:]
        )


def _load(start: dict[str, Any]) -> Any:
    root, address = Path.cwd(), start["address"]
    sys.path.insert(0, str(root))
    context = Context(Api(address, start["routes"]), Models(address, start["menu"]), root)
    return _awaited(import_module("agent").create_agent(context))


_loops: list[Any] = []  # one, made on need: asyncio is slow to import


def _awaited(value: Any) -> Any:
    if not isinstance(value, Coroutine):
        return value
    if not _loops:
        _loops.append(import_module("asyncio").new_event_loop())
    return _loops[0].run_until_complete(value)


def _as_reply(value: Any, message: Message) -> Reply:
    if value is None and message.last:
        return Reply("")
    if isinstance(value, str):
        return Reply(value)
    if isinstance(value, Reply):
        return value
    raise TypeError(f"reply() must return a str or a tautau_sdk.Reply, not {type(value).__name__}")
