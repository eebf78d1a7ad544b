"""A benchmark and workbench for customer-service agents. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tautau.errors import InputError, TautauError, Ungradable

if TYPE_CHECKING:
    from tautau.adapters.api import Episode, Episodes, report, run, run_async
    from tautau.adapters.episodes import AsyncEpisode, AsyncEpisodes, Step
    from tautau.domains.registry import load_domain
    from tautau.evaluation.verdicts import grade
    from tautau.world.records import Records
    from tautau.world.tools import ToolError, Toolkit, about

__all__ = [
    "AsyncEpisode",
    "AsyncEpisodes",
    "Episode",
    "Episodes",
    "InputError",
    "Records",
    "Step",
    "TautauError",
    "ToolError",
    "Toolkit",
    "Ungradable",
    "about",
    "grade",
    "load_domain",
    "report",
    "run",
    "run_async",
]
__version__ = "0.1.0"

# Imported on first use, so that `tautau --help` loads next to nothing.
_HOMES = {
    **dict.fromkeys(("Episode", "Episodes", "report", "run", "run_async"), "tautau.adapters.api"),
    **dict.fromkeys(("AsyncEpisode", "AsyncEpisodes", "Step"), "tautau.adapters.episodes"),
    **dict.fromkeys(("ToolError", "Toolkit", "about"), "tautau.world.tools"),
    "Records": "tautau.world.records",
    "load_domain": "tautau.domains.registry",
    "grade": "tautau.evaluation.verdicts",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tautau' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
