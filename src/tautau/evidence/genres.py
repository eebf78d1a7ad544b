"""Genres: how points become a memo, a thread, a case or a sheet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby

from tautau.evidence.artifact import (
    Artifact,
    Block,
    Bullets,
    Fields,
    Heading,
    Paragraph,
    Person,
    Step,
    Table,
    Turn,
)
from tautau.evidence.pen import Pen, capital, joined, prose
from tautau.evidence.points import Point, Voice
from tautau.evidence.source import Claim

CUSTOMER = Person("Customer", "Customer", "")


@dataclass
class Draft:
    """What one artifact is to hold."""

    kind: str
    year: int
    points: list[Point] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    cells: list[Claim] = field(default_factory=list)  # the claims in those tables
    status: str = ""
    marks: tuple[str, ...] = ()  # for each of its claims
    day: int | None = None  # of the year, where it matters

    @property
    def length(self) -> int:
        cells = (cell for table in self.tables for row in (table.head, *table.rows) for cell in row)
        asks = GENRES[self.kind].voice in ("talk", "case", "step")
        spoken = (len(p.say) + len(p.verdict) + len(p.ask) * asks for p in self.points)
        return sum(spoken) + sum(map(len, cells))


@dataclass
class Scene:
    """Who takes part in one artifact, and its clock."""

    pen: Pen
    lead: Person
    staff: list[Person]
    now: datetime
    pace: int  # the most seconds between two turns

    def turn(self, who: Person, text: str) -> Turn:
        self.now += timedelta(seconds=self.pace // 4 + self.pen.below(self.pace))
        return Turn(who, self.now, text)


Layout = Callable[[Scene, Draft], Iterator[Block]]


def _document(scene: Scene, draft: Draft) -> Iterator[Block]:
    pen = scene.pen
    public = GENRES[draft.kind].voice == "public"
    for topic, group in groupby(draft.points, lambda point: point.topic):
        points = list(group)
        while points:
            size = len(points) if topic and draft.kind != "slide_deck" else 2 + pen.below(2)
            part, points = points[:size], points[size:]
            yield Heading(topic or pen.line("page_title" if public else "heading"))
            texts = [joined(point.say, point.verdict) for point in part]
            opening = sum(bool(p.claim and p.claim.role == "standing") for p in part)
            running = len(part) if pen.chance(55) and draft.kind != "slide_deck" else opening
            yield from map(Paragraph, texts[:running])
            if texts[running:]:
                yield Bullets(tuple(texts[running:]))
    yield from draft.tables


def _thread(scene: Scene, draft: Draft) -> Iterator[Block]:
    for point in draft.points:
        asker = scene.pen.pick(scene.staff)
        if point.verdict:
            yield scene.turn(asker, point.say)
            yield scene.turn(scene.lead, point.verdict)
            continue
        if point.ask:
            yield scene.turn(asker, point.ask)
        yield scene.turn(scene.lead, point.say)
        if point.ask and scene.pen.chance(40):
            yield scene.turn(asker, scene.pen.line("thanks"))


def _minutes(scene: Scene, draft: Draft) -> Iterator[Block]:
    present = ", ".join(person.name for person in scene.staff)
    yield Fields((("Chair", scene.lead.name), ("Present", present)))
    yield from _document(scene, draft)


def _ticket(scene: Scene, draft: Draft) -> Iterator[Block]:
    pen = scene.pen
    priority, team = pen.pick(("Low", "Medium", "High")), pen.fill("{team}")
    yield Fields((("Priority", priority), ("Component", team), ("Resolution", "Done")))
    yield from _thread(scene, draft)


def _call(scene: Scene, draft: Draft) -> Iterator[Block]:
    agent = scene.staff[0]
    yield scene.turn(agent, scene.pen.line("greeting"))
    for point in draft.points:
        yield scene.turn(CUSTOMER, point.ask)
        yield scene.turn(agent, point.say)
    yield scene.turn(CUSTOMER, scene.pen.line("farewell"))


def _case(scene: Scene, draft: Draft) -> Iterator[Block]:
    channel = scene.pen.pick(("Chat", "Phone", "Web form"))
    review = f"Passed by {scene.lead.name}"
    yield Fields((("Channel", channel), ("Agent", scene.staff[0].name), ("Review", review)))
    yield from _call(scene, draft)


def _reviews(scene: Scene, draft: Draft) -> Iterator[Block]:
    pen, first = scene.pen, 10_000 + scene.pen.below(80_000)
    rows = tuple(
        (f"QA-{first + n}", pen.pick(pen.cast.staff).name, str(70 + pen.below(31)), point.say)
        for n, point in enumerate(draft.points)
    )
    yield Table("Contact reviews", ("Review", "Agent", "Score", "Reviewer's comment"), rows)


def _sheet(scene: Scene, draft: Draft) -> Iterator[Block]:
    yield from draft.tables
    yield from (Paragraph(point.say) for point in draft.points)


def _form(scene: Scene, draft: Draft) -> Iterator[Block]:
    team = scene.pen.fill("{team}")
    yield Fields((("Raised by", scene.staff[0].name), ("Department", team)))
    yield from (Paragraph(point.say) for point in draft.points)


def _flow(scene: Scene, draft: Draft) -> Iterator[Block]:
    order = prose()["lines"]["step"]  # of the idle steps; the branches come in the middle
    for point in sorted(draft.points, key=lambda p: order.index(p.say) if p.say in order else 3.5):
        yield Step(point.say, point.ask)


def _voicemail(scene: Scene, draft: Draft) -> Iterator[Block]:
    opening = scene.pen.line("voicemail")
    yield scene.turn(scene.lead, joined(opening, *(point.say for point in draft.points)))


def _screencast(scene: Scene, draft: Draft) -> Iterator[Block]:
    pen = scene.pen
    yield Fields((("Queue", pen.fill("{team}")), ("Signed in", scene.lead.name), ("Mode", "Demo")))
    yield scene.turn(scene.lead, pen.line("narration"))
    yield from (scene.turn(scene.lead, point.say) for point in draft.points)


@dataclass(frozen=True)
class Genre:
    stem: str  # of its files' names
    layout: Layout
    voice: Voice
    titles: str  # a list in prose.toml
    claims: int  # the most that one artifact makes outside tables
    padding: int  # the most idle points around them
    pace: int = 20


_HANDBOOK = Genre("handbook", _document, "written", "handbook_title", 12, 3)
_MEMO = Genre("memo", _document, "written", "document_title", 3, 5)
_SHEET = Genre("sheet", _sheet, "written", "sheet_title", 0, 1)
GENRES = {
    "handbook_md": _HANDBOOK,
    "handbook_pdf": _HANDBOOK,
    "handbook_docx": _HANDBOOK,
    "memo_md": _MEMO,
    "memo_pdf": _MEMO,
    "memo_docx": _MEMO,
    "knowledge_article": Genre("article", _document, "written", "document_title", 4, 2),
    "help_page": Genre("help_page", _document, "public", "page_title", 2, 4),
    "slide_deck": Genre("slides", _document, "written", "meeting_title", 3, 6),
    "support_case": Genre("case", _case, "case", "case_title", 1, 2, 60),
    "email_thread": Genre("mail", _thread, "talk", "thread_title", 2, 1, 3000),
    "chat_export": Genre("chat", _thread, "talk", "thread_title", 3, 8, 400),
    "meeting_transcript": Genre("transcript", _thread, "talk", "meeting_title", 3, 7, 12),
    "meeting_notes": Genre("minutes", _minutes, "written", "meeting_title", 3, 5),
    "ticket_export": Genre("ticket", _ticket, "talk", "ticket_title", 1, 1, 5000),
    "qa_export": Genre("reviews", _reviews, "coaching", "sheet_title", 3, 9),
    "rate_csv": _SHEET,
    "rate_sheet": _SHEET,
    "flowchart": Genre("process", _flow, "step", "flow_title", 2, 3),
    "tool_screenshot": Genre("screenshot", _sheet, "written", "console_title", 2, 1),
    "page_screenshot": Genre("screenshot", _document, "public", "page_title", 2, 2),
    "scanned_form": Genre("scan", _form, "written", "form_title", 2, 1),
    "call_recording": Genre("call", _call, "case", "case_title", 1, 0),
    "voicemail": Genre("voicemail", _voicemail, "written", "thread_title", 1, 0),
    "screen_recording": Genre("screencast", _screencast, "written", "console_title", 1, 0),
}


def compose(pen: Pen, draft: Draft) -> Artifact:
    genre = GENRES[draft.kind]
    day = pen.below(340) if draft.day is None else draft.day
    at = datetime(draft.year, 1, 8, 8) + timedelta(days=day, minutes=pen.below(420))
    at -= timedelta(days=max(0, at.weekday() - 4))  # nobody writes memos at the weekend
    lead, staff = pen.pick(pen.cast.leads), pen.shuffled(pen.cast.staff)[: 2 + pen.below(2)]
    return Artifact(
        kind=draft.kind,
        company=pen.source.company,
        title=capital(pen.line(genre.titles)),
        reference=f"{pen.pick(('OPS', 'SUP', 'CX', 'SD'))}-{1000 + pen.below(9000)}",
        author=lead,
        at=at,
        blocks=tuple(genre.layout(Scene(pen, lead, staff, at, genre.pace), draft)),
        to=tuple(staff),
        status=draft.status,
        style=pen.below(2**16),
    )
