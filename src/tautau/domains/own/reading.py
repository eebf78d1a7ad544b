"""A user's data files, in JSON or YAML."""

import re
from pathlib import Path
from typing import Any

import yaml

from tautau.errors import InputError
from tautau.files import read_json, read_text
from tautau.world.limits import exceeds

DATA = (".yaml", ".yml", ".json")
LARGEST = 10**8  # characters, with every alias written out
_TAG = "tag:yaml.org,2002:"
# YAML 1.1 would read 19:30, 007, no and 2027-03-05 as numbers, a boolean and a date.
_PLAIN = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]{0,99})",
    "float": r"-?(0|[1-9][0-9]{0,99})\.[0-9]+",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    """It gives only what JSON has."""

    yaml_implicit_resolvers: dict[Any, Any] = {}
    yaml_constructors = {
        tag: make
        for tag, make in yaml.SafeLoader.yaml_constructors.items()
        if tag is None or tag.removeprefix(_TAG) in (*_PLAIN, "str", "seq", "map")
    }

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            key.tag = key.tag if key.value == "<<" else f"{_TAG}str"
        return super().construct_mapping(node, deep)


for _name, _pattern in _PLAIN.items():
    _Loader.add_implicit_resolver(_TAG + _name, re.compile(rf"(?:{_pattern})\Z"), None)


def file_named(folder: Path, stem: str, suffixes: tuple[str, ...] = DATA) -> Path | None:
    """In any case."""
    found = sorted(
        path
        for path in folder.iterdir()
        if path.stem.lower() == stem and path.suffix.lower() in suffixes
    )
    if len(found) > 1:
        raise InputError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None


def required(folder: Path, stem: str, suffixes: tuple[str, ...] = DATA) -> Path:
    if path := file_named(folder, stem, suffixes):
        return path
    raise InputError(f"{folder} needs {' or '.join(stem + suffix for suffix in suffixes)}.")


def read_data(path: Path) -> Any:
    if path.suffix.lower() == ".json":
        return read_json(path)
    try:
        data = yaml.load(read_text(path), _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        tabs = " Indent with spaces." * ("\\t" in str(error.problem))
        raise InputError(f"{path}{place}: not valid YAML: {error.problem}.{tabs}") from error
    except (yaml.YAMLError, RecursionError, ValueError, LookupError) as error:
        raise InputError(f"{path}: not valid YAML: {error}") from error
    if exceeds(data, LARGEST):
        raise InputError(f"{path}: it is too large or too deep, once its aliases are written out.")
    return data
