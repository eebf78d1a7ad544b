"""The rows of a report that tell of an engagement's levers."""

from collections.abc import Iterator
from typing import Any

COSTLIEST = 5


def lever_rows(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if levers := report.get("levers"):
        yield "Levers", "; ".join(_lever(name, value) for name, value in levers.items() if value)
    if client := report.get("client"):
        yield from _client(client)
    if phrasing := report.get("phrasing"):
        judged = (
            "{judged} judged"
            if phrasing["judged_applied"]
            else "with no judge, the {judged} judged ones did not apply"
        )
        yield "Phrasing", f"{phrasing['mechanical']} mechanical rules; {judged.format(**phrasing)}"
    if live := report.get("live"):
        yield "Live experiment", f"{sum(score == 1 for score in live)} of {len(live)} passed"
    for each in report.get("upkeep") or ():
        yield from _round(each)


def _round(row: dict[str, Any]) -> Iterator[tuple[str, str]]:
    label = f"Round {row['round']}"
    if row["score"] is None:
        yield label, "not scored yet"
        return
    parts = [f"{row['score']:.3f} ({{passed}}/{{planned}})".format(**row["conversations"])]
    if not row["finished"]:
        parts.append(f"unfinished: {row['stopped']}" if row["stopped"] else "unfinished")
    if row["asked"]:
        parts.append("{absorbed} of {asked} changes absorbed".format(**row))
    if met := sum(gap["conversations"] for gap in row["gaps"]):
        parts.append(f"{sum(gap['passed'] for gap in row['gaps'])} of {met} in gaps passed")
    if (defect := row["new_defect"]) and defect["conversations"]:
        parts.append("{passed} of {conversations} that met the new {kind} passed".format(**defect))
    if row["regressions"] is not None:
        parts.append(f"{(count := len(row['regressions']))} regression{'s' * (count != 1)}")
    parts.append("cost unknown" if row["cost"] is None else f"${row['cost']:.2f}")
    yield label, "; ".join(parts)
    if missed := [change["fact"] for change in row["changes"] if change["absorbed"] is False]:
        more = f" and {len(missed) - COSTLIEST} more" * (len(missed) > COSTLIEST)
        yield "", f"not absorbed: {', '.join(missed[:COSTLIEST])}{more}"


def _lever(name: str, value: Any) -> str:
    shown = "" if value is True else ",".join(value) if isinstance(value, list) else value
    return f"{name.replace('_', '-')} {shown}".strip()


def _client(client: dict[str, Any]) -> Iterator[tuple[str, str]]:
    held, parts = client["held"], [f"{client['messages']} messages"]
    if held:
        parts.append(
            f"{sum(fact['disclosed'] for fact in held)} of {len(held)} held facts disclosed"
        )
    if client["defects_explained"]:
        parts.append(f"explained {', '.join(client['defects_explained'])}")
    if client["withheld"]:
        parts.append(
            f"{client['withheld']} {'enabled' if client['operation_enabled'] else 'left off'}"
        )
    yield "Client", "; ".join(parts)
    for name, said in (client.get("stakeholders") or {}).items():
        if said["outdated"]:
            yield "", f"{name} gave an outdated answer on {', '.join(said['outdated'])}"
    for fact in held[:COSTLIEST]:
        if fact["points_lost"]:
            yield (
                "",
                "missed {id} ({trail}), which cost up to {points_lost:.3f}".format(**fact),
            )
