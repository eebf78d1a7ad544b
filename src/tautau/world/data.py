"""Plain JSON data, and a read-only form of it that many environments can share."""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

Json = dict[str, Any]

_ATOMS = frozenset({str, int, float, bool, type(None)})


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("this record is shared and read-only; get a private copy with Records.edit()")


class _FrozenDict(dict[str, Any]):
    __slots__ = ("pickled",)
    pickled: bytes
    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


class _FrozenList(list[Any]):
    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse


def freeze(value: Any) -> Any:
    """A deep copy that raises on any change, and otherwise acts as dicts and lists do."""
    if isinstance(value, dict):
        return _FrozenDict(_copied(dict(value), value.items(), freeze))
    if isinstance(value, list):
        return _FrozenList(_copied(list(value), enumerate(value), freeze))
    return value


def thaw(value: Any) -> Any:
    """A deep copy made of ordinary dicts and lists."""
    if isinstance(value, dict):
        return _copied(dict(value), value.items(), thaw)
    if isinstance(value, list):
        return _copied(list(value), enumerate(value), thaw)
    return value


def thaw_table(table: Mapping[str, Json]) -> Json:
    """As `thaw`, and twice as quick for a large frozen table that is copied again and again."""
    if not isinstance(table, _FrozenDict):
        return {key: thaw(record) for key, record in table.items()}
    if not hasattr(table, "pickled"):
        table.pickled = pickle.dumps(thaw(table))
    copy: Json = pickle.loads(table.pickled)
    return copy


def _copied(shallow: Any, items: Iterable[tuple[Any, Any]], copy: Callable[[Any], Any]) -> Any:
    """Most items are text or numbers, and a call for each would be most of the cost."""
    for key, item in items:
        if type(item) not in _ATOMS:
            shallow[key] = copy(item)
    return shallow


def merged(base: Any, patch: Any) -> Any:
    """`base` with `patch` laid over it. Objects merge at every depth; anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(patch, dict)):
        return patch
    return {**base, **{key: merged(base.get(key), item) for key, item in patch.items()}}


def digest(value: Any) -> str:
    """The same for equal data on every machine and Python version."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
