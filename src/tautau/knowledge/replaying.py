"""Searches in the reply cache. Each is kept whole, so a replay needs no index, server or key."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from tautau.knowledge.ranking import Hit
from tautau.knowledge.spending import ROLE, charge, metered
from tautau.models.model import ModelError
from tautau.world.transcript import Usage

if TYPE_CHECKING:
    from tautau.models.client import Client


def replayed(client: "Client | None", key: str, search: Callable[[], list[Hit]]) -> list[Hit]:
    """The hits on the trial's tape, or else those of the search, which are then kept there."""
    if client is None or client.tape is None:
        return search()
    if kept := client.tape.take(key):
        for usage in kept[0]["calls"]:
            charge(Usage(**usage | {"replayed": True}))
        return [(name, score) for name, score in kept[0]["hits"]]
    if client.offline:
        raise ModelError("lasting", "The reply cache lacks it.")
    calls: list[Usage] = []
    try:
        with metered(calls):
            hits = search()
    finally:  # a search that fails may have been paid for in part
        for usage in calls:
            charge(usage)
    client.tape.keep(key, {"hits": hits, "calls": list(map(asdict, calls))}, Usage(ROLE, ""))
    return hits
