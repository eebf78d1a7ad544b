"""What a builder gets back after a round: change requests, and its customers' complaints."""

import shutil
from collections.abc import Iterator

from tautau.engagement.building.live import overheard
from tautau.engagement.kit.templating import text
from tautau.engagement.levers import Levers
from tautau.engagement.upkeep.figures import failed
from tautau.engagement.upkeep.notices import INBOX, notices, put
from tautau.evidence import index
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json

MOST_COMPLAINTS = 8
# A customer knows that something went wrong, and roughly what. The gold stays sealed.
_GRIEVANCES = {
    "DB": "What was done about my request is not what your policy says.",
    "TELL": "I was not told something that I should have been, or was told it wrongly.",
    "CONDUCT": "Your agent skipped a check, or went ahead without my agreeing.",
    "DEFECT": "Something went wrong in your systems while I was being served.",
    "PHRASING": "I did not like the way that your agent spoke to me.",
}
_UNSERVED = "I never got to the end of it."


def hand_back(store: Store, levers: Levers) -> str:
    """Puts the round's news in the kit, and returns what to add to its README."""
    kit, first = store.folder / "kit", store.folder.parent
    if not kit.is_symlink():
        kit.symlink_to("../kit")
    if (first / index.FILE).is_file():
        shutil.copy(first / index.FILE, store.folder)
    folder, requests = f"{INBOX}/round-{levers.round}", notices(levers)
    for request in requests:
        request.write(kit)
    complaints = store.about("complaints")
    for number, complaint in enumerate(complaints, 1):
        put(kit / folder / f"complaint-{number}.md", complaint["text"])
    return "\n" + text(
        "round.md",
        number=levers.round,
        rounds=levers.engagement.rounds,
        folder=folder,
        requests=len(requests),
        complaints=len(complaints) or "no",
        api=text("round-api.md") if levers.new_defect else "",
    )


def complaints_of(store: Store, levers: Levers) -> Iterator[Json]:
    """Of real failures, and of as many kinds of request as there are."""
    attempts = {attempt.task_id: attempt for attempt in failed(store)}
    ordered = levers.draw.order("complaints", attempts)
    intents = [name.rpartition("-")[0] for name in ordered]
    ranked = sorted(range(len(ordered)), key=lambda at: intents[:at].count(intents[at]))
    for attempt in (attempts[ordered[at]] for at in ranked[:MOST_COMPLAINTS]):
        said = "\n".join(overheard(store.transcript(attempt))).splitlines()
        talk = "\n".join(f"    {line}" for line in said)
        words = text("complaint.md", grievance=_grievance(attempt), talk=talk)
        yield {"task": attempt.task_id, "trial": attempt.trial, "text": words}


def _grievance(attempt: Attempt) -> str:
    parts = {finding.part for finding in attempt.verdict.findings} if attempt.verdict else set()
    said = (words for part, words in _GRIEVANCES.items() if part in parts)
    return _UNSERVED if attempt.failure else " ".join(said) or _UNSERVED
