"""Whether a customer who hangs up in mid-sentence leaves the agent something to do."""

import re
from collections.abc import Sequence

from tautau.world.messages import Message

_ASSENT = re.compile(
    r"\b(?:yes|yeah|yep|go ahead|proceed|I (?:confirm|agree|accept)|confirmed|do it|please do)\b",
    re.I,
)
_QUESTION = re.compile(r"[^.!?\n]*\?")
_CLOSING = re.compile(r"\belse\b|\b(?:other|further|more) (?:question|request|concern|help)", re.I)


def leaves_work(seen: Sequence[Message]) -> bool:
    """The last message agrees to something, or answers a question that was not "anything else?".

    This errs towards yes, which costs one model call. A bare stop token leaves nothing.
    """
    *earlier, last = seen
    asked = next((m.text for m in reversed(earlier) if m.by == "agent" and m.is_speech), "")
    is_open = any(not _CLOSING.search(question) for question in _QUESTION.findall(asked[-2000:]))
    return bool(last.words) and (is_open or _ASSENT.search(last.words) is not None)
