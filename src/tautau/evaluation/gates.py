"""What a run must meet to pass a user's CI, and its results as JUnit XML."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tautau.errors import InputError, some_of
from tautau.evaluation.compare import compare
from tautau.evaluation.display import attempt_lines
from tautau.evaluation.report import headline, planned_trials
from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json

NAMED = 5  # tasks
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Gates:
    fail_under: float | None = None
    must_pass: Sequence[str] = ()  # ids, or patterns with * and ?
    baseline: Store | None = None
    max_regressions: int | None = None

    def check(self, store: Store) -> list[Json]:
        """For each gate that is set: its name, whether it is `met`, and a `summary`."""
        return [
            {"gate": gate, "met": met, "summary": summary}
            for gate, met, summary in (
                *self._score(store),
                *self._tasks(store),
                *self._regressions(store),
            )
        ]

    def _score(self, store: Store) -> Iterator[tuple[str, bool, str]]:
        if self.fail_under is not None:
            # The ungraded count as failures: an outage must not open the gate.
            score = (headline(store)["bounds"] or [0.0])[0]
            met = score >= self.fail_under - 1e-9
            summary = f"{score:.4g} is {'at least' if met else 'under'} {self.fail_under:g}"
            yield "fail-under", met, summary

    def _tasks(self, store: Store) -> Iterator[tuple[str, bool, str]]:
        if not self.must_pass:
            return
        plan = planned_trials(store)
        passed = {(r.task_id, r.trial) for r in store.results() if succeeded(r.reward or 0)}
        for pattern in self.must_pass:
            tasks = [pattern] if pattern in plan else [n for n in plan if fnmatchcase(n, pattern)]
            failed = [
                task for task in tasks if any((task, n) not in passed for n in range(plan[task]))
            ]
            if not tasks:
                yield "must-pass", False, f"no task of this run matches {pattern}"
            elif failed:
                yield "must-pass", False, f"not passed in every trial: {some_of(failed, NAMED)}"
            else:
                yield "must-pass", True, f"passed in every trial: {some_of(tasks, NAMED)}"

    def _regressions(self, store: Store) -> Iterator[tuple[str, bool, str]]:
        if self.baseline is None:
            return
        try:
            found = compare(self.baseline, store, unchanged=True)
        except InputError as error:  # the run is paid for by now, so it gets its report
            yield "baseline", False, str(error)
            return
        before, now = (run["customers"] for run in found["runs"])
        if before != now:
            yield "baseline", False, f"it had {before} customers, and this run has {now} ones"
            return
        verdicts = {None: "within the noise", "first": "worse", "second": "better"}
        low, high = found["interval"]
        summary = (
            f"{verdicts[found['winner']]}: {found['difference']:+.3f} (95%: {low:+.3f} to "
            f"{high:+.3f}) on {found['paired']} unchanged tasks"
        )
        left_out = f"; {len(found['changed'])} have changed" * bool(found["changed"])
        yield "baseline", found["winner"] != "first", summary + left_out
        if self.max_regressions is not None:
            broken = [
                flip["task"]
                for flip in found["flips"]
                if flip["first"]["passed"] == flip["first"]["of"] and not flip["second"]["passed"]
            ]
            summary = f"{len(broken)} tasks always passed before and never do now"
            met = len(broken) <= self.max_regressions
            yield "max-regressions", met, summary + f": {some_of(broken, NAMED)}" * bool(broken)


def junit(store: Store, gates: Sequence[Json] = (), sealed: bool = False) -> bytes:
    """A test case for each planned conversation, and each gate. An ungraded one is an error.

    With `sealed`, tasks are numbered, and nothing is quoted.
    """
    domain = store.about("domain")["name"]
    latest, root = store.latest(), Element("testsuites", name="tautau")
    suite = SubElement(root, "testsuite", name=domain)
    for number, (task, trials) in enumerate(planned_trials(store).items(), 1):
        for trial in range(trials):
            name = (f"task {number}" if sealed else task) + f" [trial {trial}]" * (trials > 1)
            case = SubElement(suite, "testcase", classname=domain, name=_xml(name))
            _tell(case, store, latest.get((task, trial)), sealed)
    if gates:
        suite = SubElement(root, "testsuite", name="gates")
    for gate in gates:
        case = SubElement(suite, "testcase", classname="gates", name=gate["gate"])
        if not gate["met"]:
            SubElement(case, "failure", message="not met" if sealed else _xml(gate["summary"]))
    for group in (root, *root):
        for total, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
            group.set(total, str(len(list(group.iter(tag)))))
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _tell(case: Element, store: Store, attempt: Attempt | None, sealed: bool) -> None:
    if attempt is None:
        SubElement(case, "error", message="the conversation was not held")
        return
    transcript, verdict = store.transcript(attempt), attempt.verdict
    case.set("time", f"{transcript.seconds:.3f}")
    if verdict and succeeded(verdict.reward):
        return
    checks = ", ".join(dict.fromkeys(f.part for f in verdict.findings)) if verdict else ""
    message = f"reward {verdict.reward:g}: {checks}" if verdict else f"ungraded: {attempt.ended}"
    problem = SubElement(case, "failure" if verdict else "error", message=_xml(message))
    if not sealed:
        problem.text = _xml("\n".join(attempt_lines(attempt, transcript)))


def _xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
