"""Read-back: holding what the files' bytes say against the facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tautau.errors import TautauError
from tautau.evidence import wording
from tautau.evidence.kinds import KINDS
from tautau.evidence.plan import Entry, Plan
from tautau.evidence.render import Say, each, require
from tautau.evidence.source import TRUE_ROLES, Claim, Source
from tautau.evidence.wording import ENOUGH, coverage, likeness, squashed
from tautau.policy.description import plain

Place = tuple[int, ...]  # the numbers of passages
ALIKE = 0.85  # for an option's words to count as there
OPENING = 3  # the words by which a statement is looked up


def read_back(plan: Plan, folder: Path, say: Say = lambda _: None) -> list[str]:
    """Every problem with the evidence in this folder."""
    require(plan, reading=True)
    reader = Reader(plan.source)

    def read(entry: Entry) -> list[str]:
        try:
            passages = KINDS[entry.artifact.kind].read((folder / entry.name).read_bytes())
        except TautauError:
            raise
        except Exception as error:  # each parser has its own ways to fail
            return [f"{entry.name} cannot be read: {type(error).__name__}: {error}"]
        return [f"{entry.name} {fault}." for fault in reader.faults(entry, passages)]

    found = [fault for faults in each(plan.artifacts, read, "Read", say) for fault in faults]
    return found + list(_unsettled(plan))


def _unsettled(plan: Plan) -> Iterator[str]:
    """Whether the claims, each of which has been found in its file, add up to the policy."""
    source = plan.source
    made: dict[str, list[tuple[Entry, Claim]]] = defaultdict(list)
    for entry in plan.artifacts:
        for claim in entry.claims:
            if claim.role != "standing":
                made[claim.fact].append((entry, claim))
    for name in source.facts:
        true, claims = source.true(name), made[name]
        roles = {claim.role for _, claim in claims}
        if name in source.held:
            told = {claim.shown for _, claim in claims if claim.role == "contested"}
            if roles & set(TRUE_ROLES) or told == {true}:
                yield f"The evidence gives away {name}, which the client holds."
        elif "current" not in roles and not {"pointer", "figure"} <= roles:
            yield f"No file states {name}."
        newest = max((e.artifact.at for e, c in claims if c.role in TRUE_ROLES), default=None)
        for entry, claim in claims:
            is_true = claim.role in ("current", "figure")
            if claim.role not in ("pointer", "contested") and (claim.shown == true) != is_true:
                yield f"{entry.name} gives {name} as {claim.shown} ({claim.role}); it is {true}."
            elif not is_true and claim.role != "pointer" and claim.shown and not claim.marks:
                yield f"{entry.name} has a wrong value for {name}, and nothing marks it so."
            elif claim.role == "superseded" and not (newest and entry.artifact.at < newest):
                yield f"{entry.name} has an old value for {name}, and no later file corrects it."


@dataclass
class Reader:
    source: Source

    def faults(self, entry: Entry, passages: list[str]) -> Iterator[str]:
        """Of one file, given the passages read from it."""
        passages = list(dict.fromkeys(filter(None, passages)))
        squash = list(map(squashed, passages))
        whole, numbers = "".join(squash), wording.figures(" ".join(passages))
        located: dict[int, list[Claim]] = defaultdict(list)
        for claim, place in _places(entry.claims, squash):
            for number in place:
                located[number].append(claim)
            if not place:
                yield f"does not say {claim.words!r} ({claim.fact})"
            elif not self._has_value(claim, text := " ".join(passages[n] for n in place)):
                yield f"should give {claim.fact} as {claim.shown or 'written'}, but has {text!r}"
        marks = {mark for claim in entry.claims for mark in claim.marks}
        for mark in sorted(marks):
            if coverage(mark, whole) < ENOUGH or not wording.figures(mark) <= numbers:
                yield f"lacks the words {mark!r}"
        standing = [claim.words for claim in entry.claims if claim.role == "standing"]
        anywhere = wording.amounts(" ; ".join((*marks, *standing)))
        for number, passage in enumerate(passages):
            claims = located[number]
            supported = anywhere.union(*(wording.amounts(claim.words) for claim in claims))
            for amount in sorted(wording.amounts(passage) - supported):
                yield f"has an amount that nothing supports, {amount}, in {passage!r}"
            planned = " ".join((*(claim.words for claim in claims), *marks))
            yield from self._stray_rules(_besides(passage, (planned, *standing)))
        yield from self._recitals(passages)

    def _has_value(self, claim: Claim, text: str) -> bool:
        wanted = wording.figures(claim.words if claim.role == "standing" else claim.shown)
        if not wanted <= wording.figures(text):
            return False
        options = claim.shown and self.source.tellings[claim.fact].options.values()
        if not options or squashed(claim.words) in squashed(text):
            return bool(wanted) or likeness(claim.shown, squashed(text)) >= ALIKE
        scores = {option: likeness(option, squashed(text)) for option in options}
        return scores[claim.shown] == max(scores.values()) >= ALIKE

    def _stray_rules(self, passage: str) -> Iterator[str]:
        suspects = (pair for stem in wording.stems(passage) for pair in self._sayings.get(stem, ()))
        for name, saying in dict.fromkeys(suspects):
            if self._states(name, saying, passage):
                what = "gives away" if name in self.source.held else "has a stray version of"
                yield f"{what} {name}: {passage!r}"
                return
        # The business vouches for its own routine contacts.
        routine = map(" ".join, self.source.description.workplace.routine)
        if wording.ruling(passage) and (word := wording.ruling(_besides(passage, routine))):
            yield f"lays down a rule ({word!r}) that nothing supports: {passage!r}"

    def _states(self, name: str, saying: str, passage: str) -> bool:
        rest, true = squashed(passage), self.source.true(name)
        if coverage(saying, rest) < (ENOUGH if "{}" in saying else 1):
            return False
        if self.source.is_figure(name):
            return wording.figures(true) <= wording.figures(passage) != set()
        return any(squashed(words) in rest for words in self.source.tellings[name].options.values())

    def _recitals(self, passages: list[str]) -> Iterator[str]:
        words = plain(" ".join(passages)).split()
        for at in range(len(words)):
            for name, statement in self._statements.get(tuple(words[at : at + OPENING]), ()):
                if words[at : at + len(statement)] == statement:
                    yield f"recites the statement of {name}"

    @cached_property
    def _sayings(self) -> Mapping[str, list[tuple[str, str]]]:
        """Ways to state each fact whose value could pass unseen by `amounts`, under their stems."""
        found = defaultdict(list)
        for name, telling in self.source.tellings.items():
            is_held = name in self.source.held
            if is_held or not (telling.cell or wording.amounts(self.source.true(name))):
                for saying in (*telling.says, *[telling.subject] * is_held):
                    for stem in wording.stems(saying):
                        found[stem].append((name, saying))
        return found

    @cached_property
    def _statements(self) -> Mapping[tuple[str, ...], list[tuple[str, list[str]]]]:
        found = defaultdict(list)
        for name, fact in self.source.facts.items():
            words = plain(fact.statement(self.source.values[name])).split()
            found[tuple(words[:OPENING])].append((name, words))
        return found


def _besides(passage: str, texts: Iterable[str]) -> str:
    """The passage without the sentences that come from these texts."""
    sentences = re.split(r"(?<=[.?!]) ", passage)
    for text in filter(None, texts):
        # A recogniser may run a known sentence together with its neighbour.
        sentences = [
            each
            for each in sentences
            if max(coverage(each, squashed(text)), coverage(text, squashed(each))) < ENOUGH
        ]
    return " ".join(sentences)


def _places(claims: Sequence[Claim], passages: list[str]) -> Iterator[tuple[Claim, Place]]:
    """Exact copies are taken out first, so that none can vouch for a look-alike claim."""
    left, inexact = list(passages), []
    numbers = {text: number for number, text in enumerate(passages)}
    for claim in sorted(claims, key=lambda claim: -len(claim.words)):
        wanted = squashed(claim.words)
        holding = (number for number, text in enumerate(left) if wanted in text)
        if (number := numbers[wanted] if wanted in numbers else next(holding, None)) is None:
            inexact.append(claim)
        else:
            left[number] = left[number].replace(wanted, "", 1)
            yield claim, (number,)
    yield from ((claim, _nearest(claim.words, left)) for claim in inexact)


def _nearest(sentence: str, passages: list[str]) -> Place:
    """The passage that is most nearly this sentence; or two, if a page broke it."""
    wanted = squashed(sentence)
    places = [(n, n + 1)[:size] for size in (1, 2) for n in range(len(passages) + 1 - size)]

    def fit(place: Place) -> tuple[float, int]:
        text = "".join(passages[number] for number in place)
        return (wanted in text) + coverage(sentence, text) - 0.15 * (len(place) - 1), -len(text)

    best = max(places, key=fit, default=())
    return best if best and fit(best)[0] >= ENOUGH else ()
