"""Reports for a person to read."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tautau.cli.levers import lever_rows
from tautau.cli.voice import voice_rows

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
SHOWN = 5  # of a list that may be long
_WORDINGS = {
    "tautau": "with tautau's wording of prompts and tools; `tautau data fetch` brings the official",
    "edited": "with the wording of a checkout that differs from the official one",
}


def inert(text: str) -> str:
    """Text from models and submissions must not drive the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        print(inert(line))


def say(text: str) -> None:
    """On standard error, which is for all but a command's result."""
    print(inert(text), file=sys.stderr, flush=True)


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def report_lines(report: dict[str, Any]) -> Iterator[str]:
    counts = report["conversations"]
    digest = f" (digest {report['digest'][:12]})" if report["digest"] else ""
    rows = [("Domain", report["domain"] + digest), *_who(report)]
    rows += _scores(report)
    tally = f"{counts['passed']} passed, {counts['graded']} graded, {counts['planned']} planned"
    rows.append(
        ("Conversations", tally + f", {counts['retried']} tries redone" * bool(counts["retried"]))
    )
    if counts["missing"]:
        named = [f"task {gap['task']}, trial {gap['trial']}" for gap in counts["missing"]]
        rows.append(("Missing", "; ".join(named[:SHOWN]) + "; and more" * (len(named) > SHOWN)))
    if counts["after_stop"]:
        rows.append(
            ("Left early", f"{counts['after_stop']} customers, with the agent yet to reply")
        )
    if faults := report["faults"]:
        rows.append(("Faults", f"{_counted(faults['by'])}, of {faults['reviewed']} model-reviewed"))
        rows += [("", _counted(faults["classes"]))] * bool(faults["classes"])
    rows += _retrieval(report.get("retrieval"))
    rows += voice_rows(report.get("voice"))
    if report["failed_checks"]:
        rows.append(("Failed checks", _counted(report["failed_checks"])))
    if set(counts["ended"]) - {"user_stop"}:
        rows.append(("Endings", _counted(counts["ended"])))
    if any(counts["failures"].values()):
        rows.append(("Failures", _counted(counts["failures"])))
        rows += (
            ("", f"{f['count']} x {f['owner']}: {_first_line(f['message'])}")
            for f in report["failure_messages"]
        )
    if counts["unread_turns"]:
        rows.append(
            (
                "Unread turns",
                f"{counts['unread_turns']} that the scripted customer could not make out",
            )
        )
    if report["mean_credits"] is not None and (report["mean_credits"] or report["budget"]):
        against = (
            f" of {report['budget']:g}; penalty {report['penalty']:.2f}" if report["budget"] else ""
        )
        rows.append(("Credits", f"{report['mean_credits']:.4g} a conversation{against}"))
    if report["mean_agent_cost"]:
        rows.append(("Agent's cost", f"${report['mean_agent_cost']:.4f} a conversation"))
    for number, (role, used) in enumerate(report["usage"].items()):
        rows.append(("" if number else "Models", f"{role}: {_usage(used)}"))
    rows += lever_rows(report)
    if report["shard"]:
        rows.append(("Shard", f"{report['shard']}: part of a run; `tautau merge` makes it whole"))
    if report["stopped"]:
        rows.append(("Stopped", report["stopped"]))
    yield from table(rows)
    yield from why_lines(report)
    if gates := report.get("gates"):
        states = {True: "  met", False: "  FAILED"}
        yield from (
            "",
            "Gates",
            *table([(states[g["met"]], g["gate"], g["summary"]) for g in gates]),
        )
    has_plan = report["kind"] not in ("results", "episodes")
    if has_plan and counts["graded"] < counts["planned"]:
        yield f"\nTo finish it: tautau resume {report['run']}"
    elif counts["passed"] < counts["graded"]:
        yield f"\nTo see a failure: tautau report {report['run']} --show failed"


def _retrieval(found: dict[str, Any] | None) -> Iterator[tuple[str, str]]:
    if not found:
        return
    if found["recall"] is None:
        yield "Retrieval", found["config"]
        return
    yield (
        "Retrieval",
        f"{found['config']}; the agent saw {found['recall']:.0%} of the documents needed",
    )
    never, anyway = found["never_found"], found["found_and_failed"]
    if never or anyway:
        yield "", f"of the failures, {never} never found it, {anyway} found it and still failed"


def why_lines(report: dict[str, Any], most: int | None = SHOWN) -> Iterator[str]:
    from tautau.engagement.findings.causes import CAUSES

    found = report.get("diagnosis")
    lost = (
        {cause: points for cause, points in found["points_lost"].items() if points} if found else {}
    )
    if not found or not (found["suspects"] or set(lost) - {"other"}):
        return
    rows = []
    for cause, points in sorted(lost.items(), key=lambda item: -item[1]):
        parts = found[cause] if cause in ("defects", "phrasing") else {}
        detail = ", ".join(f"{name} {share:.3f}" for name, share in parts.items())
        rows.append((f"  {points:.3f}", CAUSES[cause] + f": {detail}" * bool(detail)))
    yield from ("", "Points lost", *table(rows))
    if suspects := found["suspects"]:
        yield from ("", "Suspects")
        for suspect in suspects[:most]:
            yield from _suspect_lines(suspect)
        if most and len(suspects) > most:
            yield f"  and {len(suspects) - most} more: tautau why {report['run']}"


