"""A benchmark and workbench for customer-service agents. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tautau.errors import InputError, TautauError, Ungradable

if TYPE_CHECKING:
    from tautau.domains.registry import load_domain
    from tautau.evaluation.verdicts import grade

__all__ = ["InputError", "TautauError", "Ungradable", "grade", "load_domain"]
__version__ = "0.1.0"

# Imported on first use, so that `tautau --help` loads next to nothing.
_HOMES = {"load_domain": "tautau.domains.registry", "grade": "tautau.evaluation.verdicts"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tautau' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
