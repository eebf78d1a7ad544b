"""`tautau new`: a small working package to start from."""

import json
import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from tautau.domains.own.finding import BUSINESS, DOMAIN
from tautau.domains.own.tasks import schema
from tautau.domains.registry import BUSINESSES, OFFICIAL
from tautau.errors import InputError, unknown
from tautau.runs.store import require_free

_TEMPLATES = Path(__file__).with_name("templates")


def create(kind: str, folder: Path) -> list[str]:
    """Returns the names of its files."""
    if (kind := kind.lower()) not in (DOMAIN, BUSINESS):
        raise unknown("kind", kind, (DOMAIN, BUSINESS))
    name = folder.resolve().name
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,60}", name) or keyword.iskeyword(name):
        raise InputError(f"{name!r} must be a Python name in lower case, such as corner_cafe.")
    require_free(folder)
    if name in (*OFFICIAL, *BUSINESSES) or ((taken := find_spec(name)) and taken.origin):
        raise InputError(f"A domain or a module is named {name} already. Choose another name.")
    values = {"name": name, "company": name.replace("_", " ").title()}
    sources = {"pyproject.toml": _TEMPLATES / "pyproject.toml.txt"}
    for path in sorted((_TEMPLATES / kind).rglob("*.txt")):
        sources[str(path.relative_to(_TEMPLATES / kind).with_suffix(""))] = path
    files = {"__init__.py": ""} | {
        place: Template(path.read_text(encoding="utf-8")).safe_substitute(values)
        for place, path in sources.items()
    }
    if kind == DOMAIN:
        files["tasks.schema.json"] = json.dumps(schema(), indent=1) + "\n"
    try:
        for place, text in files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}") from error
    return sorted(files)