def _suspect_lines(suspect: dict[str, Any]) -> Iterator[str]:
    yield f"  {suspect['points_lost']:.3f}  {suspect['id']}"
    rows = [("true", suspect["true"] or suspect["statement"])]
    rows.append(("believed", suspect["believed"] or "unknown: its tasks just fail unusually often"))
    if source := suspect["source"]:
        rows += (("", f"as in {c['file']}, {c['about']}") for c in source["misled_by"][:2])
        rows.append(("known to" if source["held"] else "found in", source["summary"]))
    yield from (f"{'':9}{line}" for line in table(rows))


def _who(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if build := report["build"]:
        status = f" with status {build['exit_status']}" if "exit_status" in build else ""
        unsealed = "" if build["sealed"] else "; built outside the seal"
        yield "Builder", f"{builder_of(build)}: {build['ended']}{status}{unsealed}"
        if build.get("outages"):
            yield "", f"{build['outages']} of its model calls failed, through no fault of its own"
    kind = None if report["agent"] in ("llm_agent", "submission", "unknown") else report["agent"]
    if agent := ", ".join(filter(None, (kind, report["agent_llm"]))):
        yield "Agent", agent
    terse = ", terse" * (report["persona"] == "minimal")
    yield "Customers", (report["user_llm"] or report["customers"]) + terse
    if report["sandbox"]:
        yield "Sandbox", "none: not sealed" if report["sandbox"] == "none" else report["sandbox"]


def _scores(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    counts, label = report["conversations"], score_label(report)
    if report["score"] is None:
        yield label, "none: no conversation was graded"
        return
    whole = counts["graded"] == counts["planned"]
    share = "" if whole else f", on {counts['graded']} of {counts['planned']} graded"
    yield label, f"{figure(report['score'])} {interval(report['interval'])}{share}"
    if report["ground_truth"]:
        yield "", "ground truth: the agent was shown the gold actions"
    if report["no_policy"]:
        yield "", "the agent was not shown the policy"
    if report["wording"] in _WORDINGS:
        yield "", _WORDINGS[report["wording"]]
    if not whole:
        low, high = map(figure, report["bounds"])
        yield "", f"{low} if the ungraded all fail, {high} if they all pass"
    if report["penalty"]:
        spread = interval(report["pass_hat_k_intervals"]["1"])
        yield "Mean reward", f"{figure(report['mean_reward'])} {spread} before the penalty"
    yield from _strict(report)
    if len(report["pass_hat_k"]) > 1:
        for k, chance in report["pass_hat_k"].items():
            yield (
                f"pass^{k}",
                f"{figure(chance, 3)} {interval(report['pass_hat_k_intervals'][k])}{share}",
            )


def _strict(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    differing, lacking = report["disagreements"], report["conversations"]["without_strict"]
    if lacking and (report["digest"] or lacking < report["conversations"]["graded"] or differing):
        remedy = f"tautau regrade {report['run']} --judge-llm MODEL"
        yield "Strict score", f"none: {lacking} conversations lack a judge's ruling ({remedy})"
    elif not lacking and (differing or report["strict_score"] != report["score"]):
        yield "Strict score", figure(report["strict_score"])
    for number, case in enumerate(differing[:SHOWN]):
        verdicts = f"official {case['official']:g}, strict {case['strict']:g}"
        why = f" ({_first_line(case['why'][0])})" if case["why"] else ""
        label = "" if number else "Verdicts differ"
        yield label, f"task {case['task']}, trial {case['trial']}: {verdicts}{why}"
    if len(differing) > SHOWN:
        yield "", f"and {len(differing) - SHOWN} more, which --json lists"


def score_label(figures: dict[str, Any]) -> str:
    return "Policy recovery" if figures["customers"] == "scripted" else "Score"


def builder_of(figures: dict[str, Any]) -> str:
    return " with ".join(filter(None, (figures["builder"], figures["builder_llm"])))


def figure(share: float | None, places: int = 2) -> str:
    """Never so rounded that a miss reads as perfect, or a pass as nothing."""
    if share is None:
        return "none"
    text = f"{share:.{places}f}"
    return f"{share:.4f}" if float(text) in (0, 1) and 1e-9 < share < 1 - 1e-9 else text


def interval(ends: Sequence[float]) -> str:
    return f"(95%: {ends[0]:.2f} to {ends[1]:.2f})"


def signed(change: float, ends: list[float]) -> str:
    return f"{change:+.3f} (95%: {ends[0]:+.3f} to {ends[1]:+.3f})"


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items() if count)


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0][:200]


def _usage(used: dict[str, Any]) -> str:
    known = used["input_tokens"] is not None
    tokens = (
        f"{used['input_tokens']:,} tokens in, {used['output_tokens']:,} out"
        if known
        else "tokens unknown"
    )
    cost = "cost unknown" if used["cost"] is None else f"${used['cost']:.4f}"
    return f"{used['calls']:,} calls, {tokens}, {cost}"
