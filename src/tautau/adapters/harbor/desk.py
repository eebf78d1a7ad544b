"""The desk of an exported task: `serve` holds an external build whose kit is on a shared volume,
and `finish` waits for its score.

    python -m tautau.adapters.harbor.desk serve|finish KIT SEALED
"""

import asyncio
import json
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from tautau.adapters.api import report
from tautau.adapters.harbor.export import ORDER
from tautau.domains.registry import pin
from tautau.engagement.building.build import build
from tautau.engagement.building.order import Order
from tautau.engagement.engagement import Engagement
from tautau.engagement.scoring.score import Seal
from tautau.errors import TautauError
from tautau.evaluation.settings import Settings
from tautau.files import read_json, validate
from tautau.runs.store import Attempt
from tautau_sdk.callbacks import ADDRESS_FILE
from tautau_sdk.transport import send

POLL_SECONDS = 0.2
FOR_EVER = 10**8  # seconds: Harbor keeps the builder's time
_HOST, _OVER = "host", "over"  # files in the sealed folder: the build's socket, and its end


class _Log:
    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def begin(self, total: int) -> None: ...

    def advance(self, attempt: Attempt) -> None: ...


async def serve(shared: Path, sealed: Path) -> None:
    order, run = read_json(Path(ORDER)), sealed / "run"
    named = {"domain": pin(order["engagement"]["domain"])}
    engagement = validate(Engagement, order["engagement"] | named, ORDER)
    settings = validate(Settings, order["settings"] | named, ORDER)
    terms = Order("external", build_seconds=FOR_EVER)
    sealed.mkdir(parents=True, exist_ok=True)
    try:
        building = asyncio.create_task(build(engagement, terms, settings, Seal(), run, _Log()))
        while not (building.done() or (run / "kit" / ADDRESS_FILE).exists()):
            await asyncio.sleep(POLL_SECONDS)
        if building.done():
            await building
        async with await _share(run / "kit", shared, sealed):
            await building
        _write_reward(report(run), sealed)
    finally:
        if (run / "kit").is_symlink():
            (run / "kit").unlink()
        (sealed / _OVER).touch()


async def _share(kit: Path, shared: Path, sealed: Path) -> asyncio.Server:
    """Moves the kit to where the builder is, with a socket that leads to the build's."""
    host = (kit / ADDRESS_FILE).read_text()
    (sealed / _HOST).write_text(host)
    (kit / ADDRESS_FILE).unlink()
    shutil.copytree(kit, shared, dirs_exist_ok=True)
    shutil.rmtree(kit)
    kit.symlink_to(shared)

    async def pipe(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while data := await source.read(2**16):
                sink.write(data)
                await sink.drain()
        sink.close()

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            theirs = await asyncio.open_unix_connection(host)
            await asyncio.gather(pipe(reader, theirs[1]), pipe(theirs[0], writer))
        writer.close()

    server = await asyncio.start_unix_server(relay, socket := shared / ".socket")
    socket.chmod(0o666)  # the builder may be any user
    (shared / ADDRESS_FILE).write_text(str(socket))
    return server


def _write_reward(figures: dict[str, object], sealed: Path) -> None:
    """With conversations left ungraded there is none, and Harbor records an error, not a 0."""
    (sealed / "report.json").write_text(json.dumps(figures, indent=1))
    counts = figures["conversations"]
    if isinstance(counts, dict) and counts["graded"] == counts["planned"]:
        (sealed / "reward.json").write_text(json.dumps({"reward": figures["score"]}))


def finish(sealed: Path) -> None:
    """A builder that did not submit is scored on its workspace as it stands."""
    with suppress(OSError):
        refusal = send((sealed / _HOST).read_text(), "POST", "/callbacks/submit", {})
        if not refusal.ok and not (sealed / "run/submission").exists():  # it cannot be copied
            (sealed / "reward.json").write_text(json.dumps({"reward": 0.0}))
            return
    while not (sealed / _OVER).exists():
        time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    action, *folders = sys.argv[1:]
    try:
        if action == "serve":
            asyncio.run(serve(*(Path(folder).absolute() for folder in folders)))
        else:
            finish(Path(folders[-1]))
    except TautauError as error:
        sys.exit(f"Error: {error}")
