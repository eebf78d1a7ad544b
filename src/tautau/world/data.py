"""Plain JSON data, and a read-only form of it that many environments can share."""

import hashlib
import json
from typing import Any, NoReturn

Json = dict[str, Any]


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("this record is shared and read-only; get a private copy with Records.edit()")


class _FrozenDict(dict[str, Any]):
    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


class _FrozenList(list[Any]):
    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse


def freeze(value: Any) -> Any:
    """A deep copy that raises on any change, and otherwise acts as dicts and lists do."""
    if isinstance(value, dict):
        return _FrozenDict({key: freeze(item) for key, item in value.items()})
    if isinstance(value, list):
        return _FrozenList([freeze(item) for item in value])
    return value


def thaw(value: Any) -> Any:
    """A deep copy made of ordinary dicts and lists."""
    if isinstance(value, dict):
        return {key: thaw(item) for key, item in value.items()}
    if isinstance(value, list):
        return [thaw(item) for item in value]
    return value


def merged(base: Any, patch: Any) -> Any:
    """`base` with `patch` laid over it. Objects merge at every depth; anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(patch, dict)):
        return patch
    return {**base, **{key: merged(base.get(key), item) for key, item in patch.items()}}


def digest(value: Any) -> str:
    """The same for equal data on every machine and Python version."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
