"""`--evidence-llm`: a model rewrites the prose, and read-back decides what is kept."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace

from tautau.evidence import caching, wording
from tautau.evidence.artifact import Artifact, Block, Bullets, Paragraph, Turn
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import Entry, Plan, named
from tautau.evidence.readback import Reader
from tautau.evidence.render import Say
from tautau.evidence.text import markdown
from tautau.world.data import Json

Ask = Callable[[list[Json]], Awaitable[str]]
TRIES = 3
AT_ONCE = 8
LONGEST = 12_000  # characters; heaps of filler are not worth paying for
SAY_EVERY = 25  # artifacts
PROMPT = """\
You edit the internal records of a company so that they read as if different real people wrote them.
You get a JSON object with the kind of record and its `texts`, in order. Reply with a JSON array of
the same number of strings, each a rewrite of the text in that place, and with nothing else.

- Vary the tone, rhythm and small talk freely.
- Where a text gives a rule, a condition, a refusal or a warning, keep its meaning, its key words
  and its negations.
- Copy each string under `keep` exactly, in the text where it stands.
- Add no rule, amount, percentage or period of your own."""


@dataclass
class Tally:
    rewritten: int = 0
    cached: int = 0
    kept: int = 0  # as they were, since no rewrite passed


async def rewrite(plan: Plan, ask: Ask, model: str, say: Say) -> tuple[Plan, Tally]:
    """Pictures and recordings stay as they are: their room is too tight."""
    reader, tally, room = Reader(plan.source), Tally(), asyncio.Semaphore(AT_ONCE)

    async def one(entry: Entry) -> Entry:
        texts = list(_texts(entry.artifact))
        is_text = KINDS[entry.artifact.kind].medium in ("text", "office")
        if not is_text or not 0 < sum(map(len, texts)) <= LONGEST:
            return entry
        key = "\n".join((PROMPT, model, entry.digest))
        if (stored := caching.load(key)) is not None:
            tally.cached += 1
            reply = stored.decode()
        else:
            async with room:
                reply = await _best_reply(entry, texts, ask, reader)
            caching.save(key, reply.encode())  # a failure too, which would cost as much again
        made, faults = _gated(entry, reply, reader)
        tally.kept += bool(faults)
        tally.rewritten += not faults
        if not (done := tally.kept + tally.rewritten) % SAY_EVERY:
            say(f"Reworded {done} artifacts")
        return entry if faults else made

    work = [asyncio.ensure_future(one(entry)) for entry in plan.artifacts]
    try:
        return replace(plan, artifacts=named(await asyncio.gather(*work))), tally
    finally:
        for task in work:
            task.cancel()


async def _best_reply(entry: Entry, texts: list[str], ask: Ask, reader: Reader) -> str:
    keep = [claim.shown for claim in entry.claims if claim.shown]
    request = {"kind": entry.artifact.kind.replace("_", " "), "keep": keep, "texts": texts}
    messages: list[Json] = [
        {"role": "system", "content": PROMPT},
        {"role": "user", "content": json.dumps(request, ensure_ascii=False)},
    ]
    for _ in range(TRIES):
        reply = await ask(messages)
        if not (faults := _gated(entry, reply, reader)[1]):
            return reply
        complaint = "".join(f"- It {fault}.\n" for fault in faults)
        messages += [
            {"role": "assistant", "content": reply},
            {"role": "user", "content": f"That cannot be used:\n{complaint}Send the array again."},
        ]
    return ""


def _gated(entry: Entry, reply: str, reader: Reader) -> tuple[Entry, list[str]]:
    old = list(_texts(entry.artifact))
    try:
        new = json.loads(reply[reply.find("[") : reply.rfind("]") + 1])
    except (ValueError, RecursionError):
        new = None
    if not (isinstance(new, list) and len(new) == len(old) and all(map(_is_prose, new))):
        return entry, [f"is not a JSON array of {len(old)} texts"]
    texts = iter(new)
    blocks = tuple(_with(block, texts) for block in entry.artifact.blocks)
    made = Entry(replace(entry.artifact, blocks=blocks), entry.claims)
    # An Office file reads as its Markdown does, at a hundredth of the cost.
    kind = KINDS[made.artifact.kind]
    render, read = (
        (kind.render, kind.read) if kind.medium == "text" else (markdown.render, markdown.read)
    )
    faults = list(reader.faults(made, read(render(made.artifact))))
    weighty = [words for claim in entry.claims for words in (claim.words, *claim.marks)]
    faults += (
        f"adds or drops a negation in {after!r}"
        for before, after in zip(old, new, strict=True)
        if any(words in before for words in weighty)
        and wording.negations(before) != wording.negations(after)
    )
    return made, faults


def _is_prose(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text.strip()) <= LONGEST and text.isprintable()


def _texts(artifact: Artifact) -> Iterator[str]:
    for block in artifact.blocks:
        if isinstance(block, Paragraph | Turn):
            yield block.text
        elif isinstance(block, Bullets):
            yield from block.items


def _with(block: Block, texts: Iterator[str]) -> Block:
    if isinstance(block, Paragraph | Turn):
        return replace(block, text=next(texts))
    if isinstance(block, Bullets):
        return Bullets(tuple(next(texts) for _ in block.items))
    return block
