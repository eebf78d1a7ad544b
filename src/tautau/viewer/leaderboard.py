"""A leaderboard, worked out from runs. There is no way to type a figure into it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from tautau.engagement.suites.study import Build, pooled_change, pooled_score
from tautau.errors import InputError
from tautau.evaluation import report as evaluation
from tautau.evaluation.run import stored_settings
from tautau.evaluation.settings import EPISODES
from tautau.evaluation.sharing import write_file
from tautau.evaluation.verdicts import judge_need
from tautau.runs.store import Store
from tautau.viewer.html import entrant, levers, render
from tautau.viewer.library import DAMAGE, Library
from tautau.world.data import Json, digest

VERSION = 1
COSTS = {
    "agent_cost": ("Score against serving cost", "dollars a conversation"),
    "credits": ("Score against credits", "credits a conversation"),
    "build_cost": ("Score against the cost of building", "dollars a build"),
}
# Of a voice run's settings, these are the entrant's own, and these bear on no score.
_VOICE_AGENT = (
    "audio_native_provider audio_native_model cascaded_config reasoning_effort xml_prompt".split()
)
_VOICE_RECORDS = ("stall_seconds", "audio_debug", "audio_taps")
# All else that an entrant chooses, and that can move its score.
_ORDER = ("builder_args", "builder_llm_args", "build_seconds", "max_build_cost")
_SETTINGS = "agent_llm_args no_policy max_steps max_errors timeout enforce_communication_protocol"
_BY_DOMAIN = ("wording", "retrieval_config", "retrieval_config_kwargs")  # some domains have none
_UNRANKED = {
    "play": "a person played in it",
    "results": "a results file only states its rewards",
    EPISODES: "its player chose which episodes to finish",
}


def costs_of(figures: Json) -> dict[str, float | None]:
    build_cost = (figures["build"] or {}).get("cost")
    return dict(
        zip(COSTS, (figures["mean_agent_cost"], figures["mean_credits"], build_cost), strict=True)
    )


@dataclass(frozen=True)
class _Entry:
    name: str
    build: Build
    terms: Json
    set_up: str
    variant: str  # the part of its set-up that can be compared only within a board


def _terms(store: Store) -> Json:
    """Runs share a board only if all of this is equal."""
    figures, engagement = store.about("domain"), store.about("engagement")
    settings, tasks = store.about("settings"), sorted(store.task_ids())
    # An engagement's domain holds the secret of a private seed.
    set_up = engagement and {k: v for k, v in engagement.items() if k != "domain"}
    voice = settings.get("voice") or {}
    line = {k: v for k, v in voice.items() if k not in (*_VOICE_AGENT, *_VOICE_RECORDS)}
    chosen = stored_settings(store)
    manner = [chosen.verbosity, chosen.customer and chosen.customer.wire_settings]
    is_judged = "official" in map(judge_need, store.tasks()) or (engagement or {}).get("phrasing")
    judge = store.about("regraded_by") or (chosen.judge and chosen.judge.name)
    return {
        "domain": figures["name"],
        "digest": figures["digest"],
        "customers": evaluation.headline(store, [])["customers"],
        "user_llm": settings["user_llm"],
        "judge_llm": judge if is_judged else None,
        "client_llm": chosen.client_llm,
        "plain": settings.get("plain", False),
        "modality": "voice" if voice else "text",
        "levers": levers(engagement) + ([f"voice {voice['speech_complexity']}"] if voice else []),
        "tasks": len(tasks),
        "key": digest([tasks, set_up, manner, *[line] * bool(line)])[:12],
    }


def _set_up(store: Store) -> str:
    """What tells apart two entrants of one name. Runs are pooled only if it is equal."""
    settings, order = store.about("settings"), store.about("order") or {}
    given = [*map(order.get, _ORDER), *map(settings.get, _SETTINGS.split())]
    given += map(voice.get, _VOICE_AGENT) if (voice := settings.get("voice")) else ()
    code = store.about("submission") if store.about("kind") == "score" else None
    return digest([*given, store.about("brief"), code])[:6]


def _variant(store: Store) -> str:
    return digest([_set_up(store), *map(store.about("settings").get, _BY_DOMAIN)])[:6]


def _names(entries: list[_Entry]) -> Iterator[str]:
    """Each has a mark if another of its name is set up otherwise."""
    names = [entrant(entry.build[0]) for entry in entries]
    for name, entry in zip(names, entries, strict=True):
        namesakes = [other for each, other in zip(names, entries, strict=True) if each == name]
        twins = [other for other in namesakes if other.set_up == entry.set_up]
        if any(other.terms == entry.terms and other.variant != entry.variant for other in twins):
            yield f"{name} #{entry.variant}"
        else:
            yield name + f" #{entry.set_up}" * (len(twins) < len(namesakes))


def standings(library: Library) -> Json:
    """It names no seed, fact or task, so it can be published whatever the runs are."""
    boards: dict[str, tuple[Json, dict[str, list[_Entry]]]] = {}
    entries, left_out = [], []
    for run in library.scan():
        try:
            run.refresh()
            figures = run.kept(evaluation.report)
            if not (why := _unfit(figures)):
                build = figures, evaluation.rewards_by_task(run.results)
                marks = run.kept(_set_up), run.kept(_variant)
                entries.append(_Entry(run.name, build, run.kept(_terms), *marks))
        except DAMAGE:
            why = "it is damaged"
        if why:
            left_out.append({"run": run.name, "why": why})
    for entry, name in zip(entries, _names(entries), strict=True):
        entrants = boards.setdefault(digest(entry.terms), (entry.terms, {}))[1]
        entrants.setdefault(name, []).append(entry)
    ranked = [terms | {"entrants": _ranked(entrants)} for terms, entrants in boards.values()]
    ranked.sort(key=lambda board: (-len(board["entrants"]), board["domain"], board["levers"]))
    return {"version": VERSION, "overall": _overall(ranked), "boards": ranked, "left_out": left_out}


def _unfit(figures: Json) -> str | None:
    counts = figures["conversations"]
    if counts["graded"] < counts["planned"]:
        return "only {graded} of its {planned} conversations are graded".format(**counts)
    if figures["ground_truth"]:
        return "its agent was shown the gold actions"
    if figures["shard"]:
        return "it is one shard of a run"
    return _UNRANKED.get(figures["kind"])


def _ranked(entrants: dict[str, list[_Entry]]) -> list[Json]:
    """A rank is one more than the number of entrants that are better beyond the noise."""
    builds = {name: [entry.build for entry in entries] for name, entries in entrants.items()}
    rows = []
    for name, own in builds.items():
        runs = [figures for figures, _ in own]
        changes = (pooled_change(own, other) for other in builds.values() if other is not own)
        costs = {key: [costs_of(run)[key] for run in runs] for key in COSTS}
        rows.append(
            {
                "rank": 1 + sum(change is not None and change[1][0] > 0 for change in changes),
                "name": name,
                **pooled_score(own),
                "runs": [entry.name for entry in entrants[name]],
                "conversations": sum(run["conversations"]["graded"] for run in runs),
                **{
                    k: None if None in each else fmean(c or 0 for c in each)
                    for k, each in costs.items()
                },
                "notes": sorted({note for run in runs for note in _notes(run)}),
            }
        )
    return sorted(rows, key=lambda row: (-row["score"], row["name"]))


def _notes(figures: Json) -> list[str]:
    retrieval = (figures["retrieval"] or {}).get("config")
    notes = {
        "built outside the seal": figures["build"] and not figures["build"]["sealed"],
        "scored without a sandbox": figures["sandbox"] == "none",
        "not shown the policy": figures["no_policy"],
        "handed the documents that it needed": retrieval == "golden_retrieval",
        "an added brief": figures["build"] and figures["build"].get("brief"),
    }
    return [note for note, applies in notes.items() if applies]


def _overall(boards: list[Json]) -> list[Json]:
    """For each kind of customer, the mean over its text boards, of those who entered them all."""
    tables = []
    boards = [board for board in boards if board["modality"] == "text"]
    for customers in dict.fromkeys((board["customers"], board["user_llm"]) for board in boards):
        own = [board for board in boards if (board["customers"], board["user_llm"]) == customers]
        entered: dict[str, list[Json]] = {}
        for row in (row for board in own for row in board["entrants"]):
            entered.setdefault(row["name"], []).append(row)
        rows: list[Json] = [
            {
                "name": name,
                "score": fmean(row["score"] for row in each),
                # Boards may share tasks, so their errors are not taken to cancel.
                "interval": [fmean(row["interval"][end] for row in each) for end in (0, 1)],
            }
            for name, each in entered.items()
            if len(each) == len(own) > 1
        ]
        for row in rows:
            row["rank"] = 1 + sum(other["interval"][0] > row["interval"][1] for other in rows)
        if rows:
            rows.sort(key=lambda row: -row["score"])
            who = dict(zip(("customers", "user_llm"), customers, strict=True))
            tables.append({**who, "boards": len(own), "entrants": rows})
    return tables


def write_leaderboard(library: Library, folder: Path, title: str) -> Json:
    """index.html and leaderboard.json. Runs' own names are left out of both."""
    board = standings(library)
    if not board["boards"]:
        whys = "".join(f" {each['run']}: {each['why']}." for each in board["left_out"][:5])
        raise InputError(f"No whole run was found to rank.{whys}")
    public = json.loads(json.dumps(board)) | {
        "left_out": [{"why": e["why"]} for e in board["left_out"]]
    }
    for row in (row for each in public["boards"] for row in each["entrants"]):
        row["runs"] = len(row["runs"])
    write_file(folder / "index.html", render("shared-leaderboard.html", board=public, title=title))
    write_file(folder / "leaderboard.json", json.dumps(public, indent=1).encode())
    return board
