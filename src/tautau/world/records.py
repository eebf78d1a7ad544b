"""Copy-on-write records: the tables are loaded once, and each environment keeps its changes."""

from collections.abc import Iterator, Mapping
from typing import Any

from tautau.world.data import Json, thaw

Tables = Mapping[str, Mapping[str, Json]]
Changes = dict[str, Json]
"""From a field's path to its `before` and `after`. A side on which it is absent is left out."""

_ABSENT = object()


class Records:
    def __init__(self, shared: Tables) -> None:
        self._shared = shared
        self._own: dict[str, dict[str, Json]] = {}

    def get(self, table: str, key: str) -> Json | None:
        """The record, to read only, or None."""
        own = self._own.get(table)
        if own and key in own:
            return own[key]
        return self._shared[table].get(key)

    def all(self, table: str) -> Iterator[Json]:
        """Every record, to read only: the shared ones in their order, then those added."""
        own = self._own.get(table)
        return iter(({**self._shared[table], **own} if own else self._shared[table]).values())

    def edit(self, table: str, key: str) -> Json:
        """This environment's own copy of the record, to change in place."""
        own = self._own.setdefault(table, {})
        if key not in own:
            own[key] = thaw(self._shared[table][key])
        return own[key]

    def put(self, table: str, key: str, record: Json) -> Json:
        """Add or replace a record; returns the stored copy."""
        stored: Json = thaw(record)
        self._own.setdefault(table, {})[key] = stored
        return stored

    def changes(self) -> Changes:
        found: Changes = {}
        for table, own in sorted(self._own.items()):
            for key, record in sorted(own.items()):
                before = self._shared[table].get(key, _ABSENT)
                _compare(before, record, f"{table}/{_escape(key)}", found)
        return found

    def snapshot(self) -> Json:
        """Every table as plain data that shares nothing with this environment."""
        return {
            name: thaw({**table, **self._own.get(name, {})}) for name, table in self._shared.items()
        }


def _escape(key: object) -> str:
    return str(key).replace("~", "~0").replace("/", "~1")  # as JSON Pointer does


def _compare(before: Any, after: Any, path: str, found: Changes) -> None:
    """Note each differing field. A new object is listed field by field, to read well in a diff."""
    if isinstance(after, dict) and after and (before is _ABSENT or before is None):
        before = {}
    if isinstance(before, list) and isinstance(after, list):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            place = f"{path}/{_escape(key)}"
            _compare(before.get(key, _ABSENT), after.get(key, _ABSENT), place, found)
    elif before != after or type(before) is not type(after):  # to the official hash, 2 is not 2.0
        sides = {"before": before, "after": after}
        found[path] = {side: thaw(value) for side, value in sides.items() if value is not _ABSENT}
