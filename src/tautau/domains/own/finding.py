"""Finding a user's package, by its folder or by an entry point, and importing it."""

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from tautau.errors import InputError, TautauError, described, place_of
from tautau.files import importing_theirs

GROUP = "tautau.domains"
BUSINESS, DOMAIN = "business", "domain"  # a package has a module of one of these names
_imported: set[Path] = set()


@cache
def installed() -> dict[str, str]:
    """From each entry point's name to its package."""
    from importlib.metadata import entry_points  # slow, and no built-in domain needs it

    return {entry.name.lower(): entry.module for entry in entry_points(group=GROUP)}


def is_path(name: str) -> bool:
    return "/" in name or name in (".", "..")


def kind_in(folder: Path) -> str | None:
    try:
        return next((k for k in (BUSINESS, DOMAIN) if (folder / f"{k}.py").is_file()), None)
    except OSError:  # as for a name that is too long
        return None


def folder_of(name: str) -> Path | None:
    """Of a pinned name without its seed. None for one of ours."""
    if is_path(name):
        return Path(name).expanduser().resolve()
    if name not in installed():
        return None
    try:
        spec = find_spec(installed()[name])
    except ImportError:
        spec = None
    if not (spec and spec.submodule_search_locations):
        raise InputError(
            f"The entry point {name} must name a package, and {installed()[name]} is none."
        )
    return Path(next(iter(spec.submodule_search_locations))).resolve()


def located(name: str) -> str | None:
    """The name that finds this package from any folder. None if there is no such package."""
    if not is_path(name) and name.lower() in installed():
        return name.lower()
    if name and kind_in(folder := Path(name).expanduser()):
        return str(folder.resolve())
    if is_path(name):
        raise InputError(
            f"{name} is no domain: it has neither domain.py nor business.py. "
            "`tautau new domain NAME` makes one."
        )
    return None


def module_of(name: str) -> ModuleType:
    """The package's `business` or `domain`."""
    folder = folder_of(name)
    assert folder is not None
    _imported.add(folder)
    try:
        with importing_theirs():
            package = _by_path(folder) if is_path(name) else installed()[name]
            return import_module(f"{package}.{kind_in(folder) or DOMAIN}")
    except TautauError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{folder.name} cannot be loaded: {described(error)}") from error


def _by_path(folder: Path) -> str:
    """Imports the folder under its own name, and puts nothing beside it on the path."""
    if not (name := folder.name).isidentifier() or not (folder / "__init__.py").is_file():
        raise InputError(f"{folder} must be a package: a Python name, and an __init__.py inside.")
    taken = find_spec(name)
    if taken and taken.origin and Path(taken.origin).resolve().parent != folder:
        raise InputError(
            f"{folder} has the name of another module ({taken.origin}). Rename the folder, or "
            "uninstall that one."
        )
    if not (taken and taken.origin):
        spec = spec_from_file_location(name, folder / "__init__.py")
        assert spec is not None and spec.loader is not None
        sys.modules[name] = package = module_from_spec(spec)
        try:
            spec.loader.exec_module(package)
        except BaseException:
            del sys.modules[name]
            raise
    return name


def is_theirs(error: BaseException) -> bool:
    """Whether it came from the code of a user's package, which may run at any time."""
    place = place_of(error)
    return place is not None and any(Path(place[0]).is_relative_to(each) for each in _imported)
