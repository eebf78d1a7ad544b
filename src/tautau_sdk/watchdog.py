"""Shortly before the host gives up on a turn, prints where the agent is stuck."""

import faulthandler
from collections.abc import Iterator
from contextlib import contextmanager

patience = 0.0  # seconds; the runner sets it


def start() -> None:
    if patience:
        faulthandler.dump_traceback_later(patience)


def stop() -> None:
    faulthandler.cancel_dump_traceback_later()


@contextmanager
def paused() -> Iterator[None]:
    """Waiting for a model is not being stuck."""
    stop()
    try:
        yield
    finally:
        start()
