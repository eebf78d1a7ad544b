"""Which artifact says what: an owner for each fact, then whatever might mislead."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from tautau.evidence import points, tables, text
from tautau.evidence.genres import GENRES, Draft
from tautau.evidence.kinds import KINDS
from tautau.evidence.pen import Pen
from tautau.evidence.points import Point, Voice
from tautau.evidence.source import Role

Bundle = Literal["core", "hard", "library"]
Mix = dict[str, int]  # kinds, with their weights
YEARS = (2023, 2024, 2025)  # of whatever still holds; before any business's "today"
SUPERSEDED = "Superseded"


@dataclass(frozen=True)
class Recipe:
    """Percentages of the facts, and then how much filler there is."""

    in_handbook: int
    split: int = 0
    superseded: int = 0  # in a file marked as such
    outdated: int = 0  # in a file that only its date gives away
    proposed: int = 0
    elsewhere: int = 0
    filler: int = 50  # for every hundred artifacts that make a claim
    fewest: int = 0  # artifacts in all


RECIPES: Mapping[Bundle, Recipe] = {
    "core": Recipe(20, split=6, superseded=8, proposed=6, elsewhere=4, fewest=150),
    "hard": Recipe(8, 25, 15, outdated=22, proposed=22, elsewhere=15, filler=80, fewest=330),
    "library": Recipe(0, filler=20),
}
HANDBOOKS: Mix = {"handbook_md": 1, "handbook_pdf": 3, "handbook_docx": 2}
MEMOS: Mix = {"memo_md": 2, "memo_pdf": 3, "memo_docx": 2, "slide_deck": 2}
TALK: Mix = {
    "email_thread": 8,
    "chat_export": 3,
    "meeting_notes": 2,
    "meeting_transcript": 2,
    "ticket_export": 3,
}
PICTURES: Mix = {"flowchart": 3, "tool_screenshot": 3, "page_screenshot": 4, "scanned_form": 3}
RECORDINGS = ("call_recording", "voicemail", "screen_recording", "call_recording", "voicemail")
OWNERS: Mix = {
    **MEMOS,
    **TALK,
    **PICTURES,
    "support_case": 60,
    "knowledge_article": 2,
    "help_page": 6,
    "qa_export": 2,
}
SHEETS: Mix = {"rate_csv": 2, "rate_sheet": 4, "knowledge_article": 1}
MOST_IN_PICTURES = 36  # facts; with the recordings, this bounds the time that a kit takes
MOST_AMENDED = 40  # cells
SECTIONS_IN_A_VOLUME = 3


@dataclass
class Allotment:
    pen: Pen
    bundle: Bundle
    multimodal: bool
    drafts: list[Draft] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.source, self.recipe = self.pen.source, RECIPES[self.bundle]
        self._written = [name for name in self.source.facts if name not in self.source.held]
        self._unseen: set[str] = set()  # in pictures or sound alone
        self._outdated = {n for n in self._written if self._falls(n, "outdated")}

    def run(self) -> list[Draft]:
        in_cells = [name for name in self._written if self.source.tellings[name].cell]
        amended = self.pen.shuffled([n for n in in_cells if n in self._outdated])[:MOST_AMENDED]
        rules = [name for name in self._written if not self.source.tellings[name].cell]
        self._sheets(in_cells, set(amended))
        for draft in self._scatter(amended, MEMOS | TALK, self._current, YEARS[-1:]):
            draft.marks = (str(draft.year),)
        rules = self._handbook(rules)
        if self.bundle == "library":
            self._scatter(rules, {"knowledge_article": 1}, self._current)
        else:
            rules = self._split(self._recordings(rules))
            self._scatter(rules, OWNERS, self._current)
            self._outdate(set(rules))
            self._mislead()
        self._trails()
        return self.drafts

    def _falls(self, name: str, share: str) -> bool:
        return self.pen.draw.under(share).chance(name, getattr(self.recipe, share))

    def _kind(self, mix: Mix) -> str:
        usable = (k for k in mix if self.multimodal or k in text.KINDS)
        return self.pen.pick([kind for kind in usable for _ in range(mix[kind])])

    def _current(self, pen: Pen, voice: Voice, name: str) -> Point:
        new = name in self._outdated and name not in self._unseen
        return points.stating(pen, voice, name, "current", self.source.true(name), new)

    def _scatter(
        self,
        names: Sequence[str],
        mix: Mix,
        point: Callable[[Pen, Voice, str], Point],
        years: Sequence[int] = YEARS,
        status: str = "",
    ) -> list[Draft]:
        """Spreads the facts over new artifacts, a few to each, with neighbours kept together."""
        by_kind: dict[str, list[str]] = defaultdict(list)
        for name in names:
            fits = {
                kind: weight
                for kind, weight in mix.items()
                if points.suits(self.pen, name, GENRES[kind].voice)
                and (kind not in PICTURES or len(self._unseen) < MOST_IN_PICTURES)
            }
            by_kind[kind := self._kind(fits)].append(name)
            if KINDS[kind].medium in ("picture", "sound"):
                self._unseen.add(name)
        first = len(self.drafts)
        for kind, waiting in by_kind.items():
            while waiting:
                pen, genre = self.pen.under(len(self.drafts)), GENRES[kind]
                size = 1 + pen.below(genre.claims)
                made = [point(pen, genre.voice, name) for name in waiting[:size]]
                self.drafts.append(Draft(kind, pen.pick(years), made, status=status))
                del waiting[:size]
        return self.drafts[first:]

    def _handbook(self, rules: list[str]) -> list[str]:
        """Writes every section's standing text and a few of its facts. Returns the others."""
        taken = {name for name in rules if self._falls(name, "in_handbook")}
        self._outdated -= taken
        sections = self.source.rulebook.sections
        for start in range(0, len(sections), SECTIONS_IN_A_VOLUME):
            pen, made = self.pen.under(len(self.drafts)), []
            for section in sections[start : start + SECTIONS_IN_A_VOLUME]:
                made += points.standing(section.title, section.standing)
                own = (self._current(pen, "written", f.id) for f in section.facts if f.id in taken)
                made += (replace(point, topic=section.title) for point in own)
            if made:
                self.drafts.append(Draft(self._kind(HANDBOOKS), pen.pick(YEARS), made))
        return [name for name in rules if name not in taken]

    def _recordings(self, rules: list[str]) -> list[str]:
        left = self.pen.shuffled(rules)
        for kind in RECORDINGS if self.multimodal else ():
            if name := next((n for n in left if points.suits(self.pen, n, GENRES[kind].voice)), ""):
                left.remove(name)
                self._scatter([name], {kind: 1}, self._current)
        return [name for name in rules if name not in self._unseen]

    def _split(self, rules: list[str]) -> list[str]:
        """Puts a rule in one file and its figure in another. Returns the rules left whole."""
        split = [n for n in rules if self.source.is_figure(n) and self._falls(n, "split")]
        numbers = self.pen.shuffled(range(100, 100 + max(900, len(split))))
        lines = {name: f"RS-{number}" for name, number in zip(split, numbers, strict=False)}

        def pointer(pen: Pen, voice: Voice, name: str) -> Point:
            return points.stating(pen, voice, name, "pointer", f"[see schedule line {lines[name]}]")

        self._scatter(
            split, MEMOS | TALK | {"meeting_transcript": 0}, pointer
        )  # none says it aloud
        for table, claims in tables.schedules(self.source, lines):
            self.drafts.append(Draft(self._kind(SHEETS), YEARS[-1], [], [table], claims))
        return [name for name in rules if name not in lines]

    def _sheets(self, names: list[str], amended: set[str]) -> None:
        """A sheet is older than its amendments, and still shows what they changed."""
        self._outdated -= set(names) - amended
        for part in tables.parts(self.source, names):
            year = self.pen.pick(YEARS[:-1])
            table, claims = tables.sheet(self.source, part, amended.__contains__, str(year))
            kind = self._kind(SHEETS)
            is_small = len(table.rows) <= 6 and len(table.head) <= 3
            if self.multimodal and is_small and not amended & set(part) and self.pen.chance(30):
                kind = "tool_screenshot"
                self._unseen |= set(part)
            self.drafts.append(Draft(kind, year, [], [table], claims))
            if self._falls(part[0], "superseded") and all(map(self._may_mislead, part)):
                table, claims = tables.sheet(self.source, part, lambda _: True, SUPERSEDED)
                old = Draft(self._kind(SHEETS), YEARS[0] - 1, [], [table], claims, SUPERSEDED)
                self.drafts.append(old)

    def _wrongly(self, role: Role, pen: Pen, voice: Voice, name: str) -> Point:
        say = points.stating if role == "superseded" else points.qualified
        return say(pen, voice, name, role, self.source.wrong(name, role))

    def _outdate(self, rules: set[str]) -> None:
        """What was true once, in a file from an earlier year than the one that says otherwise."""
        outdated = (rules & self._outdated) - self._unseen
        by_year: dict[int, list[str]] = defaultdict(list)
        for draft in self.drafts:
            for claim in (point.claim for point in draft.points if point.claim):
                if claim.fact in outdated:
                    by_year[draft.year].append(claim.fact)
                    draft.marks = (str(draft.year),)
        for year, names in by_year.items():
            say = partial(self._wrongly, "superseded")
            for draft in self._scatter(names, MEMOS | TALK, say, (year - 2, year - 1)):
                draft.marks = (str(draft.year),)

    def _may_mislead(self, name: str) -> bool:
        """To rule out one of two options is to state the other, and in text."""
        return self.source.is_figure(name) or name not in self._unseen

    def _mislead(self) -> None:
        def chosen(share: str) -> list[str]:
            # A table's cells are many, and get their old editions besides.
            rare = (
                n for n in self._written if not self.source.tellings[n].cell or self.pen.chance(10)
            )
            return [name for name in rare if self._falls(name, share) and self._may_mislead(name)]

        old, years = partial(self._wrongly, "superseded"), (YEARS[0] - 2, YEARS[0] - 1)
        for draft in self._scatter(chosen("superseded"), MEMOS | HANDBOOKS, old, years, SUPERSEDED):
            draft.marks = (SUPERSEDED,)
        self._scatter(chosen("proposed"), TALK, partial(self._wrongly, "proposed"))
        self._scatter(chosen("elsewhere"), MEMOS | TALK, partial(self._wrongly, "elsewhere"))

    def _trails(self) -> None:
        """What a fact that the client holds leaves behind."""

        def trail(pen: Pen, voice: Voice, name: str) -> Point:
            if self.source.held[name] == "pointer":
                return points.withholding(pen, name, "referral")
            if self.source.is_figure(name):
                return self._wrongly("stale", pen, voice, name)
            return points.withholding(pen, name, "stale")

        held = self.source.held
        self._scatter([n for n in held if held[n] in ("pointer", "caveat")], MEMOS | TALK, trail)
        for name in (name for name in held if held[name] == "contested"):
            # The same day and the same standing, so that only the client can settle it.
            kind, day = self._kind(TALK), self.pen.below(340)
            for shown in (self.source.true(name), self.source.wrong(name, "contested")):
                pen = self.pen.under(len(self.drafts))
                point = points.qualified(pen, GENRES[kind].voice, name, "contested", shown)
                self.drafts.append(Draft(kind, YEARS[-1], [point], day=day))
