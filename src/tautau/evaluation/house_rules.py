"""Rules that an engagement lays over a domain's own. One breach fails the conversation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tautau.grading.both import until_stop
from tautau.grading.judge import judge
from tautau.grading.phrasing import Rule, broken
from tautau.grading.verdict import Finding, Verdict
from tautau.models.caller import Caller
from tautau.runs.store import Store
from tautau.world.messages import Message
from tautau.world.transcript import Transcript


def noted_breaches(transcript: Transcript) -> list[Finding]:
    """Those that the client's API saw, such as an unsafe retry."""
    return [Finding(**note) for m in transcript.messages for note in m.notes.get("breaches", ())]


async def with_house_rules(
    verdict: Verdict, transcript: Transcript, store: Store, judging: Callable[[], Caller | None]
) -> Verdict:
    """Raises Failed if there is a judge and it gives no ruling."""
    rules = [Rule(**fields) for fields in store.about("phrasing") or ()]
    # Phrasing is for the customer's ears, and so a turn after they have hung up is exempt.
    heard = until_stop(transcript.messages)
    # The greeting is the harness's, and not the agent's.
    said = [message.text for message in heard[1:] if message.by == "agent" and message.is_speech]
    found = [*noted_breaches(transcript), *broken(rules, said)]
    # A conversation that has failed already is not worth a judge's fee.
    if (verdict.reward or verdict.strict) and not found:
        found = await _judged(rules, heard, judging())
    if not found:
        return verdict
    return replace(
        verdict,
        official=None if verdict.official is None else 0.0,
        strict=0.0,
        parts=verdict.parts | {finding.part: 0.0 for finding in found},
        findings=(*verdict.findings, *found),
    )


async def _judged(
    rules: Sequence[Rule], messages: Sequence[Message], caller: Caller | None
) -> list[Finding]:
    asked = {f"The agent keeps this rule: {r.instruction}": r for r in rules if r.pattern is None}
    unmet = await judge(caller, list(asked), messages) if asked and caller else []
    return [Finding("PHRASING", asked[f.expected].id, f.expected, f.got) for f in unmet]
