"""Where keys come from, and keeping them out of everything that is stored or shown."""

import os
import re
import string
import sys
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from tautau.files import read_text
from tautau.world.data import Json

_SECRET_NAME = re.compile(r"key|secret|password|credential|authorization|headers|token(?!s)", re.I)
_URL_LOGIN = re.compile(r"(?<=://)[^/@\s]+@")
_FOR_MODELS = re.compile(r"\w+_(API_KEY|BASE_URL|API_BASE|API_VERSION)")
_OURS = ("TAU2_", "TAUTAU_")
_IN_KEYS = string.ascii_letters + string.digits + "-_.+/="
_SHORTEST = 8  # shorter values, such as "none" or "1", would blot out ordinary text


def load_env(folder: Path) -> None:
    """Read the nearest `.env` at or above `folder`. The real environment wins."""
    for parent in (folder, *folder.parents):
        if (parent / ".env").is_file():
            for name, value in _variables(parent / ".env").items():
                is_ours = _FOR_MODELS.fullmatch(name.upper()) or name.upper().startswith(_OURS)
                if value is not None:
                    os.environ.setdefault(name.upper() if is_ours else name, value)
            return


def _variables(path: Path) -> dict[str, str | None]:
    """A line that cannot be read is only a warning, since the file may be another program's."""
    sound = []
    for entry in parse_stream(StringIO(read_text(path))):
        text, line = entry.original
        if entry.error or "\0" in text:
            line += text[: -len(text.lstrip())].count("\n")
            print(f"Warning: {path}, line {line}: it is not NAME=value.", file=sys.stderr)
        else:
            sound.append(text)
    return dotenv_values(stream=StringIO("".join(sound)))


def variables_for_models(more: Iterable[str | None] = ()) -> dict[str, str]:
    """The part of the environment that says where models are, and unlocks them."""
    named = set(more)
    return {k: v for k, v in os.environ.items() if k in named or _FOR_MODELS.fullmatch(k)}


def without_keys(settings: Json) -> Json:
    """Model settings as they may be stored."""
    kept: Json = {}
    for name, value in settings.items():
        if not isinstance(value, str | dict):
            kept[name] = value
        elif not _SECRET_NAME.search(name):
            kept[name] = (
                without_keys(value) if isinstance(value, dict) else _URL_LOGIN.sub("", value)
            )
    return kept


def redact(text: str, settings: Json) -> str:
    """Some servers quote the key in their error messages."""
    values: list[Any] = [v for k, v in {**os.environ, **settings}.items() if _SECRET_NAME.search(k)]
    values += [part for value in values if isinstance(value, dict) for part in value.values()]
    for value in values:
        secret = value.strip().removeprefix("Bearer ") if isinstance(value, str) else ""
        if len(secret) >= _SHORTEST:
            text = text.replace(secret, "[key]")
    return _URL_LOGIN.sub("", text)


def shortened(text: str, most: int) -> str:
    """Cut between words, since `redact` would not know half of a key."""
    return text if len(text) <= most else f"{text[:most].rstrip(_IN_KEYS)}…"
