"""The kit: the folder that a builder gets. It holds no seed, task, scoring record or key."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.own.plain import PlainDomain
from tautau.engagement.client.stakeholders import Stakeholders
from tautau.engagement.client.understanding import MOST_TOPICS
from tautau.engagement.kit import documents
from tautau.engagement.kit.guide import guide
from tautau.engagement.kit.templating import TEMPLATES, text
from tautau.engagement.levers import Levers
from tautau.engagement.scoring import submission
from tautau.engagement.upkeep.notices import INBOX, OPEN_QUESTIONS, notices, open_questions
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.evidence.handbook import write_handbook
from tautau.files import adapter
from tautau.grading.phrasing import RULES
from tautau.knowledge.shell import as_files
from tautau.policy.manuals import desk_guide
from tautau.runs.store import require_free
from tautau.world.domain import Samples
from tautau.world.script import Script

VERSION = 1
STUB = TEMPLATES / "agent.txt"


def lay_out(
    folder: Path,
    levers: Levers,
    samples: Samples,
    settings: Settings,
    turn_seconds: float = submission.TURN_SECONDS,
    say: Callable[[str], None] = lambda _: None,
) -> None:
    """The kit appears whole or not at all."""
    scripted = levers.domain.phrasebook is not None and settings.customer is None
    customers = "model" if not scripted else "plain" if settings.plain else "scripted"
    require_free(folder)
    folder = folder.resolve()
    partial = folder.with_name(f".{folder.name}.partial")
    try:
        shutil.rmtree(partial, ignore_errors=True)  # from a process that was killed
        partial.mkdir(parents=True)
        files = _files(levers, samples, customers, turn_seconds)
        for name, content in files.items():
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            words = content if isinstance(content, str) else json.dumps(content, indent=1) + "\n"
            (partial / name).write_text(words, encoding="utf-8")
        (partial / "kit").chmod(0o755)
        if levers.evidence:
            from tautau.evidence.render import write

            write(levers.evidence, partial / "evidence", levers.engagement.describe_media, say)
        elif own := levers.engagement.documents:
            documents.copy(own, levers.documents, partial / "evidence")
        else:
            write_handbook(levers.handbook, partial / "evidence")
        for notice in notices(levers)[: levers.engagement.drift - levers.notices_to_come]:
            notice.write(partial)
        no_cache = shutil.ignore_patterns("__pycache__")
        shutil.copytree(submission.SDK.host, partial / "sdk/tautau_sdk", ignore=no_cache)
        _start_repository(partial / "workspace")
        folder.mkdir(exist_ok=True)  # it may be the very folder that the user is in
        for entry in partial.iterdir():
            entry.rename(folder / entry.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot write the kit: {error.strerror}") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _files(levers: Levers, samples: Samples, customers: str, turn_seconds: float) -> dict[str, Any]:
    engagement, domain = levers.engagement, levers.domain
    generated = isinstance(domain, GeneratedDomain)
    kind = "generated" if generated else "own" if isinstance(domain, PlainDomain) else "official"
    budget = "There is no budget: credits are counted, and cost you nothing."
    if engagement.budget is not None:
        budget = text("budget.md", budget=f"{engagement.budget:g}").strip()
    files: dict[str, Any] = {
        "README.md": text(
            "brief.md",
            company=domain.company,
            desk_guide=text("brief-desk-guide.md") if generated else "",
            customers=text(f"customers-{customers}.md").strip(),
            grading=text(f"grading-{kind}.md").strip(),
            budget=budget,
            levers="".join(f"\n{section}" for section in _lever_sections(levers)),
        ),
        "sdk/guide.md": guide(domain, turn_seconds),
        "api/openapi.json": levers.contract,
        "samples/records.json": samples.tables,
        "menu.json": {
            "version": VERSION,
            "budget": engagement.budget,
            "models": engagement.menu.public(),
        },
        "kit": text("kit.txt"),
    }
    if engagement.gaps:
        files[f"{INBOX}/{OPEN_QUESTIONS}"] = open_questions(levers)
    stub = {"agent.py": text(STUB.name), "scenarios/example.json": _example(samples.script)}
    starting = {".gitignore": "__pycache__/\n", **(levers.starting_code or stub)}
    files |= {f"workspace/{name}": content for name, content in starting.items()}
    if isinstance(domain, GeneratedDomain):
        files["desk-guide.md"] = desk_guide(domain.business.rulebook)
    elif domain.library and not engagement.documents:
        library = as_files(domain.library().documents)
        files |= {f"evidence/documents/{name}": text for name, text in library}
    return files


def _lever_sections(levers: Levers) -> Iterator[str]:
    if levers.evidence:
        media = ["evidence-media.md"] * (levers.engagement.evidence == "multimodal")
        media += ["evidence-described.md"] * (bool(media) and levers.engagement.describe_media)
        count = len(levers.evidence.artifacts)
        yield text("lever-evidence.md", count=count, media="".join(map(text, media)))
    if levers.documents:
        yield text("lever-documents.md", count=len(levers.documents))
    if levers.has_client:
        yield text("lever-client.md", most=MOST_TOPICS)
    if levers.stakeholders:
        yield text("lever-stakeholders.md", rows="\n".join(_authority(levers.stakeholders)))
    if levers.engagement.gaps:
        yield text("lever-gaps.md", team=levers.course.team)
    if levers.engagement.drift:
        yield text("lever-drift.md")
    if levers.engagement.rounds > 1:
        yield text("lever-rounds.md", rounds=levers.engagement.rounds)
    if levers.starting_code:
        yield text("lever-inherit.md")
    if levers.engagement.live:
        yield text("lever-live.md", count=levers.engagement.live)
    if levers.engagement.phrasing:
        yield text("lever-phrasing.md", rules="\n".join(f"- {r.instruction}" for r in RULES))


def _authority(people: Stakeholders) -> Iterator[str]:
    for person in people.people:
        topics = [title for title, owner in people.owners.items() if owner == person]
        yield f"| `{person}` | {'; '.join(topics + ['the API'] * (person == people.api_owner))} |"


def _example(script: Script | None) -> dict[str, Any]:
    expect: dict[str, Any] = {"calls": [], "no_calls": [], "tell": []}
    if script is None:
        return {"say": ["Hello, I need some help."], "expect": expect}
    return {"script": adapter(Script).dump_python(script, exclude_defaults=True), "expect": expect}


def _start_repository(folder: Path) -> None:
    """Made with dulwich, so that neither git nor the user's git settings are involved."""
    from dulwich.index import build_index_from_tree, commit_tree
    from dulwich.objects import Blob, Commit
    from dulwich.refs import Ref
    from dulwich.repo import Repo

    files = sorted(path for path in folder.rglob("*") if path.is_file())
    with Repo.init(str(folder), default_branch=b"main") as repository:
        store, entries = repository.object_store, []
        for path in files:
            store.add_object(blob := Blob.from_string(path.read_bytes()))
            entries.append((path.relative_to(folder).as_posix().encode(), blob.id, 0o100644))
        commit = Commit()
        commit.tree, commit.message = commit_tree(store, entries), b"Start the workspace\n"
        commit.author = commit.committer = b"tautau <tautau@example.invalid>"
        commit.author_time = commit.commit_time = commit.author_timezone = (
            commit.commit_timezone
        ) = 0
        store.add_object(commit)
        repository.refs[Ref(b"refs/heads/main")] = commit.id
        build_index_from_tree(str(folder), repository.index_path(), store, commit.tree)
