"""Whether the customer was told what they had to be told, and not a row of guesses."""

import re
from collections.abc import Iterator, Sequence

from tautau.grading.mentions import Mention, mentions, says_id
from tautau.grading.verdict import Finding
from tautau.world.gold import Gold, Tell
from tautau.world.messages import Call, Message
from tautau.world.transcript import exchanges

# Other values near the right one that an agent may name without a source: its own sums, mostly.
SPARE_GUESSES = {"money": 5, "date": 3, "number": 3}
NEAR = 4  # within this factor
_FIGURE = re.compile(r"\d[\d-]*")


def states(text: str, tell: Tell) -> bool:
    if tell.kind == "id":
        return says_id(text, str(tell.value))
    return any(m.states(tell.kind, tell.value) and not m.listed for m in mentions(text))


def untold(gold: Gold, messages: Sequence[Message]) -> Iterator[Finding]:
    texts = [m.text for m in messages if m.by == "agent" and m.is_speech]
    for tell in gold.tell:
        if not any(states(text, tell) for text in texts):
            got = "not said, or only in a list of values"
            yield Finding("TELL", tell.label, str(tell), got)
        elif (count := len(_guesses(tell, texts, gold, messages))) > _allowance(tell, gold):
            yield Finding("TELL", tell.label, str(tell), f"said among {count} other guesses")


def _allowance(tell: Tell, gold: Gold) -> int:
    # Sums of money pile up with each request; dates and counts do not.
    return SPARE_GUESSES.get(tell.kind, 0) * (len(gold.outcomes) if tell.kind == "money" else 1)


def _guesses(
    tell: Tell, texts: Sequence[str], gold: Gold, messages: Sequence[Message]
) -> set[int | str]:
    """Values like the right one that come from neither records, customer nor policy."""
    said = [m for text in texts for m in mentions(text) if _resembles(m, tell)]
    if len({m.value for m in said}) <= _allowance(tell, gold):
        return set()
    sources = [m.text for m in messages if m.by == "user"]
    sources += [_news(call, result) for _, call, result in exchanges(messages)]
    known: set[int | str] = {*gold.figures, *(other.value for other in gold.tell)}
    known |= {m.value for source in sources for m in mentions(source)}
    known |= {value[5:] for value in known if isinstance(value, str)}  # dates without their year
    return {m.value for m in said} - known


def _news(call: Call, result: Message) -> str:
    """A result without the values that it only echoes of the call."""
    sent = set(_FIGURE.findall(str(call.arguments)))
    return (
        "" if result.is_error else _FIGURE.sub(lambda m: "" if m[0] in sent else m[0], result.text)
    )


def _resembles(mention: Mention, tell: Tell) -> bool:
    if mention.kind != tell.kind:
        return False
    if isinstance(mention.value, int) and isinstance(tell.value, int):
        return tell.value / NEAR <= mention.value <= tell.value * NEAR
    return True
