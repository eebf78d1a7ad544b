"""Rules that an engagement lays over a domain's own. One breach fails the conversation."""

from collections.abc import Callable
from dataclasses import replace

from tautau.grading.verdict import Finding, Verdict
from tautau.models.caller import Caller
from tautau.runs.store import Store
from tautau.world.transcript import Transcript


async def with_house_rules(
    verdict: Verdict, transcript: Transcript, store: Store, judge: Callable[[], Caller | None]
) -> Verdict:
    found = [Finding(**note) for m in transcript.messages for note in m.notes.get("breaches", ())]
    if not found:
        return verdict
    return replace(
        verdict,
        official=None if verdict.official is None else 0.0,
        strict=0.0,
        parts=verdict.parts | {finding.part: 0.0 for finding in found},
        findings=(*verdict.findings, *found),
    )
