"""Reading what users supply, with errors that name the file, the place and the cause."""

import codecs
import json
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from tautau.errors import InputError

T = TypeVar("T")
SHOWN_PROBLEMS = 5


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


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def problems(error: ValidationError) -> str:
    """Where and why validation failed. Values are left out, since one may be a key."""
    found = [
        f"{'.'.join(map(str, problem['loc'])) or 'top level'}: {problem['msg']}"
        for problem in error.errors()
    ]
    more = len(found) - SHOWN_PROBLEMS
    return "; ".join(found[:SHOWN_PROBLEMS]) + (f"; and {more} more" if more > 0 else "")


def validate(kind: type[T], value: object, source: object) -> T:
    try:
        checked: T = adapter(kind).validate_python(value)
    except ValidationError as error:
        raise InputError(f"{source}: {problems(error)}") from error
    return checked
