"""Templates to pages. Everything is escaped, unless a template or a highlighter made it."""

import json
import re
import time
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

import tautau
from tautau.engagement.engagement import EVIDENCE
from tautau.engagement.findings.causes import CAUSES
from tautau.engagement.findings.flags import FLAGS
from tautau.grading.verdict import Finding
from tautau.runs.store import Attempt
from tautau.viewer import charts
from tautau.world.data import Json
from tautau.world.script import WRAP_UPS

STATIC = Path(__file__).with_name("static")
LONGEST = 20_000  # characters of one text


def render(template: str, **context: Any) -> bytes:
    # A model's text may hold a lone surrogate.
    return _templates().get_template(template).render(context).encode(errors="replace")


def address(run: str, page: str = "", /, **query: Any) -> str:
    return with_query(f"/runs/{quote(run)}" + f"/-/{page}" * bool(page), **query)


def with_query(path: str, /, **query: Any) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return path + f"?{urlencode(given, doseq=True, errors='replace')}" * bool(given)


def percent(share: float | None) -> str:
    """Never so rounded that a miss reads as perfect, or a pass as nothing."""
    if share is None:
        return "–"
    near_an_end = 1e-9 < min(share, 1 - share) < 0.0005
    return f"{share:.{3 if near_an_end else 1}%}"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{2 if cost >= 1 or not cost else 4}f}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.{int(seconds < 10)}f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def pretty(value: Any) -> str:
    """JSON, or a text that holds some, laid out to be read."""
    try:
        parsed = json.loads(value) if isinstance(value, str) else value
        if isinstance(parsed, dict | list) or not isinstance(value, str):
            value = json.dumps(parsed, indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        pass
    return cut(value)


def cut(text: str, most: int = LONGEST) -> str:
    return text if len(text) <= most else f"{text[:most]}… [{len(text) - most:,} more characters]"


def gist(value: Any, most: int = 200) -> str:
    """On one line."""
    if isinstance(value, dict):
        shown = (f"{name}={json.dumps(part, ensure_ascii=False)}" for name, part in value.items())
        value = ", ".join(shown)
    return " ".join(str(value)[: most * 2].split())[:most]


def telling(attempt: Attempt) -> Finding | None:
    """The finding that says most: a wrong outcome is the cause of the other differences."""
    findings = attempt.verdict.findings if attempt.verdict else ()
    outcomes = (finding for finding in findings if finding.subject.startswith(f"{WRAP_UPS}/"))
    return next(chain(outcomes, findings), None)


def marked(text: str, phrases: Iterable[str]) -> Markup:
    """The text with each whole occurrence of these phrases highlighted."""
    if not (wanted := "|".join(re.escape(phrase) for phrase in phrases if phrase)):
        return escape(text)
    parts = re.split(rf"(?<!\w)({wanted})(?!\w)", text)
    return Markup().join(
        Markup("<mark>{}</mark>").format(part) if n % 2 else part for n, part in enumerate(parts)
    )


def entrant(figures: Json) -> str:
    """Who is being measured."""
    if build := figures["build"]:
        effort = build.get("builder_effort") and f"{build['builder_effort']} effort"
        return " · ".join(filter(None, (build["builder"], build["builder_llm"], effort)))
    kind = None if figures["agent"] in ("llm_agent", "unknown") else figures["agent"]
    return " · ".join(filter(None, (kind, figures["agent_llm"]))) or "an agent"


def levers(engagement: Json | None) -> list[str]:
    """Those that are on. They are published, so a folder of documents is not named."""
    shown = []
    for name, value in (engagement or {}).items():
        is_off = not value or (name, value) == ("bundle", "core")
        if is_off or name in ("version", "domain", "menu"):
            continue
        if isinstance(value, list):
            value = f"×{len(value)}" if value[3:] else ", ".join(map(str, value))
        elif name == "evidence" and value not in EVIDENCE:
            value = "own documents"
        shown.append(name.replace("_", " ") + f" {value}" * (value is not True))
    return shown


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("tautau.viewer"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for function in (
        percent,
        dollars,
        duration,
        pretty,
        cut,
        gist,
        telling,
        marked,
        entrant,
        levers,
    ):
        templates.filters[function.__name__] = function
    templates.filters |= {
        "count": lambda number: "unknown" if number is None else f"{number:,}",
        "points": lambda share: f"{share * 100:.1f}",
        "signed": lambda share: f"{share * 100:+.1f}".replace("-", "−"),
        "words": lambda name: str(name).replace("_", " "),
        "when": lambda at: time.strftime("%d %b %H:%M", time.localtime(at)),
        "noun": lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
    }
    templates.globals |= {
        "address": address,
        "with_query": with_query,
        "charts": charts,
        "CAUSES": CAUSES,
        "FLAGS": FLAGS,
        "version": tautau.__version__,
        "stylesheet": lambda: Markup((STATIC / "viewer.css").read_text(encoding="utf-8")),
    }
    return templates
