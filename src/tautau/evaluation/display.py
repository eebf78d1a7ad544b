"""A conversation and its findings as plain text."""

import json
from collections.abc import Iterable, Iterator, Sequence

from tautau.grading.verdict import Finding
from tautau.runs.store import Attempt
from tautau.world.data import Json
from tautau.world.messages import Message
from tautau.world.transcript import Transcript

RESULT_WIDTH = 86


def attempt_lines(attempt: Attempt, transcript: Transcript) -> Iterator[str]:
    verdict = attempt.verdict
    reward = f"reward {verdict.reward:g}" if verdict else "ungraded"
    if verdict and verdict.strict not in (None, verdict.reward):
        reward += f", strict {verdict.strict:g}"
    yield from (f"Task {attempt.task_id}, trial {attempt.trial}: {reward}", "")
    yield from (*conversation_lines(transcript), "")
    if attempt.grading_failure:
        yield f"Grading failed: {attempt.grading_failure.message}"
    if verdict:
        yield from finding_lines(verdict.findings)
    if attempt.review:
        yield from review_lines(attempt.review)


def review_lines(review: Json) -> Iterator[str]:
    yield f"Fault, by {review['model']}: {review['fault']}. {review['summary']}"
    for error in review["errors"]:
        kind = ", ".join([error["severity"], *error["error_tags"]])
        yield f"  {error['source']} at {error['turn_idx']} ({kind}): {error['reasoning']}"


def conversation_lines(transcript: Transcript, width: int | None = RESULT_WIDTH) -> Iterator[str]:
    """Tool results are cut at `width`."""
    for message in transcript.messages:
        yield from _message_lines(message, width)
        if cause := message.notes.get("cut_short"):
            yield f"The customer left early, and the agent's last turn failed: {cause}"
    if transcript.ended != "user_stop":
        yield f"Ended: {transcript.ended}"
    if failure := transcript.failure:
        yield f"Failure of the {failure.owner}: {failure.message}"
        yield from _indented(failure.detail.splitlines())
    if transcript.output:
        yield "The agent printed:"
        yield from _indented(transcript.output.splitlines())


def finding_lines(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield f"{finding.part}  {finding.subject}"
        yield f"  - expected  {finding.expected}"
        yield f"  + got       {finding.got}"


def _message_lines(message: Message, width: int | None) -> Iterator[str]:
    speaker = "customer" if message.by == "user" else "agent"
    if message.notes.get("after_stop"):
        speaker = "(late)"
    if message.answers is not None:
        cut = width is not None and len(message.text) > width
        yield f"{'':10}<- {message.text[:width] + ' ...' if cut else message.text}"
        return
    for number, line in enumerate(message.text.splitlines()):
        yield f"{'' if number else speaker:10}{line}"
    if heard := message.notes.get("heard"):
        yield f"{'(heard)':10}{heard}"
    for call in message.calls:
        arguments = call.unparsed or json.dumps(call.arguments, ensure_ascii=False)
        yield f"{speaker:10}-> {call.name} {arguments}"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)
