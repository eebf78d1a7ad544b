"""What the client writes after the evidence was gathered: changes, and questions left open."""

from dataclasses import dataclass, replace
from pathlib import Path

from tautau.engagement.levers import Levers
from tautau.engagement.upkeep.course import Change
from tautau.evidence import points, text
from tautau.evidence.allotting import YEARS
from tautau.evidence.genres import GENRES, Draft, compose
from tautau.evidence.kinds import KINDS
from tautau.evidence.pen import Cast, Pen
from tautau.evidence.plan import Entry
from tautau.files import appearing
from tautau.policy.matching import subject_of

INBOX = "inbox"  # within a kit
OPEN_QUESTIONS = "open-questions.md"
_KINDS = ("email_thread", "memo_md", "memo_pdf", "memo_docx", "meeting_notes")
_DAYS_APART = 3


@dataclass(frozen=True)
class Notice:
    change: Change
    name: str  # of its file, within the kit
    content: str | Entry  # recited for a handbook, or else written as evidence is

    def write(self, kit: Path) -> None:
        content = self.content
        if isinstance(content, Entry):
            put(kit / self.name, KINDS[content.artifact.kind].render(content.artifact))
        else:
            put(kit / self.name, content)


def put(path: Path, content: str | bytes) -> None:
    """The file appears whole, since a builder may be watching for it."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with appearing(path) as partial:
        partial.write_bytes(data)


def notices(levers: Levers) -> list[Notice]:
    """Of this round, in the order in which they arrive."""
    made = []
    for number, change in enumerate(levers.course.of_round(levers.round), 1):
        stem = f"notice-{number}" if change.round == 1 else f"round-{change.round}/request-{number}"
        content = _as_evidence(levers, change) if levers.evidence else _recited(levers, change)
        suffix = KINDS[content.artifact.kind].suffix if isinstance(content, Entry) else ".md"
        made.append(Notice(change, f"{INBOX}/{stem}{suffix}", content))
    return made


def _recited(levers: Levers, change: Change) -> str:
    fact = levers.generated.business.rulebook.facts[change.fact]
    return (
        f"# A change of policy\n\nFrom now on:\n\n- {fact.statement(change.new)}\n\n"
        f'That replaces this: "{fact.statement(change.old)}"\n'
    )


def _as_evidence(levers: Levers, change: Change) -> Entry:
    """Dated after all the evidence, and among the idle talk that any of it has."""
    assert levers.evidence is not None
    source, name = levers.evidence.source, change.fact
    pen = Pen(source, Cast.of(source), source.draw.under(f"notice {name}"))
    is_multimodal = levers.engagement.evidence == "multimodal"
    kind = pen.pick([kind for kind in _KINDS if is_multimodal or kind in text.KINDS])
    voice = GENRES[kind].voice
    point = points.stating(pen, voice, name, "current", source.show(name, change.new), new=True)
    said = pen.shuffled([point, *(points.idle(pen, voice, []) for _ in range(2))])
    day = min(339, _DAYS_APART * levers.course.changes.index(change))
    draft = Draft(kind, YEARS[-1] + 1, said, status="Approved" * (voice == "written"), day=day)
    assert point.claim is not None
    return Entry(compose(pen, draft), (replace(point.claim, marks=(str(draft.year),)),))


def open_questions(levers: Levers) -> str:
    """Every gap is among them, and nothing tells it from the others."""
    domain, names = levers.generated, (*levers.course.gaps, *levers.course.decoys)
    lines = (
        f"- the {subject_of(domain.business, n)}\n" for n in domain.draw.order("questions", names)
    )
    return (
        "# Open questions from the floor\n\nAgents have lately got stuck on these. Often the "
        f"answer was there, and they did not find it.\n\n{''.join(lines)}"
    )
