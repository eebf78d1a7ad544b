"""Reading what users supply, with errors that name the file, the place and the cause; and writing
whole or not at all."""

import atexit
import codecs
import gc
import json
import os
import shutil
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from tautau.errors import InputError, unknown

T = TypeVar("T")
SHOWN_PROBLEMS = 5
ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


def cache_folder() -> Path:
    """Where tautau keeps what it has fetched or installed for the user."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tautau").absolute()


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def decode(data: bytes, path: object) -> str:
    """Text with plain newlines, from UTF-8 (BOM or not) or UTF-16 with a BOM."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from error
    if "\0" in text[:4]:
        raise InputError(f"{path}, line 1: this looks like UTF-16 with no BOM. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str, source: object) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source}, {place}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{source}: the JSON is too deep, or a number too long") from error


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error


@contextmanager
def appearing(path: Path, *, contested: bool = False) -> Iterator[Path]:
    """A place in which to make a file or a folder, which then appears whole or not at all.

    Unless others may be making it too, what a killed process left there is cleared first.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.parent / f".{path.name}{f'.{os.urandom(6).hex()}' * contested}.partial"

    def clear() -> None:
        shutil.rmtree(partial, ignore_errors=True)
        with suppress(OSError):
            partial.unlink()

    clear()
    try:
        yield partial
        partial.replace(path)
    finally:
        clear()


@contextmanager
def importing_theirs() -> Iterator[None]:
    """Around the import of a user's code."""
    # The command skips its last collection of garbage, on which their unclosed files may rely.
    atexit.unregister(gc.freeze)
    # Python tells stale bytecode by the source's size and its time in whole seconds, so after a
    # quick edit the next command could score the old code.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


def import_named(name: str) -> Any:
    """`module:name`, from the working folder or from what is installed."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    with importing_theirs():
        return getattr(import_module(module.removesuffix(".py")), attribute)


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def problems(error: ValidationError, kind: Any) -> str:
    """Where and why validation failed. Values are left out, since one may be a key."""
    found = []
    for problem in error.errors():
        cause, place = problem["msg"].removeprefix("Value error, "), problem["loc"]
        if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            cause = str(unknown("key", str(place[-1]), _keys_at(kind, place[:-1]))).rstrip(".")
        found.append(f"{'.'.join(map(str, place)) or 'top level'}: {cause}")
    more = len(found) - SHOWN_PROBLEMS
    return "; ".join(found[:SHOWN_PROBLEMS]) + (f"; and {more} more" if more > 0 else "")


def _keys_at(kind: Any, place: tuple[int | str, ...]) -> list[str]:
    """The keys that the object at this place may have."""
    schema = root = adapter(kind).json_schema()
    for step in (*place, None):
        while "$ref" in schema or "anyOf" in schema:
            name = schema.get("$ref", "").rpartition("/")[2]
            schema = root["$defs"][name] if name else schema["anyOf"][0]
        if step is not None:
            inner = schema.get("properties", {}).get(step)
            schema = inner or schema.get("items") or schema.get("additionalProperties") or {}
    return list(schema.get("properties", ()))


def validate(kind: type[T], value: object, source: object) -> T:
    try:
        checked: T = adapter(kind).validate_python(value)
    except ValidationError as error:
        raise InputError(f"{source}: {problems(error, kind)}") from error
    return checked
