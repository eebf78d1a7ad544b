"""Copy-on-write records: the tables are loaded once, and each environment keeps its changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tautau.world.data import Json, freeze, thaw, thaw_table
from tautau.world.quirks import Quirk

Tables = Mapping[str, Mapping[str, Json]]
Changes = dict[str, Json]
"""From a field's path to its `before` and `after`. A side on which it is absent is left out."""

_ABSENT = object()


class Records:
    def __init__(self, shared: Tables, *, mended: bool = False) -> None:
        self._shared = shared
        self._own: dict[str, dict[str, Json]] = {}
        self._mended = mended
        # What tools remember within one conversation that is no part of its records.
        self.aside: dict[str, Any] = {}

    def keeps(self, quirk: Quirk) -> bool:
        """Whether the tools have this quirk here. The strict verdict's records keep none."""
        return not self._mended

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

    def items(self, table: str) -> Iterable[tuple[str, Json]]:
        """As `all`, with each record's key."""
        return {**self._shared[table], **self._own.get(table, {})}.items()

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

    def settle(self) -> None:
        """Take the records as they are now for the start, from which changes are counted."""
        now = {name: {**self._shared[name], **freeze(own)} for name, own in self._own.items()}
        self._shared, self._own = {**self._shared, **now}, {}

    def changes(self, form: Callable[[Json], Json] = dict) -> Changes:
        """`form` rewrites a table's changed records, old and new, before they are compared."""
        found: Changes = {}
        for table, own in sorted(self._own.items()):
            shared = self._shared[table]
            before = form({key: shared[key] for key in own if key in shared})
            for key, record in sorted(form(own).items()):
                _compare(before.get(key, _ABSENT), record, f"{table}/{_escape(key)}", found)
        return found

    def snapshot(self) -> Json:
        """Every table as plain data that shares nothing with this environment."""
        tables = self._shared.items()
        return {name: thaw_table(table) | thaw(self._own.get(name, {})) for name, table in tables}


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
            old, new = before.get(key, _ABSENT), after.get(key, _ABSENT)
            if old is not new:  # an edited record still shares the values that it has kept
                _compare(old, new, f"{path}/{_escape(key)}", found)
    elif before != after or type(before) is not type(after):  # to the official hash, 2 is not 2.0
        sides = {"before": before, "after": after}
        found[path] = {side: thaw(value) for side, value in sides.items() if value is not _ABSENT}
