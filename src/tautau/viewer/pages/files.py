"""A run's files: the evidence that the builder got, and the code that it wrote."""

import contextlib
from pathlib import PurePosixPath

from markupsafe import Markup, escape

from tautau.engagement.findings.sources import Sources
from tautau.viewer.library import NotFound
from tautau.viewer.pages.visit import Visit, facts_by_id
from tautau.world.data import Json

EVIDENCE = "kit/evidence"
LONGEST = 2**19  # bytes that are shown
LONGEST_HIGHLIGHTED = 2**17
TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".flac": "audio/flac",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
    ".pdf": "application/pdf",
    ".html": "text/html; charset=utf-8",
}
"""What a browser may show by itself. Anything else is text, or a download."""


def type_of(name: str) -> str | None:
    return TYPES.get(PurePosixPath(name).suffix.lower())


def has_evidence(visit: Visit) -> bool:
    return visit.run.has(EVIDENCE)


def _claims(visit: Visit) -> dict[str, list[Json]]:
    sources, by_file = visit.run.kept(Sources), dict[str, list[Json]]()
    for name in visit.run.kept(facts_by_id):
        for claim in sources.claims(name):
            by_file.setdefault(claim["file"], []).append(claim | {"fact": name})
    return by_file


def _kind(visit: Visit, name: str) -> str:
    index = visit.run.kept(Sources).index
    return index.files[name].kind if index and name in index.files else ""


def evidence(visit: Visit) -> Json:
    claims, words = _claims(visit), visit.get("q").lower()
    rows: list[Json] = [
        {"name": name, "kind": _kind(visit, name), "claims": claims.get(name, [])}
        for name in visit.run.files(EVIDENCE)
    ]
    kinds = sorted({row["kind"] for row in rows} - {""})
    rows = [
        row
        for row in rows
        if visit.get("kind") in ("", row["kind"])
        if words in " ".join([row["name"], *(claim["fact"] for claim in row["claims"])]).lower()
    ]
    telling = [row for row in rows if row["claims"]]
    groups = {"": rows, "facts": telling, "filler": [row for row in rows if not row["claims"]]}
    return {
        "leaf": visit.leaf(groups.get(visit.get("show"), rows), 60),
        "kinds": kinds,
        "counts": {name: len(group) for name, group in groups.items()},
        "FILTERS": {"": "All", "facts": "With facts", "filler": "Without"},
    }


def file(visit: Visit) -> Json:
    name, fact = visit.query.get("name", ""), visit.get("fact")
    data, kind = visit.run.read(EVIDENCE, name, LONGEST + 1), _kind(visit, name)
    claims, facts = _claims(visit).get(name, []), visit.run.kept(facts_by_id)
    lines = None if type_of(name) else _lines(data)
    is_extract = lines is None and not type_of(name)
    wanted = [claim["shown"] for claim in claims if claim["fact"] == fact]
    return {
        "name": name,
        "kind": kind,
        "type": type_of(name) or "",
        "lines": _extract(visit, name, kind) if is_extract else lines,
        "is_extract": is_extract,
        "is_cut": len(data) > LONGEST and lines is not None,
        "claims": claims,
        "facts": facts,
        "phrases": [facts[fact]["statement"], *wanted] if fact in facts else [],
    }


def _lines(data: bytes) -> list[str] | None:
    return None if b"\0" in data[:4096] else data[:LONGEST].decode(errors="replace").splitlines()


def _extract(visit: Visit, name: str, kind: str) -> list[str] | None:
    """The words of an Office file, if the extra that reads it is installed."""
    from tautau.evidence.kinds import KINDS

    with contextlib.suppress(Exception):  # each format's reader has errors of its own
        if KINDS[kind].medium == "office":
            return KINDS[kind].read(visit.run.read(EVIDENCE, name))
    return None


def _code_folder(visit: Visit) -> str:
    """The workspace stands in until it is submitted."""
    return "submission" if visit.run.has("submission") else "kit/workspace"


def has_code(visit: Visit) -> bool:
    return visit.run.has(_code_folder(visit))


def code(visit: Visit) -> Json:
    names = visit.run.files(folder := _code_folder(visit))
    name = visit.query.get("name") or ("agent.py" if "agent.py" in names else next(iter(names), ""))
    if name and name not in names:
        raise NotFound(f"This run has no file {name}.")
    data = visit.run.read(folder, name, LONGEST + 1) if name else b""
    lines, tree = _lines(data), dict[str, list[str]]()
    for each in names:
        tree.setdefault(each.rpartition("/")[0], []).append(each)
    return {
        "folder": folder,
        "tree": dict(sorted(tree.items())),
        "name": name,
        "lines": lines and _highlighted(name, lines),
        "is_cut": len(data) > LONGEST,
    }


def _highlighted(name: str, lines: list[str]) -> list[Markup]:
    from pygments.lexers import JsonLexer, PythonLexer
    from pygments.token import Comment, Keyword, Name, Number, String

    lexer = {".py": PythonLexer, ".json": JsonLexer}.get(PurePosixPath(name).suffix)
    text = "\n".join(lines)
    if lexer is None or len(text) > LONGEST_HIGHLIGHTED:
        return list(map(escape, lines))
    classes = {Comment: "c", Keyword: "k", String: "s", Number: "n", Name.Function: "f"}
    classes |= {Name.Class: "f", Name.Tag: "f"}
    made: list[list[Markup]] = [[]]
    for token, value in lexer(stripnl=False, ensurenl=False).get_tokens(text):
        style = next((style for kind, style in classes.items() if token in kind), None)
        for number, part in enumerate(value.split("\n")):
            made += [[]] * bool(number)
            span = Markup('<span class="t{}">{}</span>').format(style, part)
            made[-1].append(span if style else escape(part))
    return [Markup().join(parts) for parts in made]
