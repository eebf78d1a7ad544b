"""Two runs, paired by task."""

from dataclasses import replace
from statistics import fmean

from tautau.errors import InputError
from tautau.evaluation.report import headline, rewards_by_task
from tautau.files import adapter
from tautau.runs.stats import difference, succeeded
from tautau.runs.store import Store
from tautau.world.data import Json, digest
from tautau.world.tasks import Task

VERSION = 1


def compare(first: Store, second: Store, *, unchanged: bool = False) -> Json:
    """The second against the first. docs/diagnosis.md describes each field.

    Runs of different domains, or with different kinds of customer, are refused. With `unchanged`
    they are compared on the tasks that both pose, and grade, in the same way.
    """
    stores = (first, second)
    results = [store.results() for store in stores]
    runs = [headline(store, each) for store, each in zip(stores, results, strict=True)]
    before, after = map(rewards_by_task, results)
    old, new = ({task.id: _essence(task) for task in store.tasks()} for store in stores)
    changed = [name for name in old if new.get(name, old[name]) != old[name]]
    if (unlike := _unlike(runs[0], runs[1], changed)) and not unchanged:
        raise InputError(
            f"{first.folder} and {second.folder} are not comparable: {unlike}. To compare the "
            "tasks that are the same in both, give --allow-different."
        )
    paired = [name for name in old if old[name] == new.get(name) and name in before]
    if not (paired := [name for name in paired if name in after]):
        raise InputError(f"{first.folder} and {second.folder} have no graded task in common.")
    rewards = [[side[name] for name in paired] for side in (before, after)]
    change, ends = difference(*rewards)
    means = [fmean(map(fmean, side)) for side in rewards]
    scores = [max(0.0, mean - (run["penalty"] or 0)) for mean, run in zip(means, runs, strict=True)]
    shift = scores[1] - scores[0] - change  # what the penalties add
    low, high = (max(-1.0, min(1.0, end + shift)) for end in ends)
    both_nothing = scores[0] == scores[1] == 0
    flips: list[Json] = [
        {"task": name, "first": _tally(before[name]), "second": _tally(after[name])}
        for name in paired
        if abs(fmean(after[name]) - fmean(before[name])) > 1e-6
    ]
    flips.sort(key=lambda flip: flip["second"]["reward"] - flip["first"]["reward"])
    return {
        "version": VERSION,
        "runs": [run | {"paired_score": score} for run, score in zip(runs, scores, strict=True)],
        "unlike": unlike,
        "paired": len(paired),
        "changed": changed,
        "unpaired": sorted((old.keys() | new.keys()) - {*paired, *changed}),
        "difference": scores[1] - scores[0],
        "interval": [low, high],
        "winner": None if both_nothing or low <= 0 <= high else "second" if low > 0 else "first",
        "voice_drop": _voice_drop([run["modality"] for run in runs], scores, low, high),
        "flips": flips,
        # Their trials disagree within one run, so a flip of theirs may be chance.
        "unsteady": [n for n in paired if len(set(before[n])) > 1 or len(set(after[n])) > 1],
    }


def _voice_drop(modalities: list[str], scores: list[float], low: float, high: float) -> Json | None:
    """What is lost from text to voice, if there is a run of each."""
    if modalities[0] == modalities[1]:
        return None
    text, voice = scores if modalities[0] == "text" else reversed(scores)
    ends = [-high, -low] if modalities[0] == "text" else [low, high]
    return {"drop": text - voice, "interval": ends, "retained": voice / text if text else None}


def _essence(task: Task) -> str:
    """What is asked, and what counts as right. Not which facts that happens to rest on."""
    bare = replace(task, source=None, facts=(), gold=task.gold and replace(task.gold, figures=()))
    return digest(adapter(Task).dump_python(bare, mode="json", exclude_defaults=True))


def _unlike(first: Json, second: Json, changed: list[str]) -> str | None:
    digests = first["digest"], second["digest"]
    if first["domain"] != second["domain"]:
        return f"one is of {first['domain']} and the other of {second['domain']}"
    if all(digests) and digests[0] != digests[1]:
        return f"their digests differ ({digests[0][:12]} and {digests[1][:12]})"
    if changed:  # a results file has no digest
        return f"{len(changed)} of their tasks differ, such as {changed[0]}"
    if first["customers"] != second["customers"]:
        return f"one had {first['customers']} customers and the other {second['customers']} ones"
    return None


def _tally(rewards: list[float]) -> Json:
    return {"reward": fmean(rewards), "passed": sum(map(succeeded, rewards)), "of": len(rewards)}
