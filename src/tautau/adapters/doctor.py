"""`tautau doctor`: what this machine has, and the remedy for what it lacks. It sends nothing."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import Literal

import tautau
from tautau.domains.official.data import data_root, domain_folder
from tautau.domains.own.finding import installed
from tautau.domains.registry import OFFICIAL, is_business, load_domain
from tautau.errors import InputError, TautauError
from tautau.files import cache_folder
from tautau.models.keys import variables_for_models
from tautau.sandbox import bubblewrap
from tautau.sandbox.engine import ENGINES


@dataclass(frozen=True)
class Finding:
    """What is `missing` is optional. What is `broken` has been set up, and wrongly."""

    subject: str
    status: Literal["ok", "missing", "broken"]
    detail: str


def examine(data_dir: Path | None) -> Iterator[Finding]:
    yield Finding("tautau", "ok", f"{tautau.__version__}, on Python {sys.version.split()[0]}")
    yield _sandbox()
    yield _data(data_dir)
    yield _cache()
    yield from _keys()
    yield from _extras()
    yield from _domains()


def _sandbox() -> Finding:
    if not (trouble := bubblewrap.trouble()):
        return Finding("sandbox", "ok", "bubblewrap")
    if engine := next(filter(shutil.which, ENGINES), None):
        return Finding("sandbox", "ok", f"{engine} is installed (not tried), though {trouble}")
    return Finding("sandbox", "missing", f"{trouble}. Only `build` and `score` need one.")


def _data(data_dir: Path | None) -> Finding:
    is_named = data_dir or os.environ.get("TAU2_DATA_DIR")
    try:
        for name in OFFICIAL:
            domain_folder(name.partition("-")[0], data_dir)
    except InputError as error:
        if is_named:
            return Finding("official data", "broken", str(error))
        return Finding("official data", "missing", "`tautau data fetch` gets it.")
    return Finding("official data", "ok", f"{data_root(data_dir)}; `tautau data check` proves it")


def _cache() -> Finding:
    folder = cache_folder()
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return Finding("cache", "broken", f"{folder} cannot be written. Set XDG_CACHE_HOME.")
    free = shutil.disk_usage(nearest).free / 2**30
    return Finding("cache", "ok", f"{folder}, with {free:.0f} GiB free")


def _keys() -> Iterator[Finding]:
    """Names alone: a value is never shown."""
    found = {name: value.strip() for name, value in variables_for_models().items() if value.strip()}
    if not any(name.endswith("_KEY") for name in found):
        advice = "Set OPENAI_API_KEY or your provider's, here or in .env. `tautau demo` needs none."
        yield Finding("keys", "missing", advice)
    for name, value in sorted(found.items()):
        if name.endswith(("_URL", "_BASE")) and not re.match(r"https?://[^/\s]", value, re.I):
            yield Finding(name, "broken", "It must start with http:// or https://.")
        elif name.endswith("_KEY") and not re.fullmatch(r"[!#-&(-~]+", value):
            yield Finding(name, "broken", "It holds a space, a quote or a character beyond ASCII.")
        else:
            yield Finding(name, "ok", "set")


def _extras() -> Iterator[Finding]:
    lacking: dict[str, list[str]] = {}
    try:
        declared = requires("tautau") or []
    except PackageNotFoundError:  # run from a bare source tree
        return
    for line in declared:
        if found := re.match(r"([\w.-]+).*extra == ['\"](.+?)['\"]", line):
            absent = lacking.setdefault(found[2], [])
            try:
                version(found[1])
            except PackageNotFoundError:
                absent.append(found[1])
    for extra, absent in sorted(lacking.items()):
        if extra != "dev":
            remedy = f"in the checkout: pip install '.[{extra}]'"
            yield Finding(
                f"extra {extra}", *(("missing", remedy) if absent else ("ok", "installed"))
            )


def _domains() -> Iterator[Finding]:
    for name in installed():
        try:
            load_domain(f"{name}@1" if is_business(name) else name)
        except TautauError as error:
            yield Finding(f"domain {name}", "broken", str(error))
        else:
            yield Finding(f"domain {name}", "ok", "loads")
