"""A τ² results document on disk: one file, or a folder with a file for each simulation."""

import gzip
import json
import re
import zlib
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from tautau.errors import InputError
from tautau.evaluation.sharing import write_file
from tautau.files import decode, parse_json, validate
from tautau.formats.tau1 import from_tau1
from tautau.world.data import Json

RESULTS, SIMULATIONS = "results.json", "simulations"
LARGEST = 2 * 2**30  # bytes, unpacked
_INDEXED = ("id", "task_id", "trial", "termination_reason", "agent_cost", "duration")


class _Entry(BaseModel):
    id: str


def read_document(path: Path) -> Json:
    """Either τ² layout, or a τ-bench file, as one τ² document with its simulations in it."""
    path = path / RESULTS if path.is_dir() else path
    document = _read(path)
    if isinstance(document, list):
        return from_tau1(document, path)
    if not isinstance(document, dict) or "info" not in document:
        raise InputError(f"{path} is not a results file of τ-bench or τ²-bench.")
    folder = path.parent / SIMULATIONS
    if document.get(SIMULATIONS) or not (document.get("simulation_index") or folder.is_dir()):
        return document
    files = {file.stem: file for file in sorted(folder.glob("[!.]*.json"))}
    index = validate(list[_Entry], document.get("simulation_index") or [], f"{path}, its index")
    listed = [entry.id for entry in index] or list(files)
    if lost := [name for name in listed if name not in files]:
        raise InputError(f"{path} lists the simulation {lost[0]}, but {folder} has no such file.")
    if stray := sorted(files.keys() - set(listed)):
        raise InputError(f"{files[stray[0]]} is not in the index of {path}.")
    return document | {SIMULATIONS: [_read(files[n]) for n in listed], "simulation_index": None}


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            _require_fits(path, path.stat().st_size)
            data = gzip.GzipFile(fileobj=file).read(LARGEST + 1) if packed else file.read()
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip data is truncated or damaged: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    _require_fits(path, len(data))
    text = decode(data, path)
    try:
        return parse_json(text, path)
    except InputError as error:
        cause = error.__cause__
        if isinstance(cause, json.JSONDecodeError) and (
            cause.msg.startswith("Unterminated") or re.fullmatch(r"[\w\s.\\-]*", text[cause.pos :])
        ):
            raise InputError(f"{error}. The file ends there, so it looks truncated.") from error
        raise


def _require_fits(path: Path, size: int) -> None:
    if size > LARGEST:
        raise InputError(f"{path} holds over {LARGEST // 2**30} GiB. Use the folder layout.")


def write_document(document: Json, path: Path, folder_layout: bool = False) -> None:
    if not folder_layout:
        write_json(document, path)
        return
    simulations = document[SIMULATIONS]
    if odd := [s["id"] for s in simulations if not re.fullmatch(r"\w[\w.-]{0,199}", s["id"])]:
        raise InputError(f"The simulation id {odd[0]!r} cannot name a file. Export to one file.")
    for simulation in simulations:
        write_json(simulation, path / SIMULATIONS / f"{simulation['id']}.json")
    index = [
        {key: s.get(key) for key in _INDEXED}
        | {"reward": (s.get("reward_info") or {}).get("reward")}
        for s in simulations
    ]
    rest = {key: value for key, value in document.items() if key != SIMULATIONS}
    write_json(rest | {"simulation_index": index}, path / RESULTS)


def write_json(value: Any, path: Path, indent: int | None = None) -> None:
    data = json.dumps(value, indent=indent).encode()
    write_file(path, gzip.compress(data) if path.suffix == ".gz" else data)
