"""An engagement's figures round by round: changes absorbed, regressions and cost."""

import contextlib
from collections.abc import Collection, Iterator
from pathlib import Path

from tautau.engagement.places import CONTROL, round_folder
from tautau.evaluation.report import headline, planned_trials
from tautau.evaluation.tally import total
from tautau.runs.purse import bill_of
from tautau.runs.stats import succeeded
from tautau.runs.store import FILE, Attempt, Store
from tautau.world.data import Json


def rounds_of(store: Store) -> int:
    """How many this run leads. A later round, or a submission scored by itself, leads one."""
    leads = store.about("kind") == "build" and (store.about("edition") or {}).get("round", 1) == 1
    return int((store.about("engagement") or {}).get("rounds", 1)) if leads else 1


def failed(store: Store) -> list[Attempt]:
    return [a for a in store.latest().values() if a.verdict and not succeeded(a.verdict.reward)]


def is_whole(store: Store) -> bool:
    graded = sum(result.reward is not None for result in store.results())
    return graded == sum(planned_trials(store).values())


def is_finished(first: Store) -> bool:
    """With every round that it leads."""
    rounds = by_round(first) if rounds_of(first) > 1 else None
    return all(each["finished"] for each in rounds) if rounds else is_whole(first)


def why_stopped(first: Store) -> str | None:
    rounds = by_round(first) if rounds_of(first) > 1 else None
    reasons = (each["stopped"] for each in rounds) if rounds else [first.about("stopped")]
    return next(filter(None, reasons), None)


def cost_of(first: Path, rounds: int) -> float:
    """Dollars so far, as `--max-cost` counts them."""
    folders = (round_folder(first, number) for number in range(1, rounds + 1))
    return sum(own_cost(folder) + own_cost(folder / CONTROL) for folder in folders)


def own_cost(folder: Path) -> float:
    with _opened(folder) as store:
        return bill_of(store).total if store else 0.0


def by_round(first: Store) -> list[Json] | None:
    """docs/upkeep.md describes each field. None without --rounds, --drift or --gaps."""
    if rounds_of(first) == 1 and not first.about("edition"):
        return None
    rows = [_figures(first)]
    for number in range(2, rounds_of(first) + 1):
        with _opened(round_folder(first.folder, number)) as store:
            rows.append(_figures(store) if store else _not_begun(rows[0], number))
    return rows


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[Store | None]:
    if (folder / FILE).is_file():
        with Store.open(folder) as store:
            yield store
    else:
        yield None


def _not_begun(like: Json, number: int) -> Json:
    return dict.fromkeys(like) | {"round": number, "finished": False, "changes": [], "gaps": []}


def _figures(store: Store) -> Json:
    top, course = headline(store), store.about("course") or {}
    number, defect = course.get("round", 1), course.get("new_defect")
    graded = [attempt for attempt in store.latest().values() if attempt.verdict]

    def met(attempts: Collection[Attempt]) -> Json:
        passed = sum(succeeded(a.verdict.reward) for a in attempts if a.verdict)
        return {"conversations": len(attempts), "passed": passed}

    def absorbed(attempts: Collection[Attempt]) -> Json:
        """By most of them, since a conversation can fail for some other reason."""
        counts = met(attempts)
        return counts | {"absorbed": 2 * counts["passed"] > len(attempts) if attempts else None}

    def among(tasks: Collection[str]) -> list[Attempt]:
        return [attempt for attempt in graded if attempt.task_id in tasks]

    def meets(attempt: Attempt) -> bool:
        notes = (message.notes for message in store.transcript(attempt).messages[-1:])
        return any(defect in each.get("defects", ()) for each in notes)

    changes = [each | absorbed(among(each["tasks"])) for each in course.get("changes", ())]
    with _opened(store.folder / CONTROL) as control:
        regressions = _regressions(store, control) if number > 1 else None
        stopped = top["stopped"] or (control and control.about("stopped"))
        bills = [bill_of(each) for each in (store, control) if each]
    build = store.about("build") or {}
    awaits_control = store.about("complaints") is not None and regressions is None
    return {
        "round": number,
        "run": str(store.folder),
        "finished": is_whole(store) and not awaits_control,
        "stopped": stopped,
        **{key: top[key] for key in ("digest", "score", "interval", "conversations")},
        "changes": changes,
        "absorbed": sum(bool(each["absorbed"]) for each in changes if each["round"] == number),
        "asked": sum(e["absorbed"] is not None for e in changes if e["round"] == number),
        "gaps": [each | met(among(each["tasks"])) for each in course.get("gaps", ())],
        "new_defect": defect and {"kind": defect, **absorbed(list(filter(meets, graded)))},
        "complaints": len(store.about("complaints") or ()) if number > 1 else None,
        "regressions": regressions,
        "build_seconds": build.get("seconds"),
        "build_cost": build.get("cost"),
        "cost": total(None if bill.unpriced else bill.total for bill in bills),
    }


def _regressions(store: Store, control: Store | None) -> list[str] | None:
    """The tasks that failed in most trials, and that the submission before passes in most."""
    if control is None:
        return [] if store.about("control") else None
    if not is_whole(control):
        return None
    return sorted(_mostly_passed(control) - _mostly_passed(store))


def _mostly_passed(store: Store) -> set[str]:
    lead: dict[str, int] = {}
    for result in store.results():
        passed = succeeded(result.reward or 0.0)
        lead[result.task_id] = lead.get(result.task_id, 0) + (1 if passed else -1)
    return {task for task, margin in lead.items() if margin > 0}
