"""The records that a conversation left, against those that it should have left."""

import json

from tautau.grading.verdict import Finding
from tautau.world.data import Json
from tautau.world.records import Changes


def diff(expected: Changes, got: Changes) -> list[Finding]:
    """A finding for each field whose final value differs."""
    findings = []
    for path in {**expected, **got}:
        want, have = expected.get(path), got.get(path)
        if want is None or have is None or not _agree(want, have):
            findings.append(Finding("DB", path, _final(want, have), _final(have, want)))
    return findings


def _agree(want: Json, have: Json) -> bool:
    one, other = want.get("after"), have.get("after")
    if type(one) is type(other) and isinstance(one, (str, int)):  # most are, and need no spelling
        return one == other
    return _show(want, "after") == _show(have, "after")


def _final(change: Json | None, other: Json | None) -> str:
    if change is not None:
        return _show(change, "after")
    assert other is not None
    return f"{_show(other, 'before')} (unchanged)" if "before" in other else "nothing"


def _show(change: Json, side: str) -> str:
    if side not in change:
        return "nothing"
    return json.dumps(change[side], sort_keys=True, ensure_ascii=False)
